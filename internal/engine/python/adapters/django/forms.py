"""The fields of Django's forms and of REST framework's serializers."""

from __future__ import annotations

from typing import Any

from ...doors import inputs
from ...types.shapes import Param, Type
from ...types.sources import Body
from .. import part

_KINDS = {"Integer": "int", "Float": "float", "Boolean": "bool", "ModelChoice": "int", "PrimaryKeyRelated": "int"}
_FORMS = {"Date": "date", "DateTime": "date-time", "Time": "time", "Decimal": "decimal", "UUID": "uuid"}
_TEXTS = ("Char", "Email", "Slug", "URL", "Regex", "Username", "SlugRelated")


def checkers(bodies: list[Body], view: Any) -> list[Any]:
    """Returns the forms and serializers that some functions name, and else those of their view's class."""
    named = inputs.classes(bodies, lambda kind: hasattr(kind, "is_valid"))
    own = [getattr(view, name, None) for name in ("form_class", "serializer_class")]
    if getattr(view, "fields", None) and getattr(view, "model", None):
        own.append(part("django.forms:modelform_factory")(view.model, fields=view.fields))
    return named or list(filter(None, own))


def fields(bodies: list[Body], view: Any, is_partial: bool) -> list[Param]:
    params = []
    for checker in checkers(bodies, view):
        declared = checker.base_fields if hasattr(checker, "base_fields") else checker().fields
        for name, field in declared.items():
            kind = None if getattr(field, "read_only", False) or getattr(field, "disabled", False) else _type(field)
            if kind:
                params.append(Param(name, kind, is_partial or not field.required))
    return params


def _type(field: Any) -> Type | None:
    names = [base.__name__.removesuffix("Field") for base in type(field).__mro__]
    for name in names:
        if name in _FORMS:
            return inputs.formal(_FORMS[name])
        if name in _KINDS:
            return inputs.limited(_KINDS[name], getattr(field, "min_value", None), getattr(field, "max_value", None))
        if name in _TEXTS:
            return inputs.limited("str", getattr(field, "min_length", None), getattr(field, "max_length", None))
        if "Multiple" in name:
            return None
        if name == "Choice":
            return inputs.among([key for key in dict(field.choices) if key != ""])
    return None
