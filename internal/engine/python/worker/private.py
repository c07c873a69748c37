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
    def __init__(self, overlay: dict[str, str], ignored: list[str], withheld: list[str]) -> None:
        """overlay maps a file to the one that stands in for it. ignored has the files and folders that git ignores.

        withheld has those of them whose data has no stand-ins.
        """
        self._withheld = tuple(folder + os.sep for folder in withheld)
        # A file is known by its inode, as a path has many spellings.
        self._stand_ins = {key: other for path, other in overlay.items() if (key := _identity(path))}
        # An overlaid source file may be no more than an unsaved buffer.
        self._secret = {*ignored, *withheld, *(path for path in overlay if not path.endswith(".py"))}

    def is_secret(self, path: str) -> bool:
        while path not in self._secret:
            path, name = os.path.split(path)
            if not name:
                return False
        return True

    def is_withheld(self, path: str) -> bool:
        return (path + os.sep).startswith(self._withheld) and not path.endswith(".py") and not self.stand_in(path)

    def stand_in(self, file: Any, folder: int | None = None) -> str | None:
        if not self._stand_ins or not isinstance(file, (str, bytes, os.PathLike)):
            return None
        return self._stand_ins.get(_identity(file, folder) or (0, 0))

    def install(self, opening: Callable[[Any, bool], None]) -> None:
        """Opens the stand-in for each overlaid file. opening learns its path, and whether it is to be written."""

        def open_file(real: Any, /, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            other = self.stand_in(file)
            if other:
                opening(file, bool(set(mode) & set("wax+")))
            return real(other or file, mode, *args, **options)

        def open_descriptor(real: Any, /, path: Any, flags: int, *args: Any, **options: Any) -> Any:
            other = self.stand_in(path, options.get("dir_fd"))
            if other:
                opening(path, bool(flags & (os.O_WRONLY | os.O_RDWR)))
            return real(other or path, flags, *args, **options)

        if self._stand_ins:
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
    os.environ.update({name: _NOBODY for name in ("USER", "LOGNAME") if name in os.environ})
