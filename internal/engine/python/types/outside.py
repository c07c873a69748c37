"""Knows which library calls reach the outside world or differ from run to run."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from types import ModuleType
from typing import Any, Callable

from ..adapters import libraries
from ..worker.clock import CALENDARS
from ..worker.wrapping import original
from .records import record_fields
from .sources import MISSING, Body, Sources, is_code, is_lazy

_CALLS = {
    name: frozenset(functions.split())
    for name, functions in {
        "urllib": "urlopen urlretrieve",
        "subprocess": "run call check_call check_output getoutput getstatusoutput Popen",
        "asyncio": "create_subprocess_exec create_subprocess_shell open_connection",
        "socket": "socket create_connection gethostbyname getaddrinfo gethostname getfqdn",
        "_socket": "gethostbyname gethostname",
        "posix": "system getcwd chdir getlogin getpid cpu_count kill killpg fork execv execve posix_spawn",
        "os": "popen execl execlp execvp execvpe spawnl spawnlp spawnv spawnvp",
        "multiprocessing": "Process Pool",
        "concurrent": "ProcessPoolExecutor",
        "logging": "SMTPHandler HTTPHandler SocketHandler SysLogHandler",
        "atexit": "register",
        "threading": "Timer",
        "_thread": "start_new_thread",
        "signal": "signal alarm setitimer",
        "_signal": "signal alarm setitimer",
        "random": "seed setstate",
        "shutil": "which disk_usage",
        "platform": "system node machine release version platform architecture processor python_version",
        "getpass": "getpass unix_getpass getuser",
        "webbrowser": "open",
        "builtins": "input",
        "smtplib": "SMTP SMTP_SSL",
        "ftplib": "FTP FTP_TLS",
        "imaplib": "IMAP4 IMAP4_SSL",
        **libraries.CALLS,
    }.items()
}
# Of those, the ones that only ask, and the kinds of effect of the others where that is not "network".
_QUESTIONS = frozenset("getcwd getlogin getpid cpu_count which disk_usage gethostname getuser".split())
_KINDS = {
    **dict.fromkeys("subprocess posix os multiprocessing concurrent webbrowser".split(), "process"),
    **dict.fromkeys("atexit threading _thread signal _signal random".split(), "state"),
    **dict.fromkeys("platform getpass builtins".split(), "read"),
}
_CLIENT_ENDINGS = [*"Client Session Connection Engine Cursor Producer Consumer".split(), *libraries.CLIENT_CLASSES]
_CLIENT_CLASS = re.compile(f"({'|'.join(_CLIENT_ENDINGS)})$")
_FILE_METHODS = frozenset("read_text read_bytes write_text write_bytes unlink mkdir makedirs glob listdir".split())
_ON_DESCRIPTORS = frozenset("read write close dup2 fsync ftruncate lseek".split())
_PATH_NAME = re.compile("path|file|dir|folder|root")
_CLOCKS = frozenset("time time_ns monotonic monotonic_ns perf_counter perf_counter_ns process_time".split())


def home_of(thing: Any) -> tuple[str, str]:
    """Returns the package and the name of a function or class."""
    module = getattr(thing, "__module__", None) or type(getattr(thing, "__self__", None)).__module__
    return str(module).partition(".")[0], str(getattr(thing, "__name__", ""))


def effect_kind(thing: Any) -> str:
    """Returns the kind of effect of something that reaches the outside."""
    package, name = home_of(thing if is_code(thing) else type(thing))
    return "read" if name in _QUESTIONS else _KINDS.get(package, "network")


def varying(thing: Any) -> str:
    """Classifies a function that a test must replace although it is harmless, such as a clock or a random source."""
    if isinstance(thing, type) or not callable(thing):
        return ""
    module, name = home_of(thing)
    if name == "sleep" and module in ("time", "asyncio"):
        return "sleep"
    if module == "time" and name in CALENDARS:
        return "calendar"
    if name == libraries.CLOCKS.get(module):
        return "moment"
    if (module, name) == ("posix", "urandom"):
        return "secret"
    if module == "random":
        return "random" if hasattr(thing, "__self__") and name not in _CALLS["random"] else ""
    if module == "time" and name in _CLOCKS:
        return "clock"
    if module == "uuid" and name in ("uuid1", "uuid4"):
        return "uuid"
    return "secret" if module == "secrets" and name != "compare_digest" else ""


def references(body: Body, lazy: bool = False) -> Iterator[tuple[ast.AST, Any, str, Any]]:
    """Yields each use of something from a module: its node, that module, its name there, and the thing itself.

    Proxies are left out, unless lazy is set.
    """
    for name, uses in body.names.items():
        first = body.resolve_even_lazy(uses[0])
        if first is MISSING or name == body.receiver or name in body.captured:
            continue
        for use in uses:
            node: Any = use
            holder: Any = sys.modules.get(body.module)
            attr, thing = name, first
            if name in body.imports and body.imports[name][1]:
                source, attr = body.imports[name]
                holder = sys.modules.get(resolve_name(source, body.function.__globals__.get("__package__")))
            elif name not in body.function.__globals__:
                holder = builtins
            while issubclass(type(thing), ModuleType) and isinstance(body.parents[node], ast.Attribute):
                node = body.parents[node]
                holder, attr, thing = thing, node.attr, body.resolve_even_lazy(node)
            if holder is None or thing is MISSING or issubclass(type(thing), ModuleType):
                continue
            if lazy or not is_lazy(thing):
                yield node, holder, attr, original(thing)


def _uses_files(body: Body) -> bool:
    return "open" in body.names or any(getattr(node, "attr", "") in _FILE_METHODS for node in body.nodes)


def uses_given_descriptor(body: Body, node: ast.AST, thing: Any) -> bool:
    """Reports whether a call acts on a file descriptor that its caller chose. A made-up one may be the runner's."""
    call = body.call_of(node)
    return call is not None and bool(call.args) and takes_descriptor(thing) and body.is_given(call.args[0])


