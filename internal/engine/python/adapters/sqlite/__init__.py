"""Databases that a project uses through the standard library's sqlite3."""

from __future__ import annotations

import inspect
import os
import re
import sys
from collections.abc import Iterator
from typing import Any, Callable

from ...doors import inputs, stores
from ...doors.contract import Adapter, Column, Store, Table, Unusable
from ...doors.site import Site
from ...types.shapes import Type
from .. import part

_OWN = '''
@{pytest:}.fixture
def {name}(%s):
    """A connection to an empty database that has the project's tables."""
%s    yield connection
    connection.close()
'''
_IN_CONTEXT = '''
@{pytest:}.fixture
def {name}(%(app)s):
    """The application's connection."""
    with %(app)s.app_context():
        yield %(open)s()
'''
_ROWS = '''
def {name}(connection, table, **wanted):
    """Returns the rows of a table that have some values."""
    cursor = connection.execute(f"SELECT * FROM {table}")
    names = [column[0] for column in cursor.description]
    found = [{key: row[i] for i, key in enumerate(names)} for row in cursor]
    return [row for row in found if wanted.items() <= row.items()]
'''
_INSERT = '''
def {name}(connection, table, **values):
    """Stores a row, and returns it."""
    marks = ", ".join("?" for _ in values)
    statement = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
    connection.execute(statement, list(values.values()))
    connection.commit()
    return {$%s}(connection, table)[-1]
'''
_CREATES = r"(?i)create table"
_NAMES = ("connection", "db_connection")
_KINDS = {
    "INT": "int",
    "BOOL": "bool",
    "REAL": "float",
    "FLOA": "float",
    "DOUB": "float",
    "NUM": "float",
    "BLOB": "bytes",
}


def _store(site: Site) -> Store | None:
    if not site.modules.matching([r"\bimport sqlite3\b"]):
        return None
    for name in _fixtures(site):
        try:
            with site.trying(name) as values:
                tables = _tables(site, values[name], name)
        except Unusable:
            continue
        if tables and not site.fixtures.doubt(name):
            if name in site.rehearsal.made:
                site.use(name)
            return Store(
                need=name,
                tables=stores.in_order(tables),
                listen=lambda notice, name=name: _listen(site, name, notice),  # type: ignore[misc]
                settle=f"{{${name}}}.rollback()",
                handles=(part("sqlite3:Connection"),),
                handle_names=("conn", "connection", "con", "db"),
                holds=_holds(site),
                words=frozenset(["execute", "executemany", "cursor"]),
            )
    return None


def _openers(site: Site) -> list[Any]:
    """Returns the project's functions that connect, and need no argument for that."""
    site.load(r"sqlite3\.connect\(")
    functions = [value for _, _, value in site.variables(inspect.isfunction) if site.sources.body(value)]
    return [f for f in dict.fromkeys(functions) if "sqlite3.connect(" in inspect.getsource(f) and _takes(f) == 0]


def _takes(function: Any) -> int:
    return sum(param.default is param.empty for param in inspect.signature(function).parameters.values())


def _holds(site: Site) -> Callable[[Any], bool]:
    own = [sys.modules["sqlite3"], part("sqlite3:Connection"), *_openers(site)]
    return lambda thing: any(thing is other for other in own) or getattr(thing, "__name__", "") == "connect"


def _fixtures(site: Site) -> Iterator[str]:
    """Returns the fixtures that may give a connection, the project's own first. Each is defined when its turn comes."""
    yield from filter(site.is_fresh, site.made(lambda value: isinstance(value, part("sqlite3:Connection"))))
    annotation = "{sqlite3:}.Connection"
    for app in filter(site.is_fresh, site.made(lambda value: hasattr(value, "app_context"))):
        for opener in _openers(site):
            text = _IN_CONTEXT % {"app": site.use(app), "open": site.ref(opener)}
            yield site.define(text, *_NAMES, annotation=annotation)
    needs, lines = "", ['connection = {sqlite3:}.connect(":memory:", check_same_thread=False)']
    for module in site.load(r"sqlite3\.connect\([A-Z_]+\b")[:1]:
        constant = re.findall(r"sqlite3\.connect\(([A-Z_]+)", inspect.getsource(module))[0]
        needs = "monkeypatch, tmp_path"
        moved = f'monkeypatch.setattr("{module.__name__}.{constant}", path)'
        lines = ['path = tmp_path / "test.db"', moved, "connection = {sqlite3:}.connect(path)"]
    if site.modules.matching([r"row_factory = sqlite3\.Row"]):
        lines.append("connection.row_factory = {sqlite3:}.Row")
    for schema in _schemas(site, can_open=bool(needs)):
        yield site.define(
            _OWN % (needs, "".join(f"    {line}\n" for line in [*lines, schema])), *_NAMES, annotation=annotation
        )


