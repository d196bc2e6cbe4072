import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from journey_cli import progress
from journey_cli.api import Api, Json
from journey_cli.curriculum_office.chain_display import show_chain
from journey_cli.demo import question
from journey_cli.demo.mapping import approve_proposals, map_to_standards
from journey_cli.demo.sample_data import add_sample_data
from journey_cli.demo.school import SampleSchool, found_school
from journey_cli.errors import BadInput
from journey_cli.local.commands import bring_up
from journey_cli.local.saved_settings import saved_settings
from journey_cli.samples import write_samples
from journey_cli.sign_in import remember
from journey_cli.teacher.item_display import show_item
from journey_runtime.terminal import AsJson, note, print_json, show
from journey_stack.home import Home


def demo(
    *files: Path, deployed: Annotated[bool, Parameter(negative="")] = False, json: AsJson = False
) -> None:
    """Go from the sample lecture, or your own files, to a question and its chain to a standard.

    It approves in the place of a teacher, a course director and an admin, and leaves the stack up.
    With the sample lecture, it adds a question bank and a class whose answers are simulated.

    Parameters
    ----------
    deployed
        Start nothing, and add the sample school to the installation at JOURNEY_URL.
    """
    progress.require_files(files)
    _step(1, "Using the installation at JOURNEY_URL" if deployed else "Starting Journey OS")
    if deployed:
        settings = {**os.environ, **saved_settings(os.environ)}
    else:
        settings = bring_up(Home.from_environment(), note)
    _step(2, "Setting up a sample school from spreadsheets")
    school = found_school(settings)
    with school.sign_in("teacher") as api:
        remember(api)
        item, chain = play(school, api, files)
        api.refresh()
    if json:
        item["sources"] = [_with_page_or_slide(source) for source in item["sources"]]
        ending = {"url": api.url, "token": api.token, "course": school.course}
        print_json(ending | {"people": school.people, "item": item, "chain": chain})
    else:
        _show_ending(school, item, chain, settings.get("JOURNEY_PUBLIC_URL") or school.url)


def play(school: SampleSchool, api: Api, files: Sequence[Path]) -> tuple[Json, Json]:
    """As the school's teacher. Gives the approved item and its chain."""
    course = school.course
    with tempfile.TemporaryDirectory() as scratch:
        _step(3, "Uploading your files" if files else "Uploading the sample lecture and syllabus")
        documents = _upload(api, course, files or write_samples(Path(scratch)))
        _step(
            4, "Confirming concepts and objectives in a teacher's place: no person has checked them"
        )
        concepts = question.confirm(api, course, documents)
        approve_proposals(api, course, documents)
        _step(5, "Drafting a question from the confirmed passages")
        item = question.draft(api, course, concepts)
        _step(6, "Approving it in a teacher's place: no person has checked it")
        item = question.approve(api, item)
        _step(7, "Mapping it to a standard in each role's place: no person has checked the links")
        chain = map_to_standards(school, item, is_sample=not files)
        item = api.get(f"/v1/items/{item['id']}")
        if not files:
            note("Filling the school, for the web app", style="bold")
            add_sample_data(school, documents)
    return item, chain


def _show_ending(school: SampleSchool, item: Json, chain: Json, url: str) -> None:
    show_item(item)
    show_chain(chain)
    show()
    show("`journey search`, `upload`, `tasks` and `generate` now act as the teacher.")
    show("What it has started stays up until `journey down`.")
    show()
    for role, person in school.people.items():
        email = person["email"]
        password = person["password"]
        show(f"The sample {role} signs in as {email} with the password {password}")
    show(f"Web app: {url}")
    show(f"API docs: {url}/docs")


def _step(number: int, title: str) -> None:
    note(f"[{number}/7] {title}", style="bold")


def _with_page_or_slide(source: Json) -> Json:
    unused = "slide" if source["slide"] is None else "page"
    return {name: value for name, value in source.items() if name != unused}


def _upload(api: Api, course: str, files: Sequence[Path]) -> list[Json]:
    documents = progress.upload_and_follow(api, f"/v1/courses/{course}/documents", files)
    ready = [document for document in documents if document["status"] == "ready"]
    if not ready:
        raise BadInput("No file got through, so there is no question.")
    return ready
