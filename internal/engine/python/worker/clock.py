"""Moves the clock for a witness, and stops it for a plan."""

from __future__ import annotations

import datetime
import gc
import os
import sys
import time
from typing import Any, Callable

from ..rewrite.runtime import state
from .wrapping import wrap

# The functions that read the clock when they are given no time, with the position of that argument.
CALENDARS = {"localtime": 0, "gmtime": 0, "strftime": 1}


def shift() -> None:
    """Adds ASSAY_CLOCK_SHIFT to every way of reading the date, whoever reads it."""
    seconds = int(float(os.environ.get("ASSAY_CLOCK_SHIFT") or 0))
    if not seconds:
        return
    nanoseconds = seconds * 10**9
    wrap(time, "time", lambda real: real() + seconds)
    wrap(time, "time_ns", lambda real: real() + nanoseconds)
    wrap(time, "clock_gettime", lambda real, clock: real(clock) + seconds * (clock == time.CLOCK_REALTIME))
    wrap(time, "clock_gettime_ns", lambda real, clock: real(clock) + nanoseconds * (clock == time.CLOCK_REALTIME))
    now = time.time
    for name in ("localtime", "gmtime", "ctime"):
        wrap(time, name, lambda real, when=None: real(now() if when is None else when))
    local = time.localtime
    wrap(time, "asctime", lambda real, when=None: real(when or local()))
    wrap(time, "strftime", lambda real, pattern, when=None: real(pattern, when or local()))
    utc = datetime.timezone.utc
    _redefine(datetime.date, "today", lambda kind: kind.fromtimestamp(now()))
    _redefine(datetime.datetime, "now", lambda kind, tz=None: kind.fromtimestamp(now(), tz))
    _redefine(datetime.datetime, "utcnow", lambda kind: kind.fromtimestamp(now(), utc).replace(tzinfo=None))


def _redefine(kind: type, name: str, method: Callable[..., Any]) -> None:
    """Replaces a class method of a type that is written in C, and so refuses assignments."""
    method.__name__, method.__module__ = name, kind.__module__
    (members,) = gc.get_referents(vars(kind))
    members[name] = classmethod(method)
    sys._clear_type_cache()


class Calendar:
    """Stands for one of the CALENDARS. With a mock it answers as the printed helper `stopped` does."""

    def __init__(self, id_: str, real: Any, in_project: Callable[[str], bool]) -> None:
        self._id = id_
        self._real = real
        self._in_project = in_project

    def __call__(self, *args: Any) -> Any:
        name = self._real.__name__
        position = CALENDARS[name]
        if len(args) > position and args[position] is not None:
            return self._real(*args)
        if self._in_project(sys._getframe(1).f_code.co_filename):
            state.used[self._id] = None
        if self._id not in state.mocks:
            return self._real(*args)
        moment = state.mocks[self._id].timetuple()
        return self._real(args[0], moment) if name == "strftime" else moment
