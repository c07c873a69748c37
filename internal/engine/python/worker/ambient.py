"""What surrounds a call: the environment, the standard streams and the event loop."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Awaitable, Iterator
from types import FrameType
from typing import Any

from ..rewrite import operators, runtime
from ..rewrite.runtime import state
from ..types.origins import Origin
from ..types.standard import is_standard
from .frames import package_of
from .guard import Guard

_OUTPUT_LIMIT = 1_000_000
# Variables whose values would put this machine into a result, whoever reads them.
_PERSONAL = frozenset(["HOME", "USER", "LOGNAME", "USERNAME", "USERPROFILE"])
# The modules that ask for a variable on behalf of their callers. A rewritten `in` is evaluated by a hook.
_GO_BETWEENS = frozenset(["os", "collections.abc", "_collections_abc", runtime.__name__, operators.__name__])


class Output(io.StringIO):
    """A standard stream that ends the plan when the code prints without end."""

    encoding, errors, mode = "utf-8", "strict", "w"

    def __init__(self, descriptor: int) -> None:
        super().__init__()
        self._descriptor = descriptor
        vars(self).update(buffer=_Bytes(self), name=("<stdout>", "<stderr>")[descriptor - 1])

    def fileno(self) -> int:
        return self._descriptor

    def write(self, text: str) -> int:
        if self.tell() > _OUTPUT_LIMIT:
            state.stop("flooded", "it printed more than a megabyte")
        return super().write(text)

    def take(self) -> str:
        if not self.tell():
            return ""
        text = self.getvalue()
        self.seek(0)
        self.truncate()
        return text

    def close(self) -> None:
        pass

    def reconfigure(self, **_: object) -> None:
        pass


class _Bytes(io.BufferedIOBase):
    """The buffer beneath an Output."""

    def __init__(self, text: Output) -> None:
        self._text = text

    def write(self, data: Any) -> int:
        self._text.write(bytes(data).decode(errors="replace"))
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._text.fileno()

    def close(self) -> None:
        pass


class Input(io.StringIO):
    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self.guard = guard

    def read(self, size: int | None = -1) -> str:
        self.guard.refuse("read", "sys.stdin", "")
        return ""

    readline = read  # type: ignore[assignment]


def watch_environment(guard: Guard, given: list[str]) -> None:
    """Makes the project see only the variables that its tests or a plan set, and records those that it asks for.

    given are those that the project's test command sets.
    """
    real: Any = type(os.environ)

    def asker() -> FrameType | None:
        frame: FrameType | None = sys._getframe(2)
        while frame is not None and frame.f_globals.get("__name__") in _GO_BETWEENS:
            frame = frame.f_back
        return frame

    def is_project(frame: FrameType | None) -> bool:
        return guard.active and frame is not None and guard.in_project(frame.f_code.co_filename)

    def expose(frame: FrameType | None) -> None:
        # The standard library reads variables only for its own defaults.
        if guard.loading and frame and not is_standard(package_of(frame)):
            # A file of secrets may have been poured into the environment.
            guard.expose(max([Origin.SETTING, *guard.exposed.values()]))

    inherited = {key: value for key, value in os.environ.items() if key not in given}
    # A module may count on these as it loads, as every machine has them.
    universal = {"HOME": guard.places.home, "PWD": guard.places.copy, "PATH": os.defpath}
    # What fixtures have set without regard to what was there. Each test has it so on any machine.
    fixed: dict[str, str] = {}
    # What was set before any fixture ran, which one may put back.
    loaded: dict[str, str] = {}
    # What was asked for in vain, and what was then set. A value that the user's shell exports wins over those.
    missed: set[str] = set()
    defaulted: set[str] = set()

    def own_value(self: Any, key: str) -> str | None:
        """Returns a variable's value, unless that came with the process."""
        try:
            value = str(real.__getitem__(self, key))
        except KeyError:
            return None
        return None if key in inherited and inherited[key] in value else value

    def get(self: Any, key: str) -> str:
        name, frame = f"env:{key}", asker()
        expose(frame)
        if name in state.mocks:
            if is_project(frame) or key in _PERSONAL:
                state.used[name] = None
            if state.mocks[name] is None:
                raise KeyError(key)
            return str(state.mocks[name])
        if guard.loading and not state.in_fixture and own_value(self, key) is None:
            missed.add(key)
        if not is_project(frame) and not (key in _PERSONAL and guard.active and not guard.loading):
            return str(real.__getitem__(self, key))
        value = own_value(self, key)
        if value is None or fixed.get(key) != value:
            state.used[name] = None
        if value is not None and (key not in defaulted or fixed.get(key) == value):
            return value
        if value is None and guard.loading and key in universal:
            return universal[key]
        if is_project(frame):
            guard.doubt(f"depends on the variable {key}, which the tests leave to the shell")
        # A variable that the tests themselves ask for is no setting of the application.
        if guard.configured and frame and is_project(frame) and frame.f_code.co_filename not in guard.modules.tests:
            return guard.configured
        if value is None:
            raise KeyError(key)
        return value

    def put(self: Any, key: str, value: str) -> None:
        real.__setitem__(self, key, value)
        if not state.in_fixture:
            loaded[key] = value
            (defaulted.add if key in missed else defaulted.discard)(key)
            missed.discard(key)
        elif f"env:{key}" not in state.used and loaded.get(key) != value:
            fixed[key] = value

    def keys(self: Any) -> Iterator[str]:
        frame = asker()
        expose(frame)
        if is_project(frame):
            if not guard.loading:
                guard.note("environment", "os.environ", "every variable")
            return iter([key for key in real.__iter__(self) if own_value(self, key) is not None])
        # A library that copies the environment must be able to get each variable that it is shown.
        hidden = _PERSONAL if guard.active and not guard.loading else ()
        return iter(
            [
                key
                for key in real.__iter__(self)
                if state.mocks.get(f"env:{key}", None if key in hidden else "") is not None
            ]
        )

    os.environ.__class__ = type("_Environ", (real,), {"__getitem__": get, "__setitem__": put, "__iter__": keys})


class EventLoop:
    """Runs coroutines on one loop, which is made on first use as asyncio is slow to import."""

    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._loop: Any = None

    def run(self, awaitable: Awaitable[Any]) -> Any:
        import asyncio

        if self._loop is None:
            self._loop = asyncio.SelectorEventLoop(_impatient_selector())
        try:
            return self._loop.run_until_complete(awaitable)
        finally:
            pending = asyncio.all_tasks(self._loop)
            timers = [timer for timer in self._loop._scheduled if not timer.cancelled()]
            # A loop that several tests share would go on with these, once the mocks are gone.
            if any(map(self._is_projects, pending)) or (timers and not pending):
                self.guard.note("state", "asyncio", "work that outlives the call")
            for work in (*pending, *timers):
                work.cancel()
            if pending:
                self._loop.call_soon(self._loop.stop)
                self._loop.run_forever()

    def _is_projects(self, task: Any) -> bool:
        code = getattr(task.get_coro(), "cr_code", None)
        is_cancelled = getattr(task, "_must_cancel", False) or getattr(task, "cancelling", int)()
        return code is not None and self.guard.in_project(code.co_filename) and not is_cancelled and not state.status


def _impatient_selector() -> Any:
    import selectors
    import threading

    class Impatient(selectors.SelectSelector):
        def select(self, timeout: float | None = None) -> Any:
            if timeout is not None and timeout <= 0.02:
                return super().select(timeout)
            ready = super().select(1 if threading.active_count() > 1 else 0)
            return ready or state.stop("looped", "it awaits something that does not finish")

    return Impatient()
