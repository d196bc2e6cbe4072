"""The verified chain below each ILO: its objectives, and the approved items that assess them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from journey_contracts.phrasing import natural_order
from journey_insights.compliance.assessments import OtherAssessment, assessments_in
from journey_insights.graph.memory import View, school_graph
from journey_insights.graph.records import COURSES, ILOS, ITEMS, SAT, SLOS, Ilo, Item, Slo
from journey_insights.graph.scope import Scope
from journey_runtime.runtime import Runtime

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
    sat: Collection[str]
    """The items that students have answered in the school year."""
    others: Mapping[str, Sequence[OtherAssessment]]
    """By objective."""

    def others_of(self, chain: Chain) -> list[OtherAssessment]:
        return [it for each in chain.objectives for it in self.others.get(each.slo.id, ())]


async def gather_evidence(
    runtime: Runtime, institution: UUID, view: View, scope: Scope
) -> Evidence:
    graph = school_graph(runtime, institution)
    answered = await graph.read(SAT, since=scope.since, until=scope.until)
    async with runtime.work(institution) as work:
        recorded = await assessments_in(work, scope.courses)
    others = defaultdict(list)
    for each in recorded:
        others[str(each.objective)].append(each)
    chains = view.derive(chains_of, (*KINDS, COURSES), scope.offering_ids)
    return Evidence(chains, {each.item for each in answered[SAT].values()}, dict(others))


def chains_of(view: View, offerings: frozenset[str]) -> list[Chain]:
    assessing = _assessing(view[ITEMS].values())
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


def _assessing(versions: Iterable[Item]) -> dict[str, list[tuple[Item, Signed]]]:
    """By objective. For a moment after an approval, the graph may hold two approved versions."""
    approved = sorted((each for each in versions if each.is_approved), key=lambda it: it.version)
    assessing = defaultdict(list)
    for _, item in sorted({each.item: each for each in approved}.items()):
        for slo, by, at in item.assesses:
            assessing[slo].append((item, Signed(by, at)))
    return assessing
