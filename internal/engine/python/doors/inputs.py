"""Describes what a request may hold: from a JSON schema, or from what its handler reads."""

from __future__ import annotations

import ast
import re
from typing import Any, Callable

from ..rewrite.catalog import Json
from ..types.shapes import Param, Type, literal, one_of, union
from ..types.sources import Body
from ..types.tracer import Tracer
from ..types.usage import Usage
from .site import Site

_FORMS = {
    "uuid": ["123e4567-e89b-42d3-a456-426614174000"],
    "date": ["2024-03-15", "2024-06-01", "2024-01-20", "2024-09-09"],
    "date-time": ["2024-03-15T10:30:00Z", "2024-06-01T08:00:00Z"],
    "time": ["10:30:00"],
    "decimal": ["19.99", "5.50", "120.00", "7.25"],
}
_KINDS = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_DEEPEST = 4
_FAR = 1e6
_MOST_HELPERS = 12


def formal(form: str) -> Type:
    """Describes a text that has a form, such as "date"."""
    return one_of(*_FORMS[form]).but(formal=True)


def record(fields: list[Param]) -> Type:
    return Type("record").but(fields=fields)


def scalar(value: Any) -> Json | None:
    kind = {bool: "bool", int: "int", float: "float", str: "str"}.get(type(value))
    return {"k": kind, "t": str(value).lower() if kind == "bool" else str(value)} if kind else None


def among(values: Any) -> Type | None:
    options = [literal(encoded) for encoded in map(scalar, values) if encoded]
    return union(options) if options else None


def field(name: str, kind: Type, optional: bool, default: Any = None) -> Param:
    param = Param(name, kind, optional)
    param.default = scalar(default)
    return param


def limited(kind: str, low: float | None, high: float | None) -> Type:
    """Describes a number, or the length of a text, with the bounds that it has."""
    if low is None and high is None:
        return Type(kind)
    floor = 0 if kind in ("str", "list") else -_FAR
    return Type(kind).but(range=(floor if low is None else float(low), _FAR if high is None else float(high)))


def of_schema(schema: Json, document: Json, depth: int = 0) -> Type | None:
    """Describes the values that a JSON schema allows, apart from null."""
    if depth > _DEEPEST:
        return None
    if "$ref" in schema:
        target = document
        for key in schema["$ref"].split("/")[1:]:
            target = target[key]
        return of_schema(target, document, depth)
    for option in [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]:
        if described := of_schema(option, document, depth):
            return described
    if "enum" in schema or "const" in schema:
        return among(schema.get("enum") or [schema["const"]])
    kind, form = schema.get("type"), schema.get("format", "")
    if kind == "array":
        item = of_schema(schema.get("items", {}), document, depth + 1)
        return item and limited("list", schema.get("minItems"), schema.get("maxItems")).but(elem=item)
    if kind == "object":
        fields = []
        for name, part in schema.get("properties", {}).items():
            if described := of_schema(part, document, depth + 1):
                fields.append(field(name, described, name not in schema.get("required", ()), part.get("default")))
        return record(fields)
    if kind == "string":
        if form == "binary" or "contentMediaType" in schema:
            return None
        form = form.rstrip("1345")
        return formal(form) if form in _FORMS else limited("str", schema.get("minLength"), schema.get("maxLength"))
    if kind not in _KINDS:
        return None if kind else Type("str")
    low = schema["exclusiveMinimum"] + 1 if "exclusiveMinimum" in schema else schema.get("minimum")
    high = schema["exclusiveMaximum"] - 1 if "exclusiveMaximum" in schema else schema.get("maximum")
    return limited(_KINDS[kind], low, high)


def reached(site: Site, *functions: Any) -> list[Body]:
    """Returns the syntax of some functions, of their wrappers, and of the functions that those call."""
    bodies = [body for function in functions for body in site.sources.layers(function)]
    for body in bodies:
        for node in body.nodes:
            if isinstance(node, ast.Call) and len(bodies) < _MOST_HELPERS:
                bodies += [inner for inner in site.sources.layers(body.resolve(node.func)) if inner not in bodies]
    return bodies


def classes(bodies: list[Body], match: Callable[[type], object]) -> list[type]:
    """Returns the classes that some functions name."""
    things = (body.resolve(node) for body in bodies for node in body.nodes if type(node) in (ast.Name, ast.Attribute))
    return list(dict.fromkeys(thing for thing in things if isinstance(thing, type) and match(thing)))


def read(site: Site, bodies: list[Body], source: str, are_texts: bool = True) -> list[Param]:
    """Describes the keys that some functions read of the mapping whose expression matches a pattern."""
    usage, lookups = Usage(), {}
    for body in bodies:
        for node in body.nodes:
            if isinstance(node, (ast.Attribute, ast.Call)) and re.fullmatch(source, ast.unparse(node)):
                Tracer(site.sources, body).follow(node, usage)
                lookups.update(_lookup(body, node))
    fields = []
    for name in dict.fromkeys([*usage.keys, *lookups, *sorted(usage.optional)]):
        converter, default = lookups.get(name, ("", None))
        used = usage.keys.get(name) or Usage()
        kind = Type(converter) if converter in ("int", "float") else _of_usage(site, name, used, are_texts)
        fields.append(field(name, kind, name in usage.optional or default is not None or bool(converter), default))
    return fields


def _lookup(body: Body, mapping: ast.AST) -> dict[str, tuple[str, Any]]:
    """Returns the key, the converter and the default in a call such as get("page", 1, type=int)."""
    call = body.call_of(body.parents[mapping])
    key = getattr(call.args[0], "value", None) if call and call.args else None
    if call is None or not isinstance(key, str):
        return {}
    given = {keyword.arg: keyword.value for keyword in call.keywords}
    default = call.args[1] if len(call.args) > 1 else given.get("default")
    return {key: (getattr(given.get("type"), "id", ""), default.value if isinstance(default, ast.Constant) else None)}


def _of_usage(site: Site, name: str, usage: Usage, is_text: bool) -> Type:
    words = dict.fromkeys(word for word in usage.compared if isinstance(word, str) and word)
    if name.endswith("_id") or usage.votes["number"] or usage.votes["int"]:
        return Type("int")
    if is_text or words:
        return one_of(*words, closed=False)
    guess = site.typer.guess(name, usage)
    kind = (
        next(option for option in guess.options or [guess] if option.kind != "null") if guess.kind != "null" else guess
    )
    is_data = kind.kind in ("int", "float", "bool", "list", "record")
    is_flag = name.startswith(("is_", "has_")) or name in ("done", "completed", "active", "published")
    return kind.but(guessed=False) if is_data else Type("bool" if is_flag else "str")


def request(parts: dict[str, list[Param] | Type | None]) -> list[Param]:
    """Returns a route's parameters, from the parts that a request to it can have."""
    params = []
    for name, part in parts.items():
        if isinstance(part, list):
            unique = {param.name: param for param in reversed(part)}
            part = record([unique[key] for key in dict.fromkeys(param.name for param in part)]) if part else None
        if part:
            params.append(Param(name, part))
    return params
