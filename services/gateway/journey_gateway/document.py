"""One OpenAPI document from those of the services, and the service that each path belongs to."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from journey_runtime.http.routes import LARGEST_BODY, MAX_JSON_BYTES

Document = dict[str, Any]

_INTRODUCTION = (
    "Sign in at `POST /v1/tokens`, then give the `access_token` under **Authorize**. "
    "Each operation's `x-rule` says who may call it."
)


class Route(NamedTuple):
    pattern: re.Pattern[str]
    method: str
    service: str
    largest_body: int


def merge(documents: Mapping[str, Document]) -> Document:
    merged: Document = {"paths": {}, "components": {}}
    for _, document in sorted(documents.items()):
        merged["openapi"] = document["openapi"]
        merged["info"] = document["info"] | {"description": _INTRODUCTION}
        for path, operations in document.get("paths", {}).items():
            merged["paths"].setdefault(path, {}).update(operations)
        for kind, components in document.get("components", {}).items():
            merged["components"].setdefault(kind, {}).update(components)
    return merged


def routes_of(documents: Mapping[str, Document]) -> list[Route]:
    """Paths with fewer parameters come first, so a fixed word beats a parameter."""
    described = [
        (path, method, service, operation.get(LARGEST_BODY, MAX_JSON_BYTES))
        for service, document in documents.items()
        for path, operations in document.get("paths", {}).items()
        for method, operation in operations.items()
    ]
    return [
        Route(_pattern(path), method.upper(), service, largest)
        for path, method, service, largest in sorted(described, key=lambda each: each[0].count("{"))
    ]


def _pattern(path: str) -> re.Pattern[str]:
    # A parameter is never "." or "..", which would lead to another route.
    parts = [
        r"(?!\.\.?(?:/|$))[^/]+" if part.startswith("{") else re.escape(part)
        for part in path.split("/")
    ]
    return re.compile("/".join(parts))
