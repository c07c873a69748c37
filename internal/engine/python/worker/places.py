"""Where things lie: the project, the copy of it in which the worker runs, and scratch space."""

from __future__ import annotations

import os
import sys

# Where multiprocessing keeps the memory that it shares.
_SHARED_MEMORY = "/dev/shm"


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder + os.sep)


class Places:
    def __init__(self, copy: str, original: str) -> None:
        self.copy = copy
        self.original = original
        # It also holds the worker, and links to what lies around the project.
        self.around = os.path.dirname(copy)
        # Confinement gives a program one folder, as its home and for its temporary files.
        self.scratch = os.path.realpath(os.environ["HOME"])
        # It stands for the user's home, where nothing is temporary.
        self.home = os.path.join(self.scratch, "home")
        # An interpreter that is installed inside the project is no part of it.
        self._runtimes = [prefix for prefix in (sys.prefix, sys.base_prefix) if prefix.startswith(original + os.sep)]

    def move_home(self) -> None:
        os.makedirs(self.home, exist_ok=True)
        os.environ.update(HOME=self.home, USERPROFILE=self.home)

    def in_copy(self, path: str) -> str:
        """Returns the copy's name for a path, which a link or an absolute name may have led into the original."""
        if not is_under(path, self.original):
            return path
        if any(is_under(path, folder) for folder in (self.around, self.scratch, *self._runtimes)):
            return path
        return self.copy + path[len(self.original) :]

    def in_original(self, path: str) -> str:
        return self.original + path[len(self.copy) :] if is_under(path, self.copy) else path

    def is_scratch(self, path: str) -> bool:
        """Reports whether a path is a temporary one on any machine."""
        return not is_under(path, self.home) and (is_under(path, self.scratch) or is_under(path, _SHARED_MEMORY))
