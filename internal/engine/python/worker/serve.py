"""Loads the module under test, reports on it, and then answers plans."""

from __future__ import annotations

import builtins
import gc
import importlib
import json
import os
import sys
import traceback
import warnings
from types import ModuleType
from typing import BinaryIO

from ..adapters.registry import Application, framework, set_up
from ..rewrite import runtime
from ..rewrite.catalog import Catalog, Json
from ..rewrite.defaults import Defaults
from ..rewrite.loader import Loader
from ..types import constants
from ..types.api import Api
from ..types.dependencies import Dependencies
from ..types.names import Names
from ..types.origins import Origin, Origins
from ..types.routines import Routines
from ..types.shapes import Table
from ..types.sources import Body, Sources
from ..types.typer import Typer
from . import ambient, clock
from .callsites import CallSites
from .deferred import Deferred
from .encode import Encoder
from .execute import Executor
from .fault import failure
from .folder import Folder
from .guard import Guard
from .private import PrivateFiles, hide_identity
from .residue import Residue

_REQUESTS, _ANSWERS = 3, 4
_LOADING_STEPS = 5_000_000


class LoadError(Exception):
    """The module cannot be tested. The message gives the cause and the remedy."""


def main(config_path: str) -> None:
    with open(config_path, encoding="utf-8") as file:
        config = json.load(file)
    leave = os._exit
    requests, answers = open(_REQUESTS, "rb"), open(_ANSWERS, "wb")
    # Loading makes a great many objects and little garbage.
    gc.disable()
    try:
        executor, report = _start(config)
    except LoadError as error:
        _send(answers, {"error": str(error)})
        leave(0)
    except Exception:
        _send(answers, {"error": "internal error, which is a bug in assay:\n" + traceback.format_exc(-4)})
        leave(0)
    gc.freeze()
    gc.enable()
    _send(answers, {"report": report})
    for line in requests:
        try:
            outcome = executor.run(json.loads(line))
        except Exception as error:
            outcome = {"status": "invalid", "detail": failure(error)}
        _send(answers, outcome)
    # The code's exit handlers and threads must not run on.
    leave(0)


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def _send(answers: BinaryIO, message: Json) -> None:
    answers.write(_encode(message).encode() + b"\n")
    answers.flush()


def _start(config: Json) -> tuple[Executor, Json]:
    path, catalog, folder = config["path"], Catalog(), Folder(config["limits"]["text"])
    private, sites = PrivateFiles(config["overlay"], config["ignored"], config["withheld"]), CallSites(catalog)
    loader = Loader(catalog, config["root"], config["overlay"], private.is_secret, config["caches"])
    sys.path[:0] = config["importRoots"]
    sys.argv = [path]
    guard = Guard(loader.in_project, config["root"], [*config["overlay"].values()], private, sites)
    deferred = Deferred(guard)
    guard.folder = folder.path
    warnings.simplefilter("ignore")
    sys.stdout, sys.stderr, sys.stdin = ambient.Output(), ambient.Output(), ambient.Input(guard)
    clock.shift()
    hide_identity()
    deferred.install()
    ambient.watch_environment(guard)
    runtime.install()
    guard.install()
    guard.active = True
    framework.prepare(loader, config["fixtureFiles"])
    module, site = _load(config, loader, guard)
    loaded = _lines_loaded(path, catalog)

    encoder = Encoder(Names(module), folder.path, config["root"], loader.in_project, config["limits"])
    typer = Typer(Sources(loader), encoder, path, config["integration"])
    typer.conventions = site.conventions(typer) if site else None
    needs = Dependencies(typer, catalog)
    api = Api(module, path, typer, catalog, needs)
    targets = api.collect()
    framework.offer(typer, config["fixtureFiles"], guard.effects)
    bodies = _own_bodies(typer.sources)
    needs.discover(bodies)
    origins = Origins(typer.sources, guard.exposed)
    routines = Routines(needs, origins, sites)
    routines.collect(list(typer.callees.values()))
    defaults = Defaults(catalog, bodies)
    report = _report(module, typer, catalog, needs, bodies, origins)
    # Describing the mocks may have brought in more classes.
    routines.collect([callee for callee in typer.callees.values() if callee.id not in routines.begun])
    api.skip_faults()
    report.update(targets=targets, loaded=loaded, routines=routines.wire())
    needs.install()
    residue = Residue(typer.sources, guard, routines.bodies())
    guard.through = needs.seams.through
    guard.pin_for = lambda file: needs.pins.covering(file, runtime.hits)
    guard.active = guard.loading = loader.rewrites = False
    executor = Executor(path, catalog, typer.callees, needs, encoder, guard, folder, defaults, deferred, residue)
    executor.transaction = site.transaction if site else executor.transaction
    return executor, report


