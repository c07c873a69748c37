"""Infers a type where none is declared, from examples, usage and names."""

from __future__ import annotations

import datetime
import io
import json
import pathlib
import re
from typing import TYPE_CHECKING, Any

from ..adapters import libraries
from ..worker.encode import has_opaque
from .declared import Declared
from .shapes import SCALAR_KINDS, TUPLE, Param, Type, bounded, literal, one_of, union
from .usage import Usage

if TYPE_CHECKING:
    from .typer import Typer

_DEEPEST = 6
_BY_NAME = [
    (re.compile(f"(?:^|_)(?:{words})$"), kind)
    for words, kind in [
        (
            r"(?:is|has|can|should|use|allow)_\w+|enabled?|disabled|changed|failed|skipped|verbose|strict|force|debug|flag|active|ok|valid",
            "bool",
        ),
        ("[ijkmnxyab]|id|count|size|len|length|index|idx|num|number|limit|offset|width|height|depth|age|year", "int"),
        ("port|page|qty|quantity|retries|attempts|days|seconds|minutes|hours|cents|total|stock|level|score", "int"),
        ("price|amount|rate|ratio|weight|factor|percent|timeout|delay|balance|cost|lat|lon|temp|temperature", "float"),
        ("s|text|string|str|name|word|line|title|message|msg|key|url|email|path|prefix|suffix|sep|label|token", "str"),
        ("code|status|reason|stdout|stderr|body|description|query|host|user|username|password|sku|encoding", "str"),
        ("content|raw|payload_bytes|bytestring|buf", "bytes"),
        ("options|config|settings|params|headers|mapping|kwargs|kw|data|payload|json|meta|metadata", "map"),
        (r"\w*[^su]s|\w*list|seq|sequence|iterable|arr|array|fetchall", "list"),
    ]
]
_SERVICE_WORDS = [
    *"client session service repo store cache api http conn db gateway queue".split(),
    *libraries.CLIENT_NAMES,
]
_SERVICE = re.compile("|".join(_SERVICE_WORDS), re.I)
_SCALARS = ("bool", "int", "float", "str", "bytes")
_BUILTINS: list[type] = [str, list, dict, set, bytes, float, int]
_LIBRARY: list[type] = [datetime.date, datetime.datetime, datetime.timedelta, pathlib.Path, re.Pattern]
# So many classes have these that they are no sign of one of the above.
_COMMON_ATTRIBUTES = frozenset("name min max parent owner group time date".split())
_MOMENT = re.compile("date|time|_at$|^now$|^dt$")
_OF_CLASSES = frozenset(["__subclasses__", "__mro__", "__bases__"])
_KNOWN_MEMBERS = {
    **dict.fromkeys(libraries.STATUSES, bounded(200, 599, 200, 404, 500)),
    "returncode": bounded(0, 255, 0, 1),
    "rowcount": bounded(0, 1000, 1, 0),
    "encoding": one_of("utf-8", "ascii", "latin-1"),
}
# What a collaborator answers when all is well, by the variable that the code puts it in.
_USUAL_ANSWERS: dict[str, object] = {
    **dict.fromkeys("rc returncode return_code retcode exit_code exitcode exit_status".split(), 0),
    **dict.fromkeys("out stdout output".split(), "first line\nsecond line\n"),
    **dict.fromkeys("err stderr".split(), ""),
}


