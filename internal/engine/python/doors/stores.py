"""What the adapters of stores have in common."""

from __future__ import annotations

import inspect
import re
from typing import Any

from ..types.shapes import Param, Type
from .contract import Column, Table
from .site import Site

_HASH = re.compile(r"(hashed_|encrypted_)password|password(_hash(ed)?|_digest)|_?password")
_HASHER = re.compile(r"(get|make|create)_(password_hash|hashed_password)|hash_password")
_ISSUER = re.compile(r"(get|generate|create|make)_\w*(reset|confirm|verif|activat)\w*_token")
_VERIFIER = re.compile(r"(verify|check)_password")


def in_order(tables: list[Table]) -> list[Table]:
    """Puts each table after those that it must refer to."""
    by_name = {table.name: table for table in tables}
    ordered: dict[str, Table] = {}

    def place(table: Table, inside: tuple[str, ...]) -> None:
        for column in table.columns:
            if column.refers in by_name and column.refers not in (*inside, table.name):
                place(by_name[column.refers], (*inside, table.name))
        ordered.setdefault(table.name, table)

    for table in tables:
        place(table, ())
    return list(ordered.values())


def add_password(site: Site, table: Table) -> None:
    """Gives a table a column for the password itself, if the project's way of hashing one can be found."""
    hashed = next((column for column in table.columns if _HASH.fullmatch(column.param.name)), None)
    if hashed is None or table.model is None:
        return
    attribute = "{0}." + hashed.param.name
    check = next((f"{{0}}.{name}({{1}})" for name in dir(table.model) if _VERIFIER.fullmatch(name)), "")
    if hasattr(table.model, "set_password"):
        assign = "{0}.set_password({1})"
    elif isinstance(inspect.getattr_static(table.model, "password", None), property):
        assign = "{0}.password = {1}"
    elif hasher := _function(site, _HASHER):
        assign = f"{attribute} = {site.ref(hasher)}({{1}})"
        if not check and (verifier := _function(site, _VERIFIER)):
            # Some also return a newer hash.
            first = "[0]" if "tuple" in str(inspect.signature(verifier).return_annotation).lower() else ""
            check = f"{site.ref(verifier)}({{1}}, {attribute}){first}"
    else:
        return
    name = "raw_password" if hashed.param.name == "password" else "password"
    table.columns.append(Column(Param(name, Type("str"), True), hashed.stored, assign=assign, check=check))


def add_tokens(site: Site, table: Table) -> None:
    """Gives the table of users a column for each token that the project mails to one, as to reset a password."""
    names = [column.param.name for column in table.columns]
    if table.model is None or "email" not in names:
        return
    issuers = {name: f"{{0}}.{name}()" for name in dir(table.model) if _ISSUER.fullmatch(name)}
    if function := _function(site, _ISSUER):
        taken = next(iter(inspect.signature(function).parameters), "")
        argument = {"email": "{0}.email", "user_id": "{0}.id", "user": "{0}"}.get(taken)
        issuers.update({function.__name__: f"{site.ref(function)}({argument})"} if argument else {})
    table.columns += [Column(Param(name, Type("str"), True), "", issue=issue) for name, issue in issuers.items()]


def _function(site: Site, name: re.Pattern[str]) -> Any:
    site.load(rf"(?m)^def (?:{name.pattern})\(")
    found = site.variables(lambda value: inspect.isfunction(value) and name.fullmatch(value.__name__))
    return found[0][2] if found else None
