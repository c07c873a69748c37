"""Stores a plan's rows, and says what the store holds before and after its call."""

from __future__ import annotations

import datetime
import re
from typing import Any

from ..rewrite.catalog import Json
from ..worker.encode import NULL, OPAQUE, Encoder, has_opaque
from .contract import Column, Store, Table
from .templates import Templates

# A test cannot look at more of a table's rows one by one.
_MOST_ROWS = 12
# From this length a value that the store made up is in no text by chance.
_DISTINCT = 16
MARK = "\ue000"
_EXPIRED: Json = {**OPAQUE, "n": "expired"}
_HASHES: dict[tuple[str, str], Any] = {}


class Rows:
    """The rows of the plan that is under way."""

    def __init__(self, store: Store, templates: Templates, encoder: Encoder) -> None:
        self.store = store
        self.templates = templates
        self.encoder = encoder
        # The last that the call is given, which is the new one if it has two.
        self.password = ""
        # The step that stored each row, by its table and its key.
        self._steps: dict[tuple[str, Any], int] = {}
        self._given: set[str] = set()
        self._held: dict[tuple[str, Any], dict[str, Any]] = {}
        self._made_up: dict[str, str] = {}

    def insert(self, table: Table, step: int, values: dict[str, Any]) -> Any:
        secret = {column.param.name: column for column in table.columns if column.assign}
        row = self.templates.call(table.insert, **{name: v for name, v in values.items() if name not in secret})
        if table.commit:
            self.templates.run(table.commit)
        for name in secret.keys() & values.keys():
            self._set_password(table, secret[name], row, values[name])
            self.templates.run(table.save, row)
        self._given.update(str(value) for value in values.values() if type(value) is str)
        keys = [column.param.name for column in _keys(table)]
        # A bare insert returns no row.
        key = tuple(values.get(name) for name in keys) if table.commit else self._key(table, row)
        self._steps[table.name, key] = step
        return row

    def _set_password(self, table: Table, column: Column, row: Any, text: str) -> None:
        """Hashes each text only once, as that is slow on purpose."""
        hashed = next(other.param.name for other in table.columns if other.stored == column.stored)
        if (column.assign, text) in _HASHES:
            setattr(row, hashed, _HASHES[column.assign, text])
        else:
            self.templates.run(column.assign, row, text)
            _HASHES[column.assign, text] = getattr(row, hashed)

    def read(self, table: Table, row: Any, name: str) -> Any:
        issue = next((column.issue for column in table.columns if column.param.name == name), "")
        return self.templates.run(issue or table.read.replace("{1}", name), row)

    def _key(self, table: Table, row: Any) -> tuple[Any, ...]:
        return tuple(self._value(table, row, column) for column in _keys(table))

    def _value(self, table: Table, row: Any, column: Column) -> Any:
        return self.read(table, row, column.stored if column.refers and not column.via else column.param.name)

    def snapshot(self, is_before: bool) -> list[Json]:
        """Encodes every row that the plan gave or the call added, and the list of each table's rows."""
        fields: list[Json] = []
        for table in self.store.tables:
            rows = {self._key(table, row): row for row in self.templates.run(table.every)}
            steps = [self._steps.get((table.name, key)) for key in rows]
            listed = [OPAQUE if step is None or table.model is None else _var(step) for step in steps]
            fields.append({"n": table.name, "v": {"k": "list", "i": listed}})
            added = 0
            for (key, row), step in list(zip(rows.items(), steps))[-_MOST_ROWS:]:
                is_new = not is_before and (table.name, key) not in self._held
                encoded = self._encode(table, row, (table.name, key), step, is_before)
                added += is_new
                if step is not None or is_new:
                    name = f"{table.name}+{added}" if step is None else f"{table.name}#{step}"
                    fields.append({"n": name, "v": encoded})
            if is_before:
                self._held.update({(table.name, key): {} for key in rows if (table.name, key) not in self._held})
            gone = [step for (name, key), step in self._steps.items() if name == table.name and key not in rows]
            fields += [{"n": f"{table.name}#{step}", "v": NULL} for step in gone]
        return fields

    def _encode(self, table: Table, row: Any, key: tuple[str, Any], step: int | None, is_before: bool) -> Json:
        fields, before = [], self._held.get(key)
        columns = [column for column in table.columns if not column.issue]
        raw = {column.param.name: self._value(table, row, column) for column in columns if not column.assign}
        if is_before:
            self._held[key] = raw
        for column in columns:
            name = column.param.name
            if column.assign:
                hashes = [
                    other.param.name for other in table.columns if other.stored == column.stored and not other.assign
                ]
                is_same = is_before or before is not None and all(before.get(h) == raw[h] for h in hashes)
                fields += [] if is_same else [{"n": name, "v": self._password(column, row)}]
                continue
            text = str(raw[name])
            if step is not None and len(text) >= _DISTINCT and text not in self._given and _is_token(raw[name]):
                self._made_up[text] = f"{MARK}{step}.{name}{MARK}"
            is_hash = any(other.assign and other.stored == column.stored for other in table.columns)
            is_automatic = column.key and not column.refers and (column.filled or step is not None)
            if not is_hash and not is_automatic:
                value = self._column(column, raw[name])
                was_to_come = not is_before and before and _is_to_come(before.get(name))
                has_expired = was_to_come and value == OPAQUE and _is_to_come(raw[name]) is False
                fields.append({"n": name, "v": _EXPIRED if has_expired else value})
        return {"k": "object", "f": fields}

    def _password(self, column: Column, row: Any) -> Json:
        is_set = self.password and column.check and self.templates.run(column.check, row, self.password)
        return {"k": "str", "t": self.password} if is_set else OPAQUE

    def _column(self, column: Column, value: Any) -> Json:
        step = self._steps.get((column.refers, (value,)))
        if step is not None:
            return {**_var(step), "n": column.via}
        if column.refers and value is not None or isinstance(value, float) and value > 1e9:
            # It points to a row that the test cannot name, or it is the time.
            return OPAQUE
        encoded = self.text(value) if type(value) is str else self.encoder.encode(value, 1)
        return OPAQUE if has_opaque(encoded) else encoded

    def text(self, value: str) -> Json:
        """Encodes a text, in which what the store made up for a given row stands as that row's."""
        for made_up, mark in self._made_up.items():
            value = value.replace(made_up, mark)
        return dated(self.encoder, value)

    def identify(self, value: Any) -> Json | None:
        """Encodes a result that is a row."""
        table = next((table for table in self.store.tables if type(value) is table.model), None)
        if table is None:
            return None
        try:
            key = self._key(table, value)
        except Exception:
            return OPAQUE
        if (table.name, key) in self._steps:
            return _var(self._steps[table.name, key])
        fields = self._encode(table, value, (table.name, key), None, False)["f"]
        shown = [
            field for field in fields if field["v"]["k"] not in ("opaque", "null") and "password" not in field["n"]
        ]
        return {"k": "object", "n": self.encoder.names.nearest(type(value)), "f": shown}


def _is_to_come(value: Any) -> bool | None:
    """Returns None for anything but a time in UTC, which one without a zone is taken to be."""
    if not isinstance(value, datetime.datetime) or value.utcoffset():
        return None
    return value.replace(tzinfo=datetime.timezone.utc) > datetime.datetime.now(datetime.timezone.utc)


def dated(encoder: Encoder, value: str) -> Json:
    """Encodes a text, unless it has a date of this year, as a database's own clock gives."""
    today = datetime.date.fromtimestamp(encoder.started)
    years = {(today + datetime.timedelta(days)).year for days in (-1, 1)}
    is_current = any(re.search(rf"\b{year}[-/ ]\d\d|[ /.]{year}\b", value) for year in years)
    return OPAQUE if is_current else encoder.string(value)


def _is_token(value: Any) -> bool:
    return type(value).__name__ == "UUID" or type(value) is str and bool(re.fullmatch(r"[\w-]+", value))


def _keys(table: Table) -> list[Column]:
    return [column for column in table.columns if column.key] or [c for c in table.columns if not c.assign]


def _var(step: int) -> Json:
    return {"k": "var", "t": str(step)}
