"""Finds or defines the fixture for the application, set up for tests."""

from __future__ import annotations

import ast
import inspect
import json
import re
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...doors.contract import Unusable
from ...doors.site import Site
from ...types.origins import Origin
from ...types.sources import Body
from .. import part

_MAKES = r"\bFlask\("
_DATABASE = "SQLALCHEMY_DATABASE_URI"
_FROM_FACTORY = '''
@{pytest:}.fixture(scope="module")
def {name}():
    """The application, with settings that do not depend on the machine."""
%s'''
_SHARED = '''
@{pytest:}.fixture
def {name}(monkeypatch):
    """The application, set up for tests."""
%s    return %s
'''


class Application(NamedTuple):
    fixture: str
    value: Any
    is_projects: bool
    # Its own settings keep its database in memory.
    is_in_memory: bool


def find(site: Site) -> Application:
    flask = part("flask:Flask")
    for name in site.made(lambda value: isinstance(value, flask)):
        # The rows of one test would stay for the next.
        if site.is_fresh(name) or "flask_sqlalchemy" not in sys.modules:
            return Application(site.use(name), site.rehearsal.made[name].value, True, False)
    failure = "it finds no application that has this route"
    for text, is_in_memory in _definitions(site):
        name = site.define(text, "app", "flask_app", annotation="{flask:Flask}")
        try:
            with site.trying(name) as values:
                app = values[name]
        except Unusable as error:
            failure = str(error)
            continue
        failure = site.fixtures.doubt(name)
        if not failure:
            return Application(name, app, False, is_in_memory and not app.config.get("SQLALCHEMY_BINDS"))
    if unloadable := site.failure(_MAKES):
        raise Unusable(f"its application does not load: {unloadable}")
    raise Unusable(f"assay cannot make the Flask application, as {failure}; a fixture that returns it would do")


def _definitions(site: Site) -> Iterator[tuple[str, bool]]:
    flask, modules = part("flask:Flask"), site.load(_MAKES)
    settings: dict[str, Any] = {"TESTING": True}
    if "flask_wtf" in sys.modules or site.modules.state("flask_wtf"):
        settings["WTF_CSRF_ENABLED"] = False
    for module in modules:
        for body in site.sources.everything(vars(module)):
            is_factory = body.owner is None and any(body.resolve(node) is flask for node in body.nodes)
            if is_factory and site.ref(body.function):
                lines, is_in_memory = _made(site, body, settings)
                yield _FROM_FACTORY % _indented(lines), is_in_memory
                # The factory may read variables itself.
                cleared = [
                    "with {unittest.mock:patch}.dict({os:}.environ, clear=True):",
                    *("    " + line for line in lines),
                ]
                yield _FROM_FACTORY % _indented([line for line in cleared if line.strip()]), is_in_memory
        for app in (value for value in vars(module).values() if issubclass(type(value), flask) and site.ref(value)):
            lines = [
                f"monkeypatch.setitem({site.ref(app)}.config, {json.dumps(key)}, {v})" for key, v in settings.items()
            ]
            yield _SHARED % (_indented(lines), site.ref(app)), False


def _indented(lines: list[str]) -> str:
    return "".join(f"    {line}\n" if line else "\n" for line in lines)


def _made(site: Site, factory: Body, settings: dict[str, Any]) -> tuple[list[str], bool]:
    """Returns the lines that make an application, and whether they name its database."""
    create, source = site.ref(factory.function), ast.unparse(factory.node)
    param = next(iter(inspect.signature(factory.function).parameters.values()), None)
    stored = {_DATABASE: "sqlite://"} if site.modules.state("flask_sqlalchemy") else {}
    if param and re.search(rf"from_object\({param.name}\)", source):
        base = _base(site, param.default)
        wanted = {
            **settings,
            **stored,
            **{
                k: v for k, v in site.rehearsal.recall("settings", lambda: _pins(site, base)).items() if k not in stored
            },
        }
        given = {k: v for k, v in wanted.items() if _is_open(site, base, k) or getattr(base, k, ...) != v}
        head = (
            f"class Settings({site.ref(base) or f'{{{base.__module__}:{base.__name__}}}'}):"
            if base
            else "class Settings:"
        )
        lines = [f"    {key} = {_literal(value)}" for key, value in given.items()] or ["    pass"]
        return ["", head, *lines, "", f"return {create}(Settings)"], bool(stored)
    if param and re.search(rf"(from_mapping|update)\({param.name}\b", source):
        lines = [f"    {json.dumps(key)}: {_literal(value)}," for key, value in {**settings, **stored}.items()]
        return ["settings = {", *lines, "}", f"return {create}(settings)"], bool(stored)
    profile = '"testing"' if param and site.modules.matching([r"""["']testing["']"""]) else ""
    given = ", ".join(f"{key}={value}" for key, value in settings.items())  # type: ignore[assignment]
    return [f"app = {create}({profile})", f"app.config.update({given})", "return app"], False


def _base(site: Site, default: Any) -> Any:
    """Returns the project's class of settings for tests, or else the one that the factory takes by default."""
    spaces = [
        *site.load(r"\bTESTING = True"),
        *site.load(r"(?m)^class \w+\(.*Config\w*\):", "TESTING = True", tests=True),
    ]
    for kind in (value for module in spaces for value in vars(module).values() if isinstance(value, type)):
        if vars(kind).get("TESTING") is True and (not isinstance(default, type) or issubclass(kind, default)):
            return kind
    return default if isinstance(default, type) and default is not inspect.Parameter.empty else None


def _is_open(site: Site, base: Any, key: str) -> bool:
    """Reports whether a setting comes from the environment or from a private file."""
    owner = next((kind for kind in getattr(base, "__mro__", ()) if key in vars(kind)), None)
    return owner is not None and site.origins.of_own_member(owner, key) >= Origin.SETTING


def _pins(site: Site, base: Any) -> dict[str, Any]:
    """Fixes each such setting at what the source falls back on."""
    pins = {}
    for key in (key for kind in reversed(getattr(base, "__mro__", ())) for key in vars(kind) if key.isupper()):
        value = getattr(base, key)
        if not _is_open(site, base, key) or not (value is None or type(value) in (str, int, bool)):
            continue
        is_stated = type(value) is not str or site.modules.matching([rf"""["']{re.escape(value)}["']"""])
        pins[key] = "test" if key == "SECRET_KEY" else value if is_stated else None
    return pins


def _literal(value: Any) -> str:
    return json.dumps(value) if type(value) is str else repr(value)
