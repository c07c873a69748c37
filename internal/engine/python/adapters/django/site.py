"""Sets a Django project up as pytest-django does, with a database in memory that each plan finds empty."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from typing import Any, Callable

from ...rewrite.runtime import state
from ...types.typer import Conventions, Typer
from ...worker.guard import Guard
from . import part
from .types import DjangoTypes

DATABASE = "mark:django_db"
_SQLITE = "django.db.backends.sqlite3"


class _NoMigrations:
    """Makes the tables come straight from the models, which is much quicker."""

    def __contains__(self, _: object) -> bool:
        return True

    def __getitem__(self, _: object) -> None:
        return None


class Site:
    def __init__(self, settings_module: str, guard: Guard) -> None:
        os.environ["DJANGO_SETTINGS_MODULE"] = settings_module
        self.guard = guard
        settings = part("django.conf:settings")
        # A database server cannot be reached from where the printed tests are verified.
        self._has_database = all(database["ENGINE"] == _SQLITE for database in settings.DATABASES.values())
        settings.DATABASES = {alias: {"ENGINE": _SQLITE, "NAME": ":memory:"} for alias in settings.DATABASES}
        settings.MIGRATION_MODULES = _NoMigrations()
        settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
        with _databases_in_memory():
            part("django:setup")()
            part("django.test.utils:setup_test_environment")(debug=False)
            # The routes load on first use, which would then count as the doing of some plan.
            with contextlib.suppress(Exception):
                _ = part("django.urls:get_resolver")().url_patterns
        self._connection = part("django.db:connection")
        with self._connection.schema_editor() as editor:
            for model in part("django.apps:apps").get_models():
                if model._meta.can_migrate(self._connection):
                    editor.create_model(model)
        # Every test of the project sets Django up, whatever assay writes.
        guard.effects.clear()

    def conventions(self, typer: Typer) -> Conventions:
        return DjangoTypes(typer)

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """Holds one plan, and undoes what it stored."""
        with part("django.db.transaction:atomic")():
            try:
                with self._connection.execute_wrapper(self._query):
                    yield
            finally:
                self._connection.set_rollback(True)

    def _query(self, execute: Callable[..., Any], *args: Any) -> Any:
        if not self._has_database:
            self.guard.refuse("network", "the database server", "")
        state.used[DATABASE] = None
        return execute(*args)


@contextlib.contextmanager
def _databases_in_memory() -> Iterator[None]:
    """Lets a library that opens its own file as the site starts, as task queues do, start without it."""
    import sqlite3

    connect: Any = sqlite3.connect
    vars(sqlite3)["connect"] = lambda _, *args, **options: connect(":memory:", *args, **options)
    try:
        yield
    finally:
        vars(sqlite3)["connect"] = connect
