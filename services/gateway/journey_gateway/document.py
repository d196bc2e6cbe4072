"""One OpenAPI document from those of the services, and the service that each path belongs to."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from journey_runtime.http.routes import LARGEST_BODY, MAX_JSON_BYTES

Document = dict[str, Any]

_INTRODUCTION = (
    "Sign in at `POST /v1/tokens`, then give the `access_token` under **Authorize**. "
    "Each operation's `x-rule` says who may call it."
)


class ApiRoute(NamedTuple):
    pattern: re.Pattern[str]
    method: str
    service: str
    largest_body: int
    parameters: int


def merge(documents: Mapping[str, Document]) -> Document:
    merged: Document = {"paths": {}, "components": {}}
    for service, document in sorted(documents.items()):
        if service == "gateway":
            document = _with_accounts_names(document)
        merged["openapi"] = document["openapi"]
        merged["info"] = document["info"] | {"description": _INTRODUCTION}
        for path, operations in document.get("paths", {}).items():
            merged["paths"].setdefault(path, {}).update(operations)
        for kind, components in document.get("components", {}).items():
            merged["components"].setdefault(kind, {}).update(components)
    return merged


def _with_accounts_names(document: Document) -> Document:
    """A student's export has accounts' enrolments, which the API calls Enrolment-Output."""
    text = json.dumps(document).replace('schemas/Enrolment"', 'schemas/Enrolment-Output"')
    renamed: Document = json.loads(text)
    del renamed["components"]["schemas"]["Enrolment"]
    return renamed


def routes_of(documents: Mapping[str, Document]) -> list[ApiRoute]:
    """Paths with fewer parameters come first, so a fixed word beats a parameter."""
    routes = [
        ApiRoute(
            _pattern(path),
            method.upper(),
            service,
            operation.get(LARGEST_BODY, MAX_JSON_BYTES),
            path.count("{"),
        )
        for service, document in documents.items()
        for path, operations in document.get("paths", {}).items()
        for method, operation in operations.items()
    ]
    return sorted(routes, key=lambda route: route.parameters)


def _pattern(path: str) -> re.Pattern[str]:
    # A parameter is never "." or "..", which would lead to another route.
    parts = [
        r"(?!\.\.?(?:/|$))[^/]+" if part.startswith("{") else re.escape(part)
        for part in path.split("/")
    ]
    return re.compile("/".join(parts))
