"""What is known of libraries by name alone. Each has a JSON file here, named for its package, with the keys below."""

from __future__ import annotations

import json
import os
from typing import Any


def _read(file: str) -> Any:
    with open(os.path.join(os.path.dirname(__file__), file), encoding="utf-8") as text:
        return json.load(text)


_FILES = sorted(os.listdir(os.path.dirname(__file__)))
_LIBRARIES = {file.removesuffix(".json"): _read(file) for file in _FILES if file.endswith(".json")}


def _by_package(key: str) -> dict[str, Any]:
    return {package: known[key] for package, known in _LIBRARIES.items() if key in known}


def _merged(key: str) -> dict[str, Any]:
    return {name: value for entries in _by_package(key).values() for name, value in entries.items()}


# Every call in it talks to a service.
SERVICES = frozenset(_by_package("service"))
# The functions and classes that reach the network, with spaces between them.
CALLS = _by_package("calls")
# The name of its client's class, if that does not end in Client, Session or the like.
CLIENT_CLASSES = list(_by_package("clientClass").values())
# Its calls are HTTP requests, for which a server can stand in.
HTTP_CLIENTS = frozenset(_by_package("http"))
# The function that returns the present moment.
CLOCKS = _by_package("clock")
# It reads the clock only to stamp what it logs or sends.
CLOCK_STAMPERS = frozenset(_by_package("stampsTime"))
# What a test reads from each class that has neither equality nor a telling string form.
VIEWS = _merged("views")
# The public module for each private one in which its classes are defined.
PUBLIC_MODULES = _merged("publicModules")
# The function that makes each class of array from a list of numbers.
ARRAYS = _merged("arrays")
# The method that turns its arrays into lists. Other libraries copy it, so any foreign object is asked.
TO_LIST = list(_by_package("toList").values())
# It answers the same on every machine.
PURE = frozenset(_by_package("pure"))
# A parameter that is named after it holds a client.
CLIENT_NAMES = list(_by_package("namesClient"))
# The attribute of its responses that holds the HTTP status.
STATUSES = frozenset(_by_package("status").values())
# The attribute in which its decorators keep the function.
WRAPPED = list(_by_package("wrapped").values())
# The attributes of its constraints that bound a number or a length, and whether each excludes the bound.
LOWER_BOUNDS, UPPER_BOUNDS = _merged("lowerBounds"), _merged("upperBounds")
# The errors that it raises when nothing has set it up.
CONTEXT_ERRORS = frozenset(name for names in _by_package("contextErrors").values() for name in names)
# The generic class in which it wraps the annotation of a model's column.
COLUMN_WRAPPERS = list(_by_package("columnWrapper").values())
# Its modules whose functions work only on the request or the terminal at hand.
IN_PROCESS = tuple(module for modules in _by_package("inProcess").values() for module in modules)
# The names of its proxies for parts of that request.
REQUEST_PROXIES = frozenset(name for names in _by_package("requestProxies").values() for name in names)
