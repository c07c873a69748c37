"""Recognises the classes that are records: dataclasses, named tuples, and the models of libraries."""

from __future__ import annotations

import dataclasses
import functools
from typing import Any

from ..adapters.models import record_library
from .generated import has_generated_methods


@functools.cache
def record_fields(kind: Any) -> tuple[str, ...] | None:
    """Returns the names of a record's fields, or None for any other class."""
    if issubclass(kind, tuple):
        return getattr(kind, "_fields", None)
    if hasattr(kind, "__dataclass_fields__"):
        return tuple(field.name for field in dataclasses.fields(kind))
    library = record_library(kind)
    return tuple(library.fields(kind)) if library else None


@functools.cache
def is_plain_record(kind: Any) -> bool:
    """Reports whether passing an instance's fields to its class gives an equal instance, and runs no other code."""
    names = record_fields(kind)
    if names is None or any(name.startswith("_") for name in names):
        return False
    if issubclass(kind, tuple):
        return "_fields" in vars(kind) or "__new__" not in vars(kind)
    if library := record_library(kind):
        return bool(library.is_plain(kind))
    if not has_generated_methods(kind):
        return False
    return all(field.init and field.compare for field in map(kind.__dataclass_fields__.get, names))


def validates(kind: type) -> bool:
    """Reports whether a record checks its fields, so that a matcher cannot stand in for one."""
    return record_library(kind) is not None