class Guesser:
    def __init__(self, typer: Typer) -> None:
        self.typer = typer
        self.depth = 0

    def guess(self, name: str, usage: Usage, fallback: Type | None = None) -> Type:
        self.depth += 1
        try:
            options = self._options(name, usage, fallback) if self.depth <= _DEEPEST else [Type("int")]
        finally:
            self.depth -= 1
        return union(options + [Type("null")] * usage.nullable).as_guess()

    def part(self, name: str, usage: Usage) -> Type:
        """Describes what the code gets from a fake or a tuple. Its plain value is one with which the code goes on."""
        answer = _USUAL_ANSWERS.get(usage.variable)
        if answer is not None and not usage.needed:
            return literal(self.typer.encoder.encode(answer))
        if answer == 0 and all(type(value) is int for value in usage.compared) and not usage.attrs:
            return union([literal(self.typer.encoder.encode(code)) for code in dict.fromkeys([0, 1, *usage.compared])])
        kind = self.guess(name, usage, None if answer is None else Type(SCALAR_KINDS[type(answer)]))
        options = kind.options if kind.kind == "union" else [kind]
        for value in (*usage.passing, answer):
            value = {"str": "", "int": 0}.get(options[0].kind, value) if value is False else value
            if value is not None and SCALAR_KINDS.get(type(value)) == options[0].kind:
                usual = Type(options[0].kind).but(closed=True, samples=[self.typer.encoder.encode(value)])
                return union([usual, *options]).as_guess()
        return kind

    def _options(self, name: str, usage: Usage, fallback: Type | None) -> list[Type]:
        options: list[Type] = []
        for annotation, module in usage.annotations:
            if self.typer.hints.evaluate(annotation, module) not in (Any, object):
                # The annotation is spent, or a loose part of it would lead back here.
                rest = Usage()
                vars(rest).update(vars(usage), annotations=[])
                options.append(Declared(self.typer, module, name).read(annotation, lambda: rest))  # noqa: B023
                break
        shaped = self._shape(name, usage)
        for example in usage.examples:
            found = self.of_value(example)
            if shaped and shaped.kind in (found.kind, "record" if found.kind == "map" else ""):
                found = shaped.but(samples=found.samples if shaped.kind == found.kind else [])
            _merge(options, found)
        if not options and shaped:
            options.append(shaped)
        bare = Usage()
        bare.item, bare.keys, bare.attrs = usage.item, usage.keys, usage.attrs
        for kind in dict.fromkeys(usage.classes):
            if kind is tuple and usage.tuples:
                options.append(self._tuples(usage))
            _merge(options, Declared(self.typer, {}, name).read(kind, lambda: bare))
        if usage.classes and not any(option.kind in ("int", "str") for option in options):
            options.append(Type("str"))
        if all(option.kind == "null" for option in options):
            options.insert(0, shaped or fallback or self._by_name(name, usage))
        return options

    def of_value(self, value: object) -> Type:
        """Returns the type of a known value, which becomes its first sample."""
        kind = type(value)
        if value is None:
            return Type("null")
        if isinstance(value, (list, tuple, set, frozenset, dict)) and kind.__module__ == "builtins":
            members: list[Type] = []
            items = value.values() if isinstance(value, dict) else value
            for item in (sorted(items, key=repr) if isinstance(items, (set, frozenset)) else list(items))[:6]:
                _merge(members, self.of_value(item))
            elem = (union(members) if members else Type("any")).as_guess()
            if isinstance(value, dict):
                return Type("map", elem=elem).but(key=self.of_value(next(iter(value), "")))
            name = kind.__name__ if kind in (tuple, frozenset) else ""
            return Type("list" if kind in (list, tuple) else "set", name, elem)
        if sentinel := self.typer.names.sentinel(value):
            return literal({"k": "ref", "n": sentinel})
        if callable(value) and not isinstance(value, type):
            return self.function("", Usage())
        encoded = self.typer.encoder.encode(value, exact=True)
        if encoded["k"] in _SCALARS and kind.__module__ == "builtins":
            return Type(encoded["k"]).but(samples=[encoded])
        if isinstance(value, type):
            return Type("any") if has_opaque(encoded) else literal(encoded)
        return Declared(self.typer, {}, "").read(kind)

    def _shape(self, name: str, usage: Usage) -> Type | None:
        votes = usage.votes
        if usage.parsed:
            return self.json_text(usage.parsed, "bytes" if votes["bytes"] else "str")
        if usage.result is not None or votes["func"]:
            return self.function(name, usage)
        attrs = set(usage.attrs)
        is_dict = attrs <= set(dir(dict)) and not usage.entered and not (attrs and _SERVICE.search(name))
        if is_dict and (usage.keys or (usage.optional and not votes["str"])):
            return self.record(usage, None)
        if attrs or usage.entered:
            return self._with_attributes(name, usage)
        if usage.tuples:
            return self._tuples(usage)
        if votes["map"] or (votes["keyed"] and not votes["sized"]):
            return self._builtin(dict, name, usage)
        scalar = self._scalar(name, usage)
        if usage.item or votes["sized"] or votes["container"] or votes["list"]:
            is_text = votes["str"] or (_kind_by_name(name) == "str" and not (usage.item and usage.item.keys))
            return scalar if votes["bytes"] else Type("str") if is_text else self._builtin(list, name, usage)
        return scalar

    def _tuples(self, usage: Usage) -> Type:
        shapes = usage.tuples.values()
        return union([Type("tuple", options=[self.part("", part) for part in parts]) for parts in shapes])

    def _scalar(self, name: str, usage: Usage) -> Type | None:
        for value in usage.compared:
            if hasattr(type(value), "__members__") or isinstance(value, (datetime.date, datetime.timedelta)):
                return self.of_value(value)
        votes = {kind: usage.votes[kind] for kind in _SCALARS}
        numeric = "float" if votes["float"] or (_kind_by_name(name) == "float" and not votes["int"]) else "int"
        votes[numeric] = usage.votes["number"] + votes["int"] + votes["float"]
        best = max(votes, key=votes.__getitem__)
        if not votes[best]:
            return None
        known = _KNOWN_MEMBERS.get(name)
        if known and known.kind == best:
            return known
        return self._text(usage) if best == "str" else Type(best)

    def _text(self, usage: Usage) -> Type:
        samples = [self.typer.encoder.encode(value) for value in usage.compared if isinstance(value, str) and value]
        return Type("str").but(samples=[sample for sample in samples if sample["k"] == "str"])

    def _by_name(self, name: str, usage: Usage) -> Type:
        kind = _kind_by_name(name)
        if not kind and len(usage.variable) > 1 and _kind_by_name(usage.variable) in _SCALARS:
            kind = _kind_by_name(usage.variable)
        if name in _KNOWN_MEMBERS:
            return _KNOWN_MEMBERS[name]
        if kind in ("list", "map"):
            return self._builtin(list if kind == "list" else dict, name, usage)
        if not kind and (usage.votes["shown"] or usage.votes["truth"]):
            kind = "str" if usage.votes["shown"] or usage.nullable else "bool"
        return Type(kind or "any")

    def _builtin(self, kind: type, name: str, usage: Usage) -> Type:
        if kind not in (list, set, dict):
            return self._text(usage) if kind is str else Type(kind.__name__)
        getter = usage.attrs.get("get")
        item = usage.item or (getter and getter.result) or Usage()
        elem = self.guess(name[:-1] if name.endswith("s") and kind is not dict else "", item)
        return Type("map", elem=elem).but(key=Type("str")) if kind is dict else Type(kind.__name__, elem=elem)

    def _with_attributes(self, name: str, usage: Usage) -> Type:
        attrs = set(usage.attrs)
        if attrs & _OF_CLASSES:
            return Declared(self.typer, {}, name).read(type)
        is_special = not any(attrs <= set(dir(kind)) for kind in (*_BUILTINS, *_LIBRARY))
        if is_special and attrs - _COMMON_ATTRIBUTES and (made := self.typer.fixtures.having(attrs)):
            return made
        if not usage.entered and not _SERVICE.search(name):
            likeliest = {"list": list, "map": dict, "bytes": bytes}.get(_kind_by_name(name))
            if usage.votes["bytes"] or (likeliest is bytes and usage.votes["str"]):
                likeliest = bytes if usage.votes["bytes"] else str
            for kind in sorted(_BUILTINS, key=lambda kind: kind is not likeliest):
                are_called = all(use.result for use in usage.attrs.values()) or kind in (int, float)
                if attrs <= set(dir(kind)) and are_called:
                    return self._builtin(kind, name, usage)
            if found := self.typer.classes.having(attrs, name):
                return found
            if attrs & {"read", "readline", "readlines", "write"} and attrs <= set(dir(io.StringIO)):
                reader = usage.attrs.get("read")
                is_binary = reader and reader.result and "decode" in reader.result.attrs
                stream = io.BytesIO if is_binary else io.StringIO
                return self.typer.library.type_of(stream, "write" in attrs) or Type("any")
            is_moment = any(usage.attrs[part].result for part in attrs & {"date", "time"}) and _MOMENT.search(name)
            for kind in _LIBRARY:
                if attrs <= set(dir(kind)) and (is_moment or attrs - _COMMON_ATTRIBUTES):
                    return self.typer.library.type_of(kind) or Type("any")
        return self.stub(usage)

    def json_text(self, parsed: Usage, kind: str) -> Type:
        """Describes JSON text by samples: documents with the keys that the code reads, and a malformed one."""
        shape = self.guess("data", parsed)
        texts = [json.dumps(_example(shape, variant)) for variant in range(4)]
        return one_of(*dict.fromkeys([*texts, "not json"]), kind=kind)

    def record(self, usage: Usage, value: Type | None) -> Type:
        record = Type("record").but(guessed=True)
        for key in dict.fromkeys([*usage.keys, *sorted(usage.optional)]):
            kind = value or self.guess(key, usage.keys.get(key) or Usage())
            record.fields.append(Param(key, kind, optional=key in usage.optional))
        return record

    def function(self, name: str, usage: Usage) -> Type:
        result = usage.result or Usage()
        fake = Type("func", "async" * result.awaited, options=[Type("any") for _ in range(usage.arity)])
        if result.needed or not usage.result:
            # get_name() says what it returns, and get_users() too little to build it.
            is_telling = name in ("json", "fetchall") or (name.startswith("get_") and _kind_by_name(name) in _SCALARS)
            fake.elem = self._unpacked(result) or self.part(name if is_telling else "", result)
        catches = [error for error in usage.catches if name != "json" or issubclass(error, ValueError)]
        return fake.but(throws=[self.typer.classes.error(error) for error in catches], guessed=True)

    def _unpacked(self, usage: Usage) -> Type | None:
        """Describes a reply that the code only unpacks. Its parts go by their variables, which say what suits them."""
        if len(usage.tuples) != 1 or usage.attrs or usage.item or usage.classes or usage.annotations:
            return None
        fields: dict[str, Param] = {}
        for index, part in enumerate(next(iter(usage.tuples.values())), start=1):
            is_named = part.variable.strip("_") and part.variable not in fields
            name = part.variable if is_named else f"item{index}"
            fields[name] = Param(name, self.part(name, part))
        record = Type("record", TUPLE).but(fields=list(fields.values()))
        return union([record, *[Type("null")] * usage.nullable]).as_guess()

    def stub(self, usage: Usage, kind: type | None = None) -> Type:
        """Describes a fake with the members that the code uses. A class, if known, says what they return."""
        stub = Type("stub").but(guessed=True)
        for name, use in usage.attrs.items():
            if not name.startswith("__"):
                member = self.typer.classes.member(kind, name, use) if kind else None
                stub.fields.append(Param(name, member or self.part(name, use)))
        if usage.entered:
            stub.fields.append(Param(usage.entered, literal({"k": "bool", "t": "true"})))
        return stub


