"""What one function could read, do and call, in the form of the engine's plan.Routine."""

from __future__ import annotations

from ..rewrite.catalog import Json


class Routine:
    def __init__(self, index: int) -> None:
        self.index = index
        self.callables: list[str] = []
        # The attributes that it names, and its texts, which getattr may take for names.
        self.words: set[str] = set()
        self._reads: dict[tuple[str, int | None, str], None] = {}
        self._links: dict[tuple[int, int | None, str], None] = {}
        self._acts: list[Json] = []

    def read(self, name: str, at: int | None = None, pin: str = "") -> None:
        self._reads[name, at, pin] = None

    def link(self, other: Routine, at: int | None = None, through: str = "") -> None:
        self._links[other.index, at, through] = None

    def linked(self) -> set[int]:
        return {index for index, _, _ in self._links}

    def act(self, kind: str, via: str, through: str = "", tried: int | None = None) -> None:
        self._acts.append({"kind": kind, "via": via, "through": through, "tried": _listed(tried)})

    def give_up(self, name: str) -> None:
        """Marks code that was not read, and so could do anything."""
        self.read(name)
        self.act("process", name)

    def wire(self) -> Json:
        return {
            "callables": self.callables,
            "reads": [{"name": name, "at": _listed(at), "pins": [pin] * bool(pin)} for name, at, pin in self._reads],
            "acts": self._acts,
            "links": [{"to": to, "at": _listed(at), "through": through} for to, at, through in self._links],
        }


def _listed(probe: int | None) -> list[int]:
    return [] if probe is None else [probe]
