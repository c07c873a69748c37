"""What an adapter says of a library's entry points and stores.

It says it in templates, which the worker runs and the printer prints, so the two cannot differ. In one, {module:name}
stands for an import, {$name} for a fixture or a helper, and {0} and {1} for what each field below names.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Callable, NamedTuple

from ..types.shapes import Param

if TYPE_CHECKING:
    from ..types.typer import Conventions
    from ..worker.fixtures import Fixtures
    from .site import Site

# A call, as its function and the arguments that come before those of the plan.
Call = list[str]


@dataclass
class Column:
    param: Param
    # Its name in SQL.
    stored: str
    key: bool = False
    # The store gives it a value if the test does not.
    filled: bool = False
    # The table that it points to, and the attribute of that row which it takes. With none, it takes the row.
    refers: str = ""
    via: str = ""
    # For a password, which is stored as a hash: the statement that gives row {0} the text {1}, and the
    # expression that is true if it has that one.
    assign: str = ""
    check: str = ""
    # For no column, but a token that the project can make for row {0}: the expression that does so.
    issue: str = ""


@dataclass
class Table:
    name: str
    columns: list[Column]
    # The class of its rows, if it has one.
    model: type | None
    # Nested calls, the outermost first, that store a row and return it. The last takes the columns by name.
    insert: list[Call]
    # All its rows as a list, its only row, and the call that finds one by its columns, with what follows that.
    every: str
    only: str
    find: list[Call]
    found: str = ""
    # The statement that stores what was assigned to row {0}. With none, rows cannot be changed.
    save: str = ""
    # The statement that follows the insert, if that does not commit.
    commit: str = ""
    # Column {1} of row {0}, and the statement after which that is up to date.
    read: str = "{0}.{1}"
    refresh: str = ""
    noun: str = ""


@dataclass
class Store:
    """A database that starts empty, or as the project's fixtures fill it, in each test."""

    # The fixture that a test needs for that, or a mark with "mark:" before it.
    need: str
    tables: list[Table]
    # Has a function called with each statement and its parameters, until the function that it returns is called.
    listen: Callable[[Callable[[str, Any], None]], Callable[[], object]]
    # The statement that forgets what was not committed.
    settle: str = ""
    # The classes of the parameters that take the fixture's value, and the names that such a parameter has.
    handles: tuple[type, ...] = ()
    handle_names: tuple[str, ...] = ()
    # Reports whether something is part of it, so that using that is no effect.
    holds: Callable[[Any], bool] = lambda _: False
    # The attributes whose use shows that a function works on it.
    words: frozenset[str] = frozenset()

    @property
    def users(self) -> Table | None:
        """Returns the table of those who sign in."""
        ranked = ("user", "account", "member", "customer", "person")
        named = [(ranked.index(word), len(t.name), t) for t in self.tables for word in ranked if t.noun.endswith(word)]
        return min(named, key=lambda entry: entry[:2])[2] if named else None


@dataclass
class SignIn:
    """A way to be signed in. One field is set. {0} is the user's row, and a way that names none takes none."""

    statement: str = ""
    headers: str = ""
    client: str = ""


class Part(NamedTuple):
    """Something that a test reads of the answer {0}. The engine knows "status", "exit", "body" and "location"."""

    name: str
    template: str
    applies: Callable[[Any], object] = lambda _: True
    # It outlasts the request, as a session does, and its template does not need the answer.
    is_state: bool = False


@dataclass
class Door:
    # The function that it leads to.
    function: Any
    kind: str
    # A route's has {name} for each part that varies. A command's is its words.
    address: str
    params: list[Param]
    # It takes the address or the list of words. {client} is the client of whoever is signed in.
    call: Call
    parts: list[Part]
    method: str = ""
    client: str = ""
    # The keyword by which the call takes a parameter, and what else it is then given.
    keywords: dict[str, list[str]] = field(default_factory=dict)
    # For each of a command's parameters, its flag and the flag for false. An argument has neither.
    flags: dict[str, tuple[str, str]] = field(default_factory=dict)
    sign_ins: list[SignIn] = field(default_factory=list)
    # The project's other functions and classes that the library runs on the way.
    passes: list[Any] = field(default_factory=list)
    # Returns the error that the library has caught, and that its user would see as a crash.
    crash: Callable[[Any], BaseException | None] = lambda _: None


class Unusable(Exception):
    """A library is there, and no test can be set up for it. The message gives the cause and the remedy."""


@dataclass
class Adapter:
    """All that the worker knows of a library."""

    # Reports whether a function of the module under test may be one of its entry points.
    claims: Callable[[Site, Any], bool] = lambda *_: False
    doors: Callable[[Site], Iterable[Door]] = lambda _: ()
    store: Callable[[Site], Store | None] = lambda _: None
    # Adjusts its fixtures, before any has run.
    prepare: Callable[[Fixtures], None] = lambda _: None
    # What its conventions say of the parameters of plain functions.
    conventions: Callable[[Site], Conventions | None] = lambda _: None
