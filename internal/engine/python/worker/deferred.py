"""Finds the work that a plan leaves for later. It would run after its test had put the real dependencies back."""

from __future__ import annotations

import atexit
import functools
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Callable

from ..rewrite.catalog import Json
from .guard import Guard
from .wrapping import wrap

# How long a stray thread gets to end, so that what it does is not laid to the next plan.
_GRACE_SECONDS = 0.05


class Deferred:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        # The threads and futures that the plan made and has not waited for, each with the effect that it would be.
        self._open: dict[Any, Json] = {}
        self._pools: dict[Future[Any], ThreadPoolExecutor] = {}

    def install(self) -> None:
        wrap(atexit, "register", self._on_register)
        _after(threading.Thread, "__init__", self._on_thread)
        _after(ThreadPoolExecutor, "__init__", lambda *_: self.guard.mark_made("state"))
        _after(ThreadPoolExecutor, "submit", self._on_submit)
        _after(ThreadPoolExecutor, "shutdown", self._on_shutdown)
        for kind, name in ((threading.Thread, "join"), (Future, "result"), (Future, "exception")):
            _after(kind, name, self._on_wait)

    def _on_register(self, real: Any, function: Any, /, *args: Any, **keywords: Any) -> Any:
        if self._in_plan() and self.guard.in_project(sys._getframe(1).f_code.co_filename):
            self.guard.note("state", "atexit.register", "the exit handlers")
        # The worker runs no exit handler, so none is kept.
        return function

    def _in_plan(self) -> bool:
        return self.guard.active and not self.guard.loading

    def _on_thread(self, thread: threading.Thread, _: object) -> None:
        # A pool's threads do nothing but its futures.
        is_pooled = getattr(vars(thread).get("_target"), "__module__", "") == ThreadPoolExecutor.__module__
        if self._in_plan() and not is_pooled and not self.guard.is_clients_doing():
            self.guard.mark_made("state")
            self._track(thread, "threading.Thread")

    def _on_submit(self, pool: ThreadPoolExecutor, future: Future[Any]) -> None:
        if self._in_plan() and future is not None:
            self._pools[future] = pool
            self._track(future, "ThreadPoolExecutor.submit")

    def _track(self, work: object, via: str) -> None:
        effect = self.guard.describe("state", via, "work that outlives the call")
        if effect:
            self._open[work] = effect

    def _on_shutdown(self, pool: ThreadPoolExecutor, _: object) -> None:
        for future, owner in list(self._pools.items()):
            if owner is pool:
                self._on_wait(future, None)

    def _on_wait(self, work: Any, _: object) -> None:
        if work in self._open and _has_ended(work):
            del self._open[work]

    def finish(self) -> None:
        """Reports what the plan did not wait for, even if that happens to have ended."""
        left, self._open, self._pools = self._open, {}, {}
        for work, effect in left.items():
            if isinstance(work, Future):
                self.guard.record(effect)
            elif work.ident is not None:
                self.guard.record(effect)
                work.join(_GRACE_SECONDS)


def _has_ended(work: Any) -> bool:
    return bool(work.done() if isinstance(work, Future) else not work.is_alive())


def _after(kind: type, name: str, notice: Callable[[Any, Any], None]) -> None:
    """Has notice called with the receiver and the result of each call of a method, also if that raises."""
    real = getattr(kind, name)

    @functools.wraps(real)
    def method(self: Any, /, *args: Any, **keywords: Any) -> Any:
        result = None
        try:
            result = real(self, *args, **keywords)
            return result
        finally:
            notice(self, result)

    setattr(kind, name, method)
