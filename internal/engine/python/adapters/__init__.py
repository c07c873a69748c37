"""All that the worker knows of test frameworks and libraries."""

import importlib
from typing import Any


def part(name: str) -> Any:
    """Returns something of a library's, named as "django.db:models". Only a project that uses it has it installed."""
    module, _, member = name.partition(":")
    return getattr(importlib.import_module(module), member)
