"""Knows what the functions of libraries read from their surroundings, and what they do to files."""

from __future__ import annotations

import ast
import os
import sys
import sysconfig
from types import ModuleType
from typing import Any

from ..adapters import libraries
from ..worker.wrapping import original
from .outside import home_of
from .sources import is_code, is_lazy

# The modules that answer the same on every machine. Whatever is not listed is taken to vary.
_PURE = libraries.PURE.union(
    "__future__ abc argparse array ast asyncio base64 binascii bisect blake2 builtins bz2 calendar cmath codecs "
    "collections collections_abc colorsys concurrent configparser contextlib contextvars copy csv dataclasses datetime "
    "decimal difflib email enum errno fnmatch fractions functools genericpath graphlib gzip hashlib heapq hmac html "
    "http inspect io ipaddress itertools json keyword logging lzma math numbers operator pathlib pickle posixpath "
    "pprint queue re reprlib shlex shutil sre stat statistics string struct tarfile textwrap thread threading tomllib "
    "traceback types typing unicodedata urllib uuid warnings weakref xml zipfile zlib zoneinfo".split()
)
# The names that vary in those modules, and as methods of their objects.
VARYING_NAMES = frozenset(
    "now utcnow today home cwd expanduser expandvars isEnabledFor getEffectiveLevel parse_args parse_known_args "
    "which disk_usage get_terminal_size getproxies uuid1 uuid4 getnode".split()
)
_VARYING_BUILTINS = frozenset("input globals eval exec __import__".split())
# The names that are the same everywhere in the other modules. A project's tests run under its own interpreter.
_CONSTANT_NAMES = frozenset(
    "sys.version_info sys.maxsize sys.maxunicode sys.float_info sys.exit sys.exc_info sys.intern sys.stdout sys.stderr "
    "os.fspath os.fsencode os.fsdecode os.sep os.linesep os.pathsep os.curdir os.pardir os.devnull os.PathLike "
    "time.sleep time.strptime time.struct_time".split()
)

_WRITING = {
    "os": "remove unlink rmdir removedirs mkdir makedirs rename renames replace chmod chown truncate utime link "
    "symlink mkfifo",
    "shutil": "rmtree move copy copy2 copyfile copytree copymode copystat chown make_archive unpack_archive",
    "logging": "FileHandler RotatingFileHandler TimedRotatingFileHandler WatchedFileHandler",
    "shelve": "open",
    "dbm": "open",
}
_ASKING = {
    "os": "listdir scandir stat walk access",
    "genericpath": "exists isfile isdir getsize getmtime",
    "glob": "glob iglob",
}
# What these do depends on a mode, which is their second argument.
_OPENING = {
    **dict.fromkeys(["io", "codecs", "gzip", "bz2", "lzma", "tarfile"], "open"),
    "zipfile": "ZipFile",
}
_PATH_WRITES = frozenset("write_text write_bytes unlink rmdir mkdir touch chmod symlink_to hardlink_to".split())
_PATH_QUESTIONS = frozenset("exists is_file is_dir read_text read_bytes iterdir glob rglob".split())
_ALIASES = {"posix": "os", "nt": "os"}
_LIBRARY_FOLDER = sysconfig.get_path("stdlib") + os.sep


def _package(thing: Any) -> tuple[str, str]:
    package, name = home_of(thing)
    return _ALIASES.get(package, package.lstrip("_")), name


def is_standard(package: str) -> bool:
    names = getattr(sys, "stdlib_module_names", None)
    if names is not None:
        return package in names
    file = getattr(sys.modules.get(package), "__file__", None) or _LIBRARY_FOLDER
    return file.startswith(_LIBRARY_FOLDER) and "site-packages" not in file


def varies(holder: ModuleType | None, attr: str, thing: Any) -> bool:
    """Reports whether a library's function or value may differ between machines. holder is the library, if known."""
    thing = original(thing)
    if is_lazy(thing):
        return True
    if isinstance(thing, type) and issubclass(thing, BaseException):
        return False
    package, name = _package(thing if is_code(thing) else type(thing))
    if holder is not None and not is_code(thing):
        package, name = holder.__name__.partition(".")[0], attr
        # Such as signal.SIGINT.
        if attr.isupper() and is_standard(package):
            return False
    if package == "builtins":
        return name in _VARYING_BUILTINS
    if package in _PURE:
        return name in VARYING_NAMES
    return f"{package}.{name}" not in _CONSTANT_NAMES


def file_access(thing: Any, call: ast.Call | None) -> str:
    """Returns "write" or "read" for a library's function that touches the file which it is given, and else nothing."""
    thing = original(thing)
    if not is_code(thing):
        return ""
    package, name = _package(thing)
    if name == _OPENING.get(package):
        return _by_mode(call, 1)
    if (package, name) == ("os", "open"):
        return "" if call and "O_RDONLY" in ast.unparse(call) else "write"
    if name in _WRITING.get(package, "").split():
        return "write"
    return "read" if name in _ASKING.get(package, "").split() else ""


def path_access(call: ast.Call, is_path: bool) -> str:
    """Does the same for a call of a method. is_path says that its receiver is surely a Path."""
    name = getattr(call.func, "attr", "")
    if name == "open":
        access = _by_mode(call, 0)
        has_mode = any(isinstance(mode, ast.Constant) for mode in _modes(call, 0))
        return access if is_path or (has_mode and access == "write") else ""
    # A string's replace takes two arguments, and a date's takes keywords.
    is_move = name in ("rename", "replace") and len(call.args) == 1 and not call.keywords
    if name in _PATH_WRITES or (is_move and _may_be_path(call.args[0])):
        return "write"
    return "read" if name in _PATH_QUESTIONS else ""


def _may_be_path(node: ast.expr) -> bool:
    is_number = isinstance(getattr(node, "op", None), ast.Sub) or type(getattr(node, "value", None)) is int
    return not is_number and not isinstance(node, (ast.Starred, ast.Dict))


def content_kind(call: ast.Call, position: int) -> str:
    """Returns what a file gives that a call opens, whose mode is at a position: "str" or "bytes"."""
    return "bytes" if any("b" in str(getattr(mode, "value", "")) for mode in _modes(call, position)) else "str"


def _modes(call: ast.Call, position: int) -> list[ast.expr]:
    return [*call.args[position : position + 1], *(k.value for k in call.keywords if k.arg in ("mode", None))]


def _by_mode(call: ast.Call | None, position: int) -> str:
    if call is None:
        return "write"
    for mode in _modes(call, position):
        if not isinstance(mode, ast.Constant) or set(str(mode.value).partition(":")[0]) & set("wax+"):
            return "write"
    return "read"
