"""Makes one plan's call at a door."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlencode

from ..rewrite.catalog import Json
from ..worker.encode import Encoded
from .answers import Answers
from .contract import Door, SignIn, Table
from .filters import filters
from .rows import Rows, dated
from .site import Site

# A query's statements repeat, for each row that it loads.
_MOST_FILTERS = 60


class Visit:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.templates = site.templates
        self.encoder = site.typer.encoder
        self.answers = Answers(self.templates, self.encoder, site.text)
        self.rows: Rows | None = None
        self.step = 0
        self._headers: dict[str, str] = {}
        self._client = ""
        self._stored: list[Json] = []
        self._held: list[Json] = []
        self._tables: dict[int, Table] = {}

    def begin(self, run: Json) -> None:
        """Starts a plan whose focus is a door."""
        store = self.site.store
        self.rows = Rows(store, self.templates, self.encoder) if store else None
        self._headers, self._client, self._stored, self._tables = {}, "", [], {}
        if self.rows:
            self.rows.password = ["", *_passwords(run["steps"][run["focus"]].get("args") or [])][-1]

    def insert(self, table: Table, /, **values: Any) -> Any:
        assert self.rows is not None
        self._tables[self.step] = table
        return self.rows.insert(table, self.step, values)

    def column(self, step: int, row: Any, name: str) -> Any:
        assert self.rows is not None
        return self.rows.read(self._tables[step], row, name)

    def sign_in(self, way: SignIn, *user: Any) -> None:
        self._client = way.client
        if way.statement:
            self.templates.run(way.statement, *user)
        if way.headers:
            self._headers = self.templates.run(way.headers, *user)

    @contextlib.contextmanager
    def around(self, settle: str, outcome: Json) -> Iterator[None]:
        """Notes the store before and after the call, and what the call asks of it."""
        store, rows = self.site.store, self.rows
        self._held = outcome["held"] = rows.snapshot(is_before=True) if rows else []
        if store is None or rows is None:
            yield
            return
        if store.settle and any(table.model for table in store.tables):
            # The test has read nothing yet, so no model may hold what it last read.
            self.templates.run(store.settle)
        tables, asked = {table.name: table for table in store.tables}, []
        self._stop = store.listen(lambda sql, values: asked.extend(filters(sql, values, tables)))
        self._settle, self.encoder.identify = settle, rows.identify
        try:
            yield
            outcome["stored"] = self._after()
        finally:
            self._stop()
            outcome["filters"] = [one for i, one in enumerate(asked) if one not in asked[:i]][:_MOST_FILTERS]

    def end(self) -> None:
        self.encoder.identify = lambda _: None

    def _after(self) -> list[Json]:
        if self.rows and not self._stored:
            self._stop()
            if self._settle:
                self.templates.run(self._settle)
            self._stored = self.rows.snapshot(is_before=False)
        return self._stored

    def knock(self, door: Door, /, **given: Any) -> Encoded:
        client = self._client or door.client
        keywords: dict[str, Any] = {}
        if door.kind == "route":
            given = _as_data(given)
            headers = {**self._headers, **{name: _word(v) for name, v in given.pop("headers", {}).items()}}
            first: Any = _address(door.address, given.pop("path", {}), given.pop("query", {}))
            keywords.update({"headers": headers} if headers else {})
        else:
            first = [*door.address.split(), *(word for name in door.flags for word in _words(door, name, given))]
        for name, (keyword, *more) in door.keywords.items():
            if name in given:
                keywords[keyword] = given[name]
                keywords.update(self.templates.run(f"dict({', '.join(more)})"))
        self._held += self.answers.before(door, client)
        answer = self.templates.call([[part.replace("{client}", client) for part in door.call]], first, **keywords)
        if crash := door.crash(answer):
            raise crash
        # The answer may hold what the call has stored.
        self._after()
        text = self.rows.text if self.rows else lambda value: dated(self.encoder, value)
        return Encoded(self.answers.encode(door, client, answer, text))


def _passwords(values: list[Json], name: str = "") -> Iterator[str]:
    for value in values:
        if value["k"] == "str" and "passw" in name:
            yield value.get("t", "")
        for field in value.get("f", ()):
            yield from _passwords([field["v"]], field["n"])


def _as_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_data(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_data(item) for item in value]
    return value if value is None or isinstance(value, (str, int, float)) else str(value)


def _word(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _address(pattern: str, path: dict[str, Any], query: dict[str, Any]) -> str:
    address = re.sub(r"\{(\w+)\}", lambda match: quote(_word(path[match[1]]), safe="@"), pattern)
    pairs = [(key, _word(item)) for key, value in query.items() for item in (value if type(value) is list else [value])]
    return address + ("?" + urlencode(pairs, safe="@") if pairs else "")


def _words(door: Door, name: str, given: dict[str, Any]) -> list[str]:
    if name not in given:
        return []
    (flag, off), value = door.flags[name], given[name]
    if isinstance(value, bool) and flag:
        return [word for word in [flag if value else off] if word]
    items = value if isinstance(value, list) else [value]
    return [word for item in items for word in (flag, _word(item))[not flag :]]
