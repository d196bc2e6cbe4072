from enum import StrEnum
from uuid import UUID

from journey_contracts.roles import PeopleRequest
from journey_curriculum.chains.chain import Chain, Signer, chain_of
from journey_curriculum.chains.tracing import Tracer
from journey_curriculum.plans.access import PastOffering
from journey_curriculum.storage import changed
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("chains")


class ChainSubject(StrEnum):
    ITEM = "item"
    CHUNK = "chunk"
    CONCEPT = "concept"
    OBJECTIVE = "objective"
    ILO = "ilo"


_TRACE = {
    ChainSubject.ITEM: Tracer.item,
    ChainSubject.CHUNK: Tracer.chunk,
    ChainSubject.CONCEPT: Tracer.concept,
    ChainSubject.OBJECTIVE: Tracer.objective,
    ChainSubject.ILO: Tracer.ilo,
}


@routes.get("/v1/chains/{kind}/{subject}", STAFF)
async def get_chain(
    kind: ChainSubject, subject: UUID, ctx: Context, offering: PastOffering = None
) -> Chain:
    """Every link from passages to standards that goes through it, with who approved it and when."""
    async with ctx.work() as work:
        links = await _TRACE[kind](Tracer(work, ctx.caller, offering), subject)
    asked = PeopleRequest(
        people=tuple({it.id for k in links for it in (k.approved, k.mapped) if it})
    )
    names = await ctx.runtime.client.ask(
        ctx.caller.institution, "accounts", "/internal/people/names", dict[UUID, str], body=asked
    )

    def named(signer: Signer | None) -> Signer | None:
        return changed(signer, name=names.get(signer.id)) if signer else None

    return chain_of(
        changed(link, approved=named(link.approved), mapped=named(link.mapped)) for link in links
    )
