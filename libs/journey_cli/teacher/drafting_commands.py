"""Drafting questions, one at a time or in a batch."""

from collections import Counter
from typing import Annotated

from cyclopts import Parameter

from journey_cli import progress
from journey_cli.api import Json
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.sign_in import course_id, signed_in
from journey_cli.teacher.commands import Course
from journey_cli.teacher.item_display import show_item
from journey_cli.teacher.task_display import note_shown, show_choices
from journey_contracts.items import Difficulty
from journey_runtime.terminal import AsJson, Switch, note, print_json, show

Shell = Annotated[str | None, Parameter(help="A task shell, such as mechanism or diagnosis.")]


def generate(
    concept: str,
    /,
    *more: str,
    course: Course = None,
    shell: Shell = None,
    difficulty: Difficulty | None = None,
    json: AsJson = False,
) -> None:
    """Draft a question on a concept whose teaching has been confirmed."""
    with signed_in() as api:
        note("Drafting…")
        name = " ".join([concept, *more])
        within = course_id(api, course)
        run = progress.run_to_end(api, within, name, shell=shell, difficulty=difficulty)
        if run["pause"]:
            raise BadInput(_to_confirm(run["pause"]))
        if run["item"] is None:
            raise CommandFailed(f"No question ({run['status']}): {run['error']}")
        item = api.get(f"/v1/items/{run['item']}")
        task = progress.wait_until_queued(api, item["task"])
    if json:
        print_json(item)
    else:
        show_item(item)
        show_choices(task)
        note_shown([task])
        show(f"To approve it: journey decide approve {item['task']}")


def _to_confirm(pause: Json) -> str:
    lines = [pause["message"]]
    for confirmation in pause["confirmations"]:
        lines += [f'  "{excerpt["quote"]}"' for excerpt in confirmation["excerpts"]]
        lines.append(
            f"  In {confirmation['document_title']}: journey decide approve {confirmation['task']}"
        )
    return "\n".join([*lines, "The question then appears in `journey tasks --kind item`."])


def batch(
    *concepts: str,
    course: Course = None,
    gaps: Switch = False,
    week: int | None = None,
    count: int | None = None,
    shell: Shell = None,
    difficulty: Difficulty | None = None,
    start: Switch = False,
    json: AsJson = False,
) -> None:
    """Plan and price questions on some concepts, a week, the gaps or the whole course.

    Parameters
    ----------
    gaps
        Only objectives and confirmed concepts that have no approved item.
    count
        By default, one for each objective or concept.
    start
        Write them. Without it, nothing is spent.
    """
    scope = "gaps" if gaps else "chosen" if concepts or week is not None else "course"
    request = {"scope": scope, "concepts": concepts, "week": week, "count": count}
    with signed_in() as api:
        path = f"/v1/courses/{course_id(api, course)}/batches"
        made = api.post(path, request | {"shell": shell, "difficulty": difficulty})
        for remark in made["left_out"]:
            note(remark)
        note(_price(made["estimate"]))
        if warning := made["estimate"].get("warning"):
            note(warning)
        if start:
            made = api.post(f"{made['status_url']}/actions", {"action": "start"})
            made = progress.batch_to_end(api, made)
    if json:
        print_json(made)
    elif start:
        for run in made["queue"]:
            why = run["error"] or (run["pause"] and run["pause"]["message"])
            show(f"{run['concept_name']}: {run['status']}" + (f". {why}" if why else ""))
        ended = Counter(run["status"] for run in made["queue"])
        show(" ".join(f"{status.capitalize()}: {runs}." for status, runs in ended.items()), "bold")
    else:
        show(", ".join(dict.fromkeys(run["concept_name"] for run in made["queue"])))
        show("Nothing has been written. Add --start.")


def _price(estimate: Json) -> str:
    items = estimate["items"]
    least = estimate["dollars"]
    most = estimate["dollars_with_retries"]
    if least is None:
        return f"Questions: {items}. A model has no price, so their cost is unknown."
    cost = (
        f"About ${least:.2f}, or ${most:.2f} if each takes all its tries." if most else "No cost."
    )
    return f"Questions: {items}. {cost}"
