"""Starts the worker, then hides it from the imports of the code under test."""

import gc
import importlib
import json
import os
import sys

_ANSWERS = 4

# Loading makes a great many objects and little garbage.
gc.disable()
# The first worker of a session compiles the package for the others.
sys.dont_write_bytecode = False
try:
    # The package has this name only once it is unpacked.
    main = importlib.import_module("assay_worker.worker.serve").main
except ModuleNotFoundError as error:
    message = f"the test runner cannot start: {error}; install it for {sys.executable}"
    os.write(_ANSWERS, json.dumps({"error": message}).encode() + b"\n")
    sys.exit()
sys.dont_write_bytecode = True
del sys.path[0]
for name in [name for name in sys.modules if name.partition(".")[0] == "assay_worker"]:
    del sys.modules[name]
main(sys.argv[1])
