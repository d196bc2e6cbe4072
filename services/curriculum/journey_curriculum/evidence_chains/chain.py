from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.formatting import shortened
from journey_curriculum.evidence_chains.schemas import Chain, ChainLink, ChainNode, Signer, Standing
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import IloRecord, LinkState, Slo
from journey_school.editions import MAPPED


class _Step(NamedTuple):
    type: str
    forward: bool
    lack: str


_STEPS = (
    _Step("TEACHES_VERIFIED", True, "No passage is confirmed as teaching the concept."),
    _Step("ADDRESSED_BY", False, "No approved objective is addressed by a confirmed concept."),
    _Step("FULFILLS", True, "No mapping from the objective to an ILO has been verified."),
    _Step("ADDRESSES_LCME", True, "No admin has accepted an LCME element for the ILO."),
)
_STAGES = ("AssessmentItem", "ContentChunk", "Session", "SLO", "ILO")


def chain_of(links: Iterable[ChainLink]) -> Chain:
    by_start = map_reduce(dict.fromkeys(links), lambda link: link.start)
    starts = sorted(by_start, key=lambda start: _STAGES.index(start.label))
    ordered = [link for start in starts for link in by_start[start]]
    gap = _gap(ordered)
    return Chain(links=ordered, complete=gap is None, gap=gap)


def _gap(links: Sequence[ChainLink]) -> str | None:
    if all(link.end.label != "SubConcept" for link in links):
        return "No concept that the course teaches addresses the objective."
    reached: set[str] | None = None
    for step in _STEPS:
        pairs = [
            (link.start.id, link.end.id) if step.forward else (link.end.id, link.start.id)
            for link in links
            if link.type == step.type and link.standing is not Standing.DRAFT
        ]
        reached = {far for near, far in pairs if reached is None or near in reached}
        if not reached:
            return step.lack
    return None


def slo_node(slo: Slo) -> ChainNode:
    return ChainNode(label="SLO", id=str(slo.id), name=shortened(slo.text, 400))


def _ilo_node(plan: Plan, ilo: IloRecord) -> ChainNode:
    name = shortened(f"{plan.course.code} {ilo.label}", 400)
    return ChainNode(label="ILO", id=str(ilo.id), name=name)


def links_above(plan: Plan, slo: Slo, only: UUID | None = None) -> Iterator[ChainLink]:
    """Its session, its ILOs or one of them, and what those are mapped to."""
    if (session := plan.session_of(slo)) and session.is_approved:
        yield ChainLink(
            start=ChainNode(label="Session", id=str(session.id), name=session.title),
            type="HAS_SLO",
            end=slo_node(slo),
            standing=Standing.APPROVED,
            approved=Signer.of(slo.decided),
        )
    for link in slo.live_links:
        if only in (None, link.ilo):
            is_verified = link.state is LinkState.VERIFIED
            yield ChainLink(
                start=slo_node(slo),
                type="FULFILLS",
                end=_ilo_node(plan, plan.ilos[link.ilo]),
                standing=Standing.APPROVED if is_verified else Standing.DRAFT,
                approved=Signer.of(link.decided),
                mapped=Signer.of(link.mapped),
                confidence=link.ai_confidence,
            )
            yield from links_to_frameworks(plan, plan.ilos[link.ilo])


def links_to_frameworks(plan: Plan, ilo: IloRecord) -> Iterator[ChainLink]:
    for mapping in ilo.accepted:
        kind = MAPPED[mapping.framework]
        name = f"{mapping.code} {mapping.title}".strip() + f" (edition: {mapping.edition})"
        yield ChainLink(
            start=_ilo_node(plan, ilo),
            type=kind.edge,
            end=ChainNode(label=kind.label, id=mapping.node, name=name),
            standing=Standing.APPROVED,
            approved=Signer.of(mapping.decided),
        )
