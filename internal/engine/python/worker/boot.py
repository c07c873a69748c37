"""Starts the worker, then hides it from the imports of the code under test.

It lies first on the path under the runner's name, so the project's own command starts it, and it starts the runner.
"""

import os
import sys

_ANSWERS = 4
_HERE = os.path.dirname(__file__)

# The working folder comes back when the runner starts. Till then a module there must not hide one of the worker's.
del sys.path[0]
sys.path[:] = [path for path in sys.path if path != _HERE]
os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].replace(_HERE + os.pathsep, "", 1)


def _start() -> None:
    import gc
    import importlib
    import json

    # Loading makes a great many objects and little garbage.
    gc.disable()
    with open(os.path.join(_HERE, "config.json"), encoding="utf-8") as file:
        config = json.load(file)
    sys.path.insert(0, config["package"])
    # The first worker of a session compiles the package for the others.
    sys.dont_write_bytecode = False
    try:
        # The package has this name only once it is unpacked.
        if "record" in config:
            worker = importlib.import_module("assay_worker.worker.observe.observer").Observer
        else:
            worker = importlib.import_module("assay_worker.worker.serve").Worker
    except ModuleNotFoundError as error:
        message = f"the test runner cannot start: {error}; install it for {sys.executable}"
        os.write(_ANSWERS, json.dumps({"error": message}).encode() + b"\n")
        return
    sys.dont_write_bytecode = True
    del sys.path[0]
    for name in [name for name in sys.modules if name.partition(".")[0] == "assay_worker"]:
        del sys.modules[name]
    worker(config).start()


_start()
