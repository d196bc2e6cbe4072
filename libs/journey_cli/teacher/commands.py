"""A teacher's commands. Each is a client of the public API."""

import os
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Literal
from uuid import UUID

from cyclopts import Parameter

from journey_cli import progress
from journey_cli.api import Api, ApiSettings, Json
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.sign_in import course_id, read_secret, remember, signed_in
from journey_cli.teacher.task_display import note_shown, show_task, shown_versions
from journey_contracts.documents import Place
from journey_runtime.settings import load_settings
from journey_runtime.terminal import AsJson, Switch, note, print_json, print_table, show

Course = Annotated[str | None, Parameter(help="The course's code or id, if you have several.")]

_PREVIEW = 300


def login(email: str, /) -> None:
    """Sign in. The password is asked for, or read from standard input."""
    with Api(load_settings(ApiSettings, os.environ).url) as api:
        api.sign_in(email, read_secret("Password"))
        remember(api)
    note(f"Signed in as {email}.")


def upload(
    file: Path,
    /,
    *more: Path,
    course: Course = None,
    kind: Literal["lecture", "syllabus", "textbook", "clinical_guide"] | None = None,
    separate: Switch = False,
    replace: UUID | None = None,
    json: AsJson = False,
) -> int:
    """Send files to a course, and follow them into the graph. Exits with 2 if one fails.

    A file with the name and most of the text of one of the course's documents is its next version.
    Under another name it is a new document, and you are told how to make it the next version.

    Parameters
    ----------
    kind
        By default as before. A new document is a lecture or a syllabus, by its content.
    separate
        Add it as a document of its own, even so.
    replace
        Make it the next version of the document with this id, whatever its name and text.
    """
    if replace and (more or separate):
        raise BadInput("--replace takes one file, and no --separate.")
    files = [file, *more]
    progress.require_files(files)
    with signed_in() as api:
        if replace:
            path = f"/v1/documents/{replace}/versions"
        else:
            path = f"/v1/courses/{course_id(api, course)}/documents"
        documents = progress.upload_and_follow(api, path, files, kind=kind, separate=separate)
    if json:
        print_json(documents)
    else:
        rows = map(itemgetter("id", "version", "status", "title"), documents)
        print_table(("Document", "Version", "Status", "Title"), rows)
    return CommandFailed.BAD_INPUT if any(document["error"] for document in documents) else 0


def search(
    query: str, /, *more: str, course: Course = None, limit: int = 5, json: AsJson = False
) -> None:
    """Find the passages that are nearest in meaning."""
    with signed_in() as api:
        within = course and course_id(api, course)
        words = " ".join([query, *more])
        found = api.get("/v1/search", q=words, course=within, limit=limit)
    hits = found["items"]
    if json:
        print_json(hits)
        return
    for warning in found["warnings"]:
        note(warning, style="yellow")
    if hits and not (found["taught"] or found["warnings"]):
        note("No passage teaches this. These are only the nearest.")
    for hit in hits:
        text = " ".join(hit["text"].split())
        place = Place.model_validate(hit).cited_in(hit["document_title"])
        show(f"{hit['score']:.2f}  {place}", style="bold")
        show(f"{text[:_PREVIEW]}{'…' if len(text) > _PREVIEW else ''}\n")
    if not hits:
        show("Nothing was found. `journey upload FILE` adds a document.")


def tasks(
    *,
    status: Literal["open", "approved", "rejected", "closed"] = "open",
    course: Course = None,
    kind: Annotated[str | None, Parameter(help="Only this kind, such as concept_link.")] = None,
    limit: int = 20,
    json: AsJson = False,
) -> None:
    """List the review queue, the most useful first."""
    with signed_in() as api:
        within = course and course_id(api, course)
        wanted = {"status": status, "course": within, "kind": kind, "limit": limit}
        queue = api.get("/v1/review/tasks", **wanted)["items"]
        staff = _staff_names(api)
    note_shown(queue)
    if json:
        print_json(queue)
        return
    for task in queue:
        show_task(task, staff)
    if not queue:
        show(f"There are no {status} tasks.")


def _staff_names(api: Api) -> Json:
    with api.unless_down():
        return api.get("/v1/staff-names")
    return {}


def decide(
    verdict: Literal["approve", "reject", "undo"],
    task: UUID,
    /,
    *more: UUID,
    reason: str | None = None,
    choice: int | None = None,
    wording: str | None = None,
    json: AsJson = False,
) -> int:
    """Approve, reject or undo tasks. Exits with 1 if a decision does not take effect.

    Parameters
    ----------
    choice
        The number that `journey tasks` shows beside a choice. By default the preselected one.
    wording
        Approve a proposed session or objective with this text in place of its own.
    """
    is_particular = choice is not None or wording is not None
    if is_particular and more:
        raise BadInput("--choice and --wording take one task.")
    with signed_in() as api:
        keys = [str(key) for key in (task, *more)]
        shown = _as_shown(api, keys) if verdict == "approve" else []
        versions = {read["id"]: read["version"] for read in shown}
        if is_particular or _is_approved_alone(shown):
            ruling: Json = {"verdict": verdict, "reason": reason, "wording": wording}
            ruling["version"] = versions.get(str(task))
            outcome = progress.decide_one_and_follow(api, str(task), ruling, choice)
        else:
            outcome = progress.decide_and_follow(api, keys, verdict, reason, versions)
    problems = [(refusal["task"], refusal["reason"]) for refusal in outcome["undecided"]]
    problems += [
        (decision["task"], decision["problem"])
        for decision in outcome["decisions"]
        if decision["problem"]
    ]
    if json:
        print_json(outcome)
    else:
        show(f"Decisions in effect: {len({task, *more}) - len(problems)}")
        for subject, problem in problems:
            show(f"{subject}: {problem}")
    return CommandFailed.FAILED if problems else 0


def _is_approved_alone(tasks: Sequence[Json]) -> bool:
    return len(tasks) == 1 and bool(tasks[0]["evidence"]["not_in_bulk"])


def _as_shown(api: Api, keys: Sequence[str]) -> list[Json]:
    """Gives the tasks. One with a choice, or that is not for bulk, must have been read."""
    shown = shown_versions()
    current = [api.get(f"/v1/review/tasks/{key}") for key in keys]
    unread = [
        task
        for task in current
        if shown.get(task["id"]) != task["version"]
        and (task["id"] in shown or task["evidence"]["choices"] or _is_approved_alone(current))
    ]
    if unread:
        staff = _staff_names(api)
        for task in unread:
            show_task(task, staff)
        note_shown(unread)
        raise CommandFailed("Nothing is approved yet. Read it as it is now, and run this again.")
    return current
