"""What the graph should hold of a plan."""

import datetime
from collections.abc import Iterator, Mapping
from uuid import UUID

from journey_contracts.class_sessions import SessionDetails
from journey_contracts.formatting import shortened
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import LinkState, Signature, Slo, SloTag
from journey_school.editions import MAPPED


def _properties(values: Mapping[str, object]) -> dict[str, Property]:
    def plain(value: object) -> Property:
        if isinstance(value, datetime.datetime):
            return value.astimezone(datetime.UTC).isoformat()
        if isinstance(value, tuple):
            return [str(entry) for entry in value]
        return value if isinstance(value, int | float) else str(value)

    return {name: plain(value) for name, value in values.items() if value not in (None, ())}


def node(ref: Ref, **properties: object) -> Node:
    return Node(ref=ref, properties=_properties(properties))


def edge(start: Ref, kind: str, end: Ref, **properties: object) -> Edge:
    return Edge(start=start, type=kind, end=end, properties=_properties(properties))


def _verified(signature: Signature | None) -> dict[str, object]:
    return {"verified_by": signature.by, "verified_at": signature.at} if signature else {}


def _within(plan: Plan) -> dict[str, object]:
    return {"course": plan.course.id, "offering": plan.offering.id, "term": plan.offering.term}


def course_patch(plan: Plan) -> Patch:
    course = plan.course
    ref = Ref("Course", str(course.id))
    stated = node(
        ref, code=course.code, name=course.title, offering=course.offering, track=course.track
    )
    above = edge(Ref("Block", str(course.block)), "HAS_COURSE", ref, stated_by=course.stated_by)
    edges = (above,) if course.block else ()
    return Patch(aggregate=f"course/{course.id}", nodes=(stated,), edges=edges)


def section_patch(plan: Plan, key: UUID) -> Patch:
    aggregate = f"section/{key}"
    ref = Ref("Section", str(key))
    if (section := plan.sections.get(key)) is None:
        return Patch(aggregate=aggregate)
    by = section.stated_by
    edges = [edge(Ref("Course", str(plan.course.id)), "HAS_SECTION", ref, stated_by=by)]
    if term := plan.offering.term:
        edges.append(edge(ref, "OFFERED_IN", Ref("AcademicTerm", str(term)), stated_by=by))
    stated = node(ref, name=section.name, number=plan.offering.number, **_within(plan))
    return Patch(aggregate=aggregate, nodes=(stated,), edges=tuple(edges))


def ilo_patch(plan: Plan, key: UUID) -> Patch:
    aggregate = f"ilo/{key}"
    ref = Ref("ILO", str(key))
    if (ilo := plan.ilos.get(key)) is None:
        return Patch(aggregate=aggregate)
    edges = [edge(Ref("Course", str(plan.course.id)), "HAS_ILO", ref, stated_by=ilo.stated.by)]
    for mapping in ilo.accepted:
        kind = MAPPED[mapping.framework]
        end = Ref(kind.label, mapping.node)
        edges.append(edge(ref, kind.edge, end, **_verified(mapping.decided)))
    stated = node(ref, name=ilo.code, **_within(plan))
    return Patch(aggregate=aggregate, nodes=(stated,), edges=tuple(edges))


def session_patch(plan: Plan, key: UUID) -> Patch:
    aggregate = f"session/{key}"
    ref = Ref("Session", str(key))
    session = plan.sessions.get(key)
    if session is None or not session.is_approved:
        return Patch(aggregate=aggregate)
    facts = session.model_dump(include={"week", "date", *SessionDetails.model_fields})
    stated = node(ref, name=shortened(session.title), **facts, **_within(plan))
    part = edge(ref, "PART_OF", Ref("Section", str(session.section)), **_verified(session.decided))
    return Patch(aggregate=aggregate, nodes=(stated,), edges=(part,))


def slo_patch(plan: Plan, key: UUID) -> Patch:
    aggregate = f"slo/{key}"
    ref = Ref("SLO", str(key))
    slo = plan.slos.get(key)
    if slo is None or not slo.is_approved:
        return Patch(aggregate=aggregate)
    stated = node(ref, name=shortened(slo.text), **_within(plan))
    return Patch(aggregate=aggregate, nodes=(stated,), edges=tuple(_slo_edges(plan, slo, ref)))


def _slo_edges(plan: Plan, slo: Slo, ref: Ref) -> Iterator[Edge]:
    def tagged(kind: str, end: Ref, tag: SloTag) -> Edge:
        if tag.stated:
            return edge(ref, kind, end, stated_by=tag.stated.by)
        return edge(ref, kind, end, provider=tag.provider, confidence=tag.confidence)

    if (session := plan.session_of(slo)) and session.is_approved:
        yield edge(Ref("Session", str(session.id)), "HAS_SLO", ref, **_verified(slo.decided))
    if slo.bloom:
        yield tagged("AT_BLOOM", Ref("BloomLevel", slo.bloom.target), slo.bloom)
    for tag in slo.ume:
        if tag.holds:
            entry = Ref("UME_Subcompetency", tag.node or tag.target)
            yield tagged("MAPS_TO_UME", entry, tag)
    for tag in slo.concepts:
        if tag.holds:
            yield tagged("ADDRESSED_BY", Ref("SubConcept", tag.target), tag)
    for link in slo.live_links:
        yield edge(
            ref,
            "FULFILLS",
            Ref("ILO", str(link.ilo)),
            mapped_by=link.mapped.by,
            mapped_at=link.mapped.at,
            ai_confidence=link.ai_confidence,
            **_verified(link.decided if link.state is LinkState.VERIFIED else None),
        )
