"""Refusing a write that was made from an older state, as from a form that was left open."""

import hashlib
import json
from typing import Annotated

from fastapi import Depends, Header, Request
from pydantic_core import to_jsonable_python

from journey_runtime.failures.problems import Problem
from journey_runtime.http.context import RequestContext
from journey_runtime.work import Deps

# The etag of what has not been set yet, for the form that sets it first.
UNSET = "unset"


def etag_of(*values: object) -> str:
    """Give it what a form can change, so that no other change makes the form stale.

    Lists count in their order, so sort those whose order means nothing.
    """
    written = json.dumps(to_jsonable_python(values), sort_keys=True)
    return hashlib.sha256(written.encode()).hexdigest()[:20]


class ConditionalRequestContext(RequestContext[Deps]):
    def __init__(self, request: Request, if_match: str | None) -> None:
        super().__init__(request, request.headers.get("idempotency-key"))
        self._if_match = if_match

    def require_unchanged(self, etag: str) -> None:
        """Call it under the lock that the write holds. Without If-Match, any state will do."""
        if self._if_match is None:
            return
        # A proxy that compresses a reply marks its ETag as weak.
        shown = {tag.strip().removeprefix("W/").strip('"') for tag in self._if_match.split(",")}
        if not shown & {etag, "*"}:
            detail = "Nothing was saved, because this has been changed since you opened it."
            raise Problem(412, "changed-since", detail)


async def _conditional_context(
    request: Request,
    if_match: Annotated[
        str | None,
        Header(description="The `etag` that you read. If it has changed since, the reply is 412."),
    ] = None,
) -> ConditionalRequestContext:
    return ConditionalRequestContext(request, if_match)


# For a route that overwrites what a person was shown.
ConditionalContext = Annotated[ConditionalRequestContext[Deps], Depends(_conditional_context)]
