"""What a teacher is asked to confirm: a concept once per document, for the passages shown."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.reviews import (
    CONCEPT_LINK,
    DOUBTFUL_CONCEPT_LINK,
    Evidence,
    TaskStated,
)
from journey_extract.concepts.links import PassageLink, group_links
from journey_extract.reading.proposal import EXPLAINED

# More than anyone would read, and few enough to keep an event small.
MOST_PASSAGES = 40


def has_task(link: PassageLink) -> bool:
    """A mention has none. A decision always keeps its task, so that it can be undone."""
    return link.is_main is not False or link.verdict is not None


def kind_of(link: PassageLink, threshold: float) -> str:
    """Only a link that was stored before ranking began can have a doubtful task."""
    is_doubtful = link.is_main is None and link.confidence < threshold
    return DOUBTFUL_CONCEPT_LINK if is_doubtful else CONCEPT_LINK


def task_id(link: PassageLink, threshold: float) -> UUID:
    return derived_id(link.document, link.proposed, kind_of(link, threshold))


def link_tasks(links: Sequence[PassageLink], threshold: float) -> list[TaskStated]:
    tasks = group_links(filter(has_task, links), lambda link: task_id(link, threshold))
    return [_task(task, together[:MOST_PASSAGES], threshold) for task, together in tasks.items()]


def _task(task: UUID, links: Sequence[PassageLink], threshold: float) -> TaskStated:
    best = links[0]
    by_concept = group_links(links, lambda link: link.concept)
    return TaskStated(
        task=task,
        version=1,
        owner="extract",
        kind=kind_of(best, threshold),
        course=best.course,
        document=best.document,
        subject=best.proposed,
        parts=tuple(sorted({link.part for link in links})),
        # After a split, its passages teach more than one concept.
        title=" / ".join(concept_links[0].title for concept_links in by_concept.values()),
        evidence=Evidence(
            summary=best.definition,
            provider=best.provider,
            confidence=None if best.stated_by else best.confidence,
            proposed_by=best.stated_by,
            excerpts=tuple(link.excerpt for link in links),
        ),
        priority=_priority(links),
    )


def _priority(links: Sequence[PassageLink]) -> float:
    """By rank, from 1 down to that of an explained link. Without one, the surest first."""
    best = links[0]
    if best.is_main and best.rank:
        return EXPLAINED + (1 - EXPLAINED) / best.rank
    return best.confidence + len(links) / 100_000
