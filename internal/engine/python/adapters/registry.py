"""The adapters that hold code for the worker, and what it asks of each."""

from __future__ import annotations

from ..types.typer import Conventions, Typer
from ..worker.fixtures import Fixtures
from .django import site
from .pytest import host, suite

# A test framework is a module with host and NoStart.
framework = host
# It runs the project's own tests through a module with collect.
own_tests = suite


def conventions(typer: Typer, fixtures: Fixtures) -> Conventions | None:
    """Returns those of the library that the runner has set up for the project, if there is one."""
    return site.conventions(typer, fixtures)


def prepare(fixtures: Fixtures) -> None:
    """Lets that library adjust its fixtures, before any has run."""
    site.prepare(fixtures)
