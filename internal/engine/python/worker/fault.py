"""A fault of the worker's own, which should cost one function and no more."""

from __future__ import annotations

import traceback


def failure(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested more deeply than assay can follow; split it up"
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"internal error, which is a bug in assay: {type(error).__name__}: {error!s:.200} (in {frame.name})"
