"""Starts the worker, then hides it from the imports of the code under test."""

import importlib
import sys

# The package has this name only once it is unpacked.
main = importlib.import_module("assay_worker.worker.serve").main
del sys.path[0]
for name in [name for name in sys.modules if name.partition(".")[0] == "assay_worker"]:
    del sys.modules[name]
main(sys.argv[1])