def _schemas(site: Site, can_open: bool) -> Iterator[str]:
    """Returns the statements that may make the project's tables."""
    site.load(_CREATES)
    for _, _, function in site.variables(lambda value: inspect.isfunction(value) and site.sources.body(value)):
        if re.search(_CREATES + "|executescript", inspect.getsource(function)) and _takes(function) >= (not can_open):
            yield f"{site.ref(function)}({'connection' * _takes(function)})"
    for module, name, _ in site.variables(lambda value: type(value) is str and re.search(_CREATES, value)):
        yield f"connection.executescript({{{module.__name__}:{name}}})"
    folder = os.path.dirname(str(site.module.__file__))
    if "schema.sql" in os.listdir(folder):
        script = f'{{pathlib:Path}}({{{site.module.__name__}:}}.__file__).with_name("schema.sql")'
        yield f"connection.executescript({script}.read_text())"


def _tables(site: Site, connection: Any, fixture: str) -> list[Table]:
    rows = site.define(_ROWS, "rows", "stored_rows")
    insert = site.define(_INSERT % rows, "insert", "insert_row")
    listing = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    tables = []
    for name in (row[0] for row in connection.execute(listing).fetchall() if row[0].isidentifier()):
        given = [f"{{${fixture}}}", f'"{name}"']
        every = f"{{${rows}}}({', '.join(given)})"
        columns = _columns(connection, name)
        key = next((column.param.name for column in columns if column.key), "")
        table = Table(
            name, columns, None, [[f"{{${insert}}}", *given]], every, every + "[0]", [[f"{{${rows}}}", *given]]
        )
        table.found, table.read = "[0]", '{0}["{1}"]'
        table.refresh = f'{{0}} = {every[:-1]}, {key}={{0}}["{key}"])[0]' if key else ""
        tables.append(table)
    return tables


def _columns(connection: Any, table: str) -> list[Column]:
    foreign = {row[3]: (row[2], row[4] or "id") for row in connection.execute(f'PRAGMA foreign_key_list("{table}")')}
    columns = []
    for _, name, declared, not_null, default, key in map(tuple, connection.execute(f'PRAGMA table_info("{table}")')):
        kind = next((kind for word, kind in _KINDS.items() if word in declared.upper()), "str")
        is_flag = kind == "int" and default in ("0", "1") and bool(re.match("is_|has_|done|.*ed$|active", name))
        described = (
            inputs.among([0, 1]) if is_flag else inputs.formal("date") if "DATE" in declared.upper() else Type(kind)
        )
        assert described is not None
        filled = default is not None or bool(key) and kind == "int" and name not in foreign
        param = inputs.field(name, described, filled or not (not_null or key), int(default) if is_flag else None)
        refers, via = foreign.get(name, ("", ""))
        columns.append(Column(param, name, key=bool(key), filled=filled, refers=refers, via=via))
    return columns


def _listen(site: Site, fixture: str, notice: Callable[[str, Any], None]) -> Callable[[], None]:
    """Listens on the test's connection, and on those that the call opens."""
    handles, connection = site.fixtures.handles, site.fixtures.values[fixture]
    handles.on_statement = lambda sql: notice(sql, ())
    connection.set_trace_callback(handles.on_statement)

    def stop() -> None:
        handles.on_statement = None
        connection.set_trace_callback(None)

    return stop


ADAPTER = Adapter(store=_store)
