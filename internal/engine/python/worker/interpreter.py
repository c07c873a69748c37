"""The interpreter's own settings, which outlast a test that changes them."""

from __future__ import annotations

import _locale  # type: ignore[import-not-found, unused-ignore]
import _signal  # type: ignore[import-not-found]
import decimal
import gc
import logging
import operator
import os
import sys
import warnings
from typing import Any, Callable, NamedTuple

_SIGNALS = [getattr(_signal, "SIG" + name, _signal.SIGINT) for name in "INT TERM HUP ALRM PIPE CHLD USR1 USR2".split()]
_DECIMAL_FIELDS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")
_decimal_fields = operator.attrgetter(*_DECIMAL_FIELDS)
_UNTOUCHED_LOGGER: tuple[Any, ...] = (logging.NOTSET, True, False, [], [])
# The worker's own calls must get past a plan's mocks.
_signal_handler, _set_signal_handler, _umask = _signal.getsignal, _signal.signal, os.umask


class Setting(NamedTuple):
    name: str
    # The dependency by which a test restores it. With none, no test does.
    id: str
    read: Callable[[], Any]
    restore: Callable[[Any], object]


def _decimal() -> tuple[Any, ...]:
    context = decimal.getcontext()
    return (*_decimal_fields(context), {**context.traps})


def _restore_decimal(saved: tuple[Any, ...]) -> None:
    decimal.setcontext(decimal.Context(**dict(zip(_DECIMAL_FIELDS, saved)), traps=saved[-1]))


def _loggers() -> list[logging.Logger]:
    return [logging.root, *(one for one in logging.root.manager.loggerDict.values() if isinstance(one, logging.Logger))]


def _logging() -> tuple[int, dict[logging.Logger, Any]]:
    states = {one: (one.level, one.propagate, one.disabled, one.handlers[:], one.filters[:]) for one in _loggers()}
    return logging.root.manager.disable, {one: state for one, state in states.items() if state != _UNTOUCHED_LOGGER}


def _restore_logging(saved: tuple[int, dict[logging.Logger, Any]]) -> None:
    for one in _loggers():
        one.level, one.propagate, one.disabled, one.handlers[:], one.filters[:] = saved[1].get(one, _UNTOUCHED_LOGGER)
    logging.disable(saved[0])


def _restore_warnings(saved: list[Any]) -> None:
    warnings.resetwarnings()
    vars(warnings)["filters"][:] = saved


def _restore_signals(saved: list[Any]) -> None:
    for number, handler in zip(_SIGNALS, saved):
        _set_signal_handler(number, handler)


def _mask() -> int:
    mask = _umask(0)
    _umask(mask)
    return mask


def _restore_path(saved: list[str]) -> None:
    sys.path[:] = saved


# The runner restores the filters itself, so they need no dependency and are no obstacle.
WARNINGS = Setting("the warnings filters", "", lambda: list(warnings.filters), _restore_warnings)
SETTINGS = [
    WARNINGS,
    Setting("the decimal context", "restore:decimal", _decimal, _restore_decimal),
    Setting("logging", "restore:logging", _logging, _restore_logging),
    Setting("sys.path", "keep:sys:path", lambda: sys.path[:], _restore_path),
    Setting(
        "the locale", "", lambda: _locale.setlocale(_locale.LC_ALL), lambda s: _locale.setlocale(_locale.LC_ALL, s)
    ),
    Setting("a signal handler", "", lambda: list(map(_signal_handler, _SIGNALS)), _restore_signals),
    Setting("the recursion limit", "", sys.getrecursionlimit, sys.setrecursionlimit),
    Setting("the garbage collector", "", gc.isenabled, lambda was_on: gc.enable() if was_on else gc.disable()),
    Setting("the umask", "", _mask, _umask),
]
