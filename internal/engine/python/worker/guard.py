"""The worker's layer of confinement: it stops every effect on the outside, and records the attempt.

The operating system's layer is the one that holds against hostile code. This one tells which effect a call tried.
"""

from __future__ import annotations

import contextlib
import errno
import os
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any, Callable

from ..rewrite.catalog import Json
from ..rewrite.runtime import state
from ..types.modules import Modules
from ..types.origins import Origin
from .allowances import Allowances, Phase
from .callsites import CallSites
from .frames import OWN_FOLDER, is_own, package_of, stack
from .places import Places, is_under
from .private import PrivateFiles
from .wrapping import wrap

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# Audit events that change paths, with the positions of those paths.
_WRITES = {
    **dict.fromkeys("os.mkdir os.remove os.rmdir os.chmod os.chown os.truncate os.utime os.chflags".split(), (0,)),
    **dict.fromkeys("os.setxattr os.removexattr shutil.rmtree sqlite3.connect".split(), (0,)),
    **dict.fromkeys("os.rename os.link os.symlink shutil.move".split(), (0, 1)),
}
_LISTINGS = frozenset(["os.listdir", "os.scandir"])
_NETWORK = {
    **dict.fromkeys("socket.connect socket.bind socket.sendto socket.sendmsg".split(), 1),
    **dict.fromkeys("socket.getaddrinfo socket.gethostbyname socket.gethostbyaddr socket.getnameinfo".split(), 0),
    "syslog.syslog": 1,
}
_LOOK_UPS = ("socket.gethostbyname", "socket.gethostbyaddr")
_PROCESSES = frozenset(
    "subprocess.Popen os.system os.exec os.fork os.forkpty os.posix_spawn os.spawn os.startfile os.kill os.killpg "
    "signal.pthread_kill webbrowser.open pty.spawn".split()
)
_ENVIRONMENT = frozenset("os.putenv os.unsetenv os.chdir socket.gethostname resource.setrlimit".split())
_WATCHED = frozenset(["open", "socket.__new__", *_WRITES, *_LISTINGS, *_NETWORK, *_PROCESSES, *_ENVIRONMENT])
# Data that is the same on every machine.
_SHARED = ("/usr/share/zoneinfo", "/dev/null", "/dev/urandom")
# An event loop wakes itself through a pair of sockets of this family.
_UNIX_FAMILY = 1
_PATH_MODULES = ("genericpath", "posixpath", "pathlib")
_MOST_EFFECTS = 8
_IMPORT_SYSTEM = "<frozen importlib"


