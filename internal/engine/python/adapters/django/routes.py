"""Django's views and REST framework's, requested through their test clients."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator
from typing import Any

from ...doors import inputs
from ...doors.contract import Door, Part, SignIn
from ...doors.site import Site
from ...types.shapes import Param, Type
from ...types.sources import Body, unwrap
from .. import part
from . import forms

_API_CLIENT = '''
@{pytest:}.fixture
def {name}():
    """A client of the API."""
    return {rest_framework.test:APIClient}()
'''
_MESSAGES = '''
def {name}(response):
    """Returns the messages that the next page will show."""
    return [str(message) for message in {django.contrib.messages:get_messages}(response.wsgi_request)]
'''
_METHODS = ("get", "post", "put", "patch", "delete")
_ACTIONS = ("list", "retrieve", "create", "partial_update", "destroy")
# The methods that a view's class calls on the way, and the kinds of request that get to each.
_HOOKS = {
    **dict.fromkeys(["get_queryset", "get_context_data", "get_object", "filter_queryset"], "get"),
    **dict.fromkeys(["form_valid", "get_success_url", "perform_create"], "post"),
    **{"perform_update": "patch", "perform_destroy": "delete"},
}


def _patterns(patterns: Any, prefix: str = "", converters: Any = None) -> Iterator[tuple[str, dict[str, Any], Any]]:
    """Returns each address, with the converters of its variables and its view."""
    for entry in patterns:
        regex = prefix + entry.pattern.regex.pattern.removeprefix("^")
        known = {**(converters or {}), **entry.pattern.converters}
        if hasattr(entry, "url_patterns"):
            yield from _patterns(entry.url_patterns, regex, known)
            continue
        for address, names in part("django.utils.regex_helper:normalize")(regex)[:1]:
            if "format" not in names:
                yield (
                    "/" + re.sub(r"%\((\w+)\)s", r"{\1}", address),
                    {name: known.get(name) for name in names},
                    entry.callback,
                )


def _handlers(site: Site, view: Any) -> Iterator[tuple[str, Any]]:
    """Returns each method that a view answers, with the functions of the project that it then runs."""
    kind = getattr(view, "cls", None) or getattr(view, "view_class", None)
    if kind is None:
        source = "".join(ast.unparse(body.node) for body in site.sources.layers(view)[-1:])
        is_only_post = "require_POST" in source
        for method in ["get"] * (not is_only_post) + ["post"] * ("POST" in source):
            yield method, view
        return
    actions = getattr(view, "actions", None) or {
        m: m for m in _METHODS if m in kind.http_method_names and hasattr(kind, m)
    }
    for method, action in actions.items():
        hooks = [hook for hook, through in _HOOKS.items() if through == method and action in (method, *_ACTIONS)]
        for name in (action, *hooks) if method in _METHODS else ():
            yield method, getattr(kind, name, None)


def _all(site: Site) -> list[tuple[str, dict[str, Any], Any, str, Any]]:
    if site.typer.conventions is None:
        return []
    patterns = _patterns(part("django.urls:get_resolver")().url_patterns)
    found = [(*route, method, function) for route in patterns for method, function in _handlers(site, route[2])]
    return [entry for entry in found if (body := site.sources.body(entry[-1])) and body.path == site.module.__file__]


def claims(site: Site, body: Body) -> bool:
    return any(unwrap(entry[-1]) is body.function for entry in site.once(_all))


def doors(site: Site) -> Iterator[Door]:
    entries = site.once(_all)
    for address, converters, view, method, function in entries:
        # A list shows more of a hook than one of its items does.
        if "{" in address and any("{" not in other[0] and other[3:] == (method, function) for other in entries):
            continue
        kind = getattr(view, "cls", None) or getattr(view, "view_class", None)
        is_api = hasattr(view, "cls")
        bodies = inputs.reached(site, function)
        client = "{$client}"
        if is_api:
            own = site.made(lambda value: isinstance(value, part("rest_framework.test:APIClient")))
            annotation = "{rest_framework.test:APIClient}"
            client = (
                f"{{${site.use(own[0]) if own else site.define(_API_CLIENT, 'api_client', annotation=annotation)}}}"
            )
        yield Door(
            function=function,
            kind="route",
            method=method.upper(),
            address=address,
            params=_request(site, converters, method, bodies, kind, is_api),
            client=client,
            call=["{client}." + method],
            keywords={
                "form": ["data"],
                "json": ["data", 'format="json"' if is_api else 'content_type="application/json"'],
            },
            parts=_parts(site, bodies),
            sign_ins=[SignIn(statement=f"{client}.{'force_authenticate' if is_api else 'force_login'}({{0}})")],
            passes=[kind, *forms.checkers(bodies, kind)],
        )


def _request(
    site: Site, converters: dict[str, Any], method: str, bodies: list[Body], kind: Any, is_api: bool
) -> list[Param]:
    kinds = {"IntConverter": Type("int"), "UUIDConverter": inputs.formal("uuid")}
    parts: dict[str, list[Param] | Type | None] = {
        "path": [
            Param(name, kinds.get(type(converter).__name__) or Type("str")) for name, converter in converters.items()
        ],
        "query": inputs.read(site, bodies, r"(self\.)?request\.(GET|query_params)"),
        "headers": inputs.read(site, bodies, r"(self\.)?request\.headers"),
    }
    if method not in ("get", "delete"):
        data = inputs.read(
            site, bodies, r"(self\.)?request\.data|json\.loads\((self\.)?request\.body.*\)", are_texts=False
        )
        is_action = bool(data) and not forms.checkers(bodies, None)
        checked = [] if is_action else forms.fields(bodies, kind, is_partial=method == "patch")
        parts["json"] = data + checked * is_api
        parts["form"] = inputs.read(site, bodies, r"(self\.)?request\.POST") + checked * (not is_api)
    return inputs.request(parts)


def _parts(site: Site, bodies: list[Body]) -> list[Part]:
    def media(response: Any) -> str:
        return "" if response.streaming or not response.content else str(response.get("Content-Type", ""))

    def has_text(response: Any) -> bool:
        return media(response).startswith("text/") and not (b"</" in response.content and response.status_code >= 300)

    parts = [
        Part("status", "{0}.status_code"),
        Part("location", '{0}["Location"]', lambda response: response.has_header("Location")),
        Part("header", "{0}[{1}]", lambda response: response.headers.keys()),
        Part("body", "{0}.json()", lambda response: "json" in media(response)),
        Part("text", "{0}.content.decode()", has_text),
    ]
    if "django.contrib.messages" in sys.modules and any("messages" in body.names for body in bodies):
        helper = site.define(_MESSAGES, "messages_of")
        parts.append(Part("messages", f"{{${helper}}}({{0}})", lambda response: response.has_header("Location")))
    return parts
