"""Has the project's runner load the module under test, reports on it, and then answers plans."""

from __future__ import annotations

import gc
import json
import os
import sys
import traceback
import warnings
from types import ModuleType
from typing import NoReturn

from ..adapters import registry
from ..doors.finder import Finder
from ..doors.site import Site
from ..rewrite import runtime
from ..rewrite.catalog import Catalog, Json
from ..rewrite.defaults import Defaults
from ..rewrite.loader import Loader
from ..types.api import Api
from ..types.dependencies import Dependencies
from ..types.fixtures import Makers
from ..types.implementations import Implementations
from ..types.modules import Modules
from ..types.names import Names
from ..types.origins import Origins
from ..types.routines import Routines
from ..types.sources import Sources
from ..types.typer import Typer
from . import ambient, clock, report
from .allowances import Phase
from .callsites import CallSites
from .deferred import Deferred
from .encode import Encoder
from .execute import Executor
from .fault import failure
from .fixtures import Fixtures, Runner
from .folder import Folder
from .guard import Guard
from .handles import Handles
from .loading import LIMIT, Importer, LoadError
from .native import NativeWrites
from .places import Places
from .private import PrivateFiles, hide_identity
from .rehearsal import Rehearsal
from .residue import Residue

_REQUESTS, _ANSWERS = 3, 4
# Taken now, as the guard will stand in front of it. The code's exit handlers and threads must not run on.
_leave = os._exit
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Worker:
    def __init__(self, config: Json) -> None:
        self.config = config
        # A pipe may have been opened so as not to wait for its other end.
        for descriptor in (_REQUESTS, _ANSWERS):
            os.set_blocking(descriptor, True)
        self.requests, self.answers = open(_REQUESTS, "rb"), open(_ANSWERS, "wb")
        places = self.places = Places(config["root"], config["original"])
        self._spellings = _encode(places.copy)[1:-1], _encode(places.original)[1:-1]
        self.catalog, self.folder = Catalog(), Folder(places.scratch, config["limits"]["text"])
        private = PrivateFiles(config["overlay"], config["ignored"], config["withheld"], places.in_copy)
        self.loader = Loader(self.catalog, places.copy, private.is_secret, config["caches"], places.in_copy)
        self.modules = Modules(config["modules"], config["tests"], config["loadedByTests"], self.loader)
        self.guard = Guard(self.loader.in_project, places, private, CallSites(self.catalog), self.modules)
        self.deferred, self.handles = Deferred(self.guard), Handles(self.guard)
        self.importer = Importer(self.loader, self.guard, config["advice"])
        self.console = ambient.Output(1)
        self.fixtures: Fixtures | None = None

    def start(self) -> NoReturn:
        config = self.config
        self._install()
        try:
            self.importer.prepare(config["module"], config["path"])
            registry.framework.host(config["testPath"], self._serve, self._temp_folder)
        except LoadError as error:
            self._fail(str(error))
        except registry.framework.NoStart as error:
            self.guard.active = False
            if error.__cause__ is not None:
                self._fail(self.importer.explain(error.__cause__, f"the set-up that {error} loads for its tests"))
            self._fail(f"{error} did not start; mend what it says, and try again\n{self.console.take().strip()}")
        _leave(0)

    def _install(self) -> None:
        guard = self.guard
        guard.folder = self.folder.path
        sys.stdout, sys.stderr, sys.stdin = self.console, self.console, ambient.Input(guard)
        self.places.move_home()
        clock.shift()
        hide_identity()
        self.deferred.install()
        self.handles.install()
        ambient.watch_environment(guard, self.config["variables"])
        runtime.install()
        guard.install()
        guard.active = True

    def _temp_folder(self) -> str:
        """Makes the plan's folder for a fixture, unless that will outlast the plan."""
        return "" if self.fixtures is None or self.fixtures.is_lasting else self.folder.entry(".", [])

    def _serve(self, runner: Runner) -> NoReturn:
        warnings.simplefilter("ignore")
        try:
            executor, described = self._load(runner)
        except LoadError as error:
            self._fail(str(error))
        except Exception:
            self._fail("internal error, which is a bug in assay:\n" + traceback.format_exc(-4))
        gc.freeze()
        gc.enable()
        self._send({"report": described})
        for line in self.requests:
            try:
                outcome = executor.run(json.loads(line))
            except Exception as error:
                outcome = {"status": "invalid", "detail": failure(error)}
            self._send(outcome)
        _leave(0)

    def _fail(self, message: str) -> NoReturn:
        self._send({"error": message})
        _leave(0)

    def _send(self, message: Json) -> None:
        # The engine and its user know only the project's own paths.
        self.answers.write(_encode(message).replace(*self._spellings).encode() + b"\n")
        self.answers.flush()

    def _import(self, native: NativeWrites) -> ModuleType:
        config = self.config
        # Only the first worker has the copy to itself.
        if config["path"] not in self.modules.loaded_by_tests and not os.path.exists(config["findings"]):
            with self.guard.unwatched():
                native.watch(self.places.copy, self.guard.allowances.written)
        module = self.importer.load(config["module"], config["path"])
        native.finish()
        for path in native.changes:
            with self.guard.unwatched():
                is_the_users = os.path.exists(self.places.in_original(path))
            if is_the_users:
                raise LoadError(
                    f"importing it changes {os.path.basename(path)} from native code, which its tests would repeat; "
                    f"{LIMIT}"
                )
        return module

    def _load(self, runner: Runner) -> tuple[Executor, Json]:
        config, guard, loader, catalog = self.config, self.guard, self.loader, self.catalog
        path = config["path"]
        guard.phase = Phase.IMPORT
        native = NativeWrites()
        module = self._import(native)
        loaded = report.lines_loaded(path, catalog)

        fixtures = self.fixtures = Fixtures(runner, guard, self.handles)
        rehearsal = Rehearsal(fixtures, self.importer, self.folder, config["findings"])
        for adapter in registry.libraries():
            adapter.prepare(fixtures)
        rehearsal.run(loader.text(path))

        places = [self.places.scratch, self.places.around, self.places.original]
        encoder = Encoder(Names(module, loader.holds), self.folder.path, places, loader.in_project, config["limits"])
        typer = Typer(Sources(loader), encoder, path, config["integration"])
        typer.fixtures = Makers(typer, rehearsal.made, lambda name: fixtures.values[name])
        typer.implementations = Implementations(typer, self.modules, self.importer.try_import)
        site = Site(registry.libraries, typer, rehearsal, self.modules)
        finder = Finder(site)
        needs = Dependencies(typer, catalog)
        api = Api(module, path, typer, catalog, needs)
        targets = api.collect()
        finder.attach(api.with_bodies())
        bodies = report.own_bodies(typer.sources)
        needs.discover(bodies)
        origins = Origins(typer.sources, guard.exposed)
        routines = Routines(needs, origins, guard.sites)
        routines.collect(list(typer.callees.values()))
        defaults = Defaults(catalog, bodies)
        described = report.of_module(module, typer, catalog, needs, bodies, origins)
        # Describing the mocks may have brought in more classes.
        routines.collect([callee for callee in typer.callees.values() if callee.id not in routines.begun])
        api.skip_faults()
        described.update(targets=targets, loaded=loaded, routines=routines.wire())
        stubs = [row for row in described["types"] if row["kind"] == "stub"]
        members = {field["name"] for stub in stubs for field in stub.get("fields", ())}
        described.update(mentions=routines.mentions(members) if members else {})
        described.update(report.of_fixtures(fixtures, typer), definitions=site.templates.wire())
        described.update(notTests=sorted(site.templates.not_tests))
        described.update(findings=rehearsal.finish([*typer.fixtures.offered(), *finder.needed()]))

        needs.install()
        residue = Residue(typer.sources, guard, routines.bodies(), typer.fixtures.shared())
        guard.through, guard.inherited = needs.seams.through, needs.seams.inherited
        guard.pin_for = lambda file: needs.pins.covering(file, runtime.hits)
        guard.active = loader.rewrites = False
        guard.phase = Phase.PLAN
        executor = Executor(
            path,
            catalog,
            typer.callees,
            needs,
            encoder,
            guard,
            self.folder,
            defaults,
            self.deferred,
            residue,
            fixtures,
            native,
            finder.visit,
        )
        native.watch(self.places.copy, guard.allowances.written)
        executor.contexts, executor.console = rehearsal.contexts, self.console
        return executor, described
