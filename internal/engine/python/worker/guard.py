"""The worker's layer of confinement: it stops every effect on the outside, and records the attempt.

The operating system's layer is the one that holds against hostile code. This one tells which effect a call tried.
"""

from __future__ import annotations

import errno
import os
import sys
from types import FrameType
from typing import Any, Callable

from ..rewrite.catalog import Json
from ..rewrite.runtime import state
from ..types.origins import Origin
from .callsites import CallSites
from .frames import OWN_FOLDER, is_own, package_of, stack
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
        self, in_project: Callable[[str], bool], root: str, overlays: list[str], private: PrivateFiles, sites: CallSites
    ) -> None:
        self.in_project = in_project
        self.private = private
        self.sites = sites
        self.active = False
        self.loading = True
        self.effects: list[Json] = []
        # The plan's temporary folder, if it has one.
        self.folder = ""
        # Names the dependency, if any, that a frame of the project is calling another frame through.
        self.through: Callable[[FrameType, FrameType], str] = lambda _, __: ""
        # Names the pin, if any, that would move a path into the temporary folder.
        self.pin_for: Callable[[str], str] = lambda _: ""
        # The lines of the project that read a variable or a file of this machine as it loaded.
        self.exposed: dict[tuple[str, int], Origin] = {}
        # The value of every variable on the machine that a witness imitates, where every fixed path exists.
        self.configured = os.environ.get("ASSAY_CONFIGURED", "")
        self._getcwd, self._stat = os.getcwd, os.stat
        self._runtime = (sys.prefix, sys.base_prefix)
        self._readable = tuple(
            {root, sys.prefix, sys.base_prefix, *filter(os.path.isabs, sys.path), *overlays, *_SHARED}
        )

    def install(self) -> None:
        sys.addaudithook(self._audit)
        # These raise no audit event.
        for name in ("stat", "lstat", "access", "readlink", "statvfs"):
            self._wrap(os, name, self._on_stat)
        if self.configured:
            wrap(os, "stat", self._stat_when_configured)
        self.private.install(lambda path, writes: self._on_overlaid("write" if writes else "read", path))
        for name in ("mkfifo", "mknod"):
            self._wrap(os, name, lambda via, args: self._touch("write", via, args[0]))
        for name in ("getcwd", "getlogin", "uname", "getpid", "getuid", "cpu_count"):
            self._wrap(os, name, self._on_machine)
        for name in ("_exit", "abort"):
            self._wrap(os, name, lambda via, _: state.stop("exited", f"it calls {via}"))
        if os.name == "posix":
            self._wrap(__import__("_posixsubprocess"), "fork_exec", lambda via, args: self.refuse("process", via, ""))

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
            if not self.active or _is_under(name, self.folder) or self._origin()[0] or not self._project_asks():
                raise
            return self._stat(__file__ if os.path.splitext(name)[1] else OWN_FOLDER)

    def _project_asks(self) -> bool:
        """Reports whether the project itself is asking if a path exists."""
        for frame in stack():
            if not is_own(frame) and package_of(frame) not in _PATH_MODULES:
                return self.in_project(frame.f_code.co_filename)
        return False

    def _on_overlaid(self, kind: str, path: Any) -> None:
        if self.active:
            self._touch(kind, "open", path)

    def _on_stat(self, via: str, args: tuple[Any, ...]) -> None:
        # Resolving a path looks at each folder above it.
        if not (isinstance(args[0], (str, os.PathLike)) and self._is_above_known(os.fspath(args[0]))):
            self._touch("read", via, args[0])

    def _is_above_known(self, path: Any) -> bool:
        if not isinstance(path, str) or not os.path.isabs(path) or self._called_from() not in ("posixpath", "pathlib"):
            return False
        return any(known.startswith(path + os.sep) for known in (self.folder, *self._readable))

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
            if self.private.stand_in(args[0]) and self.private.is_secret(os.path.realpath(os.fsdecode(args[0]))):
                # It was opened in a way that the overlay cannot redirect.
                self.refuse("read", "open", os.fsdecode(args[0]))
            self._touch("write" if args[2] & _WRITE_FLAGS else "read", "open", args[0])
        elif event in _WRITES:
            for position in _WRITES[event]:
                if args[position] not in (":memory:", b":memory:"):
                    self._touch("write", event, args[position])
        elif event in _LISTINGS:
            self._touch("read", event, "." if args[0] is None else args[0])
        elif event == "socket.__new__":
            if args[1] != _UNIX_FAMILY:
                self.refuse("network", "socket.socket", "")
        elif event in _NETWORK:
            self.refuse("network", event, str(args[_NETWORK[event]]))
        elif event in _PROCESSES:
            self.refuse("process", event, str(args[0]) if args else "")
        elif not self.loading:
            self.refuse("environment", event, os.fsdecode(args[0]) if args and isinstance(args[0], bytes) else "")

    def _touch(self, kind: str, via: str, target: Any) -> None:
        if not isinstance(target, (str, bytes, os.PathLike)):
            if isinstance(target, int) and target < 5 and not self.loading:
                self.refuse(kind, via, f"descriptor {target}")
            return
        given = os.fsdecode(target)
        path = os.path.normpath(os.path.join(self._getcwd(), given))
        if not self.loading and kind == "write":
            self.mark_made(kind)
        if given == os.devnull or (self.folder and os.path.isabs(given) and _is_under(path, self.folder)):
            return
        if kind == "read" and self._may_read(via, given, path):
            return
        self._suggest_pin(given)
        self.refuse(kind, via, given)

    def _may_read(self, via: str, given: str, path: str) -> bool:
        is_known = os.path.isabs(given) and any(_is_under(path, known) for known in self._readable)
        if is_known and (not self.in_project(path) or path.startswith(self._runtime)):
            return True
        if self._origin()[0]:
            return True
        if not is_known:
            self.expose(Origin.SETTING)
            return self.loading and not os.path.isabs(given)
        is_secret = self.private.is_secret(path)
        if not is_secret and self._exists(path):
            return via != "open" or not self._leads_outside(path)
        self.expose(Origin.SECRET if is_secret else Origin.SETTING)
        if self.loading:
            return via != "open" or not self.private.is_withheld(path)
        # Another checkout has another file here, or none. If no mock can hide that, the witnesses show what it changes.
        if self._suggest_pin(given) or self._site_mock("read"):
            return False
        return not is_secret or via not in ("open", *_LISTINGS) or self.private.stand_in(path) is not None

    def _exists(self, path: str) -> bool:
        try:
            self._stat(path)
        except (OSError, ValueError):
            return False
        return True

    def _leads_outside(self, path: str) -> bool:
        self.active = False
        try:
            real = os.path.realpath(path)
        finally:
            self.active = True
        if real == path or self.private.stand_in(real):
            return False
        return self.private.is_secret(real) or not any(_is_under(real, known) for known in self._readable)

    def _suggest_pin(self, path: str) -> bool:
        pin = self.pin_for(path)
        if pin:
            state.used[pin] = None
        return bool(pin)

    def expose(self, origin: Origin) -> None:
        """Notes that the lines which are running read something of this machine, if a module is loading."""
        for frame in stack() if self.loading else ():
            file = frame.f_code.co_filename
            if file.startswith(_IMPORT_SYSTEM):
                return
            if self.in_project(file):
                line = file, frame.f_lineno
                self.exposed[line] = max(origin, self.exposed.get(line, origin))

    def _project_frame(self) -> FrameType | None:
        return next((frame for frame in stack() if self.in_project(frame.f_code.co_filename)), None)

    def mark_made(self, kind: str) -> None:
        """Fires the probe of the project's call that is under way, as the guard now judges it by its operands."""
        frame = self._project_frame()
        if frame:
            self.sites.made(frame, kind)

    def _site_mock(self, kind: str) -> str:
        frame = self._project_frame()
        return self.sites.through(frame, kind) if frame else ""

    def _origin(self) -> tuple[bool, str]:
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
        by_import, entry = self._origin()
        if by_import:
            return None
        frames = [frame for frame in stack() if not is_own(frame)]
        through = next(filter(None, map(self.through, frames[::-1], frames[-2::-1])), "") or self._site_mock(kind)
        return {"kind": kind, "via": entry or via, "on": on, "through": through}

    def record(self, effect: Json | None) -> None:
        if effect and effect not in self.effects and len(self.effects) < _MOST_EFFECTS:
            self.effects.append(effect)

    def note(self, kind: str, via: str, on: str) -> None:
        self.record(self.describe(kind, via, on))

    def refuse(self, kind: str, via: str, on: str) -> None:
        self.note(kind, via, on)
        # Code that looks for an optional file goes on without it.
        raise OSError(errno.ENOENT if kind == "read" else errno.EACCES, f"assay stopped {via}", on)


def _makes_absolute(frame: FrameType) -> bool:
    return package_of(frame) in ("posixpath", "pathlib") and frame.f_code.co_name in ("abspath", "absolute")


def _is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)
