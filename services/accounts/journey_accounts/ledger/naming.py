"""Names for the entries that came without one. Each owner is asked once, as its entry is shown."""

import asyncio
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple
from uuid import UUID

from journey_accounts.ledger import store
from journey_accounts.ledger.store import AuditEntry
from journey_contracts.reviews import Verdict
from journey_runtime import Problem, Unavailable
from journey_runtime.http import RequestContext

_MOST_AT_ONCE = 50
_SECONDS = 5


class _Owner(NamedTuple):
    service: str
    path: str
    field: str


_CONCEPTS = _Owner("extract", "/v1/concepts", "name")
_QUESTIONS = _Owner("item-bank", "/v1/items", "stem")
# By the first part of the action.
_OWNERS = {
    "concept": _CONCEPTS,
    "prerequisite": _CONCEPTS,
    "standard_term": _CONCEPTS,
    "item": _QUESTIONS,
    "outside_id": _QUESTIONS,
    "exam": _Owner("exams", "/v1/exams", "title"),
    "document": _Owner("ingest", "/v1/documents", "title"),
}


async def learn_names(ctx: RequestContext, entries: Sequence[AuditEntry]) -> bool:
    """Whether any is new. An owner that is down is asked again the next time."""
    owners: dict[UUID, _Owner] = {}
    for entry in entries:
        subject, _, verb = entry.action.partition(".")
        # A decision's target is its task, whose title is in the detail.
        if subject not in _OWNERS or verb in tuple(Verdict):
            continue
        if entry.about is None:
            owners[entry.target] = _OWNERS[subject]
        if entry.mentions:
            owners[entry.mentions] = _OWNERS[subject]
    if not owners:
        return False
    async with ctx.work() as work:
        unknown = await store.never_looked_up(work, list(owners))
    names: dict[UUID, str | None] = {}

    async def ask(target: UUID, owner: _Owner) -> None:
        try:
            async with asyncio.timeout(_SECONDS):
                reply = await ctx.ask(owner.service, f"{owner.path}/{target}")
            names[target] = shorten(reply[owner.field], 80, placeholder="…")
        except Problem as problem:
            if problem.status == 404:
                names[target] = None
        except (Unavailable, TimeoutError):
            pass

    asked = [target for target in owners if target in unknown][:_MOST_AT_ONCE]
    await asyncio.gather(*(ask(target, owners[target]) for target in asked))
    async with ctx.work() as work:
        await store.keep_names(work, names)
    return any(names.values())
