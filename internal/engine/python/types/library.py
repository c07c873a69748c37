"""Makers for the standard library's value types. encode.py writes results with the same parameters."""

from __future__ import annotations

from typing import Any

from ..adapters import libraries
from .callables import Callee
from .names import Names
from .shapes import Param, Type, bounded, literal, one_of, union


def _optional(name: str, kind: Type) -> Param:
    return Param(name, kind, optional=True)


def _parameters(decimals: list[str]) -> dict[str, tuple[int, list[Param]]]:
    """Returns each maker's parameters, after the number of them that go by position."""
    day = [Param("year", bounded(1990, 2035, 2024, 2023)), Param("month", bounded(1, 12, 1, 3, 12))]
    day.append(Param("day", bounded(1, 28, 15, 1)))
    hour, minute, second = bounded(0, 23, 9, 0, 23), bounded(0, 59, 30, 0), bounded(0, 59)
    clock = [_optional("hour", hour), _optional("minute", minute), _optional("second", second)]
    # An annotation does not say whether a datetime may be aware, so the zone is a guess.
    zone = _optional("tzinfo", literal({"k": "ref", "n": "datetime:timezone.utc"}).as_guess())
    units = {"days": (-800, 40_000), "hours": (-48, 48), "minutes": (-90, 90), "seconds": (-90, 100_000)}
    span = [_optional(unit, bounded(*limits)) for unit, limits in {**units, "microseconds": (0, 999_999)}.items()]
    amounts = one_of(*dict.fromkeys(["19.99", "0", "100", "0.01", "-5", "2.675", "1250.50", *decimals]))
    uuids = one_of("12345678-1234-5678-1234-567812345678", "00000000-0000-4000-8000-000000000001")
    text = one_of("first line\nsecond line\n", "", closed=False)
    return {
        "datetime:date": (3, day),
        "datetime:datetime": (7, [*day, *clock, _optional("microsecond", bounded(0, 999_999)), zone]),
        "datetime:time": (3, [Param("hour", hour), Param("minute", minute), _optional("second", second)]),
        "datetime:timedelta": (0, span),
        "decimal:Decimal": (1, [Param("value", union([amounts, Type("int")]))]),
        "fractions:Fraction": (2, [Param("numerator", Type("int")), Param("denominator", bounded(1, 100, 2, 3))]),
        "complex": (2, [Param("real", Type("float")), Param("imag", Type("float"))]),
        "uuid:UUID": (1, [Param("hex", uuids)]),
        "io:StringIO": (1, [_optional("initial_value", text)]),
        "io:BytesIO": (1, [_optional("initial_bytes", Type("bytes"))]),
        "re:compile": (1, [Param("pattern", one_of(r"\d+", "[a-z]+", "^a"))]),
        "pathlib:PurePosixPath": (1, [Param("path", one_of("docs/report.txt", "/srv/data", "notes", closed=False))]),
        "slice": (2, [Param("start", bounded(-2, 3, 0, 1)), Param("stop", bounded(-2, 6, 2, 3))]),
        "range": (1, [Param("stop", bounded(0, 10, 3))]),
        **{maker: (1, [Param("object", Type("list", elem=Type("float")))]) for maker in libraries.ARRAYS.values()},
    }


_ALIASES = {
    **dict.fromkeys(["io:TextIOBase", "io:TextIOWrapper", "io:IOBase", "typing:TextIO", "typing:IO"], "io:StringIO"),
    **dict.fromkeys(["io:BufferedIOBase", "io:BufferedReader", "io:RawIOBase", "typing:BinaryIO"], "io:BytesIO"),
    "pathlib:PurePath": "pathlib:PurePosixPath",
    "re:Pattern": "re:compile",
    **libraries.ARRAYS,
}


class Library:
    def __init__(self, names: Names, callees: dict[str, Callee], decimals: list[str]) -> None:
        self.names = names
        self.callees = callees
        self.types: dict[str, Type] = {}
        for name, (positional, params) in _parameters(decimals).items():
            maker = callees[name] = Callee(name, name.rpartition(":")[2], "constructor", self._lazily(name))
            maker.positional, maker.params = positional, params
            maker.result = self.types[name] = Type("instance", name)
            maker.result.makers.append(maker)
        for name in ("io:StringIO", "io:BytesIO"):
            self._make_sink(self.types[name])

    def _lazily(self, name: str) -> Any:
        return lambda *args, **keywords: self.names.resolve(name)(*args, **keywords)

    def _make_sink(self, kind: Type) -> None:
        read = Callee(kind.name + ".getvalue", "getvalue", "method", lambda buffer: buffer.getvalue())
        read.receiver, read.reads = kind, True
        self.callees[read.id] = read
        kind.methods.append(read)

    def type_of(self, kind: type, written: bool = False) -> Type | None:
        module = kind.__module__.lstrip("_").partition(".")[0]
        name = kind.__name__ if module == "builtins" else f"{module}:{kind.__name__}"
        if name in ("pathlib:Path", "pathlib:PosixPath", "os:PathLike"):
            return Type("path", "pathlib:Path")
        if name in ("datetime:tzinfo", "datetime:timezone"):
            return literal({"k": "ref", "n": "datetime:timezone.utc"})
        found = self.types.get(_ALIASES.get(name, name))
        return found.but(sink=True) if found and found.methods and written else found
