"""Follows a value through the code that uses it, to learn what it must be like."""

from __future__ import annotations

import ast
import copy
import enum
import functools
import inspect
import json
import re
from typing import Any

from .dispatch import endings
from .guards import passing_truth
from .outside import takes_descriptor
from .sources import MISSING, Body, Sources
from .usage import Usage

_DEEPEST_CALL = 4
# A loop over more names than this walks a table, of which an input has few rows or none.
_MOST_KEYS = 6
_TYPE_ERRORS = frozenset([TypeError, AttributeError])
_INDEX_NAME = re.compile(r"[ijkn]|\w*(idx|index|pos|position|offset)|mid|lo|hi|low|high|left|right|start|end|row|col")
_KEEP_ITEMS = (sorted, reversed, list, tuple, set, frozenset, iter)
_COPIERS = (dict, copy.copy, copy.deepcopy)
_SAME_TYPE_METHODS = frozenset("strip lstrip rstrip lower upper replace".split())
_TEXT_METHODS = frozenset("startswith endswith split rsplit partition rpartition".split())
# What a call says of its arguments, by the function's name or else by its module.
_ARGUMENTS = {
    **dict.fromkeys(["range", "chr", "divmod", "hex", "bin", "oct"], "int"),
    **dict.fromkeys(["abs", "round", "math", "float", "int"], "number"),
    **dict.fromkeys(["ord", "re", "unicodedata", "textwrap", "shlex", "urllib.parse", "html"], "str"),
    **dict.fromkeys(["open", "posixpath", "genericpath", "listdir", "walk", "makedirs", "Path", "shutil"], "str"),
    **dict.fromkeys(["base64", "binascii", "zlib", "gzip", "_hashlib", "_io.BytesIO"], "bytes"),
    "len": "sized",
}
_PLACEHOLDER = re.compile(r"%[-+ #0-9.]*([a-zA-Z%])")
_PLACEHOLDER_VOTES = {**dict.fromkeys("dixXo", "int"), **dict.fromkeys("feg", "float")}
# The attributes that are being followed.
_under_way: set[tuple[type, str]] = set()


def _is_before(a: Any, b: Any) -> bool:
    return bool((a.end_lineno, a.end_col_offset) <= (b.lineno, b.col_offset))


def trace_attribute(sources: Sources, owner: type, name: str, usage: Usage, depth: int = 0) -> Usage:
    """Follows an attribute through each method that reads it."""
    if (owner, name) in _under_way:
        # As in self.path = self.path.resolve(), where each result would lead to the next.
        return usage
    _under_way.add((owner, name))
    try:
        for method in sources.methods_in_use(owner):
            # Only another instance would have a private attribute of that name.
            uses = method.nodes if name.startswith("_") else method.own_attributes()
            for use in (node for node in uses if isinstance(node, ast.Attribute)):
                if use.attr == name and (isinstance(use.ctx, ast.Load) or type(method.parents[use]) is ast.AugAssign):
                    Tracer(sources, method, depth, owner).follow(use, usage)
    finally:
        _under_way.remove((owner, name))
    return usage


