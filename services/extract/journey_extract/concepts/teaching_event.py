"""The event that tells other services where and how a concept is taught."""

from collections.abc import Sequence

from journey_contracts.concepts import ConceptTeachingChanged, Coverage
from journey_contracts.graph import Edge
from journey_contracts.usmle import LABELS, Axis
from journey_extract.concepts.concept import Concept, ConceptUses
from journey_extract.concepts.links import Link


def teaching_changed(
    concept: Concept, best_links: Sequence[Link], uses: ConceptUses, tags: Sequence[Edge]
) -> ConceptTeachingChanged:
    courses = tuple(dict.fromkeys([*(link.course for link in best_links), *uses.courses]))
    definitions = (link.definition for link in best_links if _defines(link))
    return ConceptTeachingChanged(
        concept=concept.id,
        version=1,
        name=concept.name,
        courses=courses,
        confirmed=uses.is_added or any(link.verified for link in best_links),
        confidence=max((link.confidence for link in best_links), default=0),
        definition=concept.stated.definition or next(definitions, ""),
        excerpts=tuple(link.excerpt for link in best_links if link.course == courses[0]),
        verified_chunks=uses.verified_chunks,
        usmle_systems=_codes(tags, Axis.SYSTEM),
        usmle_disciplines=_codes(tags, Axis.DISCIPLINE),
        usmle_topics=_codes(tags, Axis.TOPIC),
    )


def _defines(link: Link) -> bool:
    return link.verified and link.coverage in (Coverage.DEFINITION, Coverage.MECHANISM)


def _codes(tags: Sequence[Edge], axis: Axis) -> tuple[str, ...]:
    return tuple(sorted({tag.end.id for tag in tags if tag.end.label == LABELS[axis]}))
