"""The worker's account of the module, which types/report.go reads."""

from __future__ import annotations

import builtins
import enum
import os
import re
import sys
from types import ModuleType
from typing import Any

from ..rewrite import runtime
from ..rewrite.catalog import Catalog, Json
from ..types import constants
from ..types.dependencies import Dependencies
from ..types.origins import Origin, Origins
from ..types.shapes import Table
from ..types.sources import Body, Sources
from ..types.typer import Typer
from .fixtures import Fixtures
from .rehearsal import is_related


def _standard_modules() -> list[str]:
    files = os.listdir(os.path.dirname(os.__file__))
    return [*(file.partition(".")[0] for file in files), *sys.builtin_module_names, "math"]


def lines_loaded(path: str, catalog: Catalog) -> list[int]:
    lines = runtime.loaded.get(path, set())
    for probe in map(catalog.probes.__getitem__, runtime.hits):
        lines.update(probe.get("lines", ()) if catalog.places[probe["scope"]][0] == path else ())
    return sorted(lines)


def own_bodies(sources: Sources) -> list[Body]:
    own: list[Body] = []
    for path, name in list(sources.loader.rewritten.items()):
        if path in sources.loader.own or name in sources.loader.exported:
            own += sources.everything(vars(sys.modules[name])) if name in sys.modules else []
    return own


def _hidden_modules(sources: Sources) -> list[str]:
    """Lists the project's modules to which no dotted name leads, as a package has bound the name to something else."""
    hidden: list[str] = []
    for name, module in sorted(item for item in list(sys.modules.items()) if sources.is_our_module(item[1])):
        package, _, last = name.rpartition(".")
        if package in hidden or getattr(sys.modules.get(package), "__dict__", {}).get(last, module) is not module:
            hidden.append(name)
    return hidden


def _is_flags(kind: Any) -> bool:
    return issubclass(type(kind), enum.EnumMeta) and issubclass(kind, enum.Flag)


def of_module(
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
        "rewritten": catalog.files(),
        "constants": constants.of_module(public),
        "globals": [name for name in vars(module) if isinstance(name, str)],
        "builtins": [name for name in vars(builtins) if not name.startswith("_")],
        "standard": sorted(getattr(sys, "stdlib_module_names", None) or _standard_modules()),
        "sentinels": typer.names.sentinels,
        "flags": [typer.names.of(kind) for kind in vars(module).values() if _is_flags(kind) and typer.names.of(kind)],
        "hidden": _hidden_modules(sources),
        "homes": typer.names.public_homes(),
        "docs": [module.__doc__ or "", *(kind.__doc__ or "" for kind in typer.classes.known if sources.is_ours(kind))],
    }


def of_fixtures(fixtures: Fixtures, typer: Typer) -> Json:
    known = fixtures.known.values()
    own = [fixture for fixture in known if fixtures.is_projects(fixture)]
    words = {word for callee in typer.callees.values() if callee.code for word in re.findall(r"\w+", callee.id)}
    words.update(param.name for callee in typer.callees.values() if callee.code for param in callee.params)
    words.update(kind.__name__ for kind in typer.fixtures.asked)
    missed = [fixture.name for fixture in own if fixture.is_automatic or is_related(fixture, words)]
    causes = filter(None, (fixtures.failure(name) or fixtures.withheld.get(name) for name in missed))
    return {
        "asyncPlugin": fixtures.runner.runs_async_tests,
        "fixtures": sorted(fixtures.known),
        "activeFixtures": [fixture.name for fixture in known if fixture.is_automatic or fixture in own],
        "notes": [f"{cause}, so the search did without it" for cause in causes],
    }