class Tracer:
    def __init__(self, sources: Sources, body: Body, depth: int = 0, subject: type | None = None) -> None:
        """subject is the class of a method's receiver, where that is known to be a subclass of the method's own."""
        self.sources = sources
        self.body = body
        self.depth = depth
        self.subject = subject if subject and body.owner in subject.__mro__ else body.owner

    def name(self, name: str, usage: Usage, after: ast.AST | None = None) -> Usage:
        """Follows a variable from where it is bound, until a statement rebinds it on every path."""
        body = self.body
        uses = [use for use in body.names.get(name, ()) if after is None or _is_before(after, use)]
        block = body.parents.get(after) if after else body.node
        rebindings = (body.parents[use] for use in uses if isinstance(use.ctx, ast.Store))
        end = next((node for node in rebindings if type(node) is ast.Assign and body.parents[node] is block), None)
        for use in uses:
            is_read = isinstance(use.ctx, ast.Load) or isinstance(body.parents[use], ast.AugAssign)
            if is_read and (end is None or not _is_before(end, use)):
                self.follow(use, usage)
        return usage

    def follow(self, node: ast.AST, usage: Usage) -> Usage:
        if node not in usage.followed and self.depth <= _DEEPEST_CALL:
            usage.followed.add(node)
            parent = self.body.parents.get(node)
            usage.needed = usage.needed or not isinstance(parent, (ast.Expr, ast.Await))
            usage.forgiven = usage.forgiven or bool(_TYPE_ERRORS.intersection(self._handled(node)))
            if not isinstance(parent, ast.Compare) and (truth := passing_truth(self.body, node)) is not None:
                usage.passing.append(truth)
            self._among(endings(self.body, node), usage)
            if visit := getattr(self, "_in_" + type(parent).__name__, None):
                visit(parent, node, usage)
        return usage

    def _value(self, node: ast.AST) -> Any:
        """Returns the value of a literal or of a module's constant, or one of the same type, or MISSING."""
        if isinstance(node, ast.JoinedStr):
            return ""
        if isinstance(node, ast.Call):
            return {"len": 0, "int": 0, "str": "", "float": 0.5}.get(getattr(node.func, "id", ""), MISSING)
        if isinstance(node, ast.BinOp):
            left = self._value(node.left)
            return self._value(node.right) if left is MISSING else left
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            return self.body.resolve(node)

    def _keys(self, node: ast.AST) -> list[str]:
        """Returns the texts that an expression stands for: a constant, or the variable of a loop over a few."""
        found = [self._value(node)]
        stores = [use for use in self.body.names.get(getattr(node, "id", ""), ()) if type(use.ctx) is ast.Store]
        if len(stores) == 1 and isinstance(loop := self.body.parents[stores[0]], (ast.For, ast.comprehension)):
            items = self._value(loop.iter)
            found = list(items) if type(items) in (list, tuple) and len(items) <= _MOST_KEYS else []
        return [key for key in found if isinstance(key, str) and key]

    def _in_Attribute(self, parent: ast.Attribute, _: ast.AST, usage: Usage) -> None:
        self.follow(parent, usage.attrs.setdefault(parent.attr, Usage()))
        call = self.body.call_of(parent)
        if call is None:
            return
        key = getattr(call.args[0], "value", None) if call.args else None
        if parent.attr in ("get", "pop", "setdefault") and call.args:
            for name in self._keys(call.args[0]):
                usage.optional.add(name)
                entry = self.follow(call, usage.keys.setdefault(name, Usage()))
                if len(call.args) > 1 and (default := self._value(call.args[1])) is not None:
                    entry.like(default)
        elif parent.attr == "copy":
            self.follow(call, usage)
        elif parent.attr == "decode":
            decoded = usage.attrs["decode"].returned()
            usage.parsed = usage.parsed or decoded.parsed
            usage.votes["bytes"] += 3
        elif parent.attr == "items":
            self.follow(call, pairs := Usage())
            usage.item = usage.item or pairs.each().parts(2)[1]
        elif parent.attr == "values":
            self._keeps_items(call, usage)
        elif parent.attr in _TEXT_METHODS and isinstance(key, (str, bytes)):
            usage.like(key)
        if parent.attr in ("split", "splitlines"):
            # Pieces of text come from text. A sign of bytes is less sure, as a helper may decode whichever it gets.
            piece = usage.attrs[parent.attr].returned().item or Usage()
            usage.votes["str"] += piece.votes["str"]
        elif parent.attr in _SAME_TYPE_METHODS:
            usage.votes["bytes"] += 3 * isinstance(key, bytes)
            result = self.follow(call, Usage())
            usage.parsed = usage.parsed or result.parsed
            words = [word for word in result.compared if isinstance(word, str)]
            usage.compared += [word.lower() for word in words] if parent.attr == "upper" else words

    def _keeps_items(self, node: ast.AST, usage: Usage) -> None:
        other = Usage()
        other.item = usage.each()
        self.follow(node, other)

    def _in_Await(self, parent: ast.Await, _: ast.AST, usage: Usage) -> None:
        usage.awaited = True
        self.follow(parent, usage)

    def _in_Call(self, call: ast.Call, node: ast.AST, usage: Usage) -> None:
        if call.func is node:
            usage.arity = max(usage.arity, len(call.args))
            usage.catches += [error for error in self._handled(call) if error not in usage.catches]
            self.follow(call, usage.returned())
            return
        position = next(i for i, arg in enumerate(call.args) if arg is node)
        function = self.body.resolve(call.func)
        if not self._into(call, function, position, usage):
            self._argument(call, function, position, usage)

    def _in_keyword(self, parent: ast.keyword, _: ast.AST, usage: Usage) -> None:
        call = self.body.parents[parent]
        if parent.arg is None:
            usage.votes["map"] += 2
        elif parent.arg == "key":
            usage.arity, usage.returned().needed = 1, True
        elif isinstance(call, ast.Call):
            self._into(call, self.body.resolve(call.func), parent.arg, usage)

    def _into(self, call: ast.Call, function: Any, place: int | str, usage: Usage) -> bool:
        """Follows an argument into a function or class of the project."""
        is_class = isinstance(function, type)
        callee = self.sources.body(inspect.getattr_static(function, "__init__") if is_class else function)
        if callee is None:
            fields = getattr(function, "__annotations__", {}) if is_class and self.sources.is_ours(function) else {}
            name = place if isinstance(place, str) else dict(enumerate(fields)).get(place)
            if name in fields:
                usage.annotations.append((fields[name], vars(inspect.getmodule(function))))
            return name in fields
        # Base.method(self, size) passes the receiver like any argument.
        passes_receiver = bool(call.args) and getattr(call.args[0], "id", None) == self.body.receiver == callee.receiver
        is_unbound = passes_receiver and not is_class and isinstance(self._holder(call), type)
        names = callee.params[1:] if callee.receiver and not is_unbound else callee.params
        name = place if isinstance(place, str) else dict(enumerate(names)).get(place, "")
        if name in callee.function.__annotations__:
            usage.annotations.append((callee.function.__annotations__[name], callee.function.__globals__))
        Tracer(self.sources, callee, self.depth + 1, function if is_class else self.subject).name(name or "", usage)
        if name and not is_class and any(getattr(value, "id", None) == name for value in callee.returns()):
            # It gives back what is already of the right type, so its result's uses are the argument's.
            self.follow(call, usage)
        return True

    def _holder(self, call: ast.Call) -> Any:
        return self.body.resolve(call.func.value) if isinstance(call.func, ast.Attribute) else MISSING

    def _argument(self, call: ast.Call, function: Any, position: int, usage: Usage) -> None:
        method = getattr(call.func, "attr", "")
        owner = self._value(call.func.value) if isinstance(call.func, ast.Attribute) else MISSING
        if function is isinstance and position == 0 and len(call.args) == 2:
            options = getattr(call.args[1], "elts", call.args[1:])
            for found in map(self.body.resolve, options):
                usage.classes += [c for c in (found if type(found) is tuple else [found]) if isinstance(c, type)]
        elif function is json.loads or function is json.load:
            text = usage if function is json.loads else usage.attrs.setdefault("read", Usage()).returned()
            text.needed, text.parsed = True, self.follow(call, text.parsed or Usage())
        elif any(function is other for other in _COPIERS) and position == 0:
            usage.votes["map"] += function is dict
            self.follow(call, usage)
        elif takes_descriptor(function) and position == 0:
            usage.votes["int"] += 2
        elif function is functools.partial and position == 0:
            usage.result = self.follow(call, Usage()).returned()
        elif function is callable or function is functools.wraps:
            usage.votes["func"] += 1
        elif any(function is other for other in _KEEP_ITEMS):
            self._keeps_items(call, usage)
        elif function is zip or (function is enumerate and position == 0):
            pairs = Usage()
            count, index = (len(call.args), position) if function is zip else (2, 1)
            pairs.each().parts(count)[index] = usage.each()
            self.follow(call, pairs)
        elif function is sum or ((function is min or function is max) and len(call.args) == 1):
            usage.each().votes["number"] += 1
        elif function is min or function is max:
            usage.votes["number"] += 1
        elif (function is map or function is filter) and position:
            usage.each()
        elif function is map or function is filter:
            usage.arity, usage.returned().needed = 1, True
        elif (function is getattr or function is hasattr) and len(call.args) > 1 and position == 0:
            if isinstance(name := getattr(call.args[1], "value", None), str) and function is getattr:
                self.follow(call, usage.attrs.setdefault(name, Usage()))
        elif method == "extend":
            usage.votes["list"] += 1
        elif method == "update" and self._is_new_dict(getattr(call.func, "value", call)):
            usage.votes["map"] += 2
        elif method == "join" and isinstance(owner, (str, bytes)):
            usage.each().like(owner)
        elif isinstance(owner, re.Pattern):
            usage.like(owner.pattern)
        elif isinstance(owner, dict) and method == "get" and position == 0:
            self._among(list(owner), usage)
        elif method in ("startswith", "endswith", "split", "strip", "encode", "decode", "strftime"):
            usage.votes["str"] += 1
        elif callable(function):
            name, module = getattr(function, "__name__", ""), getattr(function, "__module__", "")
            if vote := _ARGUMENTS.get(name) or _ARGUMENTS.get(module or ""):
                usage.votes[vote] += 1 if name in ("int", "float") else 2

    def _is_new_dict(self, node: ast.AST) -> bool:
        """Reports whether a variable is given a dictionary that the function spells out."""
        stores = [use for use in self.body.names.get(getattr(node, "id", ""), ()) if type(use.ctx) is ast.Store]
        values: list[Any] = [getattr(self.body.parents[use], "value", None) for use in stores]
        return any(type(v) is ast.Dict or (type(v) is ast.Call and self.body.resolve(v.func) is dict) for v in values)

    def _handled(self, node: ast.AST) -> list[type]:
        errors: list[Any] = []
        while (parent := self.body.parents.get(node)) is not None:
            if isinstance(parent, ast.Try) and node in parent.body:
                for handler in parent.handlers:
                    names = getattr(handler.type, "elts", [handler.type])
                    errors += [self.body.resolve(name) if name else Exception for name in names]
            node = parent
        flat = [error for found in errors for error in (found if type(found) is tuple else [found])]
        return [error for error in flat if isinstance(error, type) and issubclass(error, Exception)]

    def _among(self, values: list[Any], usage: Usage) -> None:
        for value in values[:12]:
            usage.like(value, 1)
            usage.compared.append(value)

    def _in_Subscript(self, parent: ast.Subscript, node: ast.AST, usage: Usage) -> None:
        if parent.value is not node:
            table = self._value(parent.value)
            if isinstance(table, (dict, enum.EnumMeta)):
                self._among(list(getattr(table, "__members__", table)), usage)
            elif isinstance(table, (list, tuple, str)):
                usage.votes["int"] += 2
            return
        key = self._value(parent.slice)
        if isinstance(parent.slice, ast.Slice):
            usage.votes["sized"] += 1
        elif names := self._keys(parent.slice):
            for name in names:
                self.follow(parent, usage.keys.setdefault(name, Usage()))
            if KeyError in self._handled(parent):
                usage.optional.update(names)
        else:
            is_index = isinstance(key, int) or _INDEX_NAME.fullmatch(getattr(parent.slice, "id", ""))
            usage.votes["sized" if is_index else "keyed"] += 1
            self.follow(parent, usage.each())

    def _in_Slice(self, _: ast.Slice, __: ast.AST, usage: Usage) -> None:
        usage.votes["int"] += 2

    def _in_Compare(self, parent: ast.Compare, node: ast.AST, usage: Usage) -> None:
        operands = [parent.left, *parent.comparators]
        index = operands.index(node)  # type: ignore[arg-type]
        op, other = parent.ops[max(index - 1, 0)], self._value(operands[index - 1 if index else 1])
        if not isinstance(op, (ast.In, ast.NotIn)):
            if other is not MISSING:
                usage.like(other)
                usage.compared.append(other)
                if isinstance(op, (ast.Eq, ast.NotEq)) and passing_truth(self.body, parent) is isinstance(op, ast.Eq):
                    usage.passing.append(other)
            elif isinstance(op, (ast.Lt, ast.LtE, ast.Gt, ast.GtE)):
                usage.votes["number"] += 1
        elif index:
            usage.votes["container"] += 1
            if isinstance(other, str) and other.isidentifier() and len(other) > 1:
                usage.optional.add(other)
            elif isinstance(other, str):
                usage.votes["str"] += 2
            elif index == 1:
                usage.optional.update(filter(str.isidentifier, self._keys(parent.left)))
        elif isinstance(other, (dict, list, tuple, set, frozenset)):
            self._among(sorted(other, key=repr) if isinstance(other, (set, frozenset)) else list(other), usage)
        elif isinstance(other, str):
            usage.like(other)

    def _in_BinOp(self, parent: ast.BinOp, node: ast.AST, usage: Usage) -> None:
        if parent.right is node and self._is_formatting(parent):
            self._formatted(parent, 0, usage)
        self._arithmetic(parent.op, parent.right if parent.left is node else parent.left, usage)

    def _is_formatting(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod) and isinstance(self._value(node.left), str)

    def _formatted(self, formatting: Any, position: int, usage: Usage) -> None:
        letters = [letter for letter in _PLACEHOLDER.findall(self._value(formatting.left)) if letter != "%"]
        usage.votes[_PLACEHOLDER_VOTES.get("".join(letters[position : position + 1]), "shown")] += 1

    def _in_AugAssign(self, parent: ast.AugAssign, node: ast.AST, usage: Usage) -> None:
        self._arithmetic(parent.op, parent.value if parent.target is node else parent.target, usage)

    def _arithmetic(self, op: ast.operator, other_node: ast.AST, usage: Usage) -> None:
        other = self._value(other_node)
        if isinstance(other, (str, bytes, list)):
            if isinstance(op, ast.Mult):
                usage.votes["int"] += 2
            elif isinstance(op, ast.Add):
                usage.votes[type(other).__name__] += 2
        elif isinstance(op, (ast.LShift, ast.RShift, ast.BitAnd, ast.BitXor, ast.FloorDiv)):
            usage.votes["int"] += 2
        elif isinstance(other, (int, float)):
            usage.votes["number"] += 2
        elif not isinstance(op, (ast.Mod, ast.BitOr)):
            usage.votes["number"] += 1

    def _in_UnaryOp(self, parent: ast.UnaryOp, _: ast.AST, usage: Usage) -> None:
        usage.votes["truth" if isinstance(parent.op, ast.Not) else "number"] += 1

    def _in_If(self, _: ast.AST, __: ast.AST, usage: Usage) -> None:
        usage.votes["truth"] += 1

    _in_While = _in_If

    def _in_IfExp(self, parent: ast.IfExp, node: ast.AST, usage: Usage) -> None:
        if parent.test is node:
            usage.votes["truth"] += 1
        else:
            self.follow(parent, usage)

    def _in_BoolOp(self, parent: ast.BoolOp, _: ast.AST, usage: Usage) -> None:
        if isinstance(parent.op, ast.Or):
            usage.like(self._value(parent.values[-1]))
        self.follow(parent, usage)

    def _in_FormattedValue(self, parent: ast.FormattedValue, _: ast.AST, usage: Usage) -> None:
        spec = ast.unparse(parent.format_spec).rstrip("'\"") if parent.format_spec else ""
        usage.votes["float" if spec.endswith(("f", "%")) else "int" if spec.endswith(("d", "x")) else "shown"] += 1

    def _in_Starred(self, _: ast.Starred, __: ast.AST, usage: Usage) -> None:
        usage.each()

    def _in_For(self, parent: Any, node: ast.AST, usage: Usage) -> None:
        if parent.iter is node:
            self._bind(parent.target, usage.each(), None if isinstance(parent, ast.comprehension) else parent.target)
        else:
            usage.votes["truth"] += 1

    _in_comprehension = _in_For

    def _in_withitem(self, parent: ast.withitem, node: ast.AST, usage: Usage) -> None:
        if parent.context_expr is node:
            usage.entered = "__aenter__" if isinstance(self.body.parents[parent], ast.AsyncWith) else "__enter__"
            if parent.optional_vars:
                self._bind(parent.optional_vars, usage, parent.optional_vars)

    def _in_Assign(self, parent: ast.Assign, node: ast.AST, usage: Usage) -> None:
        for target in parent.targets if parent.value is node else ():
            self._bind(target, usage, parent)

    def _in_Tuple(self, parent: ast.Tuple, node: Any, usage: Usage) -> None:
        """Follows a value that is formatted, returned or assigned along with others."""
        statement = self.body.parents.get(parent)
        if self._is_formatting(statement):
            self._formatted(statement, parent.elts.index(node), usage)
        if isinstance(statement, ast.Return):
            whole = Usage()
            whole.parts(len(parent.elts))[parent.elts.index(node)] = usage
            self.follow(parent, whole)
        if not isinstance(statement, ast.Assign) or statement.value is not parent:
            return
        for target in statement.targets:
            if len(parts := getattr(target, "elts", ())) == len(parent.elts):
                self._bind(parts[parent.elts.index(node)], usage, statement)

    def _in_AnnAssign(self, parent: ast.AnnAssign, node: ast.AST, usage: Usage) -> None:
        if parent.value is node:
            usage.annotations.append((ast.unparse(parent.annotation), self.body.function.__globals__))
            self._bind(parent.target, usage, parent)

    def _in_NamedExpr(self, parent: ast.NamedExpr, _: ast.AST, usage: Usage) -> None:
        self._bind(parent.target, usage, parent)
        self.follow(parent, usage)

    def _bind(self, target: ast.AST, usage: Usage, after: ast.AST | None) -> None:
        if isinstance(target, ast.Name):
            usage.variable = usage.variable or target.id
            self.name(target.id, usage, after)
        elif isinstance(target, (ast.Tuple, ast.List)):
            for part, its_usage in zip(target.elts, usage.parts(len(target.elts))):
                self._bind(part, its_usage, after)
        elif isinstance(target, ast.Attribute) and getattr(target.value, "id", None) == self.body.receiver:
            assert self.body.owner is not None and self.subject is not None
            if declared := vars(self.body.owner).get("__annotations__", {}).get(target.attr):
                usage.annotations.append((declared, self.body.function.__globals__))
            trace_attribute(self.sources, self.subject, target.attr, usage, self.depth)

    def _in_Return(self, _: ast.Return, __: ast.AST, usage: Usage) -> None:
        function = self.body.function
        if "return" in function.__annotations__:
            usage.annotations.append((function.__annotations__["return"], function.__globals__))
        for caller in self.sources.everything(function.__globals__):
            uses: list[Any] = [*caller.names.get(function.__name__, ()), *caller.own_attributes()]
            for use in uses:
                call = caller.call_of(use)
                if call and self.sources.body(caller.resolve(use)) is self.body:
                    waits = isinstance(caller.parents[call], ast.Await)
                    Tracer(self.sources, caller, self.depth + 1).follow(caller.parents[call] if waits else call, usage)
