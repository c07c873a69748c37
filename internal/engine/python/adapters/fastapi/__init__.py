"""FastAPI's routes, requested through its test client and described by the application's own schema."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator
from typing import Any

from ...doors import inputs
from ...doors.contract import Adapter, Door, Part, Unusable
from ...doors.site import Site
from ...rewrite.catalog import Json
from ...types.shapes import Param, Type
from ...types.sources import Body
from .. import part
from . import dependencies

_DECORATORS = frozenset("api_route get post put patch delete".split())
_PLACES = {"path": "path", "query": "query", "header": "headers"}
_MAKES = r"\bFastAPI\("
_MADE = '''
@{pytest:}.fixture
def {name}():
    """A new application."""
    return %s()
'''
_CLIENT = '''
@{pytest:}.fixture
def {name}(%s):
    """A client of the application."""
%s    return {fastapi.testclient:TestClient}(%s, follow_redirects=False)
'''


def _claims(site: Site, body: Body) -> bool:
    calls = [node.func for node in getattr(body.node, "decorator_list", ()) if isinstance(node, ast.Call)]
    routers = [
        body.resolve(func.value) for func in calls if isinstance(func, ast.Attribute) and func.attr in _DECORATORS
    ]
    return any(isinstance(router, (part("fastapi:FastAPI"), part("fastapi:APIRouter"))) for router in routers)


def _doors(site: Site) -> Iterator[Door]:
    try:
        client_class = part("fastapi.testclient:TestClient")
    except (ImportError, RuntimeError):
        raise Unusable("it is a route, and FastAPI's test client needs httpx; install that") from None
    clients = site.made(lambda value: isinstance(value, client_class))
    app, name = _application(site, clients)
    routes = _routes(app)
    client = _client(site, name, clients, routes)
    with site.trying(client):
        document = part("fastapi.openapi.utils:get_openapi")(title="-", version="-", routes=app.routes)
    for route in routes:
        body = site.sources.body(route.endpoint)
        for method in sorted(route.methods - {"HEAD", "OPTIONS"}) if body and body.path == site.module.__file__ else ():
            operation = document.get("paths", {}).get(route.path_format, {}).get(method.lower(), {})
            params = _request(route.path_format, operation, document)
            has_body = any(param.name in ("json", "form") for param in params)
            yield Door(
                function=route.endpoint,
                kind="route",
                method=method,
                address=route.path_format,
                params=params,
                client=f"{{${client}}}",
                # The client's own methods for these two take no body.
                call=["{client}.request", f'"{method}"']
                if has_body and method in ("GET", "DELETE")
                else ["{client}." + method.lower()],
                keywords={"json": ["json"], "form": ["data"]},
                parts=_PARTS,
                sign_ins=dependencies.sign_ins(site, name, route, client, clients),
                passes=[dependant.call for dependant in dependencies.of(route)],
            )


def _routes(app: Any) -> list[Any]:
    """Returns the routes with their whole paths. Newer versions keep a router's apart."""
    flatten = getattr(part("fastapi:routing"), "iter_route_contexts", iter)
    return [
        route for route in flatten(app.routes) if getattr(route, "dependant", None) and getattr(route, "methods", None)
    ]


def _application(site: Site, clients: list[str]) -> tuple[Any, str]:
    """Returns the application that has the module's routes, and the template that names it, if it has a name."""

    def serves(app: Any) -> bool:
        return any(getattr(route.endpoint, "__module__", "") == site.module.__name__ for route in _routes(app))

    modules = site.load(_MAKES)
    for _, _, app in site.variables(lambda value: isinstance(value, part("fastapi:FastAPI")) and serves(value)):
        return app, site.ref(app)
    for name in clients:
        if serves(app := site.rehearsal.made[name].value.app):
            return app, ""
    for function in (value for module in modules for value in vars(module).values() if inspect.isfunction(value)):
        if re.fullmatch(r"(create|make|get|build)_app(lication)?", function.__name__):
            text = _MADE % site.ref(function)
            name = site.define(text, "app", "application", annotation="{fastapi:FastAPI}")
            with site.trying(name) as values:
                return values[name], f"{{${name}}}"
    if failure := site.failure(_MAKES):
        raise Unusable(f"its application does not load: {failure}")
    raise Unusable("assay finds no FastAPI application that has this route; a fixture that returns a client would do")


def _client(site: Site, app: str, clients: list[str], routes: list[Any]) -> str:
    store = site.store
    providers = dependencies.providers(site, routes)
    for name in clients:
        if not (store and providers) or site.needs(name, store.need) or not app:
            return site.use(name)
    needs = site.templates.needs(app) + ([store.need, "monkeypatch"] if store and providers else [])
    lines = [
        f"    monkeypatch.setitem({app}.dependency_overrides, {site.ref(one)}, lambda: {store.need})\n"
        for one in providers
        if store
    ]
    text = _CLIENT % (", ".join(needs), "".join(lines), app)
    return site.define(text, "client", "api_client", annotation="{fastapi.testclient:TestClient}")


def _request(address: str, operation: Json, document: Json) -> list[Param]:
    lists: dict[str, list[Param]] = {place: [] for place in _PLACES.values()}
    for one in operation.get("parameters", ()):
        kind = inputs.of_schema(one.get("schema", {}), document)
        if kind and one["in"] in _PLACES:
            default = one.get("schema", {}).get("default")
            lists[_PLACES[one["in"]]].append(inputs.field(one["name"], kind, not one.get("required"), default))
    # A route that is left out of the schema has only its address to go by.
    lists["path"] += [Param(name, Type("str")) for name in re.findall(r"\{(\w+)\}", address)]
    schemes = document.get("components", {}).get("securitySchemes", {})
    for scheme in (schemes[name] for needed in operation.get("security", ()) for name in needed):
        if scheme.get("in") in _PLACES:
            lists[_PLACES[scheme["in"]]].append(Param(scheme["name"], Type("str")))
    parts: dict[str, list[Param] | Type | None] = dict(lists)
    for media, content in operation.get("requestBody", {}).get("content", {}).items():
        parts["json" if "json" in media else "form"] = inputs.of_schema(content.get("schema", {}), document)
    if isinstance(form := parts.get("form"), Type) and any(field.name == "grant_type" for field in form.fields):
        # The rest of OAuth's form is the same for every application.
        form.fields = [field for field in form.fields if not field.optional]
    return inputs.request(parts)


def _is_json(response: Any) -> bool:
    return "json" in response.headers.get("content-type", "") and bool(response.content)


def _is_invalid(response: Any) -> bool:
    """Reports whether the body is pydantic's report, whose wording changes between versions."""
    data = response.json() if response.status_code == 422 and _is_json(response) else None
    errors = data.get("detail") if isinstance(data, dict) else None
    return isinstance(errors, list) and len(errors) == 1 and "loc" in errors[0]


_PARTS = [
    Part("status", "{0}.status_code"),
    Part("location", '{0}.headers["location"]', lambda response: "location" in response.headers),
    Part("header", "{0}.headers[{1}]", lambda response: response.headers.keys()),
    Part("body", "{0}.json()", lambda response: _is_json(response) and not _is_invalid(response)),
    Part("invalid", '{0}.json()["detail"][0]["loc"]', _is_invalid),
    Part("text", "{0}.text", lambda response: response.headers.get("content-type", "").startswith("text/")),
]

ADAPTER = Adapter(claims=_claims, doors=_doors)
