"""A pytest plugin that runs a project's own suite against its rewritten source.

With internal/engine on PYTHONPATH: pytest -p python.adapters.pytest.rewritten --rewrite=src/shop
Every probe and comparison hook is live, so a suite that passes shows that the rewrite keeps semantics.
"""

from __future__ import annotations

import os
import sys
from typing import Any

from ...rewrite import runtime
from ...rewrite.catalog import Catalog
from ...rewrite.loader import Loader

catalog = Catalog()


def pytest_addoption(parser: Any) -> None:
    parser.addoption("--rewrite", action="append", default=[], help="a file or folder to load rewritten")


def pytest_load_initial_conftests(early_config: Any) -> None:
    paths = [os.path.realpath(path) for path in early_config.known_args_namespace.rewrite]
    loader = Loader(catalog, root=os.getcwd(), is_secret=lambda _: False, caches=[], in_root=str)
    for path in paths:
        loader.own.add(path)
        loader.own.update(os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    runtime.install()
    sys.meta_path.insert(0, loader)


def pytest_runtest_setup() -> None:
    runtime.state.begin(mutant=0, trace=True, limit=None)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    terminalreporter.write_line(f"rewritten source: {len(runtime.hits)} of {len(catalog.probes)} probes fired")
