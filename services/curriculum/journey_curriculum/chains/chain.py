from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from pydantic import AwareDatetime

from journey_contracts.base import Model
from journey_contracts.formatting import shortened
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    IMPORTED,
    IloRecord,
    LinkState,
    Signature,
    Slo,
)
from journey_school.editions import MAPPED


class ChainNode(Model):
    label: str
    """As in the graph."""
    id: str
    name: str


class Standing(StrEnum):
    APPROVED = "approved"
    AUTOMATIC = "automatic"
    DRAFT = "draft"


class Signer(Model):
    id: UUID
    name: str | None = None
    at: AwareDatetime
    by_import: bool = False

    @classmethod
    def of(cls, signature: Signature | None) -> "Signer | None":
        if signature is None:
            return None
        by, is_import = signature.by.removeprefix(IMPORTED), signature.by.startswith(IMPORTED)
        return cls(id=UUID(by), at=signature.at, by_import=is_import)


class ChainLink(Model):
    start: ChainNode
    type: str
    end: ChainNode
    standing: Standing
    """`automatic` needs no approval, though a person can overrule it. `draft` waits for one."""
    approved: Signer | None = None
    mapped: Signer | None = None
    provider: str | None = None
    confidence: float | None = None


class Chain(Model):
    links: list[ChainLink]
    """From passages to standards."""
    complete: bool
    """Whether links that are no drafts lead all the way from a passage to an LCME element."""
    gap: str | None
    """The first link that is missing."""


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
    by_start: dict[ChainNode, list[ChainLink]] = {}
    for link in dict.fromkeys(links):
        by_start.setdefault(link.start, []).append(link)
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
        how = MAPPED[mapping.framework]
        name = f"{mapping.code} {mapping.title}".strip() + f" (edition: {mapping.edition})"
        yield ChainLink(
            start=_ilo_node(plan, ilo),
            type=how.edge,
            end=ChainNode(label=how.label, id=mapping.node, name=name),
            standing=Standing.APPROVED,
            approved=Signer.of(mapping.decided),
        )
