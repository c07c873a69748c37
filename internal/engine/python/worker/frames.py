"""Looks at the stack, to tell who made a call."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import FrameType


def stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]
