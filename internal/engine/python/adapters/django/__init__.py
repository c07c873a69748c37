"""Django sites."""

import importlib
from typing import Any


def part(name: str) -> Any:
    """Returns something of Django's, named as "django.db:models". Only a Django project has it installed."""
    module, _, member = name.partition(":")
    return getattr(importlib.import_module(module), member)
