"""Ranks what has changed in a plan since it was last ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.base import derived_id
from journey_curriculum.frameworks.editions import HeldEdition
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, IloRecord, Slo, Suggestion
from journey_curriculum.suggesting.claude import ClaudeRanker
from journey_curriculum.suggesting.entries import descriptions, rank_entries, suggestions
from journey_curriculum.suggesting.fulfilment import fitting_ilos, rank_ilos
from journey_school.editions import MAPPED
from journey_school.vectors import Embed
from journey_terminology.bloom.levels import UNDERSTAND

Ranked = tuple[Suggestion, ...]


def slo_digests(plan: Plan) -> dict[UUID, UUID]:
    """What each approved objective's ranking depends on. While it stays, so does the ranking."""
    ilos = sorted((ilo.id, ilo.text) for ilo in plan.ilos.values())
    shared = derived_id(ilos, plan.frameworks["ume"].entries)
    return {
        slo.id: derived_id(shared, slo.full_text, _level(slo))
        for slo in plan.slos.values()
        if slo.is_approved
    }


def ilo_digests(plan: Plan) -> dict[UUID, UUID]:
    shared = derived_id(*(plan.frameworks[name].entries for name in MAPPED))
    return {ilo.id: derived_id(shared, ilo.text) for ilo in plan.ilos.values()}


def is_due(record: Slo | IloRecord, digest: UUID) -> bool:
    lists = [record.suggestions] if isinstance(record, Slo) else record.suggestions.values()
    is_unjudged = any(suggestion.fits is None for ranked in lists for suggestion in ranked)
    return is_unjudged or record.ranked_for != digest


@dataclass(frozen=True)
class Ranker:
    embed: Embed
    claude: ClaudeRanker | None

    async def ilos_for(self, plan: Plan, slos: Sequence[Slo]) -> list[Ranked]:
        ilos = plan.ordered_ilos
        if not (ilos and slos):
            return [() for _ in slos]
        if self.claude:
            statements = [f"{slo.full_text} (Bloom level {_level(slo)} of 6)" for slo in slos]
            return await self.claude.rank(statements, {str(ilo.id): ilo.text for ilo in ilos})
        peers = [slo for slo in plan.slos.values() if slo.status is not Approval.REJECTED]
        texts, levels = [slo.full_text for slo in peers], [_level(slo) for slo in peers]
        shares = await rank_ilos(texts, levels, [ilo.text for ilo in ilos], self.embed)
        rows = {slo.id: row for slo, row in zip(peers, shares, strict=True)}
        fits = await fitting_ilos(
            [slo.full_text for slo in slos], [ilo.text for ilo in ilos], self.embed
        )
        targets = [str(ilo.id) for ilo in ilos]
        return [
            suggestions(targets, rows[slo.id], marks) for slo, marks in zip(slos, fits, strict=True)
        ]

    async def entries_for(self, texts: Sequence[str], edition: HeldEdition) -> list[Ranked]:
        if self.claude:
            titles = {code: each[0] for code, each in descriptions(edition).items()}
            return await self.claude.rank(texts, titles)
        return await rank_entries(texts, edition, self.embed)


def _level(slo: Slo) -> int:
    return int(slo.bloom.target) if slo.bloom else UNDERSTAND
