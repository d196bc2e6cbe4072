"""The events that tell other services where and how a concept is taught."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.concepts import (
    ChunkLinked,
    ConceptLink,
    ConceptTeachingChanged,
    Coverage,
)
from journey_contracts.graph import Edge
from journey_contracts.outlines import CourseConceptChanged
from journey_contracts.usmle import LABELS, Axis
from journey_extract.concepts.concept import Concept, CourseUse
from journey_extract.concepts.links import PassageLink, group_links


def teaching_changed(
    concept: Concept,
    best_links: Sequence[PassageLink],
    uses: Sequence[CourseUse],
    tags: Sequence[Edge],
) -> ConceptTeachingChanged:
    taught_in = [link.course for link in best_links]
    courses = tuple(dict.fromkeys(taught_in + [use.course for use in uses]))
    definitions = (link.definition for link in best_links if _defines(link))
    return ConceptTeachingChanged(
        concept=concept.id,
        version=1,
        name=concept.name,
        courses=courses,
        confirmed=any(use.is_added for use in uses) or any(link.verified for link in best_links),
        confidence=max((link.confidence for link in best_links), default=0),
        definition=concept.stated.definition or next(definitions, ""),
        excerpts=tuple(link.excerpt for link in best_links if link.course == courses[0]),
        verified_chunks={use.course: use.verified_chunks for use in uses if use.verified_chunks},
        usmle_systems=_codes(tags, Axis.SYSTEM),
        usmle_disciplines=_codes(tags, Axis.DISCIPLINE),
        usmle_topics=_codes(tags, Axis.TOPIC),
    )


def course_concepts(concept: Concept, uses: Sequence[CourseUse]) -> list[CourseConceptChanged]:
    names = {"version": 1, "name": concept.name, "aliases": concept.aliases}
    return [
        CourseConceptChanged(**dict(use) | names, is_confirmed=bool(use.verified_chunks))
        for use in uses
        if use.is_taught or use.verified_chunks
    ]


def _defines(link: PassageLink) -> bool:
    return link.verified and link.coverage in (Coverage.DEFINITION, Coverage.MECHANISM)


def _codes(tags: Sequence[Edge], axis: Axis) -> tuple[str, ...]:
    return tuple(sorted({tag.end.id for tag in tags if tag.end.label == LABELS[axis]}))


def chunk_linked(chunk: UUID, links: Sequence[PassageLink], threshold: float) -> ChunkLinked:
    standing = [link for link in links if link.stands(threshold)]
    by_concept = group_links(standing, lambda link: link.concept)
    lesser = {
        link.concept: link.reader_confidence
        for link in sorted(links, key=lambda link: (link.reader_confidence, link.proposed))
        if link.verdict is None
        and link.reader_confidence >= threshold
        and link.concept not in by_concept
    }
    return ChunkLinked(
        chunk=chunk,
        version=1,
        links=tuple(map(_concept_link, by_concept.values())),
        lesser=tuple(
            ConceptLink(concept=concept, confidence=confidence, verified=False)
            for concept, confidence in lesser.items()
        ),
    )


def _concept_link(together: Sequence[PassageLink]) -> ConceptLink:
    confirmed = next((link for link in together if link.verified), None)
    return ConceptLink(
        concept=together[0].concept,
        formerly=tuple(sorted({was for link in together for was in link.formerly})),
        confidence=together[0].confidence,
        verified=confirmed is not None,
        verified_by=confirmed.decided_by if confirmed else None,
        verified_at=confirmed.decided_at if confirmed else None,
    )
