"""The worker's layer of confinement: it stops every effect on the outside, and records the attempt.

The operating system's layer is the one that holds against hostile code. This one tells which effect a call tried.
"""

from __future__ import annotations

import errno
import functools
import os
import sys
from collections.abc import Iterator
from types import FrameType
from typing import Any, Callable

from .catalog import Json
from .runtime import state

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
_IMPORT_SYSTEM = "<frozen importlib"
_OWN_FOLDER = os.path.dirname(__file__)


class Guard:
    def __init__(self, in_project: Callable[[str], bool], root: str, overlays: list[str]) -> None:
        self.in_project = in_project
        self.active = False
        self.loading = True
        self.effects: list[Json] = []
        # The plan's temporary folder, if it has one.
        self.folder = ""
        # Names the dependency, if any, that a frame of the project is calling another frame through.
        self.through: Callable[[FrameType, FrameType], str] = lambda _, __: ""
        self._getcwd = os.getcwd
        self._readable = tuple(
            {root, sys.prefix, sys.base_prefix, *filter(os.path.isabs, sys.path), *overlays, *_SHARED}
        )

    def install(self) -> None:
        sys.addaudithook(self._audit)
        # These raise no audit event.
        for name in ("stat", "lstat", "access", "readlink", "statvfs"):
            self._wrap(os, name, self._on_stat)
        for name in ("mkfifo", "mknod"):
            self._wrap(os, name, lambda via, args: self._touch("write", via, args[0]))
        for name in ("getcwd", "getlogin", "uname", "getpid", "getuid", "cpu_count"):
            self._wrap(os, name, self._on_machine)
        for name in ("_exit", "abort"):
            self._wrap(os, name, lambda via, _: state.stop("exited", f"it calls {via}"))
        if os.name == "posix":
            self._wrap(__import__("_posixsubprocess"), "fork_exec", lambda via, args: self.refuse("process", via, ""))

    def _wrap(self, module: Any, name: str, check: Callable[[str, tuple[Any, ...]], object]) -> None:
        real = getattr(module, name, None)
        if real is None:
            return

        def checked(*args: Any, **keywords: Any) -> Any:
            if self.active:
                check(f"{module.__name__}.{name}", args or tuple(keywords.values()))
            return real(*args, **keywords)

        # Like the builtin that it replaces, a partial does not bind when a class stores it.
        setattr(module, name, functools.update_wrapper(functools.partial(checked), real))
        for supported in (os.supports_fd, os.supports_follow_symlinks):
            if real in supported:
                supported.add(getattr(module, name))

    def _on_stat(self, via: str, args: tuple[Any, ...]) -> None:
        # Resolving a path looks at each folder above it.
        if not (isinstance(args[0], (str, os.PathLike)) and self._is_above_known(os.fspath(args[0]))):
            self._touch("read", via, args[0])

    def _is_above_known(self, path: Any) -> bool:
        if not isinstance(path, str) or not os.path.isabs(path) or self._called_from() not in ("posixpath", "pathlib"):
            return False
        return any(known.startswith(path + os.sep) for known in (self.folder, *self._readable))

    def _called_from(self) -> str:
        frame = next((frame for frame in _stack() if not frame.f_code.co_filename.startswith(_OWN_FOLDER)), None)
        return str(frame.f_globals.get("__name__", "")).partition(".")[0] if frame else ""

    def _on_machine(self, via: str, _: tuple[Any, ...]) -> None:
        if self.loading or self._called_from() in ("logging", "asyncio", "tempfile", "concurrent"):
            return
        # Making a path absolute consults the working folder only if the path is relative.
        given = [frame.f_locals.get("path", frame.f_locals.get("self")) for frame in _stack() if _makes_absolute(frame)]
        self.note("read" if given else "environment", via, str(given[0]) if given else "")

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED or not self.active:
            return
        if event == "open":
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
        if given == os.devnull or (self.folder and os.path.isabs(given) and _is_under(path, self.folder)):
            return
        if kind == "read":
            if os.path.basename(path).startswith(".env"):
                raise FileNotFoundError(errno.ENOENT, "assay hides files of secrets", given)
            if os.path.isabs(given) and any(_is_under(path, known) for known in self._readable):
                return
            if self._origin()[0] or (self.loading and not os.path.isabs(given)):
                return
        self.refuse(kind, via, given)

    def _origin(self) -> tuple[bool, str]:
        """Reports whether a library's import is the cause, and else which function the project called."""
        frame: FrameType | None = sys._getframe(1)
        entry = ""
        while frame is not None and not self.in_project(frame.f_code.co_filename):
            file = frame.f_code.co_filename
            if file.startswith(_IMPORT_SYSTEM):
                return True, ""
            if not file.startswith(_OWN_FOLDER):
                entry = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"
            frame = frame.f_back
        return False, entry if frame else ""

    def note(self, kind: str, via: str, on: str) -> None:
        """Records an effect. Libraries probe their surroundings as they load, which is no doing of the project."""
        by_import, entry = self._origin()
        effect = {"kind": kind, "via": entry or via, "on": on}
        frames = [frame for frame in _stack() if not frame.f_code.co_filename.startswith(_OWN_FOLDER)]
        effect["through"] = next(filter(None, map(self.through, frames[::-1], frames[-2::-1])), "")
        if not by_import and effect not in self.effects and len(self.effects) < 8:
            self.effects.append(effect)

    def refuse(self, kind: str, via: str, on: str) -> None:
        self.note(kind, via, on)
        # Code that looks for an optional file goes on without it.
        raise OSError(errno.ENOENT if kind == "read" else errno.EACCES, f"assay stopped {via}", on)


def _stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        yield frame
        frame = frame.f_back


def _makes_absolute(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__")).partition(".")[0]
    return module in ("posixpath", "pathlib") and frame.f_code.co_name in ("abspath", "absolute")


def _is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)