def _load(config: Json, loader: Loader, guard: Guard) -> tuple[ModuleType, Application | None]:
    name, path, site = config["module"], config["path"], None
    top = name.partition(".")[0]
    if top in sys.modules and not loader.holds(sys.modules[top]):
        raise LoadError(f"its name hides the standard library's {top}, so no test can import it; rename it")
    sys.meta_path.insert(0, loader)
    runtime.state.begin(mutant=0, trace=False, limit=_LOADING_STEPS)
    try:
        loader.focus(path, name)
        site = set_up(config["libraries"], guard)
        module = importlib.import_module(name)
    except BaseException as error:
        raise LoadError(_effect_on_import(guard) or _explain(error, loader)) from None
    if path not in loader.rewritten:
        raise LoadError(f"importing {name} gives {getattr(module, '__file__', None)} instead; check the import roots")
    if effect := _effect_on_import(guard, harmful_only=True):
        raise LoadError(effect)
    return module, site


def _effect_on_import(guard: Guard, harmful_only: bool = False) -> str:
    for effect in guard.effects:
        if not harmful_only or effect["kind"] not in ("read", "environment"):
            what = f"{effect['kind']} effect ({effect['via']} {effect['on']})".replace(" )", ")")
            return f"importing it has a {what}, which its tests would repeat; move that into a function"
    return ""


def _explain(error: BaseException, loader: Loader) -> str:
    if isinstance(error, SyntaxError):
        return (
            f"syntax error in {os.path.basename(error.filename or '')}, line {error.lineno}: {error.msg}; mend it first"
        )
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if loader.in_project(frame.filename)]
    where = f" at {os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
    if isinstance(error, runtime.Stop):
        return f"importing it does not finish{where}: {error}; move that work into a function"
    remedy = "make it import cleanly"
    if isinstance(error, ModuleNotFoundError):
        remedy = f"install the project's dependencies for {sys.executable}"
    elif isinstance(error, SystemExit):
        remedy = 'put the script under if __name__ == "__main__"'
    elif isinstance(error, KeyError) and f"env:{error.args[0] if error.args else ''}" in runtime.state.used:
        remedy = "assay hides the environment, so read the variable inside a function or give it a default"
    return f"importing it raises {type(error).__name__}{where}: {str(error)[:300]}; {remedy}"


def _standard_modules() -> list[str]:
    files = os.listdir(os.path.dirname(os.__file__))
    return [*(file.partition(".")[0] for file in files), *sys.builtin_module_names, "math"]


def _lines_loaded(path: str, catalog: Catalog) -> list[int]:
    lines = runtime.loaded.get(path, set())
    for probe in map(catalog.probes.__getitem__, runtime.hits):
        lines.update(probe.get("lines", ()) if catalog.places[probe["scope"]][0] == path else ())
    return sorted(lines)


def _own_bodies(sources: Sources) -> list[Body]:
    own: list[Body] = []
    for path, name in list(sources.loader.rewritten.items()):
        if path in sources.loader.own or name in sources.loader.exported:
            own += sources.everything(vars(sys.modules[name])) if name in sys.modules else []
    return own


def _report(
    module: ModuleType, typer: Typer, catalog: Catalog, needs: Dependencies, own: list[Body], origins: Origins
) -> Json:
    sources = typer.sources
    # What came from the surroundings must not become an input.
    public = {name: v for name, v in vars(module).items() if origins.of(module.__name__, name) < Origin.SETTING}
    for body in own:
        scope = catalog.scope_at(body.path, body.node.lineno)
        if scope >= 0 and body not in sources.faults:
            catalog.scopes[scope]["constants"] = constants.of_body(body, origins)
    table = Table()
    dependencies = needs.describe(table)
    return {
        "callables": [callee.wire(table) for callee in typer.callees.values()],
        "types": table.rows,
        "dependencies": dependencies,
        "scopes": catalog.scopes,
        "probes": catalog.probes,
        "mutants": catalog.mutants,
        "constants": constants.of_module(public),
        "globals": [name for name in vars(module) if isinstance(name, str)],
        "builtins": [name for name in vars(builtins) if not name.startswith("_")],
        "standard": sorted(getattr(sys, "stdlib_module_names", None) or _standard_modules()),
        "homes": typer.names.public_homes(),
        "docs": [module.__doc__ or "", *(kind.__doc__ or "" for kind in typer.classes.known if sources.is_ours(kind))],
        "asyncPlugin": framework.runs_async_tests(),
    }
