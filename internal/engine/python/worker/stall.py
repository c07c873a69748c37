"""Stops set-up that waits for what never comes, or computes without end."""

from __future__ import annotations

import contextlib
import signal
from collections.abc import Iterator
from time import process_time

# The guard refuses a service at once, so what waits this long is retrying or stuck.
_WAITING_SECONDS = 3
# The run that verifies the tests gives a fixture as long.
_COMPUTING_SECONDS = 8
_TICK_SECONDS = 0.25
# A tick with less work than this was spent waiting. Even a very busy machine gives a process more.
_LEAST_WORK_SECONDS = 0.002


class Stalled(BaseException):
    """It is no Exception, so that a loop which retries lets it through."""


class Stopwatch:
    """Counts the time that code computes or waits, and not the time that other programs hold the processors."""

    def __init__(self) -> None:
        self._started = process_time()
        self.waited = 0.0

    @property
    def computed(self) -> float:
        return process_time() - self._started

    @property
    def spent(self) -> float:
        return self.computed + self.waited


@contextlib.contextmanager
def limited(*others: Stopwatch) -> Iterator[None]:
    """Raises Stalled inside code that takes too long. The time that it waits counts on the other stopwatches too."""
    if not hasattr(signal, "setitimer"):
        yield
        return
    watch, worked = Stopwatch(), process_time()

    def tick(*_: object) -> None:
        nonlocal worked
        before, worked = worked, process_time()
        if worked - before < _LEAST_WORK_SECONDS:
            for each in (watch, *others):
                each.waited += _TICK_SECONDS
        if watch.waited >= _WAITING_SECONDS:
            raise Stalled(f"it was still waiting after {_WAITING_SECONDS} s")
        if watch.computed >= _COMPUTING_SECONDS:
            raise Stalled(f"it was still computing after {_COMPUTING_SECONDS} s")

    previous = signal.signal(signal.SIGALRM, tick)
    outer = signal.setitimer(signal.ITIMER_REAL, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *outer)
        signal.signal(signal.SIGALRM, previous)
