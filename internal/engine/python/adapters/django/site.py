"""Fits a site that pytest-django has set up for thousands of short tests, and notes which plans use its database."""

from __future__ import annotations

import contextlib
import functools
import sys
from typing import Any

from ...rewrite.runtime import state
from ...worker.fixtures import MARK, Fixtures
from .. import part
from .types import ADMIN

DATABASE_MARK = "django_db"
_SET_UP = "django_db_setup"
_SQLITE = "django.db.backends.sqlite3"


def ready(fixtures: Fixtures) -> bool:
    """Reports whether the plugin has set a site up, and if so begins to watch its database."""
    apps = getattr(sys.modules.get("django.apps"), "apps", None)
    if apps is None or not apps.ready or _SET_UP not in fixtures.known:
        return False
    # The routes load on first use, which would then count as the doing of some plan.
    with contextlib.suppress(Exception):
        _ = part("django.urls:get_resolver")().url_patterns
    _watch_database(fixtures)
    return True


def has_database(fixtures: Fixtures) -> bool:
    return not fixtures.failure(_SET_UP)


def prepare(fixtures: Fixtures) -> None:
    """Runs before any fixture does."""
    settings = getattr(sys.modules.get("django.conf"), "settings", None)
    if settings is None or not settings.configured or _SET_UP not in fixtures.known:
        return
    # Each worker would spend seconds on migrations, and each plan a third of one on a password.
    fixtures.runner.set_option("nomigrations", True)
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", *settings.PASSWORD_HASHERS]
    for database in settings.DATABASES.values():
        # The workers must not share a file.
        database.setdefault("TEST", {})["NAME"] = None
    if any(database.get("ENGINE") != _SQLITE for database in settings.DATABASES.values()):
        fixtures.give_up(_SET_UP, "needs a service (the database server)")
        return
    # It makes the databases that the first test to use it asks for.
    fixtures.start((), (DATABASE_MARK,))
    fixtures.stop()
    fixtures.kept.update(fixture.name for fixture in fixtures.closure(ADMIN))


def _watch_database(fixtures: Fixtures) -> None:
    """A plan that queries without the mark is stopped by the plugin, and the engine then gives it one."""
    connection = part("django.db.backends.base.base:BaseDatabaseWrapper")

    def watched(method: Any) -> Any:
        @functools.wraps(method)
        def use(*args: Any, **options: Any) -> Any:
            if not state.in_fixture and fixtures.failure(_SET_UP):
                fixtures.guard.refuse("network", "the database server", "")
            if DATABASE_MARK not in fixtures.implied_marks:
                state.used[MARK + DATABASE_MARK] = None
            return method(*args, **options)

        return use

    for name in ("cursor", "get_autocommit"):
        setattr(connection, name, watched(getattr(connection, name)))
