"""The classes of attrs, as records."""

from __future__ import annotations

from typing import Any

from ...types.generated import has_generated_methods

AFTER_INIT = "__attrs_post_init__"


def fields(kind: Any) -> tuple[str, ...] | None:
    return tuple(field.name for field in kind.__attrs_attrs__) if hasattr(kind, "__attrs_attrs__") else None


def is_plain(kind: Any) -> bool:
    if hasattr(kind, AFTER_INIT) or not has_generated_methods(kind):
        return False
    return all(field.init and field.eq and not field.converter for field in kind.__attrs_attrs__)
