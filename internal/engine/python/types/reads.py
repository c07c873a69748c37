"""Describes the mocks of the functions that read a file or list a folder."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

from .callables import Callee
from .outside import home_of
from .shapes import Param, Type, one_of, union
from .usage import Usage

if TYPE_CHECKING:
    from .typer import Typer

_OPEN = "unittest.mock:mock_open"
_OPENERS = ("io", "_io", "pathlib")
_LISTERS = {("glob", "glob"), ("glob", "iglob"), ("posix", "listdir"), ("nt", "listdir")}
_TEXTS = ("first line\nsecond line\n", "")


def mock_of(typer: Typer, real: Any, opens: set[str], usage: Usage) -> Type | None:
    """opens has the kinds of content for which the function is called to open a file."""
    if home_of(real) in _LISTERS:
        names = one_of("first.txt", "second.txt", closed=False)
        return typer.guesser.function("", usage).but(elem=Type("list", elem=names))
    if not opens or home_of(real)[0] not in _OPENERS:
        return None
    opened = _opened(typer, [_content(typer, kind, usage.returned()) for kind in sorted(opens, reverse=True)])
    # Only a plain mock can fail in the ways that the code handles.
    failing = typer.guesser.function("open", usage)
    return union([opened, failing]) if failing.throws else opened


def _content(typer: Typer, kind: str, file: Usage) -> Type:
    text = file.attrs.get("read", Usage()).returned()
    plain = one_of(*_TEXTS, kind=kind, closed=False)
    if not text.parsed:
        return plain
    documents = typer.guesser.json_text(text.parsed, kind)
    # The module's functions share the mock, and others may read plain text.
    is_mixed = file.item or text.attrs or len(file.attrs) > 1
    return plain.but(samples=plain.samples[:1] + documents.samples) if is_mixed else documents


def _opened(typer: Typer, contents: list[Type]) -> Type:
    if _OPEN not in typer.callees:
        maker = typer.callees[_OPEN] = Callee(_OPEN, "mock_open", "function", _mock_open)
        maker.params, maker.result = [Param("read_data", union(contents))], Type("instance", _OPEN)
        maker.result.makers.append(maker)
    result = typer.callees[_OPEN].result
    assert result is not None
    return result


def _mock_open(read_data: str | bytes) -> Any:
    """Does what the standard library's does, in a hundredth of the time."""
    return lambda *_, **__: io.BytesIO(read_data) if isinstance(read_data, bytes) else io.StringIO(read_data)
