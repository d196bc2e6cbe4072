"""People's names, which only accounts keeps. Both functions call it, so hold no work."""

from collections.abc import Iterable
from uuid import UUID

from journey_contracts.calls.accounts import NAMES, NamesRequest
from journey_runtime import ServiceContext, Unavailable


async def names_of(ctx: ServiceContext, people: Iterable[UUID]) -> dict[UUID, str]:
    """For a page, which can do without: it gives none while accounts is down."""
    try:
        return await require_names(ctx, people)
    except Unavailable:
        return {}


async def require_names(ctx: ServiceContext, people: Iterable[UUID]) -> dict[UUID, str]:
    """For a file or a report that must carry them: it raises Unavailable while accounts is down."""
    request = NamesRequest(people=tuple(set(people)))
    return await ctx.call(NAMES, request) if request.people else {}
