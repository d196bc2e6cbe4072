"""Each item's own USMLE tags, and a concept for one that names nothing that its course teaches."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.concepts import concept_of_term
from journey_contracts.courses import CourseChanged
from journey_contracts.items import Target
from journey_contracts.usmle import Axis
from journey_item_bank.deps import Deps
from journey_item_bank.items.version import Version
from journey_items.subject import TestedTerm, broad_term, question_clues, tested_terms
from journey_runtime import JobRun, Problem
from journey_runtime.read_models import latest
from journey_school.vectors import EmbedClient
from journey_terminology.usmle.tagger import scored_by_embed, tag_all


async def own_tags(
    run: JobRun[Deps], course: UUID, live: Sequence[Version]
) -> Mapping[UUID, dict[Axis, str]]:
    """Only what is new or untagged is tagged, and only if embed has a model to tag with."""
    stored = {version.item: version.own_usmle for version in live}
    wanted = [version for version in live if not (version.examined and version.own_usmle)]
    async with run.work() as work:
        state = await latest(work, CourseChanged, course)
    clues = [question_clues(version.content, state.title if state else "") for version in wanted]
    try:
        tagged = await tag_all(clues, scored_by_embed(run), run.deps.vocabulary)
    except Problem:
        return stored
    return stored | {
        version.item: {tag.axis: tag.code for tag in tags}
        for version, tags in zip(wanted, tagged, strict=True)
    }


async def vocabulary_targets(
    run: JobRun[Deps], unmatched: Sequence[Version], tags: Mapping[UUID, dict[Axis, str]]
) -> Mapping[UUID, Target]:
    """extract enters such a concept in its register when it hears of the item."""
    wanted = list(filter(_may_take_a_term, unmatched))
    terms = await tested_terms(
        [version.content for version in wanted], run.deps.vocabulary, EmbedClient(run)
    )
    return {
        version.item: Target(
            concept=concept_of_term(run.institution, term.id),
            name=term.name,
            confidence=term.confidence,
            term=term.id,
        )
        for version, named in zip(wanted, terms, strict=True)
        if (term := named or _cell_of(version, tags[version.item]))
    }


def _cell_of(version: Version, usmle: Mapping[Axis, str]) -> TestedTerm | None:
    """An edit that names no term keeps the earlier concept."""
    return None if version.version > 1 and version.placement.concepts else broad_term(usmle)


def _may_take_a_term(version: Version) -> bool:
    """Not in the place of a person's choice, nor of a taught concept from before an edit."""
    placed = version.placement
    has_taught = version.version > 1 and any(target.term is None for target in placed.concepts)
    return version.is_imported and not (version.needs_key or placed.concepts_by or has_taught)