class Guard:
    def __init__(
        self,
        in_project: Callable[[str], bool],
        places: Places,
        private: PrivateFiles,
        sites: CallSites,
        modules: Modules,
    ) -> None:
        self.in_project = in_project
        self.places = places
        self.private = private
        self.sites = sites
        self.modules = modules
        self.active = False
        self.phase = Phase.RUNNER
        # Set while a plan makes a request or runs a command.
        self.is_at_door = False
        # The temporary paths that fixtures made for the plan, and those that it may only read, as tests share them.
        self.lent: list[str] = []
        self.shown: list[str] = []
        # Reports whether a path begins with some text of the plan.
        self.is_given: Callable[[str], bool] = lambda _: True
        self.effects: list[Json] = []
        # The plan's temporary folder, if it has one.
        self.folder = ""
        # Names the dependency, if any, that a frame of the project is calling another frame through.
        self.through: Callable[[FrameType, FrameType], str] = lambda _, __: ""
        # Names the inherited method, if any, that some frames are in. A mock of that is the last resort.
        self.inherited: Callable[[list[tuple[FrameType, int]]], str] = lambda _: ""
        # Names the pin, if any, that would move a path into the temporary folder.
        self.pin_for: Callable[[str], str] = lambda _: ""
        # The lines of the project that read a variable or a file of this machine as it loaded.
        self.exposed: dict[tuple[str, int], Origin] = {}
        # What the fixtures of the test under way have asked of this machine, as verb phrases.
        self.doubts: list[str] = []
        # The value of every variable on the machine that a witness imitates, where every fixed path exists.
        self.configured = os.environ.get("ASSAY_CONFIGURED", "")
        self._getcwd, self._stat = os.getcwd, os.stat
        self._runtime = (sys.prefix, sys.base_prefix)
        readable = {places.copy, *self._runtime, *filter(os.path.isabs, sys.path), *private.files, *_SHARED}
        self._readable = tuple(path + os.sep for path in readable)
        self.allowances = Allowances(self)

    @property
    def loading(self) -> bool:
        return self.phase is not Phase.PLAN

    @contextlib.contextmanager
    def in_phase(self, phase: Phase) -> Iterator[None]:
        before, self.phase = self.phase, phase
        try:
            yield
        finally:
            self.phase = before

    @contextlib.contextmanager
    def unwatched(self) -> Iterator[None]:
        before, self.active = self.active, False
        try:
            yield
        finally:
            self.active = before

    def absolute(self, path: str) -> str:
        return os.path.normpath(path if os.path.isabs(path) else os.path.join(self._getcwd(), path))

    def install(self) -> None:
        sys.addaudithook(self._audit)
        # These raise no audit event.
        for name in ("stat", "lstat", "access", "readlink", "statvfs"):
            self._wrap(os, name, self._on_stat)
        if self.configured:
            wrap(os, "stat", self._stat_when_configured)
        self.private.install(
            lambda path, writes: self._on_overlaid("write" if writes else "read", path), self.allowances.lookalike
        )
        wrap(os, "listdir", self.allowances.listdir)
        for name in ("mkfifo", "mknod"):
            self._wrap(os, name, lambda via, args: self._touch("write", via, args[0]))
        for name in ("getcwd", "getlogin", "uname", "getpid", "getuid", "cpu_count", "sched_getaffinity"):
            if hasattr(os, name):
                self._wrap(os, name, self._on_machine)
        for name in ("_exit", "abort"):
            self._wrap(os, name, lambda via, _: state.stop("exited", f"it calls {via}"))
        if os.name == "posix":
            self._wrap(
                __import__("_posixsubprocess"), "fork_exec", lambda via, args: self.allowances.start_process(via, "")
            )

    def _wrap(self, module: Any, name: str, check: Callable[[str, tuple[Any, ...]], object]) -> None:
        def checked(real: Any, /, *args: Any, **keywords: Any) -> Any:
            if self.active:
                check(f"{module.__name__}.{name}", args or tuple(keywords.values()))
            return real(*args, **keywords)

        wrap(module, name, checked)

    def _stat_when_configured(self, real: Any, /, path: Any, **options: Any) -> Any:
        try:
            return real(path, **options)
        except FileNotFoundError:
            name = os.fsdecode(path)
            if not self.active or self.places.is_scratch(name) or self.origin()[0] or not self._project_asks():
                raise
            return self._stat(__file__ if os.path.splitext(name)[1] else OWN_FOLDER)

    def _project_asks(self) -> bool:
        """Reports whether the project itself is asking if a path exists."""
        for frame in stack():
            if not is_own(frame) and package_of(frame) not in _PATH_MODULES:
                return self.in_project(frame.f_code.co_filename)
        return False

    def is_projects_doing(self) -> bool:
        """Reports whether the project's code has made the call under way, and not the runner or a library's import."""
        for frame in stack():
            file = frame.f_code.co_filename
            if file.startswith(_IMPORT_SYSTEM) or self.in_project(file):
                return not file.startswith(_IMPORT_SYSTEM)
        return False

    def is_clients_doing(self) -> bool:
        """Reports whether a library's test client is at work, which has threads and variables that it clears up."""
        return self.is_at_door and self.project_frame() is None

    def _on_overlaid(self, kind: str, path: Any) -> None:
        if self.active:
            self._touch(kind, "open", path)

    def _on_stat(self, via: str, args: tuple[Any, ...]) -> None:
        if self.loading and not self.is_projects_doing():
            return
        # Resolving a path looks at each folder above it.
        if not (isinstance(args[0], (str, os.PathLike)) and self._is_above_known(os.fspath(args[0]))):
            self._touch("read", via, args[0])

    def _is_above_known(self, path: Any) -> bool:
        if not isinstance(path, str) or not os.path.isabs(path) or self._called_from() not in ("posixpath", "pathlib"):
            return False
        return any(
            known.startswith(path + os.sep) and known != path + os.sep for known in (self.folder, *self._readable)
        )

    def _called_from(self) -> str:
        frame = next((frame for frame in stack() if not is_own(frame)), None)
        return package_of(frame) if frame else ""

    def _on_machine(self, via: str, _: tuple[Any, ...]) -> None:
        if self.loading or self._called_from() in ("logging", "asyncio", "tempfile", "concurrent"):
            return
        # Making a path absolute consults the working folder only if the path is relative.
        given = [frame.f_locals.get("path", frame.f_locals.get("self")) for frame in stack() if _makes_absolute(frame)]
        self.note("read" if given else "environment", via, str(given[0]) if given else "")

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED or not self.active:
            return
        if event == "open":
            if self.private.stand_in(args[0]) and self.private.is_secret(self._real(os.fsdecode(args[0]))):
                # It was opened in a way that the overlay cannot redirect.
                self.refuse("read", "open", os.fsdecode(args[0]))
            self._touch("write" if args[2] & _WRITE_FLAGS else "read", "open", args[0], args[2])
        elif event in _WRITES:
            for position in _WRITES[event]:
                if not is_in_memory(args[position]):
                    self._touch("write", event, args[position])
        elif event in _LISTINGS:
            self._touch("read", event, "." if args[0] is None else args[0])
        elif event == "socket.__new__":
            if args[1] != _UNIX_FAMILY:
                self.refuse("network", "socket.socket", "")
        elif event in _NETWORK:
            self.refuse("network", event, str(args[_NETWORK[event]]), harmless=event in _LOOK_UPS)
        elif event in _PROCESSES:
            self.allowances.start_process(event, str(args[0]) if args else "")
        elif not self.loading and not self.is_clients_doing():
            self.refuse("environment", event, os.fsdecode(args[0]) if args and isinstance(args[0], bytes) else "")

    def _touch(self, kind: str, via: str, target: Any, flags: int = 0) -> None:
        if not isinstance(target, (str, bytes, os.PathLike)):
            if isinstance(target, int) and target < 5 and not self.loading:
                self.refuse(kind, via, f"descriptor {target}")
            return
        given = os.fsdecode(target)
        path = self.absolute(given.removeprefix("file:") if via == "sqlite3.connect" else given)
        if not self.loading and kind == "write":
            self.mark_made(kind)
        if given == os.devnull or self._is_temporary(kind, given, path):
            return
        if kind == "read" and self._may_read(via, given, self.places.in_copy(path)):
            return
        if kind == "write" and self.loading:
            self.allowances.write(via, given, path, flags)
            return
        self._suggest_pin(given)
        self.refuse(kind, via, given)

    def _is_temporary(self, kind: str, given: str, path: str) -> bool:
        if not os.path.isabs(given) and not given.startswith("file:"):
            # It names what lies in a folder that has been judged as a whole.
            return any(frame.f_code.co_name.startswith("_rmtree_safe_fd") for frame in stack())
        if not self.loading:
            own = [self.folder, *self.lent, *(self.shown if kind == "read" else ())]
            return any(is_under(path, folder) for folder in own)
        is_scratch = self.places.is_scratch(path)
        if is_scratch and kind == "write" and state.in_fixture and not is_under(path, self.folder):
            self.lent.append(path)
        return is_scratch

    def is_known(self, path: str) -> bool:
        return (path + os.sep).startswith(self._readable)

    def _may_read(self, via: str, given: str, path: str) -> bool:
        # A plan's test may be started in any folder.
        is_known = (self.loading or os.path.isabs(given)) and self.is_known(path)
        if is_known and (not self.in_project(path) or path.startswith(self._runtime)):
            return True
        if self.origin()[0]:
            return True
        if self.loading and self.project_frame() is None and not self.allowances.is_foreign(path):
            # The runner looks at whatever it likes.
            if via == "open" and self.private.is_secret(path):
                self.expose(Origin.SECRET)
            return True
        if not is_known:
            if via in ("open", *_LISTINGS) or self._project_asks():
                self.allowances.read_outside(path)
            self.expose(Origin.SECRET if self.loading and self.exists(path) else Origin.SETTING)
            # What is opened or listed has been given a lookalike, if it can have one.
            return self.loading and via not in ("open", *_LISTINGS)
        is_secret = self.private.is_secret(path)
        if not is_secret and self.exists(path):
            return via != "open" or not self._leads_outside(path)
        self.expose(Origin.SECRET if is_secret else Origin.SETTING)
        if self.loading:
            return via != "open" or not self.private.is_withheld(path)
        # Another checkout has another file here, or none. If no mock can hide that, the witnesses show what it changes.
        if self._suggest_pin(given) or self._site_mock("read", given):
            return False
        return not is_secret or via not in ("open", *_LISTINGS) or self.private.is_replaced(path)

    def exists(self, path: str) -> bool:
        try:
            self._stat(path)
        except (OSError, ValueError):
            return False
        return True

    def _real(self, path: str) -> str:
        with self.unwatched():
            return self.places.in_copy(os.path.realpath(path))

    def _leads_outside(self, path: str) -> bool:
        real = self._real(path)
        if real == path or self.private.is_replaced(real):
            return False
        return self.private.is_secret(real) or not self.is_known(real)

    def _suggest_pin(self, path: str) -> bool:
        pin = self.pin_for(path)
        if pin:
            state.used[pin] = None
        return bool(pin)

    def doubt(self, cause: str) -> None:
        """Notes that the fixture which is running, if one is, may give something else on another machine."""
        if state.in_fixture:
            self.doubts.append(cause)

    def expose(self, origin: Origin) -> None:
        """Notes that the lines which are running read something of this machine, if a module is loading."""
        if not self.loading:
            return
        if state.in_fixture and not any(frame.f_code.co_filename.startswith(_IMPORT_SYSTEM) for frame in stack()):
            return
        if self.project_frame() is None and not self.origin()[0]:
            # A plugin of the runner may pour it into the environment.
            self.exposed["", 0] = origin
        for frame in stack():
            file = frame.f_code.co_filename
            if file.startswith(_IMPORT_SYSTEM):
                return
            if self.in_project(file):
                line = file, frame.f_lineno
                self.exposed[line] = max(origin, self.exposed.get(line, origin))

    def project_frame(self) -> FrameType | None:
        return next((frame for frame in stack() if self.in_project(frame.f_code.co_filename)), None)

    def mark_made(self, kind: str) -> None:
        """Fires the probe of the project's call that is under way, as the guard now judges it by its operands."""
        frame = self.project_frame()
        if frame:
            self.sites.made(frame, kind)

    def _site_mock(self, kind: str, on: str) -> str:
        frame = self.project_frame()
        return self.sites.through(frame, kind, is_fixed=kind == "read" and not self.is_given(on)) if frame else ""

    def origin(self) -> tuple[bool, str]:
        """Reports whether a library's import is the cause, and else which function the project called."""
        entry = ""
        for frame in stack():
            if self.in_project(frame.f_code.co_filename):
                return False, entry
            if frame.f_code.co_filename.startswith(_IMPORT_SYSTEM):
                return True, ""
            if not is_own(frame):
                entry = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"
        return False, ""

    def describe(self, kind: str, via: str, on: str) -> Json | None:
        """Describes an effect. Libraries probe their surroundings as they load, which is no doing of the project."""
        by_import, entry = self.origin()
        if by_import:
            return None
        frames = [frame for frame in stack() if not is_own(frame)]
        site_mock = self._site_mock(kind, on)
        through = next(filter(None, map(self.through, frames[::-1], frames[-2::-1])), "") or site_mock
        if not through and not (on and self.is_given(on)):
            through = self.inherited([(frame, frame.f_lineno) for frame in reversed(frames)])
        if kind == "read" and site_mock and not self.is_given(on):
            # An argument may be part of the path, but the engine would move it to the temporary folder in vain.
            on = ""
        return {"kind": kind, "via": entry or via, "on": on, "through": through}

    def record(self, effect: Json | None) -> None:
        if effect is None or effect in self.effects:
            return
        # Tolerated ones must not crowd out the one that refuses a module.
        if len(self.effects) < _MOST_EFFECTS or (self.loading and not effect.get("tolerated")):
            self.effects.append(effect)

    def note(self, kind: str, via: str, on: str, harmless: bool = False) -> None:
        """harmless says that the attempt is no reason to refuse a module which loads without it."""
        effect = self.describe(kind, via, on)
        if effect and self.loading:
            effect["tolerated"] = harmless or kind in ("read", "environment") or self.allowances.is_done_anyway()
        self.record(effect)

    def refuse(self, kind: str, via: str, on: str, harmless: bool = False) -> None:
        self.note(kind, via, on, harmless)
        # Code that looks for an optional file goes on without it.
        raise OSError(errno.ENOENT if kind == "read" else errno.EACCES, f"assay stopped {via}", on)


def is_in_memory(database: Any) -> bool:
    """Reports whether sqlite3 keeps a database of this name in memory."""
    return isinstance(database, (str, bytes)) and any(
        word in os.fsdecode(database) for word in (":memory:", "mode=memory")
    )


def _makes_absolute(frame: FrameType) -> bool:
    return package_of(frame) in ("posixpath", "pathlib") and frame.f_code.co_name in ("abspath", "absolute")
