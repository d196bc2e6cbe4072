"""Ended terms: curriculum's records of them, laid over what the graph now holds."""

from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Mapping
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar, cast
from uuid import UUID

from journey_contracts.formatting import shortened
from journey_contracts.items import Assessed
from journey_contracts.term_records import OfferingPeriod, RecordedLink, TermEvidence
from journey_insights.graph.memory import View
from journey_insights.graph.records import (
    CONCEPTS,
    COURSES,
    DOCUMENTS,
    ILOS,
    ITEMS,
    SESSIONS,
    SLOS,
    Approved,
    Concept,
    Course,
    Ilo,
    Item,
    Kind,
    Resource,
    Session,
    Slo,
    Unit,
)
from journey_runtime import Runtime

R = TypeVar("R")

_MOST_KEPT = 400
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


class Recorded:
    """One offering's record, in the shapes that are read from the graph."""

    def __init__(self, evidence: TermEvidence) -> None:
        course = str(evidence.course.id)
        offering = str(evidence.offering)
        self.recorded_at = evidence.recorded_at
        self.cause = evidence.cause
        self.term = evidence.term
        self.editions = evidence.editions
        self.above = tuple(
            Unit(str(unit.id), _UNIT_LABELS[unit.kind], unit.name, "", unit.position)
            for unit in evidence.units
        )
        self.course = Course(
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
        nodes: dict[Kind[Any], Iterable[Any]] = {
            COURSES: [self.course],
            DOCUMENTS: [Resource(offering, course)] if evidence.has_material else [],
            ILOS: (
                Ilo(str(ilo.id), ilo.code, course, offering, _links(ilo.mappings))
                for ilo in evidence.ilos
            ),
            SLOS: (
                Slo(
                    *(str(slo.id), shortened(slo.text), course, offering),
                    *(_links(slo.fulfills), _ids(slo.unverified)),
                )
                for slo in evidence.objectives
            ),
            SESSIONS: (
                Session(
                    *(str(session.id), shortened(session.title), course, offering, session.week),
                    session.date.isoformat() if session.date else None,
                )
                for session in evidence.sessions
            ),
            CONCEPTS: (
                Concept(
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
            ITEMS: (
                Item(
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
        self.nodes = {kind: {node.id: node for node in held} for kind, held in nodes.items()}


def _ids(keys: Iterable[UUID]) -> list[str]:
    return [str(key) for key in keys]


def _links(links: Iterable[RecordedLink]) -> list[Approved]:
    return [(link.end, link.verified_by, in_utc(link.verified_at)) for link in links]


def _assessed(links: Iterable[Assessed]) -> list[Approved]:
    return [
        (str(link.objective), str(link.verified_by), in_utc(link.verified_at)) for link in links
    ]


@asynccontextmanager
async def open_records(settings: object) -> AsyncIterator[OrderedDict[Hashable, Recorded]]:
    yield OrderedDict()


async def read_record(runtime: Runtime, institution: UUID, period: OfferingPeriod) -> Recorded:
    """One that is taken again has another time, so what is kept here is never stale."""
    kept = runtime.deps.records
    key = institution, period.offering, period.recorded_at
    if (record := kept.pop(key, None)) is None:
        path = f"/internal/offerings/{period.offering}/evidence"
        record = Recorded(await runtime.client.ask(institution, "curriculum", path, TermEvidence))
    kept[key] = record
    if len(kept) > _MOST_KEPT:
        kept.popitem(last=False)
    return record


class RecordedView(View):
    """The graph with some courses as their records have them, or else those records alone."""

    def __init__(self, live: View, records: Iterable[Recorded], *, alone: bool) -> None:
        self._live = live
        self._alone = alone
        self._laid = tuple(sorted(records, key=lambda held: (held.recorded_at, held.course.id)))
        self._derived = live.derive(_own_cache, (), self._laid, alone)

    def __getitem__(self, kind: Kind[R]) -> Mapping[str, R]:
        if kind not in self._laid[0].nodes:
            return self._live[kind]
        lay: Callable[..., Any] = _laid_over
        sources = () if self._alone else (kind,)
        return cast(Mapping[str, R], self._live.derive(lay, sources, kind, self._laid, self._alone))


def _own_cache(view: View, *key: Hashable) -> dict[Hashable, Any]:
    return {}


def _laid_over(
    view: View, kind: Kind[Any], records: tuple[Recorded, ...], alone: bool
) -> dict[str, Any]:
    live = {} if alone else view[kind]
    if kind is CONCEPTS:
        return _concepts(live, records)
    ended = {record.course.id for record in records}
    nodes = {key: node for key, node in live.items() if kind is COURSES or node.course not in ended}
    for record in records:
        nodes |= record.nodes[kind]
    return nodes


def _concepts(live: Mapping[str, Concept], records: tuple[Recorded, ...]) -> dict[str, Concept]:
    """A concept that several courses teach counts once, as the earliest record describes it."""
    ended = {record.course.id for record in records}
    concepts = {
        key: concept._replace(courses=[course for course in concept.courses if course not in ended])
        for key, concept in live.items()
    }
    for record in reversed(records):
        for key, concept in record.nodes[CONCEPTS].items():
            others = concepts[key].courses if key in concepts else []
            concepts[key] = concept._replace(courses=[*concept.courses, *others])
    return concepts
