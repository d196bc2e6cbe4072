"""The interface for ranking ILOs and framework entries, and the built-in ranker."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar
from uuid import UUID

from journey_contracts.base import derived_id
from journey_curriculum.frameworks.editions import FrameworkEdition
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, IloRecord, Slo, Suggestion
from journey_curriculum.suggestions.framework_entries import rank_entries, suggestions
from journey_curriculum.suggestions.ilo_ranking import fitting_ilos, rank_ilos
from journey_runtime import JobRun
from journey_school.editions import MAPPED
from journey_school.vectors import Embed

Ranked = tuple[Suggestion, ...]
Rankable = TypeVar("Rankable", Slo, IloRecord)


def slo_digests(plan: Plan) -> dict[UUID, UUID]:
    """What each objective's ranking depends on, apart from the course's other objectives."""
    ilos = sorted((ilo.id, ilo.text) for ilo in plan.ilos.values())
    shared = derived_id(ilos, plan.frameworks["ume"].entries)
    return {
        slo.id: derived_id(shared, slo.full_text, slo.bloom_level)
        for slo in plan.slos.values()
        if slo.status is not Approval.REJECTED
    }


def ilo_digests(plan: Plan) -> dict[UUID, UUID]:
    shared = derived_id(*(plan.frameworks[name].entries for name in MAPPED))
    return {ilo.id: derived_id(shared, ilo.text) for ilo in plan.ilos.values()}


def due_by_digest(
    records: Mapping[UUID, Rankable], digests: Mapping[UUID, UUID]
) -> dict[UUID, Rankable]:
    """Those that have changed since they were last ranked."""
    return {
        digest: records[key] for key, digest in digests.items() if _is_due(records[key], digest)
    }


def undecided_by_digest(plan: Plan) -> dict[UUID, Slo]:
    slos = {digest: plan.slos[key] for key, digest in slo_digests(plan).items()}
    return {digest: slo for digest, slo in slos.items() if slo.awaits_ilo}


def _is_due(record: Slo | IloRecord, digest: UUID) -> bool:
    lists = [record.suggestions] if isinstance(record, Slo) else record.suggestions.values()
    is_unjudged = any(suggestion.fits is None for ranked in lists for suggestion in ranked)
    return is_unjudged or record.ranked_for != digest


class RankingContext(NamedTuple):
    run: JobRun
    plan: Plan
    embed: Embed


class Ranker(Protocol):
    """Both give one ranking for each objective or text."""

    @property
    def weighs_peers(self) -> bool:
        """Whether an objective's ILOs depend on the course's other objectives."""

    async def ilos_for(self, context: RankingContext, slos: Sequence[Slo]) -> list[Ranked]: ...

    async def entries_for(
        self, context: RankingContext, texts: Sequence[str], edition: FrameworkEdition
    ) -> list[Ranked]: ...


class BuiltinRanker:
    weighs_peers = True

    async def ilos_for(self, context: RankingContext, slos: Sequence[Slo]) -> list[Ranked]:
        ilos = context.plan.ordered_ilos
        if not (ilos and slos):
            return [() for _ in slos]
        ilo_texts = [ilo.text for ilo in ilos]
        peers = [slo for slo in context.plan.slos.values() if slo.status is not Approval.REJECTED]
        levels = [slo.bloom_level for slo in peers]
        shares = await rank_ilos([slo.full_text for slo in peers], levels, ilo_texts, context.embed)
        rows = {slo.id: row for slo, row in zip(peers, shares, strict=True)}
        fits = await fitting_ilos([slo.full_text for slo in slos], ilo_texts, context.embed)
        targets = [str(ilo.id) for ilo in ilos]
        return [
            suggestions(targets, rows[slo.id], marks) for slo, marks in zip(slos, fits, strict=True)
        ]

    async def entries_for(
        self, context: RankingContext, texts: Sequence[str], edition: FrameworkEdition
    ) -> list[Ranked]:
        return await rank_entries(texts, edition, context.embed)
