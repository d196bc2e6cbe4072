"""Ended terms: curriculum's records of them, laid over what the graph now holds."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, TypeVar, cast
from uuid import UUID

from journey_contracts.formatting import shortened
from journey_contracts.items import Assessed
from journey_contracts.term_records import OfferingPeriod, RecordedLink, TermEvidence
from journey_insights.graph import store
from journey_insights.graph.cache import GraphView
from journey_runtime import ServiceContext
from journey_school.terms import term_evidence

R = TypeVar("R")

_MOST_CACHED = 400
_UNIT_LABELS = {
    "school": "School",
    "program": "Program",
    "year": "AcademicYear",
    "phase": "CurricularPhase",
    "block": "Block",
}


def in_utc(moment: datetime) -> str:
    """As the graph holds a time."""
    return moment.astimezone(UTC).isoformat()


class EndedOffering:
    """One offering's record, in the shapes that are read from the graph."""

    def __init__(self, evidence: TermEvidence) -> None:
        course = str(evidence.course.id)
        offering = str(evidence.offering)
        self.recorded_at = evidence.recorded_at
        self.cause = evidence.cause
        self.term = evidence.term
        self.editions = evidence.editions
        self.above = tuple(
            store.UnitNode(str(unit.id), _UNIT_LABELS[unit.kind], unit.name, "", unit.position)
            for unit in evidence.units
        )
        self.course = store.CourseNode(
            course,
            evidence.course.code,
            evidence.course.title,
            offering,
            str(evidence.track) if evidence.track else None,
            self.above[0].id if self.above else "",
        )
        self.texts = {str(ilo.id): ilo.text for ilo in evidence.ilos} | {
            str(slo.id): f"{slo.code}: {slo.text}" if slo.code else slo.text
            for slo in evidence.objectives
        }
        self.addressed = {str(key) for slo in evidence.objectives for key in slo.concepts}
        # By concept, the session of each confirmed passage, if it had one.
        self.passages = {
            str(concept.id): [evidence.placements.get(chunk) for chunk in concept.chunks]
            for concept in evidence.concepts
        }
        documents = [store.DocumentNode(offering, course)] if evidence.has_material else []
        nodes: dict[store.NodeKind[Any], Iterable[Any]] = {
            store.COURSES: [self.course],
            store.DOCUMENTS: documents,
            store.ILOS: (
                store.IloNode(str(ilo.id), ilo.code, course, offering, _links(ilo.mappings))
                for ilo in evidence.ilos
            ),
            store.SLOS: (
                store.SloNode(
                    *(str(slo.id), shortened(slo.text), course, offering),
                    *(_links(slo.fulfills), _ids(slo.unverified)),
                )
                for slo in evidence.objectives
            ),
            store.SESSIONS: (
                store.SessionNode(
                    *(str(session.id), shortened(session.title), course, offering, session.week),
                    session.date.isoformat() if session.date else None,
                    hours=session.hours,
                    instructional_methods=session.instructional_methods,
                    assessment_methods=session.assessment_methods,
                    keywords=session.keywords,
                    section=str(session.section or ""),
                )
                for session in evidence.sessions
            ),
            store.CONCEPTS: (
                store.SubConceptNode(
                    id=str(concept.id),
                    name=concept.name,
                    courses=[course],
                    systems=list(concept.systems),
                    disciplines=list(concept.disciplines),
                    topics=list(concept.topics),
                    prerequisites=_ids(concept.prerequisites),
                    is_grounded=False,
                    page_rank=concept.page_rank,
                )
                for concept in evidence.concepts
            ),
            store.ITEMS: (
                store.ItemNode(
                    id=f"{version.item}/{version.version}",
                    item=str(version.item),
                    version=version.version,
                    course=course,
                    is_approved=not version.is_retired,
                    drafted_at=in_utc(version.drafted_at) if version.drafted_at else None,
                    flags=[],
                    targets=_ids(version.targets),
                    assesses=_assessed(version.assesses),
                )
                for version in evidence.items
            ),
        }
        self.nodes = {kind: {node.id: node for node in of_kind} for kind, of_kind in nodes.items()}


def _ids(keys: Iterable[UUID]) -> list[str]:
    return [str(key) for key in keys]


def _links(links: Iterable[RecordedLink]) -> list[store.ApprovedEdge]:
    return [(link.end, link.verified_by, in_utc(link.verified_at)) for link in links]


def _assessed(links: Iterable[Assessed]) -> list[store.ApprovedEdge]:
    return [
        (str(link.objective), str(link.verified_by), in_utc(link.verified_at)) for link in links
    ]


class RecordCache:
    """A record that is taken again has another time, so what is cached is never stale."""

    def __init__(self) -> None:
        self._records: OrderedDict[Hashable, EndedOffering] = OrderedDict()

    async def read(self, ctx: ServiceContext, period: OfferingPeriod) -> EndedOffering:
        key = ctx.institution, period.offering, period.recorded_at
        record = self._records.pop(key, None) or EndedOffering(await term_evidence(ctx, period))
        self._records[key] = record
        if len(self._records) > _MOST_CACHED:
            self._records.popitem(last=False)
        return record


class EndedTermsView(GraphView):
    """The graph with some courses as their records have them, or else those records alone."""

    def __init__(self, live: GraphView, records: Iterable[EndedOffering], *, alone: bool) -> None:
        self._live = live
        self._alone = alone
        self._laid = tuple(sorted(records, key=attrgetter("recorded_at", "course.id")))
        self._derived = live.derive(_empty_cache, (), self._laid, alone)

    def __getitem__(self, kind: store.NodeKind[R]) -> Mapping[str, R]:
        if kind not in self._laid[0].nodes:
            return self._live[kind]
        lay: Callable[..., Any] = _laid_over
        sources = () if self._alone else (kind,)
        return cast(Mapping[str, R], self._live.derive(lay, sources, kind, self._laid, self._alone))


def _empty_cache(view: GraphView, *key: Hashable) -> dict[Hashable, Any]:
    return {}


def _laid_over(
    view: GraphView, kind: store.NodeKind[Any], records: tuple[EndedOffering, ...], alone: bool
) -> dict[str, Any]:
    live = {} if alone else view[kind]
    if kind is store.CONCEPTS:
        return _concepts(live, records)
    ended = {record.course.id for record in records}
    nodes = {
        key: node for key, node in live.items() if kind is store.COURSES or node.course not in ended
    }
    for record in records:
        nodes |= record.nodes[kind]
    return nodes


def _concepts(
    live: Mapping[str, store.SubConceptNode], records: tuple[EndedOffering, ...]
) -> dict[str, store.SubConceptNode]:
    """A concept that several courses teach counts once, as the earliest record describes it."""
    ended = {record.course.id for record in records}
    concepts = {
        key: concept._replace(courses=[course for course in concept.courses if course not in ended])
        for key, concept in live.items()
    }
    for record in reversed(records):
        for key, concept in record.nodes[store.CONCEPTS].items():
            others = concepts[key].courses if key in concepts else []
            concepts[key] = concept._replace(courses=[*concept.courses, *others])
    return concepts
