"""From uploaded files to an approved question, in a teacher's place."""

from collections.abc import Sequence

from journey_cli import progress
from journey_cli.api import Api, Json, poll
from journey_cli.errors import CommandFailed
from journey_contracts.reviews import CONCEPT_LINK
from journey_runtime.terminal import note, progress_bars

# Declining is free, but each failed run may have been paid for.
_MOST_FAILED_RUNS = 3


def confirm(api: Api, course: str, documents: Sequence[Json]) -> list[Json]:
    """Returns the confirmed tasks, the surest first."""
    proposed = {
        task
        for document in documents
        for concept in api.get(f"/v1/documents/{document['id']}/concepts")["items"]
        if concept["status"] == "proposed"
        for task in concept["tasks"]
    }
    queue = poll(
        lambda: list(api.all("/v1/review/tasks", course=course)),
        lambda tasks: proposed <= {task["id"] for task in tasks},
    )
    # A syllabus names topics, and a lecture teaches them.
    teaching = [document for document in documents if document["kind"] != "syllabus"] or documents
    ids = {document["id"] for document in teaching}
    sure = [task for task in queue if task["kind"] == CONCEPT_LINK and task["document"] in ids]
    if not sure:
        raise CommandFailed(
            "No passage was found that explains a medical concept, so there is nothing to ask "
            "about. Try a file that defines or explains things in full sentences."
        )
    note(f"Confirming {len(sure)} links, and leaving {len(queue) - len(sure)} in the queue")
    reason = "Confirmed by the demo in a teacher's place."
    progress.decide_and_follow(api, [task["id"] for task in sure], "approve", reason)
    return sorted(sure, key=_surest_first)


def _surest_first(task: Json) -> tuple[float, int, str]:
    return -task["evidence"]["confidence"], -len(task["evidence"]["excerpts"]), task["title"]


def draft(api: Api, course: str, confirmed: Sequence[Json]) -> Json:
    failures = []
    with progress_bars() as bars:
        concepts = list(dict.fromkeys(task["subject"] for task in confirmed))
        trying = bars.add_task("Concepts tried", total=None)
        for concept in concepts:
            run = progress.run_to_end(api, course, concept)
            bars.advance(trying)
            if run["item"] is not None:
                return api.get(f"/v1/items/{run['item']}")
            note(f"No question on {run['concept_name']} ({run['status']})", style="dim")
            if run["status"] == "failed":
                failures.append(run["error"])
            if len(failures) == _MOST_FAILED_RUNS:
                break
    if failures:
        raise CommandFailed(f"Drafting failed: {failures[-1]}")
    raise CommandFailed(
        f"The built-in drafter could not write a fair question on any of the {len(concepts)} "
        f"concepts. For the last one: {run['error']} With JOURNEY_ANTHROPIC_API_KEY, Claude writes."
    )


def approve(api: Api, item: Json) -> Json:
    """It takes what is preselected. The next step chooses an objective if that is none."""
    progress.wait_until_queued(api, item["task"])
    reason = "Approved by the demo in a teacher's place."
    (decision,) = progress.decide_and_follow(api, [item["task"]], "approve", reason)["decisions"]
    if decision["problem"]:
        raise CommandFailed(f"The approval did not take effect: {decision['problem']}")
    return api.get(f"/v1/items/{item['id']}")
