"""Fake functions and objects. They behave as the unittest.mock objects that a test prints for them."""

from __future__ import annotations

from typing import Any, Callable

Reply = Callable[[tuple[Any, ...]], Any]
CallLog = list[tuple[str, tuple[Any, ...], dict[str, Any]]]


class Fake:
    # Set while the encoder reads properties. A call from one would be counted, though no test makes it.
    is_barred = False

    def __init__(self, label: str, replies: list[Reply], is_async: bool, log: CallLog) -> None:
        self._label = label
        self._replies = replies
        self._is_async = is_async
        self._log = log
        self._count = 0

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        if Fake.is_barred:
            raise LookupError("a fake was called for a property")
        self._log.append((self._label, args, keywords))
        return self._later(args) if self._is_async else self._reply(args)

    async def _later(self, args: tuple[Any, ...]) -> Any:
        return self._reply(args)

    def _reply(self, args: tuple[Any, ...]) -> Any:
        self._count += 1
        return self._replies[min(self._count, len(self._replies)) - 1](args) if self._replies else None


class Stub:
    """A plain holder of attributes. With a spec it passes for an instance of that class."""

    def __init__(self, members: dict[str, Any], spec: type | None) -> None:
        labels = [member._label for member in members.values() if type(member) is Fake]
        # It is known by the label of its first method.
        vars(self).update(members, _spec=spec, _label=labels[0] if labels else "")

    def __getattribute__(self, name: str) -> Any:
        if name == "__class__":
            return object.__getattribute__(self, "_spec") or Stub
        return object.__getattribute__(self, name)


class ContextStub(Stub):
    def __enter__(self) -> ContextStub:
        return self

    def __exit__(self, *_: object) -> None:
        return None

    async def __aenter__(self) -> ContextStub:
        return self

    async def __aexit__(self, *_: object) -> None:
        return None
