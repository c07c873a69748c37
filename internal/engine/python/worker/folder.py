"""A plan's temporary folder, which stands for the one that its test is given."""

from __future__ import annotations

import contextlib
import os
from os import makedirs, mkdir
from shutil import rmtree

from ..rewrite.catalog import Json


class Folder:
    def __init__(self, home: str, largest: int) -> None:
        self._largest = largest
        self.path = os.path.join(home, "plan")
        self.made = False
        self._before: dict[str, bytes | None] = {}

    def entry(self, name: str, content: list[Json]) -> str:
        """Returns the path of an entry, after creating whatever content it starts with."""
        if not self.made:
            with contextlib.suppress(FileExistsError):
                mkdir(self.path)
            self.made = True
        path = os.path.normpath(os.path.join(self.path, name))
        if os.path.commonpath([path, self.path]) != self.path:
            raise ValueError(f"{name} is outside the temporary folder")
        if content:
            self._create(path, content[0])
        self._before = self._read()
        return path

    def _create(self, path: str, content: Json) -> None:
        if content["k"] == "record":
            makedirs(path, exist_ok=True)
            for field in content.get("f", []):
                self.entry(os.path.relpath(os.path.join(path, field["n"]), self.path), [field["v"]])
            return
        with open(path, "wb") as file:
            file.write(content.get("t", "").encode("latin-1" if content["k"] == "bytes" else "utf-8"))

    def _read(self) -> dict[str, bytes | None]:
        entries: dict[str, bytes | None] = {}
        for parent, folders, files in os.walk(self.path):
            for name in folders + files:
                path = os.path.join(parent, name)
                relative = os.path.relpath(path, self.path).replace(os.sep, "/")
                entries[relative] = None
                if name in files and os.path.isfile(path) and os.access(path, os.R_OK):
                    with open(path, "rb") as file:
                        entries[relative] = file.read(self._largest + 1)
        return entries

    def begin(self) -> None:
        """Takes note of what fixtures have put there."""
        if self.made:
            self._before = self._read()

    def remove(self) -> None:
        if self.made:
            rmtree(self.path, ignore_errors=True)
            self.made = False

    def changes(self) -> list[Json]:
        """Returns the changes that the plan made to the folder."""
        if not self.made:
            return []
        after = self._read()
        changes = [{"n": name, "v": {"k": "null"}} for name in self._before if name not in after]
        for name, data in after.items():
            if name not in self._before or self._before[name] != data:
                changes.append({"n": name, "v": self._content(data)})
        return sorted(changes, key=lambda change: str(change["n"]))

    def _content(self, data: bytes | None) -> Json:
        if data is None:
            return {"k": "record"}
        if len(data) > self._largest or os.fsencode(self.path) in data:
            return {"k": "opaque"}
        if b"\r" not in data and b"\0" not in data:
            try:
                return {"k": "str", "t": data.decode("utf-8")}
            except UnicodeDecodeError:
                pass
        return {"k": "bytes", "t": data.decode("latin-1")}
