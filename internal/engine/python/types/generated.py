"""Tells the methods that a decorator wrote for a record from those that its author did."""

from typing import Any


def has_generated_methods(kind: Any) -> bool:
    """Reports whether building and comparing an instance run none of the author's code."""
    # The methods that these decorators write are compiled from strings.
    methods = [getattr(method, "__code__", None) for method in (kind.__init__, kind.__eq__)]
    return not hasattr(kind, "__post_init__") and all(code and code.co_filename.startswith("<") for code in methods)
