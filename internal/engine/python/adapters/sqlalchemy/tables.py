"""Describes a project's models as tables."""

from __future__ import annotations

import datetime
import enum
import sys
from typing import Any

from ...doors import inputs, stores
from ...doors.contract import Column, Table
from ...doors.site import Site
from ...types.shapes import SCALAR_KINDS, Type, literal, union
from .. import part

_SAVE = '''
def {name}(session, row):
    """Stores a row, and returns it."""
    session.add(row)
    session.commit()
    return row
'''


def models(site: Site) -> list[Any]:
    inspect = part("sqlalchemy:inspect")
    found = site.variables(lambda value: isinstance(value, type) and hasattr(value, "__mapper__"))
    mapped = dict.fromkeys(kind for _, _, kind in found if site.sources.is_ours(kind))
    return [kind for kind in mapped if inspect(kind).inherits is None]


def describe(site: Site, mapped: list[Any], session: str) -> list[Table]:
    """session is the name of the fixture."""
    is_sqlmodel = "sqlmodel" in sys.modules and issubclass(mapped[0], part("sqlmodel:SQLModel"))
    select = "{sqlmodel:select}" if is_sqlmodel else "{sqlalchemy:select}"
    fixture, save = f"{{${session}}}", site.define(_SAVE, "save", "save_row")
    fetch = fixture + (".exec" if is_sqlmodel else ".scalars")
    tables = []
    for model in mapped:
        name, mapper = site.ref(model), model.__mapper__
        columns = [
            _column(site, mapped, key, column)
            for key, column in mapper.columns.items()
            if hasattr(column, "foreign_keys")
        ]
        table = Table(
            name=mapper.local_table.name,
            columns=[column for column in columns if column],
            model=model,
            insert=[[f"{{${save}}}", fixture], [name]],
            every=f"{fetch}({select}({name})).all()",
            only=f"{fetch}({select}({name})).one()",
            find=[[fetch], [f"{select}({name}).filter_by"]],
            found=".one()",
            save=fixture + ".commit()",
        )
        if any(relation.lazy in ("joined", False) and relation.uselist for relation in mapper.relationships):
            table.every, table.only = (text.replace(")).", ")).unique().") for text in (table.every, table.only))
            table.found = ".unique().one()"
        stores.add_password(site, table)
        stores.add_tokens(site, table)
        tables.append(table)
    known = {table.name for table in tables}
    for _, _, plain in site.variables(lambda value: isinstance(value, part("sqlalchemy:Table"))):
        if plain.name not in known:
            known.add(plain.name)
            tables.append(_association(site, mapped, plain, fixture))
    return stores.in_order(tables)


def _association(site: Site, mapped: list[Any], plain: Any, fixture: str) -> Table:
    name, run = site.ref(plain), fixture + ".execute"
    columns = [_column(site, mapped, column.name, column) for column in plain.columns]
    return Table(
        name=plain.name,
        columns=[column for column in columns if column],
        model=None,
        insert=[[run], [f"{name}.insert().values"]],
        commit=fixture + ".commit()",
        every=f"{run}({name}.select()).all()",
        only=f"{run}({name}.select()).one()",
        find=[[run], [f"{name}.select().filter_by"]],
        found=".one()",
    )


def _column(site: Site, mapped: list[Any], attribute: str, column: Any) -> Column | None:
    kind = _type(site, column.type)
    if attribute.startswith("_") or kind is None:
        return None
    default = column.default.arg if column.default is not None and column.default.is_scalar else None
    is_counted = column.primary_key and kind.kind == "int" and len(column.table.primary_key) == 1
    filled = column.default is not None or column.server_default is not None or is_counted
    described = Column(inputs.field(attribute, kind, filled or column.nullable, default), column.name)
    described.key, described.filled = column.primary_key, filled
    if isinstance(default, enum.Enum):
        described.param.default = site.typer.encoder.encode(default)
    for foreign in column.foreign_keys:
        target = foreign.column
        owners = [model.__mapper__ for model in mapped if model.__mapper__.local_table is target.table]
        if owners:
            described.refers, described.via = target.table.name, owners[0].get_property_by_column(target).key
            described.filled = False
    return described


def _type(site: Site, declared: Any) -> Type | None:
    declared = getattr(declared, "impl_instance", declared)
    if getattr(declared, "enum_class", None):
        return union([literal(site.typer.encoder.encode(member)) for member in declared.enum_class])
    if getattr(declared, "enums", None):
        return inputs.among(declared.enums)
    try:
        kind = declared.python_type
    except NotImplementedError:
        return None
    if kind is str:
        return inputs.limited("str", None, getattr(declared, "length", None))
    if kind in SCALAR_KINDS:
        return Type(SCALAR_KINDS[kind])
    if kind is dict:
        return Type("map", elem=Type("str"))
    return Type("time") if kind is datetime.datetime else site.typer.library.type_of(kind)
