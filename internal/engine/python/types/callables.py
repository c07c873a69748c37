"""What a step can call, and how special methods are spelled as operators."""

from __future__ import annotations

import copy
import operator
from typing import Any, Callable

from ..rewrite.catalog import Json
from ..rewrite.operators import OPERATORS as _BINARY
from .shapes import Param, Table, Type

_SYMBOLS = {
    **{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "add": "+", "sub": "-", "mul": "*"},
    **{"truediv": "/", "floordiv": "//", "mod": "%", "pow": "**", "and": "&", "or": "|", "xor": "^"},
    **{"lshift": "<<", "rshift": ">>"},
}
_BUILTINS: list[Callable[..., Any]] = [len, str, repr, bool, int, float, bytes, abs, iter, next, reversed]


def _reflected(apply: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda a, b: apply(b, a)


# Each special method's spelling, in which {0} is the receiver, and a function that does the same.
OPERATORS: dict[str, tuple[str, Callable[..., Any]]] = {
    **{f"__{name}__": (f"{{0}} {symbol} {{1}}", _BINARY[symbol]) for name, symbol in _SYMBOLS.items()},
    **{f"__r{name}__": (f"{{1}} {sign} {{0}}", _reflected(_BINARY[sign])) for name, sign in list(_SYMBOLS.items())[6:]},
    **{f"__{function.__name__}__": (function.__name__ + "({0})", function) for function in _BUILTINS},
    "__neg__": ("-{0}", operator.neg),
    "__invert__": ("~{0}", operator.invert),
    "__contains__": ("{1} in {0}", operator.contains),
    "__getitem__": ("{0}[{1}]", operator.getitem),
    "__setitem__": ("{0}[{1}] = {2}", operator.setitem),
    "__delitem__": ("del {0}[{1}]", operator.delitem),
    "__deepcopy__": ("deepcopy({0})", copy.deepcopy),
    "__getattr__": ("getattr({0}, {1})", getattr),
    "__round__": ("round({0})", round),
    "__format__": ("format({0}, {1})", format),
    # A hash is no fit value to assert, but equal objects must agree on it.
    "__hash__": ("hash({0}) == hash({1})", lambda a, b: hash(a) == hash(b)),
    "__enter__": ("{0}", lambda a: a),
    **dict.fromkeys(["__copy__", "__getstate__", "__reduce__"], ("copy({0})", copy.copy)),
}
# Special methods that have no operator, and are called by name.
CALLED_BY_NAME = frozenset(["__call__", "__replace__", "__setstate__", "__missing__"])


class Callee:
    def __init__(self, id_: str, name: str, form: str, invoke: Callable[..., Any]) -> None:
        self.id = id_
        self.name = name
        self.form = form
        self.invoke = invoke
        # The project's function or class that a call runs, if any.
        self.code: Any = None
        self.receiver: Type | None = None
        self.params: list[Param] = []
        self.result: Type | None = None
        # The name that the code gives to a function that it returns.
        self.result_name = ""
        self.void = False
        self.declares_none = False
        self.is_async = False
        self.reads = False
        # A method leaves its receiver as it was; a constructor only stores its arguments.
        self.pure = False
        # The number of leading parameters that are passed by position. The rest are passed by name.
        self.positional = 0
        self.operator = ""
        # The result is a context manager, which the test enters.
        self.context = False
        # It is one of the project's fixtures.
        self.fixture = False
        # The fixture's value is a function, which a test calls.
        self.factory = False
        # The number of trailing parameters that are attributes, which a test assigns after the call.
        self.assigned = 0
        # What a test writes after the call, to get at the part of its result that is wanted.
        self.part = ""
        # It is a named constant, which is not called.
        self.constant = False
        # The engine's descriptions of an entry point and of a call that stores a row.
        self.door: Json | None = None
        self.table: Json | None = None
        # How the printer spells a request or a command, a row, and a way to sign in.
        self.knock: Json | None = None
        self.row: Json | None = None
        self.sign_in: Json | None = None
        # The fixtures and marks that its test needs, and the statement after which only what it committed is stored.
        self.needs: list[str] = []
        self.settle = ""
        # For a door that is a plain call, the ID of that.
        self.twin = ""
        # The project's other code that a library runs on the way to it.
        self.passes: list[Any] = []

    def arrange(self, args: list[Any], omitted: object) -> tuple[list[Any], dict[str, Any]]:
        """Spreads one value for each parameter into a call's arguments, just as the printer does."""
        positional: list[Any] = []
        keywords: dict[str, Any] = {}
        gap = False
        for index, (param, arg) in enumerate(zip(self.params, args)):
            if arg is omitted:
                gap = True
            elif param.variadic and isinstance(arg, dict):
                keywords.update(arg)
            elif param.variadic:
                if gap and arg:
                    raise ValueError("variadic arguments cannot follow an omitted one")
                positional.extend(arg)
            elif index < self.positional and not gap:
                positional.append(arg)
            else:
                keywords[param.name] = arg
        return positional, keywords

    def wire(self, table: Table) -> Json:
        plain = ("id", "name", "form", "void", "reads", "positional", "operator", "context", "fixture", "constant")
        return {
            **{key: getattr(self, key) for key in plain},
            **{key: getattr(self, key) for key in ("door", "table", "knock", "row", "needs", "settle", "twin")},
            "resultName": self.result_name,
            "signIn": self.sign_in,
            "helper": self.fixture,
            "factory": self.factory,
            "assigned": self.assigned,
            "part": self.part,
            "async": self.is_async,
            "pure": self.pure,
            "declaresNone": self.declares_none,
            "receiver": table.number(self.receiver),
            "params": table.params(self.params),
            "result": table.number(self.result),
        }
