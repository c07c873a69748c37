"""Pydantic's models, as records."""

from __future__ import annotations

from typing import Any

AFTER_INIT = "model_post_init"


def fields(kind: Any) -> tuple[str, ...] | None:
    if not any(base.__name__ == "BaseModel" and base.__module__.startswith("pydantic") for base in kind.__mro__):
        return None
    return tuple(getattr(kind, "model_fields", None) or getattr(kind, "__fields__", ()))


def is_plain(kind: Any) -> bool:
    if getattr(kind, "__pydantic_decorators__", None) is None or validators(kind) or kind.__private_attributes__:
        return False
    return not any(field.alias or field.validation_alias for field in kind.model_fields.values())


def validators(kind: Any) -> list[str]:
    return _decorated(kind, "field_validators", "model_validators")


def hooks(kind: Any) -> list[str]:
    return validators(kind) + _decorated(kind, "field_serializers", "validators")


def constraints(field: Any) -> Any:
    return getattr(field, "metadata", ())


def _decorated(kind: Any, *groups: str) -> list[str]:
    decorators = getattr(kind, "__pydantic_decorators__", None)
    return [name for group in groups for name in getattr(decorators, group, ())]
