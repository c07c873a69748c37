"""Imports the project's modules as a test would, and says why one does not load."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from types import ModuleType

from ..rewrite import runtime
from ..rewrite.catalog import Json
from ..rewrite.loader import Loader
from . import stall
from .guard import Guard

# Ends a loop at the top of a module, or in a fixture, in about a second.
STEPS = 5_000_000
# An error is shown whole, up to the length at which it is surely a dump of data.
_LONGEST_MESSAGE = 4000
LIMIT = "assay can load only a module that leaves such work to a function"
_MOST_FRAMES = 8
_MOST_CAUSES = 3


class LoadError(Exception):
    """The module cannot be tested. The message gives the cause and the remedy."""


class Importer:
    def __init__(self, loader: Loader, guard: Guard, advice: str) -> None:
        """advice is the remedy for a module that raises, where the project's settings suggest one."""
        self.loader = loader
        self.guard = guard
        self.advice = advice
        # Why each of the other modules that were tried may not be imported.
        self.failures: dict[str, str] = {}

    def prepare(self, name: str, path: str) -> None:
        """Puts the import hook in place, ahead of anything that the runner loads."""
        top = name.partition(".")[0]
        if top in sys.modules and "site-packages" not in (getattr(sys.modules[top], "__file__", None) or ""):
            raise LoadError(f"its name hides the standard library's {top}, so no test can import it; rename it")
        for imported in [other for other in sys.modules if other.partition(".")[0] == top]:
            # The runner itself uses an installed copy of this package, and keeps that one.
            del sys.modules[imported]
        sys.meta_path.insert(0, self.loader)
        runtime.state.begin(mutant=0, trace=False, limit=STEPS)
        try:
            self.loader.focus(path, name)
        except (SyntaxError, ValueError, ImportError, RecursionError) as error:
            raise LoadError(self.explain(error)) from None

    def load(self, name: str, path: str) -> ModuleType:
        """Imports the module under test, unless the project's set-up has done so."""
        self.guard.effects = []
        runtime.state.begin(mutant=0, trace=False, limit=STEPS)
        try:
            module = importlib.import_module(name)
        except BaseException as error:
            raise LoadError(self._harm() or self.explain(error)) from None
        if path not in self.loader.rewritten:
            other = getattr(module, "__file__", None) or "a folder"
            raise LoadError(f"a test would get {other} by importing {name}; rename one of the two modules")
        if harm := self._harm():
            raise LoadError(harm)
        return module

    def try_import(self, name: str) -> bool:
        """Imports another module, and reports whether a test may do so too."""
        self.guard.effects = []
        runtime.state.begin(mutant=0, trace=False, limit=STEPS)
        try:
            with stall.limited():
                importlib.import_module(name)
        except BaseException as error:
            self.failures[name] = self.explain(error, f"importing {name}").partition("\n")[0]
            return False
        if harm := self._harm():
            self.failures[name] = harm.replace("importing it", f"importing {name}", 1)
        return not harm

    def _harm(self) -> str:
        for effect in self.guard.effects:
            if not effect.get("tolerated"):
                return f"importing it has a {_named(effect)}, which its tests would repeat; {LIMIT}"
        return ""

    def explain(self, error: BaseException, subject: str = "importing it") -> str:
        """Returns the whole of an error, with its remedy and the project's lines that led to it."""
        if isinstance(error, SyntaxError):
            file = os.path.basename(error.filename or "")
            return f"syntax error in {file}, line {error.lineno}: {error.msg}; mend it first"
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if self.loader.in_project(frame.filename)
        ]
        where = f" at {os.path.basename(frames[-1].filename)}:{frames[-1].lineno}" if frames else ""
        if isinstance(error, runtime.Stop):
            return f"{subject} does not finish{where}: {error}; {LIMIT}"
        first, _, rest = _message(error).partition("\n")
        lines = [f"{subject} raises {type(error).__name__}{where}: {first.rstrip('.')}; {self._remedy(error)}"]
        lines += rest.splitlines()
        lines += [f"caused by {type(cause).__name__}: {_message(cause)}" for cause in _causes(error)]
        for frame in frames[-_MOST_FRAMES:]:
            lines.append(f"  {os.path.relpath(frame.filename, self.loader.root)}:{frame.lineno}: {frame.line}")
        return "\n".join(lines)

    def _remedy(self, error: BaseException) -> str:
        stopped = [effect for effect in self.guard.effects if effect["kind"] != "read"]
        if isinstance(error, ModuleNotFoundError):
            return f"install the project's dependencies for {sys.executable}"
        if isinstance(error, SystemExit):
            return 'put the script under if __name__ == "__main__"'
        if stopped:
            return f"assay stopped a {_named(stopped[-1])}, as its tests would repeat it"
        if isinstance(error, OSError) and "assay stopped" in str(error):
            return "assay hides that file, so read it inside a function or do without it"
        unset = [id_[4:] for id_ in runtime.state.used if id_.startswith("env:") and id_[4:] not in os.environ]
        named = [name for name in unset if name.lower() in str(error).lower()]
        if named:
            return f"assay hides the environment, so set {named[-1]} in the tests' set-up or give it a default"
        return self.advice or "make it import cleanly"


def _named(effect: Json) -> str:
    return f"{effect['kind']} effect ({effect['via']} {effect['on']})".replace(" )", ")")


def _message(error: BaseException) -> str:
    try:
        return str(error).strip()[:_LONGEST_MESSAGE]
    except Exception:
        return ""


def _causes(error: BaseException) -> list[BaseException]:
    causes: list[BaseException] = []
    while len(causes) < _MOST_CAUSES:
        cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        if cause is None:
            break
        causes.append(error := cause)
    return causes
