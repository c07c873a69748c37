"""Encodes the answer to a request or a command."""

from __future__ import annotations

from html.parser import HTMLParser
from typing import Any, Callable

from ..rewrite.catalog import Json
from ..worker.encode import OPAQUE, Encoder
from .contract import Door
from .templates import Templates

# A longer text is searched, and not compared.
_LONGEST_WHOLE = 400
_LONGEST_PAGE = 200_000
_MOST_ITEMS = 40
_DEEPEST = 6
# The part that is the body, when that is not data.
TEXT = "text"
# The part whose template reads the header {1}.
HEADER = "header"
_NO_MESSAGES = {"n": "messages", "v": {"k": "list", "i": []}}


class Answers:
    def __init__(self, templates: Templates, encoder: Encoder, source: str) -> None:
        """source is that of the module under test."""
        self.templates = templates
        self.encoder = encoder
        self._source = source.lower()

    def encode(self, door: Door, client: str, answer: Any, text: Callable[[str], Json]) -> Json:
        fields: list[Json] = []
        for part in door.parts:
            template = part.template.replace("{client}", client)
            if part.name == HEADER:
                names = [name for name in part.applies(answer) if self._is_set_here(name)]  # type: ignore[attr-defined]
                fields += [{"n": f"{HEADER}:{n}", "v": text(self.templates.run(template, answer, n))} for n in names]
            elif part.applies(answer) and part.name == TEXT:
                fields.append({"n": "body", "v": self._text(self.templates.run(template, answer), text)})
            elif part.applies(answer):
                fields.append({"n": part.name, "v": self._data(self.templates.run(template, answer), text, 0)})
        return {"k": "answer", "f": [field for field in fields if field != _NO_MESSAGES]}

    def before(self, door: Door, client: str) -> list[Json]:
        """Encodes the parts that are there before the request."""
        lasting = [(part.name, part.template.replace("{client}", client)) for part in door.parts if part.is_state]
        return [
            {"n": name, "v": self._data(self.templates.run(text), self.encoder.string, 0)} for name, text in lasting
        ]

    def _is_set_here(self, header: str) -> bool:
        is_named = any(f"{quote}{header.lower()}{quote}" in self._source for quote in "\"'")
        return header.lower() == "content-disposition" or is_named and header.lower() not in ("location", "set-cookie")

    def _data(self, value: Any, text: Callable[[str], Json], depth: int) -> Json:
        if isinstance(value, str):
            return text(str(value))
        if not isinstance(value, (dict, list)):
            is_clock = type(value) in (int, float) and abs(value - self.encoder.started) < 1e7
            return OPAQUE if is_clock else self.encoder.encode(value)
        if len(value) > _MOST_ITEMS or depth > _DEEPEST:
            return OPAQUE
        if isinstance(value, list):
            return {"k": "list", "i": [self._data(item, text, depth + 1) for item in value]}
        pairs = [(text(key), self._data(item, text, depth + 1)) for key, item in value.items()]
        return (
            OPAQUE if any(key == OPAQUE for key, _ in pairs) else {"k": "map", "i": [p for pair in pairs for p in pair]}
        )

    def _text(self, value: str, text: Callable[[str], Json]) -> Json:
        is_markup = "</" in value
        is_usage = value.lower().startswith("usage:")
        if len(value) <= _LONGEST_WHOLE and not is_markup and not is_usage and text(value) != OPAQUE:
            return {**text(value), "n": TEXT}
        if len(value) > _LONGEST_PAGE:
            return OPAQUE
        lines = _visible(value) if is_markup else [line.strip(" │╭╮╰╯─") for line in value.splitlines()]
        # A library words most of a complaint about a command line. Its last line says what is wrong.
        lines = [line for line in lines if line][-1:] if is_usage else lines
        steady = [line for line in dict.fromkeys(lines) if line and line in value and text(line).get("t") == line]
        return {"k": "page", "t": value, "i": [{"k": "str", "t": line} for line in steady]}


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.headings: dict[str, str] = {}
        self._tag = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag, given = tag, dict(attrs)
        if tag == "input" and given.get("type") != "hidden":
            self.lines.append(given.get("value") or "")

    def handle_endtag(self, tag: str) -> None:
        self._tag = ""

    def handle_data(self, data: str) -> None:
        lines = [line.strip() for line in data.splitlines() if line.strip()]
        if lines and self._tag not in ("script", "style"):
            self.lines += lines
            self.headings.setdefault(self._tag, lines[0])


def _visible(markup: str) -> list[str]:
    reader = _Reader()
    reader.feed(markup)
    heading = next((reader.headings[tag] for tag in ("h1", "h2", "title") if tag in reader.headings), "")
    return [heading, *reader.lines]
