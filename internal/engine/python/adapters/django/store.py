"""Django's models as tables, in the database that pytest-django makes."""

from __future__ import annotations

import contextlib
from typing import Any, Callable

from ...doors import inputs, stores
from ...doors.contract import Column, Store, Table
from ...doors.site import Site
from ...types.shapes import Type
from ...worker.fixtures import MARK
from .. import part
from .site import DATABASE_MARK, has_database, ready
from .types import DjangoTypes


def store(site: Site) -> Store | None:
    types = site.once(conventions)
    if types is None or not has_database(site.fixtures):
        return None
    models = [m for m in part("django.apps:apps").get_models() if site.sources.is_ours(m) or m is types.user]
    tables = [_table(site, types, model, models) for model in models if not model._meta.proxy and site.ref(model)]
    return Store(need=MARK + DATABASE_MARK, tables=stores.in_order(tables), listen=_listen)


def conventions(site: Site) -> DjangoTypes | None:
    return DjangoTypes(site.typer) if ready(site.fixtures) else None


def _table(site: Site, types: DjangoTypes, model: Any, models: list[Any]) -> Table:
    columns = []
    for field in model._meta.concrete_fields:
        is_known = field.is_relation and field.related_model in models
        kind = Type("any") if is_known else None if field.is_relation else types.field(field)
        is_stamped = getattr(field, "auto_now", False) or getattr(field, "auto_now_add", False)
        if is_stamped or not (kind or field.primary_key):
            continue
        # A library's columns are filled only where they must be.
        filled = bool(field.auto_created) or field.has_default() or field.blank and not site.sources.is_ours(model)
        is_optional = filled or field.null or field.blank and field.empty_strings_allowed or field.name == "password"
        param = inputs.field(field.name, kind or Type("int"), is_optional, field.default)
        refers = field.related_model._meta.db_table if is_known else ""
        columns.append(Column(param, field.attname, key=field.primary_key, filled=filled, refers=refers))
    rows = site.ref(model) + ".objects"
    table = Table(
        model._meta.db_table,
        columns,
        model,
        [[rows + ".create"]],
        f"list({rows}.all())",
        rows + ".get()",
        [[rows + ".get"]],
    )
    table.save, table.refresh = "{0}.save()", "{0}.refresh_from_db()"
    stores.add_password(site, table)
    return table


def _listen(notice: Callable[[str, Any], None]) -> Callable[[], None]:
    def wrapper(execute: Any, sql: str, parameters: Any, *rest: Any) -> Any:
        notice(sql, parameters)
        return execute(sql, parameters, *rest)

    stack = contextlib.ExitStack()
    stack.enter_context(part("django.db:connection").execute_wrapper(wrapper))
    return stack.close
