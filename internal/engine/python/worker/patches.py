"""Replaces attributes for the length of a plan, as its printed test will."""

from __future__ import annotations

import sys
from typing import Any

from ..types.names import lookup

_ABSENT = object()


class Patches:
    def __init__(self) -> None:
        self._replaced: list[tuple[Any, str, Any]] = []

    def set(self, holder: Any, attr: str, value: Any) -> None:
        # What a class only inherits, or a module takes from the builtins, is deleted again.
        is_namespace = issubclass(type(holder), (type, type(sys)))
        old = vars(holder).get(attr, _ABSENT) if is_namespace else getattr(holder, attr)
        setattr(holder, attr, value)
        self._replaced.append((holder, attr, old))

    def undo(self) -> None:
        while self._replaced:
            holder, attr, old = self._replaced.pop()
            if old is _ABSENT:
                delattr(holder, attr)
            else:
                setattr(holder, attr, old)


def place_of(id_: str) -> tuple[Any, str]:
    """Returns the holder and the attribute that an ID such as "value:shop.mail:settings.host" names."""
    _, module, dotted = id_.split(":")
    path, _, attr = dotted.rpartition(".")
    return lookup(sys.modules[module], path) if path else sys.modules[module], attr
