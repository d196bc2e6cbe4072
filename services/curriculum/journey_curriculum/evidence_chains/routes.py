from uuid import UUID

from journey_curriculum.evidence_chains.chain import chain_of
from journey_curriculum.evidence_chains.schemas import Chain, ChainSubject, Signer
from journey_curriculum.evidence_chains.tracer import Tracer
from journey_curriculum.plans.access import PastOffering
from journey_curriculum.plans.records import changed
from journey_runtime.http import STAFF, Context, Routes
from journey_school.people import names_of

routes = Routes("chains")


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
    signers = (signer for link in links for signer in (link.approved, link.mapped))
    names = await names_of(ctx, (signer.id for signer in signers if signer))

    def named(signer: Signer | None) -> Signer | None:
        return changed(signer, name=names.get(signer.id)) if signer else None

    return chain_of(
        changed(link, approved=named(link.approved), mapped=named(link.mapped)) for link in links
    )
