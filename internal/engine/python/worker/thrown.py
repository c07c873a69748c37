"""Says how an exception came about, which decides whether a test may pin it."""

from __future__ import annotations

import opcode
import re
import traceback
from types import TracebackType

from ..adapters import libraries
from ..rewrite.catalog import Json
from ..types.standard import is_standard
from . import ambient
from .encode import Encoder
from .frames import is_own, package_of

_RAISE = opcode.opmap["RAISE_VARARGS"]
_MISSING_ATTRIBUTE = re.compile(r"has no attribute '(.*)'$", re.DOTALL)
_FAULTS = (IndexError, KeyError, ZeroDivisionError, RecursionError, NameError, StopIteration, StopAsyncIteration)


def describe(error: BaseException, encoder: Encoder, path: str, planted: bool, by_operator: bool) -> Json:
    """by_operator says that the step was an operator, for which Python turns NotImplemented into a TypeError."""
    line, site, last = 0, "", None
    trace = error.__traceback__
    while trace is not None:
        file = trace.tb_frame.f_code.co_filename
        if not is_own(trace.tb_frame):
            last = trace
        if encoder.in_project(file):
            site = f"{file}:{trace.tb_lineno}"
            line = trace.tb_lineno if file == path else line
        trace = trace.tb_next
    if planted or (last is not None and _is_own_raise(last, encoder)):
        cause = "explicit"
    elif by_operator and last is None and isinstance(error, TypeError):
        return {"value": encoder.error(error, with_message=False), "cause": "explicit"}
    elif isinstance(error, (TypeError, AttributeError)):
        cause = "type"
    elif (isinstance(error, _FAULTS) and not _is_missing_variable(last)) or _ended_a_generator(error):
        cause = "fault"
    else:
        cause = "library"
    if cause in ("type", "fault") and last is not None and _is_in_package(last, encoder):
        site = last.tb_frame.f_code.co_filename
    value = encoder.error(error, with_message=cause != "library")
    return {"value": value, "cause": cause, "line": line, "site": site}


def misses_computed_name(error: BaseException) -> bool:
    """Reports whether getattr did not find a name that the code worked out, from an input that assay made up."""
    missing = _MISSING_ATTRIBUTE.search(str(error)) if type(error) is AttributeError else None
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__) if not is_own(frame)]
    if missing is None or not any("getattr" in code.co_names for code in codes):
        return False
    name = missing[1]
    return not name.isidentifier() or not any(name in (*code.co_names, *code.co_consts) for code in codes)


def lacks_context(error: BaseException, encoder: Encoder) -> bool:
    """Reports whether a package refused to work at all, as a web framework does outside a request.

    That says nothing about the function, and where another test has left a context open the call would go through.
    """
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if type(error) is AttributeError and str(error).startswith("'NoneType'"):
        own = [frame for frame in frames if encoder.in_project(frame.f_code.co_filename)]
        return any(_stands_for_none(frame.f_globals.get(name)) for frame in own[-1:] for name in frame.f_code.co_names)
    if type(error).__name__ in libraries.CONTEXT_ERRORS:
        return not encoder.in_project(frames[-1].f_code.co_filename)
    if type(error) is not RuntimeError:
        return False
    file = frames[-1].f_code.co_filename
    return not (encoder.in_project(file) or is_own(frames[-1]) or is_standard(package_of(frames[-1])))


def _stands_for_none(thing: object) -> bool:
    """Reports whether a proxy has nothing behind it yet, as that of the current user outside a request."""
    try:
        return thing is not None and thing.__class__ is type(None)
    except Exception:
        return False


def _is_in_package(trace: TracebackType, encoder: Encoder) -> bool:
    file = trace.tb_frame.f_code.co_filename
    return not (encoder.in_project(file) or file.startswith("<") or is_standard(package_of(trace.tb_frame)))


def _is_own_raise(trace: TracebackType, encoder: Encoder) -> bool:
    code = trace.tb_frame.f_code
    return encoder.in_project(code.co_filename) and code.co_code[trace.tb_lasti] == _RAISE


def _ended_a_generator(error: BaseException) -> bool:
    return type(error) is RuntimeError and isinstance(error.__cause__, (StopIteration, StopAsyncIteration))


def _is_missing_variable(trace: TracebackType | None) -> bool:
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(trace))
    return any(module in ("os", ambient.__name__) for module in modules)
