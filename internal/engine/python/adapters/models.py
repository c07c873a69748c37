"""The libraries that make classes of their own kind. They are known by their marks, and need no setting up."""

from __future__ import annotations

from typing import Any

from . import attrs, pydantic, stored

# The methods that check a new instance, and all those that only the library calls.
validators, hooks = pydantic.validators, pydantic.hooks
# The methods that a library calls once it has set an instance's fields.
AFTER_INIT = (attrs.AFTER_INIT, pydantic.AFTER_INIT)
# The constraints that an entry of Annotated holds.
constraints = pydantic.constraints
# Whether a class's instances are rows of a database, and the fields that a row was given.
is_stored, set_columns = stored.is_stored, stored.set_columns


def record_library(kind: type) -> Any:
    """Returns the module, with fields and is_plain, for the library that made a record, or else None."""
    return next((library for library in (pydantic, attrs) if library.fields(kind) is not None), None)
