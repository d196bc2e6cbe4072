"""When an imported item's concepts are matched to its words, and which versions take them.

Answers count for their version's concepts, so only a person's request moves an examined version.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.concepts import concept_of_term
from journey_contracts.courses import Alignment
from journey_contracts.items import Target
from journey_contracts.usmle import Axis
from journey_item_bank.alignment.placement import Placement
from journey_item_bank.items.content import key_text
from journey_item_bank.items.version import Version
from journey_items.subject import CELL_PREFIX, TestedTerm, broad_term


class Matches(NamedTuple):
    """What a version's words name, best first."""

    taught: Alignment
    term: TestedTerm | None
    usmle: Mapping[Axis, str]


def needs_matching(version: Version, versions: Sequence[Version]) -> bool:
    if not version.is_imported or version.placement.concepts_by:
        return False
    if version.placement.concepts_wanted:
        return True
    examined = [earlier for earlier in versions if earlier.examined]
    is_reworded = not examined or _matched_words(examined[-1]) != _matched_words(version)
    return is_reworded and not version.examined


def concepts_of(version: Version, found: Matches, institution: UUID) -> tuple[Target, ...]:
    """Those that its course teaches, or else a vocabulary term, or else its cell of the heatmap."""
    if found.taught.concepts:
        return tuple(
            Target(concept=concept.id, name=concept.name, confidence=concept.confidence)
            for concept in found.taught.concepts
        )
    earlier = version.placement.concepts
    term = found.term
    # The term of an earlier stem may be this version's key, so it is never carried over.
    has_term = any(target.term and not target.term.startswith(CELL_PREFIX) for target in earlier)
    if not earlier or has_term or version.placement.concepts_wanted:
        term = term or broad_term(found.usmle)
    elif not all(target.term for target in earlier):
        # An edit gives up a taught concept only if the question no longer names it.
        words = " ".join(
            [version.content.stem, *(option.text for option in version.content.options)]
        )
        if any(target.name.casefold() in words.casefold() for target in earlier):
            return earlier
    if term is None or version.needs_key:
        return earlier
    concept = concept_of_term(institution, term.id)
    return (Target(concept=concept, name=term.name, confidence=term.confidence, term=term.id),)


def with_concepts(
    versions: Sequence[Version], matched: Version, concepts: tuple[Target, ...]
) -> Placement:
    """`versions` are as they are now, and `matched` is as it was when its words were read."""
    before = versions[-1].placement
    if before.concepts_by:
        return before
    is_asked_for = matched.placement.concepts_wanted
    has_moved = _ids(before.concepts) != _ids(concepts)
    # A match of one version's words says nothing of the versions that have other words.
    kept = {
        version.version: before.version_concepts.get(version.version, before.concepts)
        for version in versions
        if not (is_asked_for and _matched_words(version) == _matched_words(matched))
        and (version.version in before.version_concepts or (has_moved and version.examined))
    }
    changes = {
        "concepts": concepts,
        "version_concepts": kept,
        "concepts_wanted": before.concepts_wanted and not is_asked_for,
    }
    return before.model_copy(update=changes)


def _ids(targets: Sequence[Target]) -> set[UUID]:
    return {target.concept for target in targets}


def _matched_words(version: Version) -> tuple[str, str]:
    return version.content.lead_in, key_text(version.content)
