"""What the guard lets code do before a plan begins, that it would stop in a plan."""

from __future__ import annotations

import enum
import os
from typing import TYPE_CHECKING, Any

from ..rewrite.runtime import state
from ..types.origins import Origin
from .frames import is_called_by, stack
from .lookalikes import Lookalikes
from .places import is_under

if TYPE_CHECKING:
    from .guard import Guard

# These make what is not there, and spoil nothing that is.
_CREATIONS = ("os.mkdir", "os.utime", "os.mkfifo", "sqlite3.connect")
# These modules start a program or read a file only to learn what kind of machine this is.
_PROBES = ("ctypes", "platform", "uuid")


class Phase(enum.Enum):
    """Whose doing an effect is, which decides what is allowed."""

    # What every test of the file does anyway: the runner's start, its set-up files and the automatic fixtures.
    RUNNER = enum.auto()
    # The import of a module, which a new test may be the first to make.
    IMPORT = enum.auto()
    # A fixture that a new test would ask for.
    FIXTURE = enum.auto()
    PLAN = enum.auto()


class Allowances:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        self._lookalikes = Lookalikes(guard.places.scratch, guard.modules.state)
        # The paths that were written through Python, outside any plan.
        self.written: set[str] = set()
        # Whether the project has started a program. No guard sees what that reads, and its output may be anywhere.
        self.ran_program = False

    def is_foreign(self, target: Any) -> bool:
        """Reports whether code that is loading asks for something of this machine, outside the project."""
        if not (self.guard.active and self.guard.loading and isinstance(target, (str, bytes, os.PathLike))):
            return False
        path = self.guard.places.in_copy(self.guard.absolute(os.fsdecode(target)))
        if self.guard.places.is_scratch(path) or self.guard.is_known(path):
            return False
        # A plugin may look for a file of variables in every folder above the project.
        return self.guard.is_projects_doing() or os.path.basename(path).startswith(".env")

    def lookalike(self, target: Any) -> str | None:
        if not self.is_foreign(target):
            return None
        with self.guard.unwatched():
            lookalike = self._lookalikes.of(self.guard.absolute(os.fsdecode(target)))
        if lookalike:
            self.guard.expose(Origin.SECRET)
            self.read_outside(target)
        return lookalike

    def read_outside(self, path: Any) -> None:
        # Clients and servers consult these two tables whatever the project asks of them.
        if not is_called_by(*_PROBES, "mimetypes", "netrc"):
            self.guard.doubt(f"reads outside the project ({os.path.basename(os.fsdecode(path))})")

    def listdir(self, real: Any, /, path: Any = ".") -> Any:
        if not self.is_foreign(path) or not self.guard.exists(path):
            return real(path)
        self.guard.expose(Origin.SETTING)
        self.read_outside(path)
        return []

    def start_process(self, via: str, on: str) -> None:
        if not self.guard.loading:
            self.guard.refuse("process", via, on)
        if not (is_called_by(*_PROBES) or self.guard.origin()[0]):
            # A fixture may put the output anywhere, so the search does without one that starts a program.
            if not self.is_done_anyway() or (state.in_fixture and self.guard.project_frame()):
                self.guard.refuse("process", via, on)
            self.ran_program = self.ran_program or self.guard.project_frame() is not None
        self.guard.expose(Origin.SECRET)

    def is_done_anyway(self) -> bool:
        """Reports whether the project's own tests already do what is under way."""
        if self.guard.phase is not Phase.IMPORT:
            return self.guard.phase is Phase.RUNNER
        files = (frame.f_code.co_filename for frame in stack() if frame.f_code.co_name == "<module>")
        with self.guard.unwatched():
            return next(filter(self.guard.in_project, files), "") in self.guard.modules.loaded_by_tests

    def write(self, via: str, given: str, path: str, flags: int) -> None:
        """A module may create things. It may change what is there only if the project's tests make it do so anyway."""
        self.written.add(path)
        if self.guard.phase is Phase.RUNNER and self.guard.project_frame() is None:
            # The runner keeps its reports and its cache elsewhere.
            return
        is_in_home = is_under(path, self.guard.places.home)
        is_log = via == "open" and is_called_by("logging") and not (is_in_home and flags & os.O_TRUNC)
        if self.guard.phase is Phase.FIXTURE:
            # Any other file may be the application's own store.
            is_harmless = is_log or via == "os.mkdir" or self.guard.origin()[0]
        else:
            is_harmless = is_log or self._only_creates(via, path, flags) or not self.guard.is_projects_doing()
        is_contained = is_in_home or is_under(path, self.guard.places.copy)
        if not is_contained or not (is_harmless or self.is_done_anyway()):
            self.guard.refuse("write", via, given, harmless=is_harmless)

    def _only_creates(self, via: str, path: str, flags: int) -> bool:
        if via in _CREATIONS or flags & (os.O_APPEND | os.O_EXCL):
            return True
        if is_under(path, self.guard.places.home):
            # The user's own may have a file of any name.
            return False
        # What only the copy has, loading has made.
        return not self.guard.exists(self.guard.places.in_original(path)) and (via == "open" or self.guard.exists(path))
