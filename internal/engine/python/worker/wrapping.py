"""Puts the worker between the code under test and a function of the standard library."""

from __future__ import annotations

import functools
import os
from typing import Any, Callable


class Wrapper(functools.partial):  # type: ignore[type-arg]
    """Like the builtin that it replaces, it does not bind when a class stores it."""

    def __get__(self, instance: object, owner: object = None) -> Wrapper:
        return self


def wrap(module: Any, name: str, around: Callable[..., Any]) -> None:
    """Replaces a module's function, if it has it. around gets the real one, and then each call's arguments."""
    real = getattr(module, name, None)
    if real is None:
        return
    wrapper = functools.update_wrapper(Wrapper(around, real), real, updated=())
    setattr(module, name, wrapper)
    for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if real in supported:
            supported.add(wrapper)


def original(thing: Any) -> Any:
    """Returns the function beneath the worker's own wrappers."""
    while type(thing) is Wrapper:
        thing = thing.args[0]
    return thing
