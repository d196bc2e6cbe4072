"""What a question may be written from, and what to confirm if there is nothing."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.concepts import Confirmation, TaughtConcept, VerifiedPassage
from journey_contracts.reviews import Verdict
from journey_extract.concepts.links import LinkWithText, PassageLink, group_links
from journey_extract.concepts.review_tasks import MOST_PASSAGES, has_task, task_id
from journey_terminology.names import fold

_MOST_TASKS_NAMED = 5


def taught_by(verified: Sequence[LinkWithText]) -> TaughtConcept:
    best = verified[0]
    names = dict.fromkeys(name for link in verified for name in (link.name, *link.aliases))
    passages = {link.chunk: link for link in reversed(verified)}
    return TaughtConcept(
        id=best.concept,
        name=best.title,
        aliases=tuple(name for name in names if fold(name) != fold(best.title)),
        type=best.type,
        # The term of a link that was split off is its former concept's.
        term=best.term if best.title == best.name else None,
        passages=tuple(
            VerifiedPassage(**dict(link)) for link in verified if passages[link.chunk] is link
        ),
    )


def still_verified(links: Sequence[PassageLink]) -> set[tuple[UUID, UUID]]:
    """Concepts with their chunks. What cites a link under a former concept has followed it."""
    present = {(link.concept, link.chunk) for link in links}
    verified = [link for link in links if link.verified]
    former = {(was, link.chunk) for link in verified for was in link.formerly}
    return {(link.concept, link.chunk) for link in verified} | (former - present)


def confirmations(links: Sequence[PassageLink], threshold: float) -> tuple[Confirmation, ...]:
    links = [link for link in links if has_task(link)]
    undecided = [link for link in links if link.verdict is not Verdict.REJECT]
    tasks = group_links(undecided or links, lambda link: task_id(link, threshold))
    return tuple(
        Confirmation(
            task=task,
            document=task_links[0].document,
            document_title=task_links[0].document_title,
            excerpts=tuple(link.excerpt for link in task_links[:MOST_PASSAGES]),
            rejected=not undecided,
        )
        for task, task_links in list(tasks.items())[:_MOST_TASKS_NAMED]
    )
