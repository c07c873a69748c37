"""The dependencies that a test overrides: those that give a session, and the one that says who is signed in."""

from __future__ import annotations

import inspect
import re
import typing
from typing import Any

from ...doors.contract import SignIn
from ...doors.site import Site

_SIGN_IN = '''
@{pytest:}.fixture
def {name}(%s):
    """Makes a user the one who is signed in."""

    def as_user(user):
        monkeypatch.setitem(%s.dependency_overrides, %s, lambda: user)

    return as_user
'''


def of(route: Any) -> list[Any]:
    """Returns all that a route depends on, each before those that it depends on in turn."""
    found = list(route.dependant.dependencies)
    for dependant in found:
        found += dependant.dependencies
    return found


def _gives(site: Site, function: Any) -> tuple[Any, ...]:
    """Returns the classes that a function's result is declared to be, to hold or to yield."""
    declared = getattr(function, "__annotations__", {}).get("return")
    hint = site.typer.hints.evaluate(declared, getattr(function, "__globals__", {}))
    return (hint, *typing.get_args(hint))


def providers(site: Site, routes: list[Any]) -> list[Any]:
    """Returns the project's dependencies that give its store."""
    store, found = site.store, []
    for dependant in (dependant for route in routes for dependant in of(route)):
        function = dependant.call
        if store is None or not inspect.isfunction(function) or function in found or not site.ref(function):
            continue
        is_declared = any(isinstance(kind, type) and issubclass(kind, store.handles) for kind in _gives(site, function))
        if is_declared or re.fullmatch(r"get_(db|session|db_session|database|conn(ection)?)", function.__name__):
            found.append(function)
    return found


def sign_ins(site: Site, app: str, route: Any, client: str, clients: list[str]) -> list[SignIn]:
    store, functions = site.store, [dependant.call for dependant in of(route)]
    is_guarded = any(type(function).__module__.startswith("fastapi.security") for function in functions)
    users = store.users if store else None

    def gives_user(function: Any) -> bool:
        is_named = re.search("current_.*user|authenticated_user", getattr(function, "__name__", ""))
        return bool(users and site.ref(function) and (users.model in _gives(site, function) or is_named and is_guarded))

    ways = []
    if is_guarded or any(map(gives_user, functions)):
        headers = site.made(lambda value: type(value) is dict and "authorization" in map(str.lower, map(str, value)))
        ways += [SignIn(headers=f"{{${site.use(name)}}}") for name in headers if site.needs(name, client) or not store]
        ways += [
            SignIn(client=f"{{${site.use(name)}}}") for name in clients if name != client and site.needs(name, client)
        ]
    # The innermost is replaced, so that the checks of roles around it run.
    for function in [function for function in reversed(functions) if gives_user(function)][:1]:
        needs = site.templates.needs(app) if app else [client]
        text = _SIGN_IN % (", ".join([*needs, "monkeypatch"]), app or f"{client}.app", site.ref(function))
        kind = f"{{collections.abc:Callable}}[[{site.ref(users.model)}], None]" if users else ""
        fixture = site.define(text, "sign_in", "sign_user_in", annotation=kind)
        ways.append(SignIn(statement=f"{{${fixture}}}({{0}})"))
    return ways
