"""Watches the files and databases that were opened before a plan began, as their use raises no audit event."""

from __future__ import annotations

import contextlib
import os
import re
import weakref
from typing import Any, Callable

from .allowances import Phase
from .frames import is_called_by
from .guard import Guard, is_in_memory
from .wrapping import wrap

_COMMENT = re.compile(r"(?s)--[^\n]*|/\*.*?\*/")
# The statements that read, create or group others. A query that begins with WITH may end in a change.
_HARMLESS = re.compile(
    r"(?is)\s*(?:$|(?:select|values|explain|pragma|create|begin|commit|end|rollback|savepoint|release)\b"
    r"|with\b(?!.*\b(?:insert|update|delete|replace)\b))"
)


class Handles:
    def __init__(self, guard: Guard) -> None:
        self.guard = guard
        # Set while a fixture runs whose value outlives a test.
        self.is_shared = False
        # If set, it is told of each statement on a connection that a plan opens.
        self.on_statement: Callable[[str], None] | None = None
        self._files: weakref.WeakSet[Any] = weakref.WeakSet()
        self._shared: list[Any] = []
        self._positions: list[tuple[Any, int]] = []
        self._changes: list[int] = []

    def install(self) -> None:
        self.guard.private.on_open = self._on_open
        with contextlib.suppress(ImportError):
            wrap(__import__("_sqlite3"), "connect", self._connect)

    def _is_the_applications(self, path: Any) -> bool:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return False
        name = os.fsdecode(path).removeprefix("file:")
        if name in ("", os.devnull) or is_in_memory(name):
            return False
        return not self.guard.places.is_scratch(self.guard.absolute(name))

    def _on_open(self, path: Any, file: Any) -> None:
        # Every test of a project that logs to a file adds to that log.
        if self.guard.loading and self._is_the_applications(path) and not is_called_by("logging"):
            if self.guard.is_projects_doing():
                self._files.add(file)

    def _connect(self, real: Any, /, *args: Any, **options: Any) -> Any:
        connection = real(*args, **options)
        if not self.guard.loading:
            connection.set_trace_callback(self.on_statement)
            return connection
        path: Any = args[0] if args else options.get("database")
        if self._is_the_applications(path):
            connection.set_trace_callback(lambda sql: self._on_statement(connection, os.fsdecode(path), sql))
        elif self.is_shared:
            self._shared.append(connection)
        return connection

    def _on_statement(self, connection: Any, path: str, sql: str) -> None:
        if not self.guard.active or self.guard.allowances.is_done_anyway():
            return
        if self.guard.phase is Phase.IMPORT and _HARMLESS.match(_COMMENT.sub(" ", sql)):
            return
        self.guard.note("write", "the database " + os.path.basename(path), "")
        connection.interrupt()

    def begin(self) -> None:
        self._positions = [(file, _position(file)) for file in self._files] if self._files else []
        self._changes = list(map(_changes, self._shared))

    def finish(self, is_undone: bool) -> None:
        """Reports what the plan wrote. is_undone says that a fixture of its test clears up after it."""
        if any(_position(file) != before for file, before in self._positions):
            self.guard.record({"kind": "write", "via": "a file that was opened as the module loaded"})
        if self._changes and not is_undone and self._changes != list(map(_changes, self._shared)):
            self.guard.record({"kind": "state", "via": "the database of a fixture that other tests share"})


def _position(file: Any) -> int:
    try:
        return int(file.tell())
    except (OSError, ValueError):
        return -1


def _changes(connection: Any) -> int:
    try:
        return int(connection.total_changes)
    except Exception:
        return -1
