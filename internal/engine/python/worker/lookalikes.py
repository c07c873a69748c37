"""Stands in for the files outside the project that a module reads as it loads, whose text no test may hold."""

from __future__ import annotations

import os
import random
import re
import string
from io import FileIO

# As for the decoys of the project's own private files.
_LARGEST = 256 << 10
# What a parser needs is kept: a section, a key, an escape and a switch. Any other word is the second group.
_WORD = re.compile(
    r"""(?im)(^\[[\w .-]+\]$|^[\w .\t-]+[:=]|"[\w .-]+"\s*:|\\u\w{4}|\\\w|\b(?:true|false|null|yes|no)\b)|(\w+)"""
)


class Lookalikes:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._made: dict[str, str | None] = {}

    def of(self, path: str) -> str | None:
        """Returns a file with the same keys and syntax and with other values, or None if there can be none."""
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
        other = _WORD.sub(lambda word: word[1] or "".join(_like(char, chance) for char in word[2]), text)
        lookalike = os.path.join(self._folder, f"outside-{len(self._made)}")
        with FileIO(lookalike, "w") as file:
            file.write(other.encode())
        return lookalike


def _like(char: str, chance: random.Random) -> str:
    if char.isdigit():
        return chance.choice(string.digits[1:])
    if char.isalpha():
        return chance.choice(string.ascii_uppercase if char.isupper() else string.ascii_lowercase)
    return char
