"""SQLAlchemy, also as SQLModel and Flask-SQLAlchemy wrap it."""

from __future__ import annotations

import sys
from typing import Any, Callable

from ...doors.contract import Adapter, Store, Unusable
from ...doors.site import Site
from .. import part
from . import sessions, tables

_WORDS = "session query add add_all delete commit flush execute exec scalar scalars get merge paginate select"


def _store(site: Site) -> Store | None:
    site.load(r"__tablename__|table=True|db\.Model\b|Mapped\[")
    models = tables.models(site)
    if not models:
        return None
    if site.modules.matching([r"AsyncSession|create_async_engine"]):
        raise Unusable("assay cannot set up a database for SQLAlchemy's asynchronous sessions")
    _forbid_configured(site)
    session = sessions.fixture(site, models)
    return Store(
        need=session.name,
        tables=tables.describe(site, models, session.name),
        listen=_listen,
        settle=f"{{${session.name}}}.{session.settle}()",
        handles=(part("sqlalchemy.orm:Session"),),
        handle_names=("session", "db", "db_session"),
        holds=_holds,
        words=frozenset(_WORDS.split()),
    )


def _holds(thing: Any) -> bool:
    kind = thing if isinstance(thing, type) else type(thing)
    home = getattr(thing, "__module__", "") if kind.__name__ == "function" else ""
    if home:
        return home.startswith(("sqlalchemy", "sqlmodel")) and "engine" not in thing.__name__
    return any(base.__module__.startswith(("sqlalchemy", "sqlmodel", "flask_sqlalchemy")) for base in kind.__mro__)


def _listen(notice: Callable[[str, Any], None]) -> Callable[[], None]:
    event, engine = part("sqlalchemy:event"), part("sqlalchemy.engine:Engine")

    def before(_: object, __: object, statement: str, parameters: Any, *___: object) -> None:
        notice(statement, parameters)

    def stop() -> None:
        if event.contains(engine, "before_cursor_execute", before):
            event.remove(engine, "before_cursor_execute", before)

    event.listen(engine, "before_cursor_execute", before)
    return stop


def _forbid_configured(site: Site) -> None:
    """Stops the use of an engine that the application made. Even one in memory may be a server on another machine."""
    engine = part("sqlalchemy.engine:Engine")
    configured = [value for _, _, value in site.variables(lambda value: isinstance(value, engine))]
    configured += [maker.kw.get("bind") for maker in sessions.makers(site).values()]
    stated = "\n".join(site.sources.loader.text(path) for path in sorted(site.modules.tests) if path in _loaded())
    real = engine.raw_connection

    def raw_connection(self: Any, *args: Any, **options: Any) -> Any:
        is_chosen = any(f"{quote}{self.url}{quote}" in stated for quote in "\"'") and "environ" in stated
        if site.fixtures.guard.active and any(self is other for other in configured) and not is_chosen:
            site.fixtures.guard.refuse("network", "the application's own database", "")
        return real(self, *args, **options)

    engine.raw_connection = raw_connection


def _loaded() -> set[str]:
    return {vars(module).get("__file__") or "" for module in sys.modules.copy().values() if type(module) is type(sys)}


ADAPTER = Adapter(store=_store)
