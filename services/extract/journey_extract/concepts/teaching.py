"""What a question may be written from, and what to confirm if there is nothing."""

from collections.abc import Sequence

from journey_contracts.concepts import TaughtConcept, VerifiedPassage
from journey_contracts.reviews import Verdict
from journey_extract.concepts.links import Link, LinkWithText, grouped
from journey_extract.concepts.tasks import task_id

_MOST_TASKS_NAMED = 5


def taught_by(verified: Sequence[LinkWithText]) -> TaughtConcept:
    best = verified[0]
    return TaughtConcept(
        id=best.concept,
        name=best.name,
        aliases=tuple(dict.fromkeys(alias for link in verified for alias in link.aliases)),
        type=best.type,
        term=best.term,
        passages=tuple(VerifiedPassage.model_validate(link.model_dump()) for link in verified),
    )


def what_to_confirm(links: Sequence[Link], threshold: float) -> str:
    undecided = [link for link in links if link.verdict is not Verdict.REJECT]
    tasks = grouped(undecided or links, lambda link: task_id(link, threshold))
    named = [
        f"{task} ({best.cited_in(best.document_title)})"
        for task, (best, *_) in list(tasks.items())[:_MOST_TASKS_NAMED]
    ]
    cure = "Confirm" if undecided else "Its links were rejected. Undo that and confirm"
    return (
        f'No verified passage teaches "{links[0].name}" in this course. {cure} it in the review '
        f"queue, at POST /v1/review/tasks/{{task}}/decisions, with the task {' or '.join(named)}."
    )
