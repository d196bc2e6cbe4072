"""Ranks what has changed in a plan since it was last ranked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.base import BUILTIN, derived_id
from journey_curriculum.frameworks.editions import MAPPED, HeldEdition
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, Slo, Suggestion
from journey_curriculum.suggesting.claude import ClaudeRanker
from journey_curriculum.suggesting.entries import MOST_SUGGESTED, descriptions, rank_entries
from journey_curriculum.suggesting.fulfilment import rank_ilos
from journey_curriculum.suggesting.vectors import Embed, best, confidence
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


@dataclass(frozen=True)
class Ranker:
    embed: Embed
    claude: ClaudeRanker | None

    async def ilos_for(self, plan: Plan, slos: Sequence[Slo]) -> list[Ranked]:
        ilos = plan.ordered_ilos
        if not (ilos and slos):
            return [() for _ in slos]
        peers = [slo for slo in plan.slos.values() if slo.status is not Approval.REJECTED]
        texts, levels = [slo.full_text for slo in peers], [_level(slo) for slo in peers]
        shares = await rank_ilos(texts, levels, [ilo.text for ilo in ilos], self.embed)
        rows = {slo.id: row for slo, row in zip(peers, shares, strict=True)}
        keys = [str(ilo.id) for ilo in ilos]
        builtin = [
            tuple(
                Suggestion(target=keys[at], confidence=confidence(row[at]), provider=BUILTIN)
                for at in best(row, MOST_SUGGESTED)
            )
            for row in (rows[slo.id] for slo in slos)
        ]
        statements = [f"{slo.full_text} (Bloom level {_level(slo)} of 6)" for slo in slos]
        return await self._by_claude(statements, {str(it.id): it.text for it in ilos}, builtin)

    async def entries_for(self, texts: Sequence[str], edition: HeldEdition) -> list[Ranked]:
        titles = {code: each[0] for code, each in descriptions(edition).items()}
        return await self._by_claude(texts, titles, await rank_entries(texts, edition, self.embed))

    async def _by_claude(
        self, statements: Sequence[str], candidates: Mapping[str, str], builtin: Sequence[Ranked]
    ) -> list[Ranked]:
        ranked = await self.claude.rank(statements, candidates) if self.claude else {}
        return [ranked.get(text, own) for text, own in zip(statements, builtin, strict=True)]


def _level(slo: Slo) -> int:
    return int(slo.bloom.target) if slo.bloom else UNDERSTAND
