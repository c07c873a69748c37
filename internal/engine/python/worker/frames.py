"""Looks at the stack, to tell who made a call."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from types import FrameType

OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))
_GO_BETWEENS = ("codecs", "os", "subprocess")


def stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def is_own(frame: FrameType) -> bool:
    """Reports whether a frame runs the worker's own code."""
    return frame.f_code.co_filename.startswith(OWN_FOLDER)


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def is_called_by(*packages: str) -> bool:
    """Reports whether the nearest callers, apart from the worker and what only opens files, are in some packages."""
    callers = (package_of(frame) for frame in stack() if not is_own(frame))
    return next((package for package in callers if package not in _GO_BETWEENS), "") in packages
