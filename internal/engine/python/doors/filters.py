"""Reads from SQL which tables a call used, and what it compared their columns with."""

from __future__ import annotations

import re
from typing import Any

from ..rewrite.catalog import Json
from .contract import Table

_TOKEN = re.compile(r"""(?P<text>'(?:[^']|'')*')|(?P<slot>\?|%s)|(?P<number>\b\d+\b)|(?P<name>[\w"`.]+)""")
_BEFORE_TABLE = ("FROM", "JOIN", "UPDATE")
_CLAUSES = {"WHERE": True, "ON": True, "HAVING": True, "SELECT": False, "SET": False, "LIMIT": False, "VALUES": False}
_OPAQUE: Json = {"k": "opaque"}


def filters(sql: str, parameters: Any, tables: dict[str, Table]) -> list[Json]:
    values = list(parameters) if isinstance(parameters, (list, tuple)) else []
    tokens = [(match.lastgroup, re.sub('["`]', "", match[0])) for match in _TOKEN.finditer(sql)]
    pairs = zip(tokens, tokens[1:])
    used = [name for (_, word), (_, name) in pairs if word.upper() in _BEFORE_TABLE and name in tables]
    found: list[Json] = [{"table": name, "value": _OPAQUE} for name in used]
    column: Json | None = None
    is_condition = is_order = False
    for kind, text in tokens:
        if kind == "name":
            is_order = text.upper() == "ORDER" or is_order and text.upper() not in _CLAUSES
            is_condition = _CLAUSES.get(text.upper(), is_condition) and not is_order
            named = _column(text, used, tables)
            column = named or column
            found += [{**named, "value": _OPAQUE}] if named and is_order else []
            continue
        value = text.strip("'") if kind != "slot" else values.pop(0) if values else None
        if is_condition and column and value is not None:
            found.append({**column, "value": {"k": "str", "t": str(value)[:200]}})
    return found


def _column(name: str, used: list[str], tables: dict[str, Table]) -> Json | None:
    owner, _, name = name.rpartition(".")
    # A table that is joined twice gets a number, or a name of its own.
    owner = owner if owner in tables else re.sub(r"_\d+$", "", owner)
    for table in [owner] if owner in tables else used:
        if any(column.stored == name for column in tables[table].columns):
            return {"table": table, "column": name}
    return None
