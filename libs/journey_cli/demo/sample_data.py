"""Enough in the sample school for every page of the web app to have something true to show."""

from collections.abc import Sequence

from journey_cli import progress
from journey_cli.api import Api, Json, poll
from journey_cli.demo.bank import fill_bank
from journey_cli.demo.classroom import hold_classes
from journey_cli.demo.mapping import SAMPLE_ILOS
from journey_cli.demo.school import SampleSchool
from journey_runtime.terminal import note

_DRAFTED_ON = ["Renin", "Nitroglycerin", "Aldosterone", "Furosemide"]
# The sample syllabus gives its objectives no weeks. One with none of these words goes in week 2.
_WEEK_OF_WORD = {"renin": 1, "diuretic": 3, "nitrates": 4, "digoxin": 3}
_VERIFIED = 3


def add_sample_data(school: SampleSchool, documents: Sequence[Json]) -> None:
    path = f"/v1/courses/{school.course}"
    _schedule_objectives(school, path)
    _map_some_more(school, path)
    with school.sign_in("teacher") as teacher:
        note("Importing sample questions, and approving most of them")
        bank = fill_bank(teacher, school.course)
        note("Drafting a batch, and leaving it for review")
        batch = teacher.post(f"{path}/batches", {"concepts": _DRAFTED_ON})
        started = teacher.post(f"{batch['status_url']}/actions", {"action": "start"})
        progress.batch_to_end(teacher, started)
        for document in documents:
            teacher.put(f"/v1/documents/{document['id']}/release")
        parameters = {"count": 3, "difficulty": "hard"}
        template = {"name": "Three hard questions", "parameters": parameters}
        teacher.post(f"{path}/generation-templates", template)
        welcome = {"title": "Welcome to the sample course", "course": school.course}
        teacher.post("/v1/announcements", welcome | {"body": "All its answers are simulated."})
    note("Simulating six weeks of practice and a quiz, for a class of sample students")
    hold_classes(school, bank)
    with school.sign_in("admin") as admin:
        note("Scanning the school, and issuing a report")
        _await(admin, admin.post("/v1/scans", {}), "running")
        report = {"title": "Sample report", "course": school.course}
        _await(admin, admin.post("/v1/reports", report), "preparing")
    with Api(school.url) as anyone:
        dean = school.newcomer("dean")
        anyone.post("/v1/waitlist", {"school": "Another sample school", **dean})


def _schedule_objectives(school: SampleSchool, path: str) -> None:
    with school.sign_in("teacher") as teacher:
        sessions = {session["week"]: session["id"] for session in teacher.all(f"{path}/sessions")}
        for objective in list(teacher.all(f"{path}/objectives")):
            weeks = (week for word, week in _WEEK_OF_WORD.items() if word in objective["text"])
            placed = {"text": objective["text"], "session": sessions.get(next(weeks, 2))}
            teacher.put(f"{path}/objectives/{objective['id']}", placed)


def _map_some_more(school: SampleSchool, path: str) -> None:
    """It leaves objectives in each state: verified, mapped and only suggested."""
    with school.sign_in("teacher") as teacher, school.sign_in("director") as director:
        ilos = {ilo["code"]: ilo["id"] for ilo in teacher.get(f"{path}/ilos")["ilos"]}
        objectives = list(teacher.all(f"{path}/objectives", status="approved"))
        for place, (words, code) in enumerate(SAMPLE_ILOS.items()):
            objective = next(stated["id"] for stated in objectives if words in stated["text"])
            link = f"{path}/objectives/{objective}/fulfills/{ilos[code]}"
            teacher.put(link)
            if place < _VERIFIED:
                director.put(f"{link}/judgement", {"ilo": ilos[code]})


def _await(api: Api, begun: Json, at_work: str) -> None:
    poll(lambda: api.get(begun["status_url"]), lambda now: now["status"] != at_work)
