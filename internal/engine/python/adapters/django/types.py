"""Describes what a Django project's functions take: stored models, their keys, users and requests."""

from __future__ import annotations

import operator
import re
import sys
from typing import TYPE_CHECKING, Any

from ...types.callables import Callee
from ...types.shapes import Param, Type, bounded, literal, one_of, union
from ...types.tracer import trace_attribute
from ...types.usage import Usage
from .. import part

if TYPE_CHECKING:
    from ...types.typer import Typer

_KINDS = {
    **dict.fromkeys(["CharField", "TextField", "SlugField"], "str"),
    **{"BooleanField": "bool", "FloatField": "float", "DateTimeField": "time", "BinaryField": "bytes"},
}
_LIBRARY = {
    **{"DateField": "datetime:date", "TimeField": "datetime:time", "DurationField": "datetime:timedelta"},
    **{"DecimalField": "decimal:Decimal", "UUIDField": "uuid:UUID"},
}
_MOST_KEYS = 12
# The plugin's fixture for a user.
ADMIN = "admin_user"


def _make_request(user: Any, query: Any = None, form: Any = None) -> Any:
    """Does what the printer's helper of this name does."""
    client, factory = part("django.test:Client")(), part("django.test:RequestFactory")()
    client.force_login(user)
    factory.cookies = client.cookies
    path = "/?" + part("django.utils.http:urlencode")(query or {})
    request = factory.get(path) if form is None else factory.post(path, form)

    def view(_: Any) -> Any:
        return part("django.http:HttpResponse")()

    chain: Any = view
    for name in reversed(part("django.conf:settings").MIDDLEWARE):
        chain = part("django.utils.module_loading:import_string")(name)(chain)
    chain(request)
    return request


