"""The ways in which a Flask application knows who is asking."""

from __future__ import annotations

import ast
import inspect
import re
import sys
from types import FunctionType
from typing import Any

from ...doors.contract import SignIn, Table
from ...doors.site import Site
from ...types.sources import Body
from .. import part

_SESSION = '''
def {name}(client, user):
    """Signs a user in."""
    with client.session_transaction() as cookie:
        cookie["%s"] = %s
'''
_BEARER = '''
def {name}(%s):
    """Returns the headers of a request that bears a user's token."""
%s    return {"Authorization": f"Bearer {token}"}
'''
_BASIC = '''
def {name}(session, user):
    """Gives a user a password, and returns the headers of a request that states it."""
    %s
    session.commit()
    credentials = {base64:b64encode}(f"{user.%s}:correct-horse-9".encode()).decode()
    return {"Authorization": f"Basic {credentials}"}
'''
_LOGIN_KEY = "_user_id"
_OWN_KEY = r"""\bsession\[["'](\w*user\w*)["']\] ="""


def sign_ins(site: Site, app: Any, client: str) -> list[SignIn]:
    clients = site.made(lambda value: isinstance(value, part("flask.testing:FlaskClient")))
    headers = site.made(lambda value: type(value) is dict and "Authorization" in value)
    ways = [SignIn(client=f"{{${site.use(name)}}}") for name in clients if name != client and site.needs(name, client)]
    ways += [SignIn(headers=f"{{${site.use(name)}}}") for name in headers]
    if site.store is None or (users := site.store.users) is None:
        return ways
    own = [key for module in site.load(_OWN_KEY) for key in re.findall(_OWN_KEY, inspect.getsource(module))]
    for key in [_LOGIN_KEY] if hasattr(app, "login_manager") else own[:1]:
        column = "id" if key.endswith("id") or key == "user" else "username"
        value = "user.get_id()" if key == _LOGIN_KEY else users.read.replace("{0}", "user").replace("{1}", column)
        helper = site.define(_SESSION % (key, value), "sign_in", "sign_user_in")
        ways.append(SignIn(statement=f"{{${helper}}}({{${client}}}, {{0}})"))
    return ways + _with_headers(site, app, users, f"{{${site.store.need}}}")


def _with_headers(site: Site, app: Any, users: Table, session: str) -> list[SignIn]:
    ways = []
    if "flask-jwt-extended" in app.extensions:
        identity = "user" if site.modules.state("user_identity_loader") else "str(user.id)"
        token = f"    token = {{flask_jwt_extended:create_access_token}}(identity={identity})\n"
        ways.append(SignIn(headers=f"{{${site.define(_BEARER % ('user', token), 'bearer')}}}({{0}})"))
    for name, method in _methods(users.model):
        is_issuer = re.fullmatch(r"(get|generate|create|encode|make)_(auth_|access_|api_)?(token|jwt)", name)
        if is_issuer and all(p.default is not p.empty for p in list(inspect.signature(method).parameters.values())[1:]):
            helper = site.define(
                _BEARER % ("session, user", f"    token = user.{name}()\n    session.commit()\n"), "bearer"
            )
            ways.append(SignIn(headers=f"{{${helper}}}({session}, {{0}})"))
    names = [column.param.name for column in users.columns]
    assign = next((column.assign for column in users.columns if column.assign), "")
    if site.modules.state("HTTPBasicAuth") and assign:
        statement = assign.replace("{0}", "user").replace("{1}", '"correct-horse-9"')
        helper = site.define(_BASIC % (statement, "username" if "username" in names else "email"), "basic_auth_for")
        ways.append(SignIn(headers=f"{{${helper}}}({session}, {{0}})"))
    return ways


def _methods(model: type | None) -> list[tuple[str, Any]]:
    members = (member for base in getattr(model, "__mro__", ()) for member in vars(base).items())
    return [(name, member) for name, member in members if type(member) is FunctionType]


def callbacks(site: Site) -> list[Any]:
    """Returns the project's functions that the extensions for signing in call."""
    held = site.variables(
        lambda value: type(value).__module__.startswith(("flask_login", "flask_httpauth", "flask_jwt"))
    )
    return [
        member
        for _, _, value in held
        for member in getattr(value, "__dict__", {}).values()
        if site.sources.body(member)
    ]


def session_keys(bodies: list[Body]) -> list[str]:
    """Returns the keys of the session that some functions set or remove."""
    keys, session = [], sys.modules["flask"].session
    for body in bodies:
        keys += [_LOGIN_KEY] if {"login_user", "logout_user"} & body.names.keys() else []
        for node in body.nodes:
            is_stored = isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load)
            if is_stored and body.resolve_even_lazy(node.value) is session and isinstance(node.slice, ast.Constant):
                keys.append(str(node.slice.value))
    return [key for key in dict.fromkeys(keys) if key.isidentifier()]
