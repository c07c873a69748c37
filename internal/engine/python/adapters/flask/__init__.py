"""Flask's routes, requested through its test client."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from ...doors import inputs
from ...doors.contract import Adapter, Door, Part
from ...doors.site import Site
from ...types.shapes import Param, Type
from ...types.sources import Body
from .. import part
from . import application, forms, users

_DECORATORS = frozenset("route get post put patch delete".split())
_VARIABLE = re.compile(r"<(?:(\w+)(?:\(.*?\))?:)?(\w+)>")
_CLIENT = '''
@{pytest:}.fixture
def {name}(%(needs)s):
    """A client of the application."""
    return %(app)s.test_client()
'''
_FLASHES = '''
def {name}(client):
    """Returns the messages that the next page will show."""
    with client.session_transaction() as cookie:
        return [text for _, text in cookie.get("_flashes", [])]
'''
_REMEMBERED = '''
def {name}(client, key):
    """Returns what the client's session holds under a key."""
    with client.session_transaction() as cookie:
        return cookie.get(key)
'''


def _claims(site: Site, body: Body) -> bool:
    if body.owner is not None:
        return issubclass(body.owner, part("flask.views:MethodView")) and body.function.__name__ in _DECORATORS
    calls = [node.func for node in getattr(body.node, "decorator_list", ()) if isinstance(node, ast.Call)]
    routers = [
        body.resolve(func.value) for func in calls if isinstance(func, ast.Attribute) and func.attr in _DECORATORS
    ]
    return any(isinstance(router, (part("flask:Flask"), part("flask:Blueprint"))) for router in routers)


def _doors(site: Site) -> Iterator[Door]:
    app = site.once(application.find)
    client = _client(site, app)
    ways = users.sign_ins(site, app.value, client)
    hooks = [app.value.before_request_funcs, app.value.after_request_funcs, app.value.template_context_processors]
    passes = [function for hook in hooks for functions in hook.values() for function in functions]
    for rule in app.value.url_map.iter_rules():
        view = app.value.view_functions.get(rule.endpoint)
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            function = getattr(view.view_class, method.lower(), None) if hasattr(view, "view_class") else view
            body = site.sources.body(function)
            if body is None or body.path != site.module.__file__:
                continue
            bodies = inputs.reached(site, function)
            yield Door(
                function=function,
                kind="route",
                method=method,
                address=_VARIABLE.sub(r"{\2}", rule.rule),
                params=_request(site, rule.rule, method, bodies, inputs.reached(site, *passes)),
                client=f"{{${client}}}",
                call=["{client}." + method.lower()],
                keywords={"json": ["json"], "form": ["data"]},
                parts=_parts(site, bodies),
                sign_ins=ways,
                passes=[*passes, *inputs.classes(bodies, forms.is_form), *users.callbacks(site)],
            )


def _client(site: Site, app: application.Application) -> str:
    for name in site.made(lambda value: isinstance(value, part("flask.testing:FlaskClient"))):
        # One of another application would not see the rows that a test stores.
        if site.needs(name, app.fixture) or not site.store:
            return site.use(name)
    needs = [app.fixture, *([site.store.need] if site.store else [])]
    text = _CLIENT % {"needs": ", ".join(needs), "app": app.fixture}
    return site.define(text, "client", "app_client", annotation="{flask.testing:FlaskClient}")


def _request(site: Site, rule: str, method: str, bodies: list[Body], hooks: list[Body]) -> list[Param]:
    kinds = {"int": Type("int"), "float": Type("float"), "uuid": inputs.formal("uuid")}
    path = [Param(name, kinds.get(converter) or Type("str")) for converter, name in _VARIABLE.findall(rule)]
    query = inputs.read(site, bodies, r"(flask\.)?request\.(args|values)")
    # A hook may leave a form in g, which takes its data from the address.
    uses_g = any("g" in body.names for body in bodies)
    parts: dict[str, list[Param] | Type | None] = {
        "path": path,
        "query": query + (forms.fields(site, hooks) if uses_g and method == "GET" else []),
        "headers": inputs.read(site, bodies, r"(flask\.)?request\.headers"),
    }
    if method not in ("GET", "DELETE"):
        data = inputs.read(site, bodies, r"(flask\.)?request\.(json|get_json\(.*\))", are_texts=False)
        parts["json"] = forms.schema(bodies) or data
        parts["form"] = inputs.read(site, bodies, r"(flask\.)?request\.form") + forms.fields(site, bodies)
    return inputs.request(parts)


def _parts(site: Site, bodies: list[Body]) -> list[Part]:
    def is_plain(response: Any) -> bool:
        return not response.is_json and response.mimetype != "text/html"

    def has_text(response: Any) -> bool:
        # The page that goes with a redirect or an error is the same for every route.
        is_stock = b"</" in response.data and response.status_code >= 300
        return response.mimetype.startswith("text/") and bool(response.data) and not is_stock

    parts = [
        Part("status", "{0}.status_code"),
        Part("location", "{0}.location", lambda response: response.location),
        Part("type", "{0}.mimetype", is_plain),
        Part("header", "{0}.headers[{1}]", lambda response: response.headers.keys()),
        Part("body", "{0}.json", lambda response: response.is_json and response.data),
        Part("text", "{0}.text", has_text),
    ]
    names = {name for body in bodies for name in body.names}
    if "flash" in names:
        flashes = site.define(_FLASHES, "flashes", "flashed")
        parts.append(Part("messages", f"{{${flashes}}}({{client}})", lambda response: response.location))
    for key in users.session_keys(bodies):
        remembered = site.define(_REMEMBERED, "session_value", "remembered")
        parts.append(Part("session " + key, f'{{${remembered}}}({{client}}, "{key}")', is_state=True))
    return parts


ADAPTER = Adapter(claims=_claims, doors=_doors)
