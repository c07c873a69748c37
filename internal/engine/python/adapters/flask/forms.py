"""The fields of the forms and schemas that Flask applications check a request with."""

from __future__ import annotations

from typing import Any

from ...doors import inputs
from ...doors.site import Site
from ...types.shapes import Param, Type
from ...types.sources import Body
from .. import pydantic

_KINDS = {"Integer": "int", "Float": "float", "Decimal": "float", "Boolean": "bool"}
_NOT_SENT = ("SubmitField", "FileField", "FormField", "FieldList", "MultipleFileField")


def _is_from(kind: type, package: str) -> bool:
    return any(base.__module__.partition(".")[0] == package for base in kind.__mro__[1:])


def is_form(kind: type) -> bool:
    return _is_from(kind, "wtforms") and hasattr(kind, "validate") and hasattr(kind, "Meta")


def fields(site: Site, bodies: list[Body]) -> list[Param]:
    """Describes the fields of the WTForms forms that some functions name."""
    params = []
    for form in inputs.classes(bodies, lambda kind: is_form(kind) and site.sources.is_ours(kind)):
        declared = [(name, getattr(form, name)) for name in dir(form) if hasattr(getattr(form, name), "field_class")]
        for name, unbound in sorted(declared, key=lambda item: item[1].creation_counter):
            if unbound.field_class.__name__ in _NOT_SENT:
                continue
            rules = unbound.kwargs.get("validators") or next(iter(unbound.args[1:]), None) or []
            choices = [c[0] if isinstance(c, tuple) else c for c in unbound.kwargs.get("choices") or ()]
            is_required = any("Required" in type(rule).__name__ for rule in rules)
            params.append(Param(name, inputs.among(choices) or _type(unbound.field_class, rules), not is_required))
    return params


def schema(bodies: list[Body]) -> Type | None:
    """Describes the data that a pydantic model or a marshmallow schema among some functions' names accepts."""
    for model in inputs.classes(bodies, lambda kind: hasattr(kind, "model_json_schema") and pydantic.fields(kind)):
        document = model.model_json_schema()  # type: ignore[attr-defined]
        return inputs.of_schema(document, document)
    used = (body.resolve(uses[0]) for body in bodies for uses in body.names.values())
    for thing in (
        thing for thing in used if _is_from(thing if isinstance(thing, type) else type(thing), "marshmallow")
    ):
        loaded = [(name, one) for name, one in getattr(thing, "_declared_fields", {}).items() if not one.dump_only]
        described = [Param(one.data_key or n, _type(type(one), one.validators), not one.required) for n, one in loaded]
        if described:
            return inputs.record(described)
    return None


def _type(kind: type, rules: Any) -> Type:
    name = kind.__name__.removesuffix("Field")
    if name in ("Date", "UUID"):
        return inputs.formal(name.lower())
    bounds = [getattr(rule, side, None) for rule in rules if hasattr(rule, "min") for side in ("min", "max")]
    low, high = (None if bound == -1 else bound for bound in bounds[:2] or [None, None])
    return inputs.limited(_KINDS.get(name, "str"), low, high)
