"""Keeps what belongs to this machine from the code: the text of files of secrets, and the names of user and host."""

from __future__ import annotations

import builtins
import io
import os
from typing import Any, Callable

from .wrapping import wrap

# The encoder asserts no text that holds this word.
_NOBODY = "assay_worker"
_stat = os.stat


class PrivateFiles:
    def __init__(
        self, overlay: dict[str, str], ignored: list[str], withheld: list[str], in_copy: Callable[[str], str]
    ) -> None:
        """overlay maps a file to the one that stands in for it. ignored has the files and folders that git ignores.

        withheld has those of them whose data has no stand-ins. The copy of the project has the stand-ins in place,
        but a link or an absolute path may still lead to an original. The methods take paths as the copy has them.
        """
        self._withheld = tuple(in_copy(folder) + os.sep for folder in withheld)
        # A file is known by its inode, as a path has many spellings.
        self._stand_ins = {key: other for path, other in overlay.items() if (key := _identity(path))}
        self.files = list(overlay.values())
        self._replaced = set(map(in_copy, overlay))
        # An overlaid source file may be no more than an unsaved buffer.
        self._secret = set(map(in_copy, [*ignored, *withheld, *(path for path in overlay if not path.endswith(".py"))]))
        # Learns of each file object that is opened for writing, with its path.
        self.on_open: Callable[[Any, Any], None] = lambda _, __: None

    def is_replaced(self, path: str) -> bool:
        return path in self._replaced or self.stand_in(path) is not None

    def is_secret(self, path: str) -> bool:
        while path not in self._secret:
            path, name = os.path.split(path)
            if not name:
                return False
        return True

    def is_withheld(self, path: str) -> bool:
        return (path + os.sep).startswith(self._withheld) and not path.endswith(".py") and not self.is_replaced(path)

    def stand_in(self, file: Any, folder: int | None = None) -> str | None:
        if not self._stand_ins or not isinstance(file, (str, bytes, os.PathLike)):
            return None
        return self._stand_ins.get(_identity(file, folder) or (0, 0))

    def install(self, opening: Callable[[Any, bool], None], lookalike: Callable[[Any], str | None]) -> None:
        """Opens the stand-in for each overlaid file. opening learns its path, and whether it is to be written.

        lookalike returns the stand-in for any other file that is to be read, if it needs one.
        """

        def instead(path: Any, writes: bool, folder: int | None = None) -> Any:
            other = self.stand_in(path, folder)
            if other:
                opening(path, writes)
            return other or (not writes and folder is None and lookalike(path)) or path

        def open_file(real: Any, /, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            writes = bool(set(mode) & set("wax+"))
            opened = real(instead(file, writes), mode, *args, **options)
            if writes:
                self.on_open(file, opened)
            return opened

        def open_descriptor(real: Any, /, path: Any, flags: int, *args: Any, **options: Any) -> Any:
            writes = bool(flags & (os.O_WRONLY | os.O_RDWR))
            return real(instead(path, writes, options.get("dir_fd")), flags, *args, **options)

        wrap(builtins, "open", open_file)
        wrap(io, "open", open_file)
        wrap(os, "open", open_descriptor)


def _identity(path: Any, folder: int | None = None) -> tuple[int, int] | None:
    try:
        status = _stat(path, dir_fd=folder)
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def hide_identity() -> None:
    """Gives the user and the host a made-up name, as a module may ask for those while it loads."""
    if os.name != "posix":
        return
    import _socket
    import pwd

    def user(real: Any, uid: int) -> Any:
        return pwd.struct_passwd((_NOBODY, "x", uid, uid, _NOBODY, os.getenv("HOME", "/"), "/bin/sh"))

    wrap(pwd, "getpwuid", user)
    wrap(os, "getlogin", lambda real: _NOBODY)
    wrap(os, "uname", lambda real: os.uname_result((real().sysname, _NOBODY, *real()[2:])))
    wrap(_socket, "gethostname", lambda real: _NOBODY)
    if "ASSAY_CLOCK_SHIFT" in os.environ:
        # A witness has another number of cores: one if it can, as code often caps that number.
        cores = 1 if (os.cpu_count() or 1) > 1 else 64
        wrap(os, "cpu_count", lambda real: cores)
        if hasattr(os, "sched_getaffinity"):
            wrap(os, "sched_getaffinity", lambda real, pid: set(range(cores)))
    os.environ.update({name: _NOBODY for name in ("USER", "LOGNAME") if name in os.environ})
