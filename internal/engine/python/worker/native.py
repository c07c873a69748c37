"""Sees what native code writes in the copy of the project, which raises no audit event.

Linux tells of each change, but not who made it, and a session's workers share the copy. So plans hold a lock
together, and one that seems to have written is run again while it holds that lock alone.
"""

from __future__ import annotations

import contextlib
import os
import struct
import sys
from collections.abc import Iterator
from os import read
from shutil import rmtree
from time import sleep

# From inotify(7).
_MODIFY, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x2, 0x40, 0x80, 0x100, 0x200
_EVENT = struct.Struct("iIII")
_BUFFER = 64 << 10
# A plan must be answered within 2 s, so it waits for the others for about a quarter of one.
_TRIES, _PAUSE = 250, 0.001

if sys.platform == "linux":
    from fcntl import LOCK_EX, LOCK_NB, LOCK_SH, LOCK_UN, flock


class NativeWrites:
    def __init__(self) -> None:
        self._events = self._lock = -1
        self._folders: dict[int, str] = {}
        self._written: set[str] = set()
        # What happened to each path while the last plan ran.
        self.changes: dict[str, int] = {}

    def watch(self, copy: str, written: set[str]) -> None:
        """written has the paths that Python writes outside plans, such as logs, which are judged elsewhere.

        Another call takes in the folders that have been made since.
        """
        if sys.platform != "linux":
            return
        try:
            import ctypes
        except ImportError:
            return
        libc = ctypes.CDLL(None)
        if self._events < 0:
            self._events, self._written = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC), written
            if self._events < 0:
                return
            self._lock = os.open(copy, os.O_RDONLY)
        mask = _MODIFY | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE
        for folder, _, _ in os.walk(copy):
            self._folders[libc.inotify_add_watch(self._events, os.fsencode(folder), mask)] = folder

    @contextlib.contextmanager
    def turn(self, alone: bool) -> Iterator[None]:
        """Holds the lock. If others keep it for too long, the plan may be blamed for their writes."""
        if self._lock < 0:
            yield
            return
        for _ in range(_TRIES):
            with contextlib.suppress(OSError):
                flock(self._lock, (LOCK_EX if alone else LOCK_SH) | LOCK_NB)
                break
            sleep(_PAUSE)
        try:
            yield
        finally:
            with contextlib.suppress(OSError):
                flock(self._lock, LOCK_UN)

    def begin(self) -> None:
        self._take()

    def finish(self) -> None:
        self.changes = self._take()

    @property
    def can_repeat(self) -> bool:
        """Reports whether the plan would do the same again. What it has removed is gone."""
        return all(mask & _CREATE or not mask & (_DELETE | _MOVED_FROM) for mask in self.changes.values())

    def remove_created(self) -> None:
        """Code that creates only what is missing must do so in the next plan too."""
        for path in (path for path, mask in self.changes.items() if mask & _CREATE):
            rmtree(path, ignore_errors=True)
            with contextlib.suppress(OSError):
                os.remove(path)

    def _take(self) -> dict[str, int]:
        changes: dict[str, int] = {}
        while self._events >= 0:
            try:
                data = read(self._events, _BUFFER)
            except OSError:
                break
            for path, mask in self._parse(data):
                # A database keeps files beside itself, such as app.db-journal.
                if path not in self._written and path.rpartition("-")[0] not in self._written:
                    changes[path] = changes.get(path, 0) | mask
        return changes

    def _parse(self, data: bytes) -> Iterator[tuple[str, int]]:
        offset = 0
        while offset < len(data):
            watch, mask, _, length = _EVENT.unpack_from(data, offset)
            offset += _EVENT.size + length
            name = os.fsdecode(data[offset - length : offset].rstrip(b"\0"))
            if name and watch in self._folders:
                yield os.path.join(self._folders[watch], name), mask
