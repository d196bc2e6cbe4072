"""The verified chain below each ILO: its objectives, and the items that assess them."""

from collections import ChainMap, Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from journey_contracts.formatting import natural_order
from journey_insights.compliance.assessments import OtherAssessment, assessments_in
from journey_insights.graph.memory import View, school_graph
from journey_insights.graph.records import COURSES, ILOS, ITEMS, SAT, SLOS, Ilo, Item, Sat, Slo
from journey_insights.graph.school_year import SchoolYear
from journey_insights.graph.scope import Scope
from journey_runtime import Runtime

KINDS = (ILOS, SLOS, ITEMS)


class Signed(NamedTuple):
    by: str
    at: str


class Fulfilling(NamedTuple):
    slo: Slo
    verified: Signed
    items: Sequence[tuple[Item, Signed]]


class Chain(NamedTuple):
    ilo: Ilo
    course_code: str
    objectives: list[Fulfilling]
    items: set[str]
    unverified: int
    """Objectives whose mapping to it waits to be verified."""

    @property
    def label(self) -> str:
        return f"{self.course_code} {self.ilo.code}"


@dataclass(frozen=True)
class Evidence:
    chains: Sequence[Chain]
    sat: Mapping[str, Collection[int]]
    """By item, the versions that students have answered in the school year."""
    others: Mapping[str, Sequence[OtherAssessment]]
    """By objective."""
    texts: Mapping[str, str]
    """Of the ILOs and objectives of terms that have ended."""

    def version_sat(self, item: Item) -> int | None:
        """This one if it was sat, or else the latest that was."""
        versions = self.sat.get(item.item, ())
        return item.version if item.version in versions else max(versions, default=None)

    def others_of(self, chain: Chain) -> list[OtherAssessment]:
        return [it for each in chain.objectives for it in self.others.get(each.slo.id, ())]


async def read_sat(runtime: Runtime, institution: UUID, year: SchoolYear) -> Mapping[str, Sat]:
    """From the answers themselves even in an ended term, so that an erasure reaches it."""
    periods = tuple(
        (course, offered.answers_from, offered.answers_until)
        for course, offered in sorted(year.offerings.items())
    )
    return (await school_graph(runtime, institution).read(SAT, periods=periods))[SAT]


async def gather_evidence(
    runtime: Runtime, institution: UUID, view: View, scope: Scope
) -> Evidence:
    answered = await read_sat(runtime, institution, scope.year)
    ended = {record.course.id: record.recorded_at for record in scope.records}
    async with runtime.work(institution) as work:
        recorded = await assessments_in(work, {key: ended.get(key) for key in scope.courses})
    others = defaultdict(list)
    for each in recorded:
        others[str(each.objective)].append(each)
    retired_sat = frozenset(view.derive(_retired, (ITEMS,)).intersection(answered))
    chains = view.derive(chains_of, (*KINDS, COURSES), scope.offering_ids, retired_sat)
    texts = ChainMap(*(record.texts for record in scope.records))
    sat = defaultdict(set)
    for version in answered.values():
        sat[version.item].add(version.version)
    return Evidence(chains, dict(sat), dict(others), texts)


def _retired(view: View) -> set[str]:
    return {key for key, held in view[ITEMS].items() if held.assesses and not held.is_approved}


def chains_of(view: View, offerings: frozenset[str], retired_sat: frozenset[str]) -> list[Chain]:
    objectives = {key for key, slo in view[SLOS].items() if slo.offering in offerings}
    versions = (held for key, held in view[ITEMS].items() if held.is_approved or key in retired_sat)
    assessing = _assessing(versions, objectives)
    fulfilling, unverified = defaultdict(list), Counter[str]()
    for slo in view[SLOS].values():
        if slo.offering in offerings:
            unverified.update(slo.drafts)
            for ilo, by, at in slo.fulfills:
                fulfilling[ilo].append(Fulfilling(slo, Signed(by, at), assessing.get(slo.id, ())))
    chains = [
        Chain(
            ilo,
            view[COURSES][ilo.course].code,
            sorted(fulfilling[ilo.id], key=lambda each: (each.slo.name, each.slo.id)),
            {item.item for each in fulfilling[ilo.id] for item, _ in each.items},
            unverified[ilo.id],
        )
        for ilo in view[ILOS].values()
        if ilo.offering in offerings
    ]
    return sorted(
        chains, key=lambda it: (natural_order(it.course_code), natural_order(it.ilo.code))
    )


def _assessing(
    versions: Iterable[Item], objectives: Collection[str]
) -> dict[str, list[tuple[Item, Signed]]]:
    """By objective. An item counts once, in the last of these versions that assesses any."""
    linked = (held for held in versions if any(slo in objectives for slo, *_ in held.assesses))
    latest = {held.item: held for held in sorted(linked, key=lambda held: held.version)}
    assessing = defaultdict(list)
    for _, item in sorted(latest.items()):
        for slo, by, at in item.assesses:
            assessing[slo].append((item, Signed(by, at)))
    return assessing
