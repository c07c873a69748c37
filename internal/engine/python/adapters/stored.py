"""Recognises Django's models, without importing it."""

from __future__ import annotations

from typing import Any


def set_columns(value: Any) -> tuple[str, ...] | None:
    """Returns the fields of a Django model that are neither automatic nor at their defaults, or else None."""
    columns = getattr(getattr(type(value), "_meta", None), "concrete_fields", None)
    if columns is None:
        return None
    chosen = [column for column in columns if not column.auto_created and column.name != "password"]
    return tuple(column.attname for column in chosen if vars(value).get(column.attname) != column.get_default())


def is_stored(kind: type, attributes: set[str]) -> bool:
    return hasattr(kind, "_meta") and "objects" in attributes
