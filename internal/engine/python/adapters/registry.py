"""The adapters that hold code for the worker, and what it asks of each."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import Callable, Protocol

from ..types.typer import Conventions, Typer
from ..worker.guard import Guard
from .django.site import Site
from .pytest import fixtures


class Application(Protocol):
    """A library that has been set up for the project."""

    def conventions(self, typer: Typer) -> Conventions: ...

    def transaction(self) -> AbstractContextManager[None]:
        """Holds one plan, and undoes what it stored."""


# A test framework is a module with prepare, offer and runs_async_tests.
framework = fixtures

_APPLICATIONS: dict[str, Callable[[str, Guard], Application]] = {"django": Site}


def set_up(settings: dict[str, str], guard: Guard) -> Application | None:
    """Sets up the library that has settings, if one has."""
    return next((_APPLICATIONS[name](given, guard) for name, given in settings.items() if given), None)
