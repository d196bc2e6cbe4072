"""A document's concepts as a teacher sees them."""

import math
from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_extract.concepts.concept import Concept
from journey_extract.concepts.links import PassageLink, group_links
from journey_extract.concepts.review_tasks import MOST_PASSAGES, has_task, task_id
from journey_extract.concepts.usmle_tags import lacks_a_cell
from journey_extract.main_concepts.schemas import ConceptInDocument, ConceptStatus, MainConcepts
from journey_terminology.names import fold


def listed(
    links: Sequence[PassageLink], register: Mapping[UUID, Concept], threshold: float
) -> list[ConceptInDocument]:
    """Takes one document's links, and gives its concepts by rank."""
    by_concept = group_links(links, lambda link: link.concept)
    concepts = [
        described(together, register[key], threshold) for key, together in by_concept.items()
    ]
    return sorted(concepts, key=lambda concept: concept.rank or math.inf)


def main_concepts(
    links: Sequence[PassageLink],
    register: Mapping[UUID, Concept],
    versions: Mapping[UUID, int],
    threshold: float,
) -> MainConcepts:
    concepts = listed(links, register, threshold)
    main = [concept for concept in concepts if concept.status is not ConceptStatus.MENTIONED]
    return MainConcepts(
        items=tuple(main),
        versions={
            task: versions[task] for concept in main for task in concept.tasks if task in versions
        },
        mentions=len(concepts) - len(main),
        needs_ranking=any(
            link.is_main is None and not (link.verdict or link.stated_by) for link in links
        ),
    )


def described(
    links: Sequence[PassageLink], concept: Concept, threshold: float
) -> ConceptInDocument:
    """Takes one concept's links in one document, the best first."""
    asked = [link for link in links if is_asked(link, threshold)]
    shown = (asked or links)[:MOST_PASSAGES]
    if _status(shown) is ConceptStatus.CONFIRMED:
        # Another version may have had some of them rejected.
        shown = [link for link in shown if link.verified]
    best = shown[0]
    names = {fold(name): name for link in links for name in (link.name, *link.aliases)}
    names.pop(fold(best.title), None)
    return ConceptInDocument(
        id=best.concept,
        name=best.title,
        aliases=tuple(names.values()),
        type=best.type,
        status=_status(shown) if asked else ConceptStatus.MENTIONED,
        rank=min((link.rank for link in links if link.rank), default=None),
        tasks=tuple(dict.fromkeys(task_id(link, threshold) for link in asked)),
        excerpts=tuple(link.excerpt for link in shown),
        tags=concept.tags,
        awaits_tags=lacks_a_cell(concept),
    )


def is_asked(link: PassageLink, threshold: float) -> bool:
    """An unranked document's doubtful links are mentions, although they still have tasks."""
    is_doubtful = link.is_main is None and link.confidence < threshold and not link.verdict
    return has_task(link) and not is_doubtful


def _status(links: Sequence[PassageLink]) -> ConceptStatus:
    if any(link.verdict is None for link in links):
        return ConceptStatus.PROPOSED
    is_confirmed = any(link.verified for link in links)
    return ConceptStatus.CONFIRMED if is_confirmed else ConceptStatus.REJECTED
