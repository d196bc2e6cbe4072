"""What a teacher is asked to confirm: a concept once per document, for the passages shown."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.reviews import (
    CONCEPT_LINK,
    DOUBTFUL_CONCEPT_LINK,
    Evidence,
    Excerpt,
    TaskStated,
)
from journey_extract.concepts.links import Link, grouped

# More than anyone would read, and few enough to keep an event small.
MOST_PASSAGES = 40


def kind_of(link: Link, threshold: float) -> str:
    """Doubtful links have a task of their own, so that confirming in bulk can leave them out."""
    return CONCEPT_LINK if link.confidence >= threshold else DOUBTFUL_CONCEPT_LINK


def task_id(link: Link, threshold: float) -> UUID:
    return derived_id(link.document, link.concept, kind_of(link, threshold))


def restated(
    links: Sequence[Link], stated: Mapping[UUID, TaskStated], threshold: float
) -> list[TaskStated]:
    """The tasks of a document that differ from what review was last told."""
    wanted = {task: before.model_copy(update={"closed": True}) for task, before in stated.items()}
    for task, together in grouped(links, lambda link: task_id(link, threshold)).items():
        version = stated[task].version if task in stated else 1
        wanted[task] = _task(task, version, together[:MOST_PASSAGES], threshold)
    return [
        now if task not in stated else now.model_copy(update={"version": now.version + 1})
        for task, now in wanted.items()
        if now != stated.get(task)
    ]


def _task(task: UUID, version: int, links: Sequence[Link], threshold: float) -> TaskStated:
    best = links[0]
    return TaskStated(
        task=task,
        version=version,
        owner="extract",
        kind=kind_of(best, threshold),
        course=best.course,
        document=best.document,
        subject=best.concept,
        parts=tuple(sorted(str(link.chunk) for link in links)),
        title=best.name,
        evidence=Evidence(
            summary=best.definition,
            provider=best.provider,
            confidence=best.confidence,
            excerpts=tuple(Excerpt.model_validate(link.model_dump()) for link in links),
        ),
        # The surest first, and among equals the one that more passages teach.
        priority=best.confidence + len(links) / 100_000,
    )
