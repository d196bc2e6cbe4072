"""Events take time, and nothing that was revoked or withdrawn a moment ago may be served."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple, Self
from uuid import UUID

from journey_contracts.calls.ingest import DOCUMENT_VERSIONS, DocumentVersionsRequest
from journey_contracts.calls.review import UNANSWERED_DECISIONS, UnansweredDecisionsRequest
from journey_extract.concepts.links import PassageLink
from journey_extract.deps import Deps
from journey_extract.verdicts.handlers import apply_decisions
from journey_extract.verified_teaching import store
from journey_runtime import Unavailable
from journey_runtime.http import RequestContext


class SourceFreshness(NamedTuple):
    outdated: set[UUID]
    """Documents that ingest has replaced or withdrawn, though the news has not arrived."""
    latest_versions: dict[UUID, int]

    @classmethod
    async def catch_up(cls, ctx: RequestContext[Deps], course: UUID) -> Self:
        """Applies the decisions that are still on their way. Call it before reading links."""
        unanswered, latest = await asyncio.gather(
            ctx.call(UNANSWERED_DECISIONS, UnansweredDecisionsRequest(course=course)),
            ctx.call(DOCUMENT_VERSIONS, DocumentVersionsRequest(course=course)),
        )
        # The check must work while Kafka is down, so it does not wait for these events.
        async with ctx.runtime.work(ctx.institution, ctx.actor) as work:
            if unanswered:
                await apply_decisions(work, unanswered)
            held = await store.complete_versions(work, course)
        outdated = {key for key, version in latest.items() if held.get(key, 0) < version}
        return cls(outdated, latest)

    def require(self, links: Iterable[PassageLink]) -> None:
        if any(link.document in self.outdated for link in links):
            raise Unavailable("a source has just changed, and extract has yet to take that in")
