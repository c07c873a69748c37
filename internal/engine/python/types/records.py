"""Recognises the classes that are records: dataclasses, named tuples, and attrs and pydantic models."""

from __future__ import annotations

import functools
from typing import Any


def _is_model(kind: type) -> bool:
    return any(base.__name__ == "BaseModel" and base.__module__.startswith("pydantic") for base in kind.__mro__)


@functools.cache
def record_fields(kind: Any) -> tuple[str, ...] | None:
    """Returns the names of a record's fields, or None for any other class."""
    if issubclass(kind, tuple):
        return getattr(kind, "_fields", None)
    if hasattr(kind, "__dataclass_fields__"):
        import dataclasses

        return tuple(field.name for field in dataclasses.fields(kind))
    if hasattr(kind, "__attrs_attrs__"):
        return tuple(field.name for field in kind.__attrs_attrs__)
    if _is_model(kind):
        return tuple(getattr(kind, "model_fields", None) or getattr(kind, "__fields__", ()))
    return None


@functools.cache
def is_plain_record(kind: Any) -> bool:
    """Reports whether passing an instance's fields to its class gives an equal instance, and runs no other code."""
    names = record_fields(kind)
    if names is None or any(name.startswith("_") for name in names):
        return False
    if issubclass(kind, tuple):
        return "_fields" in vars(kind) or "__new__" not in vars(kind)
    if _is_model(kind):
        hooks = getattr(kind, "__pydantic_decorators__", None)
        if hooks is None or hooks.field_validators or hooks.model_validators or kind.__private_attributes__:
            return False
        return not any(field.alias or field.validation_alias for field in kind.model_fields.values())
    if hasattr(kind, "__post_init__") or hasattr(kind, "__attrs_post_init__"):
        return False
    # The methods that these decorators write are compiled from strings.
    methods = [getattr(method, "__code__", None) for method in (kind.__init__, kind.__eq__)]
    if not all(code and code.co_filename.startswith("<") for code in methods):
        return False
    if hasattr(kind, "__attrs_attrs__"):
        return all(field.init and field.eq and not field.converter for field in kind.__attrs_attrs__)
    return all(field.init and field.compare for field in map(kind.__dataclass_fields__.get, names))


def validates(kind: type) -> bool:
    """Reports whether a record checks its fields, so that a matcher cannot stand in for one."""
    return _is_model(kind) or hasattr(kind, "__attrs_attrs__")
