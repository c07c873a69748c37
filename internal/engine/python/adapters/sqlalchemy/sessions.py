"""Finds or defines the fixture for a session on a database that lasts for one test."""

from __future__ import annotations

import sys
from typing import Any, NamedTuple

from ...doors.contract import Unusable
from ...doors.site import Site
from .. import part
from ..flask import application

_ENGINE = """{sqlalchemy:create_engine}(
        "sqlite://", poolclass={sqlalchemy.pool:StaticPool}, connect_args={"check_same_thread": False}
    )"""
_OWN = '''
@{pytest:}.fixture
def {name}(%(needs)s):
    """A session on an empty database in memory."""
    engine = %(engine)s
%(lines)s    with %(opened)s as session:
        yield session
    engine.dispose()
'''
_OF_FLASK = '''
@{pytest:}.fixture
def {name}(%(needs)s):
    """The application's session, on an empty database in memory."""
    with %(app)s.app_context():
%(lines)s        %(db)s.create_all()
        yield %(db)s.session
        %(db)s.session.remove()
        %(db)s.drop_all()
'''
_IN_CONTEXT = '''
@{pytest:}.fixture
def {name}(%(app)s):
    """The application's session."""
    with %(app)s.app_context():
        yield %(db)s.session
'''
_NAMES = ("session", "db_session", "memory_session")


class Session(NamedTuple):
    name: str
    # The method that forgets what was not committed.
    settle: str


def makers(site: Site) -> dict[str, Any]:
    """Returns the project's factories of sessions, by the templates that name them."""
    maker, scoped = part("sqlalchemy.orm:sessionmaker"), part("sqlalchemy.orm:scoped_session")
    found = {}
    for _, _, value in site.variables(lambda value: isinstance(value, (maker, scoped))):
        is_scoped = isinstance(value, scoped)
        found[site.ref(value) + ".session_factory" * is_scoped] = value.session_factory if is_scoped else value
    return found


def fixture(site: Site, models: list[Any]) -> Session:
    kinds = part("sqlalchemy.orm:Session"), part("sqlalchemy.orm:scoped_session")
    for name in site.made(lambda value: isinstance(value, kinds)):
        if site.is_fresh(name) and (settle := _works(site, name, models)):
            return Session(site.use(name), settle)
    extension = getattr(sys.modules.get("flask_sqlalchemy"), "SQLAlchemy", ())
    found = site.variables(lambda value: isinstance(value, extension))
    name = _of_flask(site, found[0][2], models) if found else _own(site, models)
    try:
        return Session(name, _try(site, name, models))
    except Unusable as error:
        raise Unusable(f"assay cannot make its tables in SQLite: {error}") from None


def _try(site: Site, name: str, models: list[Any]) -> str:
    with site.trying(name) as values:
        for model in models:
            values[name].scalars(part("sqlalchemy:select")(model)).first()
        # A session that a fixture has put in a transaction of its own would lose its rows in a rollback.
        return (
            "expire_all" if isinstance(values[name].get_bind(models[0]), part("sqlalchemy:Connection")) else "rollback"
        )


def _works(site: Site, name: str, models: list[Any]) -> str:
    try:
        return _try(site, name, models)
    except Unusable:
        return ""


def _own(site: Site, models: list[Any]) -> str:
    session = "{sqlmodel:Session}" if "sqlmodel" in sys.modules else "{sqlalchemy.orm:Session}"
    bases = [next(base for base in reversed(model.__mro__) if "metadata" in vars(base)) for model in models]
    bases = [base if site.ref(base) else model for base, model in zip(bases, models)]
    lines = [f"{site.ref(base)}.metadata.create_all(engine)" for base in {id(b.metadata): b for b in bases}.values()]
    engine, opened = part("sqlalchemy.engine:Engine"), session + "(engine)"
    for module, name, _ in site.variables(lambda value: isinstance(value, engine)):
        if f"({name})" in site.sources.loader.text(str(module.__file__)) and not _only_depends(site, module, name):
            lines.append(f'monkeypatch.setattr("{module.__name__}.{name}", engine)')
    for maker in makers(site):
        lines.append(f'monkeypatch.setitem({maker}.kw, "bind", engine)')
        opened = maker + "()"
    text = _OWN % {
        "needs": "monkeypatch" * any("monkeypatch" in line for line in lines),
        "engine": _ENGINE,
        "lines": "".join(f"    {line}\n" for line in lines),
        "opened": opened,
    }
    return site.define(text, *_NAMES, annotation=session)


def _only_depends(site: Site, module: Any, name: str) -> bool:
    """Reports whether a module uses an engine only to yield a session, which a test's client replaces."""
    users = [body for body in site.sources.everything(vars(module)) if name in body.names]
    return site.modules.state("fastapi") and all(any(type(n).__name__ == "Yield" for n in b.nodes) for b in users)


def _of_flask(site: Site, db: Any, models: list[Any]) -> str:
    app = site.once(application.find)
    names = {"app": app.fixture, "db": site.ref(db)}
    if app.is_projects and _works(site, name := site.define(_IN_CONTEXT % names, *_NAMES), models):
        return name
    lines = ""
    if not app.is_in_memory:
        engine = _ENGINE.replace("\n", "\n    ")
        lines = f"        engine = {engine}\n        for key in list({names['db']}.engines):\n"
        lines += f"            monkeypatch.setitem({names['db']}.engines, key, engine)\n"
    text = _OF_FLASK % {**names, "needs": app.fixture + ", monkeypatch" * bool(lines), "lines": lines}
    return site.define(text, *_NAMES)
