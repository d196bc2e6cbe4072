"""The verified chain below each ILO: its objectives, and the items that assess them."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple, Self

from more_itertools import map_reduce

from journey_contracts.formatting import natural_order
from journey_insights.assessments.schemas import OtherAssessment
from journey_insights.assessments.store import assessments_in
from journey_insights.deps import Deps
from journey_insights.graph.cache import GraphView
from journey_insights.graph.school_year import SchoolYear
from journey_insights.graph.scope import CourseScope
from journey_insights.graph.store import (
    COURSES,
    ILOS,
    ITEMS,
    SAT,
    SLOS,
    IloNode,
    ItemNode,
    SatVersion,
    SloNode,
)
from journey_runtime import ServiceContext

KINDS = (ILOS, SLOS, ITEMS)


class SignOff(NamedTuple):
    by: str
    at: str

    @classmethod
    def of(cls, assessment: OtherAssessment) -> Self:
        return cls(str(assessment.recorded_by), assessment.recorded_at.isoformat())


class VerifiedObjective(NamedTuple):
    slo: SloNode
    verified: SignOff
    items: Sequence[tuple[ItemNode, SignOff]]


class IloChain(NamedTuple):
    ilo: IloNode
    course_code: str
    objectives: list[VerifiedObjective]
    items: set[str]
    unverified: int
    """Objectives whose mapping to it waits to be verified."""

    @property
    def label(self) -> str:
        return f"{self.course_code} {self.ilo.code}"


@dataclass(frozen=True)
class ChainEvidence:
    chains: Sequence[IloChain]
    sat: Mapping[str, Collection[int]]
    """By item, the versions that students have answered in the school year."""
    others: Mapping[str, Sequence[OtherAssessment]]
    """By objective."""
    texts: Mapping[str, str]
    """Of the ILOs and objectives of terms that have ended."""

    def version_sat(self, item: ItemNode) -> int | None:
        """This one if it was sat, or else the latest that was."""
        versions = self.sat.get(item.item, ())
        return item.version if item.version in versions else max(versions, default=None)

    def others_of(self, chain: IloChain) -> list[OtherAssessment]:
        return [other for slo, _, _ in chain.objectives for other in self.others.get(slo.id, ())]


async def read_sat(ctx: ServiceContext[Deps], year: SchoolYear) -> Mapping[str, SatVersion]:
    """From the answers themselves even in an ended term, so that an erasure reaches it."""
    periods = tuple(
        (course, offered.answers_from, offered.answers_until)
        for course, offered in sorted(year.offerings.items())
    )
    return (await ctx.deps.schools.read(ctx.institution, SAT, periods=periods))[SAT]


async def gather_evidence(
    ctx: ServiceContext[Deps], view: GraphView, scope: CourseScope
) -> ChainEvidence:
    answered = await read_sat(ctx, scope.year)
    ended = {record.course.id: record.recorded_at for record in scope.records}
    async with ctx.work() as work:
        recorded = await assessments_in(work, {key: ended.get(key) for key in scope.courses})
    others = map_reduce(recorded, lambda assessment: str(assessment.objective))
    retired_sat = frozenset(view.derive(_retired, (ITEMS,)).intersection(answered))
    chains = view.derive(chains_of, (*KINDS, COURSES), scope.offering_ids, retired_sat)
    texts = ChainMap(*(record.texts for record in scope.records))
    sat = map_reduce(answered.values(), attrgetter("item"), attrgetter("version"))
    return ChainEvidence(chains, dict(sat), dict(others), texts)


def _retired(view: GraphView) -> set[str]:
    return {key for key, item in view[ITEMS].items() if item.assesses and not item.is_approved}


def chains_of(
    view: GraphView, offerings: frozenset[str], retired_sat: frozenset[str]
) -> list[IloChain]:
    objectives = {key for key, slo in view[SLOS].items() if slo.offering in offerings}
    versions = (item for key, item in view[ITEMS].items() if item.is_approved or key in retired_sat)
    assessing = _assessing(versions, objectives)
    fulfilling = defaultdict(list)
    unverified = Counter[str]()
    for slo in view[SLOS].values():
        if slo.offering in offerings:
            unverified.update(slo.drafts)
            items = assessing.get(slo.id, ())
            for key, by, at in slo.fulfills:
                fulfilling[key].append(VerifiedObjective(slo, SignOff(by, at), items))
    chains = []
    for ilo in view[ILOS].values():
        if ilo.offering in offerings:
            below = sorted(fulfilling[ilo.id], key=attrgetter("slo.name", "slo.id"))
            assessed_by = {item.item for objective in below for item, _ in objective.items}
            code = view[COURSES][ilo.course].code
            chains.append(IloChain(ilo, code, below, assessed_by, unverified[ilo.id]))
    chains.sort(key=lambda chain: (natural_order(chain.course_code), natural_order(chain.ilo.code)))
    return chains


def _assessing(
    versions: Iterable[ItemNode], objectives: Collection[str]
) -> dict[str, list[tuple[ItemNode, SignOff]]]:
    """By objective. An item counts once, in the last of these versions that assesses any."""
    linked = (item for item in versions if any(slo in objectives for slo, *_ in item.assesses))
    latest = {item.item: item for item in sorted(linked, key=lambda item: item.version)}
    assessing = defaultdict(list)
    for _, item in sorted(latest.items()):
        for slo, by, at in item.assesses:
            assessing[slo].append((item, SignOff(by, at)))
    return assessing
