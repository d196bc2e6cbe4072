"""What a service's routes are written with."""

from journey_runtime.http.confirmation import Confirmed, confirm_first, require_confirmed
from journey_runtime.http.context import Context, IdempotentContext, RequestContext
from journey_runtime.http.etags import (
    UNSET,
    ConditionalContext,
    ConditionalRequestContext,
    etag_of,
)
from journey_runtime.http.paging import Page, Paging, Window
from journey_runtime.http.routes import Routes, file_reply
from journey_runtime.http.rules import (
    ADMIN,
    ANY_ADMIN,
    ANY_PERSON,
    ANYONE,
    MEMBER,
    MENTOR,
    STAFF,
    STUDENT,
    SUPER_ADMIN,
    Rule,
)

__all__ = [
    "ADMIN",
    "ANYONE",
    "ANY_ADMIN",
    "ANY_PERSON",
    "MEMBER",
    "MENTOR",
    "STAFF",
    "STUDENT",
    "SUPER_ADMIN",
    "UNSET",
    "ConditionalContext",
    "ConditionalRequestContext",
    "Confirmed",
    "Context",
    "IdempotentContext",
    "Page",
    "Paging",
    "RequestContext",
    "Routes",
    "Rule",
    "Window",
    "confirm_first",
    "etag_of",
    "file_reply",
    "require_confirmed",
]
