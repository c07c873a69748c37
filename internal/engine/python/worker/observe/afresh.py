"""Gives each mutant that repeats could not decide a copy of the process as it was before any test ran.

That settles what lies behind a cache or in a fixture that tests share, and costs no new start of the runner.
"""

from __future__ import annotations

import functools
import json
import os
import time
from pathlib import Path
from typing import Callable

from ...rewrite.catalog import Json
from .trials import Leftovers, Suite, Trials, Verdict

# Taken now, as a test may replace them.
_leave, _open, _dump = os._exit, open, json.dumps
_EXITS = {Verdict.PASSED: 0, Verdict.FAILED: 3}
_UNSURE = 4


def _in_copy(work: Callable[[], int]) -> int:
    """Returns what some work returns in a copy of this process."""
    child = os.fork()
    if child == 0:
        code = _UNSURE
        try:
            code = work()
        finally:
            _leave(code)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def settle(
    suite: Suite,
    trials: Trials,
    repeat: Callable[[], Leftovers],
    note: Path,
    write: Callable[[Json], None],
    seconds: float,
) -> None:
    """Has repeat run in a copy, and then tries what it leaves for some seconds. note is a file for the hand-over."""

    def hand_over() -> int:
        leftovers = repeat()
        with _open(note, "w") as file:
            file.write(_dump(leftovers))
        return 0

    def try_one(mutant: int) -> int:
        return _EXITS.get(trials.run_afresh(suite, tests, mutant) or Verdict.UNSURE, _UNSURE)

    if _in_copy(hand_over) != 0:
        return
    mutants, tests = json.loads(note.read_text())
    end = time.monotonic() + seconds
    if not mutants or _in_copy(functools.partial(try_one, 0)) != _EXITS[Verdict.PASSED]:
        return
    found: dict[int, list[int]] = {code: [] for code in _EXITS.values()}
    for mutant in mutants:
        if time.monotonic() < end:
            found.get(_in_copy(functools.partial(try_one, mutant)), []).append(mutant)
    # A mutant may have spoilt the files that later ones needed.
    if _in_copy(functools.partial(try_one, 0)) == _EXITS[Verdict.PASSED]:
        write({"settled": found[_EXITS[Verdict.PASSED]], "killed": found[_EXITS[Verdict.FAILED]]})