def _example(kind: Type, variant: int) -> object:
    """Returns plain data of a type. Later variants take other options, and leave out what is optional."""
    if kind.kind == "union":
        return _example(kind.options[variant % len(kind.options)], variant)
    if kind.kind == "record":
        return {f.name: _example(f.type, variant) for f in kind.fields if not (f.optional and variant == 3)}
    if kind.kind in ("list", "map") and kind.elem:
        items = [_example(kind.elem, index) for index in range([1, 2, 0, 1][variant])]
        return items if kind.kind == "list" else dict(zip(["alpha", "beta"], items))
    texts = [sample.get("t", "") for sample in kind.samples if sample["k"] == "str"] + ["alpha", "beta"]
    choices: dict[str, list[Any]] = {"int": [3, 40, 0], "float": [2.5, 40, 0], "bool": [True, False], "null": [None]}
    options = choices.get(kind.kind, texts)
    return options[variant % len(options)]


def _kind_by_name(name: str) -> str:
    return next((kind for pattern, kind in _BY_NAME if pattern.search(name.lower())), "")


def _merge(options: list[Type], new: Type) -> None:
    for index, known in enumerate(options):
        if (known.kind, known.name, known.value) == (new.kind, new.name, new.value):
            options[index] = known.but(samples=known.samples + [s for s in new.samples if s not in known.samples])
            return
    options.append(new)
