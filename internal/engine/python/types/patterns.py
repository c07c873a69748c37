"""Spells a regular expression in the common syntax that the engine reads, so that it can build strings from it.

What that syntax lacks is approximated: a look-around is left out, and a back-reference repeats its group.
"""

from __future__ import annotations

import functools
import importlib
import re
import sys
from typing import Any

_parser: Any = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
_CLASSES = {"DIGIT": r"\d", "NOT_DIGIT": r"\D", "SPACE": r"\s", "NOT_SPACE": r"\S", "WORD": r"\w", "NOT_WORD": r"\W"}
_ANCHORS = {"AT_BEGINNING": "^", "AT_BEGINNING_STRING": "^", "AT_END": "$", "AT_END_STRING": "$", "AT_BOUNDARY": r"\b"}


@functools.lru_cache(maxsize=1024)
def portable(pattern: re.Pattern[Any]) -> str:
    return _Speller().sequence(_parser.parse(pattern.pattern, pattern.flags))


def _character(code: int) -> str:
    char = chr(code)
    if char in r"\.+*?()|[]{}^$-":
        return "\\" + char
    return char if char.isprintable() else f"\\x{{{code:x}}}"


class _Speller:
    def __init__(self) -> None:
        self.groups: dict[int, str] = {}

    def sequence(self, items: Any) -> str:
        return "".join(self._item(str(op), value) for op, value in items)

    def _item(self, op: str, value: Any) -> str:
        if op == "LITERAL":
            return _character(value)
        if op == "RANGE":
            return f"{_character(value[0])}-{_character(value[1])}"
        if op in ("IN", "NOT_LITERAL"):
            return f"[{self.sequence(value)}]" if op == "IN" else f"[^{_character(value)}]"
        if op in ("AT", "CATEGORY"):
            return _ANCHORS.get(str(value)) or _CLASSES.get(str(value).removeprefix("CATEGORY_"), "")
        if op == "BRANCH":
            return "(?:" + "|".join(map(self.sequence, value[1])) + ")"
        if op == "SUBPATTERN":
            self.groups[value[0]] = inner = self.sequence(value[3])
            return f"({inner})" if value[0] else f"(?:{inner})"
        if op.endswith("_REPEAT"):
            low, high = value[0], "" if value[1] > 1000 else value[1]
            count = {(0, ""): "*", (1, ""): "+", (0, 1): "?"}.get((low, high), f"{{{min(low, 1000)},{high}}}")
            return f"(?:{self.sequence(value[2])}){count}"
        if op in ("ATOMIC_GROUP", "GROUPREF"):
            return f"(?:{self.sequence(value) if op == 'ATOMIC_GROUP' else self.groups.get(value, '')})"
        return {"ANY": ".", "NEGATE": "^"}.get(op, "")
