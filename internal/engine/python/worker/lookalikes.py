"""Stands in for the files outside the project that a module reads as it loads, whose text no test may hold."""

from __future__ import annotations

import os
import random
import re
import string
from io import FileIO
from typing import Callable

# As for the decoys of the project's own private files.
_LARGEST = 256 << 10
# What may be a section or a key. A secret can look like one, as base64 that ends in = does.
_KEY = r"""^\[[\w .-]+\]$|^[\w .\t-]+[:=]|"[\w .-]+"\s*:"""
_PART = re.compile(
    rf"(?im)(?P<key>{_KEY})|(?P<escape>\\u\w{{4}}|\\\w)|(?P<switch>\b(?:true|false|null|yes|no)\b)|\w+|\S"
)
_WORD = re.compile(r"\w+")
# The marks that give a file or an address its form.
_SYNTAX = frozenset("=:;,.#\"'[]{}()<>/\\@|-_")


class Lookalikes:
    def __init__(self, folder: str, is_stated: Callable[[str], bool]) -> None:
        """is_stated reports whether the project's own source has a word."""
        self._folder = folder
        self._is_stated = is_stated
        self._made: dict[str, str | None] = {}

    def of(self, path: str) -> str | None:
        """Returns a file with the same syntax, the keys that the project names, and no other word, if it can."""
        if path not in self._made:
            self._made[path] = self._make(path)
        return self._made[path]

    def _make(self, path: str) -> str | None:
        if not os.path.isfile(path):
            return None
        try:
            with FileIO(path) as file:
                text = file.read(_LARGEST).decode()
        except (OSError, UnicodeDecodeError):
            return None
        if "\0" in text:
            return None
        # Each witness has a seed of its own, so nothing that is made of the values gets asserted.
        chance = random.Random(hash(path))
        other = _PART.sub(lambda part: self._instead_of(part, chance), text)
        lookalike = os.path.join(self._folder, f"outside-{len(self._made)}")
        with FileIO(lookalike, "w") as file:
            file.write(other.encode())
        return lookalike

    def _instead_of(self, part: re.Match[str], chance: random.Random) -> str:
        if part["key"]:
            return _WORD.sub(lambda word: word[0] if self._is_stated(word[0]) else _other(word[0], chance), part[0])
        if part["escape"]:
            return r"\n"
        return chance.choice(("true", "false")) if part["switch"] else _other(part[0], chance)


def _other(text: str, chance: random.Random) -> str:
    return "".join(_like(char, chance) for char in text)


def _like(char: str, chance: random.Random) -> str:
    if char in _SYNTAX:
        return char
    if char.isdigit():
        return chance.choice(string.digits[1:])
    return chance.choice(string.ascii_uppercase if char.isupper() else string.ascii_lowercase)
