"""The calls in the source that touch files or start threads, so that the guard can tell which one it has caught."""

from __future__ import annotations

import ast
from types import FrameType
from typing import NamedTuple

from ..rewrite.catalog import Catalog
from ..rewrite.runtime import hits, state


class _Site(NamedTuple):
    kind: str
    probe: int
    through: str
    # The syntax shows that no argument decides its operand.
    is_fixed: bool


class CallSites:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._on_line: dict[tuple[str, int], list[_Site]] = {}

    def add(self, path: str, call: ast.Call, kind: str, through: str, is_fixed: bool) -> int:
        """Returns a probe that fires when the call is made. through is the mock for it."""
        site = _Site(kind, self.catalog.silent_probe(), through, is_fixed)
        for line in range(call.lineno, (call.end_lineno or call.lineno) + 1):
            self._on_line.setdefault((path, line), []).append(site)
        return site.probe

    def _at(self, frame: FrameType, kind: str) -> list[_Site]:
        return [site for site in self._on_line.get((frame.f_code.co_filename, frame.f_lineno), ()) if site.kind == kind]

    def made(self, frame: FrameType, kind: str) -> None:
        sites = self._at(frame, kind)
        # Of two calls on one line, neither is known to be the one.
        if len(sites) == 1 and kind != "read":
            hits.add(sites[0].probe)

    def through(self, frame: FrameType, kind: str, is_fixed: bool) -> str:
        """Returns the mock for a call with a fixed operand. is_fixed says that the run has shown a read to have one."""
        # A call that changes files looks at them first.
        sites = self._at(frame, kind) + (self._at(frame, "write") if kind == "read" else [])
        fixed = [site for site in sites if site.is_fixed or (is_fixed and site.kind == "read")]
        return next((site.through for site in fixed if site.through not in state.mocks), "")