class DjangoTypes:
    def __init__(self, typer: Typer) -> None:
        self.typer = typer
        apps = part("django.apps:apps")
        self.user = part("django.contrib.auth:get_user_model")() if apps.is_installed("django.contrib.auth") else None
        self._models = {_snake(model.__name__): model for model in apps.get_models()}

    def of_class(self, kind: type, usage: Usage) -> Type | None:
        """Describes an argument that is declared as a request or a model."""
        if issubclass(kind, part("django.http:HttpRequest")):
            return self._request(usage)
        return self.stored(kind) if kind in self._models.values() else None

    def by_name(self, name: str, usage: Usage, declared: bool, owner: type | None) -> Type | None:
        """Describes a parameter that Django's conventions name: request, a model, its key, or an admin's rows."""
        if name in ("obj", "queryset") and (model := self._administered(owner)):
            return self.stored(model) if name == "obj" else self._rows(model)
        if model := self._models.get(re.sub("_(id|pk)$", "", name)) if name.endswith(("_id", "_pk")) else None:
            return union([self._key(model), Type("int")])
        if declared:
            return None
        model = self.user if name in ("user", "owner") else self._models.get(name)
        return self._request(usage) if name == "request" else model and self.stored(model)

    def stored(self, model: Any) -> Type:
        """Describes a row that is in the database."""
        return self.typer.classes.instance(model)

    def add_makers(self, model: Any, described: Type) -> bool:
        """Says how rows of a class come about, and reports whether it is a model."""
        if model is self.user:
            described.makers.append(self.typer.fixtures.maker(ADMIN, described))
        if model not in self._models.values():
            return False
        for field in model._meta.concrete_fields:
            # A profile is often made with its user, and then no second one can be.
            is_profile = field.one_to_one and field.related_model is self.user
            if name := is_profile and field.remote_field.get_accessor_name():
                getter = self._member(self.stored(self.user), name, "getter", operator.attrgetter(name))
                getter.result = described
                described.makers.append(getter)
        if self.typer.names.of(model) and hasattr(model, "objects"):
            create = self._maker(f"{described.name}.objects.create", model.objects.create, described)
            create.params = self._fields(model)
            # A test ends by reading the row again, which shows whether it was saved or deleted.
            reread = self._member(described, "stored", "method", lambda row: model.objects.filter(pk=row.pk).first())
            reread.operator, reread.reads = "{class}.objects.filter(pk={0}.pk).first()", True
            described.methods.append(reread)
            described.sink = model is not self.user
        return True

    def adapt(self, kind: type, constructor: Callee) -> None:
        """Gives a class-based view the request that dispatching would, and an admin class its model and site."""
        if model := self._administered(kind):
            site = Type("instance", "django.contrib.admin:AdminSite")
            self._maker(site.name, part(site.name), site).form = "constructor"
            constructor.params = [Param("model", literal(self.typer.encoder.encode(model))), Param("admin_site", site)]
        if issubclass(kind, part("django.views:View")) and self.typer.sources.methods(kind):
            if request := self._request(trace_attribute(self.typer.sources, kind, "request", Usage())):
                constructor.params = [Param("request", request)]

    def _administered(self, kind: type | None) -> Any:
        """Returns the model that an admin class is registered for, if it is one."""
        sites = getattr(sys.modules.get("django.contrib.admin.sites"), "all_sites", ())
        pairs = (pair for site in sorted(sites, key=lambda site: site.name) for pair in site._registry.items())
        return next((model for model, admin in pairs if type(admin) is kind), None)

    def _rows(self, model: Any) -> Type:
        """Describes a query set that holds one stored row."""
        stored = self.stored(model)
        if (query := self.typer.callees.get(stored.name + "#rows")) is None:
            query = self._member(stored, "rows", "method", lambda row: model.objects.filter(pk=row.pk))
            query.operator = "{class}.objects.filter(pk={0}.pk)"
            query.result = Type("instance", "queryset").but(makers=[query])
        assert query.result is not None
        return query.result

    def _member(self, receiver: Type, name: str, form: str, invoke: Any) -> Callee:
        member = self.typer.callees[f"{receiver.name}#{name}"] = Callee(f"{receiver.name}#{name}", name, form, invoke)
        member.receiver = receiver
        return member

    def _maker(self, id_: str, invoke: Any, result: Type) -> Callee:
        maker = self.typer.callees[id_] = Callee(id_, re.split("[:.]", id_)[-1], "function", invoke)
        maker.result = result
        result.makers.append(maker)
        return maker

    def _key(self, model: Any) -> Type:
        stored = self.stored(model)
        if (getter := self.typer.callees.get(stored.name + "#pk")) is None:
            getter = self._member(stored, "pk", "getter", lambda row: row.pk)
            getter.result = Type("instance", stored.name + "_id").but(makers=[getter])
        assert getter.result is not None
        return getter.result

    def _fields(self, model: Any) -> list[Param]:
        params = []
        for field in model._meta.concrete_fields:
            is_automatic = field.auto_created or getattr(field, "auto_now", 0) or getattr(field, "auto_now_add", 0)
            kind = None if is_automatic else self.field(field)
            if kind:
                is_needed = not (field.has_default() or field.null or (field.blank and field.empty_strings_allowed))
                params.append(Param(field.name, kind, optional=not is_needed or field.name == "password"))
        return params

    def field(self, field: Any) -> Type | None:
        kind = field.get_internal_type()
        if field.is_relation:
            return self.stored(field.related_model)
        if field.choices:
            return union([literal(self.typer.encoder.encode(value)) for value, _ in field.flatchoices])
        if kind.endswith("IntegerField"):
            return bounded(0, 30_000) if kind.startswith("Positive") else Type("int")
        if kind in _KINDS:
            return Type(_KINDS[kind]).but(range=(0, field.max_length) if field.max_length else None)
        return self.typer.library.types.get(_LIBRARY.get(kind, ""))

    def _request(self, usage: Usage) -> Type | None:
        if self.user is None:
            return None
        query, form = (self._keys(usage.attrs.get(name)) for name in ("GET", "POST"))
        # Requests differ in the keys that their views read.
        id_ = "$helper:make_request#" + ",".join(field.name for field in [*query.fields, *form.fields])
        if id_ not in self.typer.callees:
            maker = self._maker(id_, _make_request, Type("instance", "request"))
            maker.name, maker.positional = "make_request", 1
            maker.params = [
                Param("user", self.stored(self.user)),
                Param("query", query, True),
                Param("form", form, True),
            ]
        return self.typer.callees[id_].result

    def _keys(self, usage: Usage | None) -> Type:
        record = self.typer.guesser.record(usage or Usage(), None)
        for field in record.fields[:_MOST_KEYS]:
            words = (usage.keys.get(field.name) or Usage()).compared if usage else []
            # The first row of each table has the key 1.
            field.type = one_of(*(word for word in words if isinstance(word, str)), "1", closed=False)
            field.optional = True
        return record.but(fields=record.fields[:_MOST_KEYS])


def _snake(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
