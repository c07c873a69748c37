"""Has the project's runner collect its tests on the rewritten source, and records what they show."""

from __future__ import annotations

import ast
import gc
import json
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from ...adapters import registry
from ...rewrite import runtime
from ...rewrite.catalog import Json
from ...types.names import Names
from ..encode import Encoder
from ..places import Places
from . import afresh
from .replica import Replica
from .sightings import Sightings
from .trials import Leftovers, Suite, Trials

# Taken now, as a test may replace them.
_leave, _write, _encode = os._exit, os.write, json.JSONEncoder().encode


class Observer:
    def __init__(self, config: Json) -> None:
        self._config = config
        self._record = os.open(config["record"], os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
        self._places = Places(config["root"], config["original"])
        self._replica = Replica(self._places, config["files"], config["numbered"])
        self._sightings = Sightings(self._replica, config["path"], config["callables"], self._encoder_for)
        self._trials = Trials(self._replica, config["mutants"], self._add, config["seconds"])

    def start(self) -> NoReturn:
        runtime.install()
        # A plan's clock is the worker's, and a test's is its own.
        runtime.replace("clock", lambda _, kind: kind)
        sys.meta_path.insert(0, self._replica)
        gc.freeze()
        gc.enable()
        code = registry.own_tests.collect(self._observe, self._trials, self._sightings.made)
        sys.stdout.flush()
        # A mutant may have left a thread that never ends.
        _leave(code)

    def _observe(self, suite: Suite) -> None:
        seconds, note = self._config["seconds"], Path(self._config["record"] + ".left")
        if seconds and hasattr(os, "fork"):
            afresh.settle(suite, self._trials, lambda: self._repeat(suite), note, self._add, seconds)
        else:
            self._repeat(suite)

    def _repeat(self, suite: Suite) -> Leftovers:
        source = ast.parse(Path(self._config["path"]).read_bytes())
        names = {node.name for node in ast.walk(source) if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))}
        on_step = (lambda _: None) if self._config["seconds"] else self._sightings.on_step
        passed = self._trials.run_once(suite, on_step, names)
        for line in self._sightings.lines():
            self._add(line)
        return self._trials.try_mutants(suite, passed)

    def _add(self, line: Json) -> None:
        _write(self._record, _encode(line).encode() + b"\n")

    def _encoder_for(self, module: ModuleType) -> Encoder:
        places, replica = self._places, self._replica
        folders = [places.scratch, places.around, places.original]
        # No text names the record, and so none is taken for a plan's temporary folder.
        unused = self._config["record"]
        return Encoder(Names(module, replica.holds), unused, folders, replica.in_project, self._config["limits"])