def takes_descriptor(thing: Any) -> bool:
    module, name = home_of(thing) if is_code(thing) else ("", "")
    return module in ("posix", "nt") and name in _ON_DESCRIPTORS


def is_http(thing: Any) -> bool:
    module, name = home_of(thing if is_code(thing) else type(thing))
    return module in libraries.HTTP_CLIENTS or name == "urlopen"


class Outside:
    def __init__(self, sources: Sources, integration: bool) -> None:
        """In an integration test the project's own code is real, whatever it talks to."""
        self.sources = sources
        self.integration = integration
        self._known: dict[Any, bool] = {}
        # Reports whether something belongs to a store that each test has to itself.
        self.spares: Callable[[Any], bool] = lambda _: False

    def reaches(self, thing: Any) -> bool:
        """Reports whether using a thing reaches the network, a database, a store of files or a process."""
        if self.spares(thing):
            return False
        if not (is_code(thing) or self.sources.body(thing)):
            thing = type(thing)
        if isinstance(thing, type) and issubclass(thing, BaseException):
            return False
        key = self.sources.body(thing) or (thing if isinstance(thing, type) else home_of(thing))
        if key not in self._known:
            self._known[key] = False
            self._known[key] = self._decide(thing, key)
        return self._known[key]

    def _decide(self, thing: Any, key: Any) -> bool:
        if isinstance(key, Body):
            reads_own_files = _uses_files(key) and not key.owner and not any(map(_PATH_NAME.search, key.params))
            return not self.integration and (reads_own_files or self._body_reaches(key))
        if isinstance(thing, type) and self.sources.is_ours(thing):
            bases = [base for base in thing.__mro__[1:] if not self.sources.is_ours(base)]
            methods = self.sources.methods(thing)
            is_store = not self.integration and record_fields(thing) is None and sum(map(_uses_files, methods)) >= 2
            return is_store or any(map(self.reaches, bases)) or any(self.reaches(m.function) for m in methods)
        module, name = home_of(thing)
        is_client = isinstance(thing, type) and bool(_CLIENT_CLASS.search(name))
        return is_client or module in libraries.SERVICES or name in _CALLS.get(module, ()) or name == "connect"

    def _body_reaches(self, body: Body) -> bool:
        if len(self._known) > 600:
            return False
        if any(self.reaches(thing) for _, _, _, thing in references(body)):
            return True
        # A class that is handed a client talks through it.
        hints = body.function.__annotations__.values() if body.function.__name__ == "__init__" else ()
        names = [getattr(hint, "__name__", None) or str(hint) for hint in hints if not self.spares(hint)]
        return any(map(_CLIENT_CLASS.search, names))
