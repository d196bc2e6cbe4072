"""journey demo: the whole path through the public API, in an institution of its own."""

import secrets
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from journey_cli import following
from journey_cli.api import Api, ApiRefused, Json, as_operator, poll
from journey_cli.errors import CommandFailed
from journey_cli.item_text import show_item
from journey_cli.local import bring_up
from journey_cli.samples import write_samples
from journey_cli.sign_in import remember
from journey_contracts.reviews import CONCEPT_LINK
from journey_runtime.terminal import AsJson, note, print_json, progress_bars, show
from journey_stack.home import Home

# Declining is free, but each failed run may have been paid for.
_MOST_FAILED_RUNS = 3


class Teacher(NamedTuple):
    email: str
    password: str
    course: str


def demo(*files: Path, json: AsJson = False) -> None:
    """Go from the sample lecture, or from your own files, to an approved question.

    It confirms and approves in a teacher's place, and leaves the stack up.
    """
    following.require_files(files)
    _step(1, "Starting Journey OS")
    settings = bring_up(Home.from_environment(), note)
    _step(2, "Setting up a sample school, with one course and one teacher")
    teacher = _found_school(settings)
    with Api(settings["JOURNEY_URL"]) as api, tempfile.TemporaryDirectory() as scratch:
        api.sign_in(teacher.email, teacher.password)
        remember(api)
        _step(3, "Uploading your files" if files else "Uploading the sample lecture and syllabus")
        documents = _upload(api, teacher.course, files or write_samples(Path(scratch)))
        _step(4, "Confirming concept links in a teacher's place: no person has checked them")
        concepts = _confirm(api, teacher.course, documents)
        _step(5, "Drafting a question from the confirmed passages")
        item = _draft(api, teacher.course, concepts)
        _step(6, "Approving it in a teacher's place: no person has checked it")
        item = _approve(api, item)
        api.refresh()
    if json:
        item["sources"] = [_with_page_or_slide(source) for source in item["sources"]]
        print_json({"url": api.url, "token": api.token, "course": teacher.course, "item": item})
    else:
        show_item(item)
        show(f"The sample teacher signs in as {teacher.email} with the password {teacher.password}")
        show("`journey search`, `upload` and `generate` now act as that teacher.")
        show("The stack stays up until `journey down`.")
        show(f"API docs: {api.url}/docs")


def _step(number: int, title: str) -> None:
    note(f"[{number}/6] {title}", style="bold")


def _with_page_or_slide(source: Json) -> Json:
    unused = "slide" if source["slide"] is None else "page"
    return {name: value for name, value in source.items() if name != unused}


def _found_school(settings: Mapping[str, str]) -> Teacher:
    domain = f"sample-{secrets.token_hex(4)}.example"
    admin, teacher = (
        {"name": f"Sample {role}", "email": f"{role}@{domain}", "password": secrets.token_hex(10)}
        for role in ("admin", "teacher")
    )
    with as_operator(settings) as api:
        api.post("/v1/institutions", {"name": "Sample school (demo)", "admin": admin})
        api.sign_in(admin["email"], admin["password"])
        course = api.post("/v1/courses", {"code": "DEMO-101", "title": "Sample course"})["id"]
        person = api.post("/v1/people", teacher | {"role": "faculty"})["id"]
        api.send("PUT", f"/v1/courses/{course}/teachers/{person}")
    return Teacher(teacher["email"], teacher["password"], course)


def _upload(api: Api, course: str, files: Sequence[Path]) -> list[Json]:
    documents = following.upload_and_follow(api, f"/v1/courses/{course}/documents", files)
    ready = [document for document in documents if document["status"] == "ready"]
    if not ready:
        raise CommandFailed(
            "No file got through, so there is no question.", CommandFailed.BAD_INPUT
        )
    # A syllabus names topics, and a lecture teaches them.
    return [document for document in ready if document["kind"] != "syllabus"] or ready


def _confirm(api: Api, course: str, documents: Sequence[Json]) -> list[Json]:
    """Returns the confirmed tasks, the surest first."""
    proposed = {concept["id"] for concept in api.all(f"/v1/courses/{course}/concepts")}
    queue = poll(
        lambda: {"tasks": list(api.all("/v1/review/tasks", course=course))},
        lambda now: proposed <= {task["subject"] for task in now["tasks"]},
    )
    ids = {document["id"] for document in documents}
    sure = [t for t in queue["tasks"] if t["kind"] == CONCEPT_LINK and t["document"] in ids]
    if not sure:
        raise CommandFailed(
            "No passage was found that explains a medical concept, so there is nothing to ask "
            "about. Try a file that defines or explains things in full sentences."
        )
    note(
        f"Confirming {len(sure)} links, and leaving {len(queue['tasks']) - len(sure)} in the queue"
    )
    reason = "Confirmed by the demo in a teacher's place."
    following.decide_and_follow(api, [task["id"] for task in sure], "approve", reason)
    return sorted(
        sure,
        key=lambda t: (-t["evidence"]["confidence"], -len(t["evidence"]["excerpts"]), t["title"]),
    )


def _draft(api: Api, course: str, confirmed: Sequence[Json]) -> Json:
    failures = []
    with progress_bars() as bars:
        concepts = list(dict.fromkeys(task["subject"] for task in confirmed))
        trying = bars.add_task("Concepts tried", total=None)
        for concept in concepts:
            run = following.run_to_end(api, course, concept)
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


def _approve(api: Api, item: Json) -> Json:
    poll(partial(_task_if_queued, api, item["task"]), bool)
    reason = "Approved by the demo in a teacher's place."
    (decision,) = following.decide_and_follow(api, [item["task"]], "approve", reason)["decisions"]
    if decision["problem"]:
        raise CommandFailed(f"The approval did not take effect: {decision['problem']}")
    return api.get(f"/v1/items/{item['id']}")


def _task_if_queued(api: Api, task: str) -> Json:
    try:
        return api.get(f"/v1/review/tasks/{task}")
    except ApiRefused as refusal:
        if refusal.status != 404:
            raise
        return {}
