"""The adapters that hold code for the worker."""

from __future__ import annotations

import importlib
import sys

from ..doors.contract import Adapter
from .pytest import host, suite

# A test framework is a module with host and NoStart.
framework = host
# It runs the project's own tests through a module with collect.
own_tests = suite

# Each of these folders has an ADAPTER, which is asked once the project has imported the module beside its name.
# Of the stores, the first that a project has is the one that its tests use.
_LIBRARIES = {
    "django": "django",
    "sqlalchemy": "sqlalchemy.orm",
    "sqlite": "sqlite3",
    "flask": "flask",
    "fastapi": "fastapi",
    "click": "click",
    "typer": "typer",
    "argparse": "argparse",
}
# The worker's package cannot be imported from once it has started.
_ADAPTERS = {
    module: importlib.import_module(f"{__package__}.{folder}").ADAPTER for folder, module in _LIBRARIES.items()
}


def libraries() -> list[Adapter]:
    return [adapter for module, adapter in _ADAPTERS.items() if module in sys.modules]
