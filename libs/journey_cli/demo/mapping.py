"""From the question's concept to an LCME element, in each role's place.

A suggestion is taken if it fits. With the sample lecture, its teacher also knows where each
objective belongs. Otherwise the missing objective or ILO is written.
"""

from collections.abc import Collection, Sequence

from journey_cli import progress
from journey_cli.api import Api, Json, poll
from journey_cli.demo.school import SampleSchool
from journey_cli.errors import CommandFailed
from journey_contracts import reviews
from journey_runtime.terminal import note

# By words of the sample syllabus's objectives.
SAMPLE_ILOS = {
    "renin-angiotensin": "ILO-1",
    "ACE inhibitors": "ILO-2",
    "digoxin toxicity": "ILO-3",
    "thiazide": "ILO-2",
    "nitrates": "ILO-2",
}


def approve_proposals(teacher: Api, course: str, documents: Sequence[Json]) -> None:
    path = f"/v1/courses/{course}"
    _await_proposals(teacher, path, documents)
    for kind, listed in (reviews.CLASS_SESSION, "sessions"), (reviews.OBJECTIVE, "objectives"):
        proposed = [
            proposal["id"] for proposal in teacher.all(f"{path}/{listed}", status="proposed")
        ]
        approve_tasks(teacher, course, kind, proposed, f"The teacher approves {listed}")
    await_suggestions(teacher, path)


def map_to_standards(school: SampleSchool, item: Json, *, is_sample: bool) -> Json:
    """Returns the item's chain."""
    path = f"/v1/courses/{school.course}"
    with school.sign_in("teacher") as teacher, school.sign_in("admin") as admin:
        objective = _objective_for(teacher, path, item, is_sample)
        ilo = _sample_ilo(teacher, path, objective) if is_sample else None
        ilo = ilo or _ilo_for(admin, path, objective, item["concept_name"])
        note("The teacher maps the objective to the ILO, and the course director verifies that")
        link = f"{path}/objectives/{objective}/fulfills/{ilo}"
        teacher.put(link)
        with school.sign_in("director") as director:
            director.put(f"{link}/judgement", {"ilo": ilo})
        suggested = admin.get(f"{path}/ilos/{ilo}")["suggestions"].get("lcme", [])
        if element := _fitting(suggested):
            note(f"The admin accepts LCME element {element} for the ILO")
            entry = {"framework": "lcme", "code": element}
            admin.put(f"{path}/ilos/{ilo}/mappings", entry)
        else:
            note("No LCME element fits the ILO, so that is left to a person")
        return poll(
            lambda: admin.get(f"/v1/chains/item/{item['id']}"),
            lambda chain: any(link["type"] == "ASSESSES" for link in chain["links"]),
        )


def _fitting(suggestions: Sequence[Json]) -> str | None:
    return next((best["target"] for best in suggestions[:1] if best["fits"]), None)


def _objective_for(teacher: Api, path: str, item: Json, is_sample: bool) -> str:
    if item["objectives"]:
        objective = teacher.get(f"{path}/objectives/{item['objectives'][0]}")
    else:
        objective = _choose_or_write(teacher, path, item["concept_name"], is_sample)
        assessed = {"objectives": [objective["id"]]}
        teacher.put(f"/v1/items/{item['id']}/alignment", assessed)
    tagged = [tag["target"] for tag in objective["concepts"]]
    if item["concept"] not in tagged:
        tags = {"concepts": [*tagged, item["concept"]]}
        teacher.send("PATCH", f"{path}/objectives/{objective['id']}/tags", json=tags)
    await_suggestions(teacher, path)
    return str(objective["id"])


def _choose_or_write(teacher: Api, path: str, concept: str, is_sample: bool) -> Json:
    stated = teacher.all(f"{path}/objectives", status="approved") if is_sample else ()
    # Sorted, so that the choice does not depend on which file was read first.
    for objective in sorted(stated, key=lambda objective: objective["text"]):
        if concept.casefold() in objective["text"].casefold():
            note(f"No objective is preselected, so the teacher chooses the one on {concept}")
            return objective
    note("No objective is a close fit for the question, so the teacher writes one")
    text = f"Identify {concept} from what it is and does."
    return teacher.post(f"{path}/objectives", {"text": text})


def _sample_ilo(teacher: Api, path: str, objective: str) -> str | None:
    text = teacher.get(f"{path}/objectives/{objective}")["text"]
    ilos = {ilo["code"]: str(ilo["id"]) for ilo in teacher.get(f"{path}/ilos")["ilos"]}
    return next((ilos[code] for words, code in SAMPLE_ILOS.items() if words in text), None)


def _ilo_for(admin: Api, path: str, objective: str, concept: str) -> str:
    if ilo := _fitting(admin.get(f"{path}/objectives/{objective}")["suggestions"]):
        return ilo
    note("No ILO of the sample course fits the objective, so the admin writes one")
    science = "the mechanisms of normal function, disease and drug action"
    text = f"Explain {science} that involve {concept}."
    written = admin.post(f"{path}/ilos", {"code": "ILO-DEMO", "text": text})
    await_suggestions(admin, path)
    return str(written["id"])


def _await_proposals(api: Api, path: str, documents: Sequence[Json]) -> None:
    def words(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    stated = {
        words(objective["text"])
        for document in documents
        for objective in api.get(f"/v1/documents/{document['id']}/syllabus")["objectives"]
    }
    poll(
        lambda: {words(objective["text"]) for objective in api.all(f"{path}/objectives")},
        lambda proposed: stated <= proposed,
    )


def await_suggestions(api: Api, path: str) -> None:
    state = poll(lambda: api.get(f"{path}/suggestions"), lambda now: now["status"] != "working")
    if state["problem"]:
        raise CommandFailed(f"No suggestions could be made: {state['problem']}")


def approve_tasks(api: Api, course: str, kind: str, subjects: Collection[str], what: str) -> None:
    def queued() -> Json:
        tasks = api.all("/v1/review/tasks", course=course, kind=kind)
        return {task["subject"]: task["id"] for task in tasks if task["subject"] in subjects}

    if subjects:
        note(f"{what}: {len(subjects)}")
        tasks = poll(queued, lambda now: len(now) == len(subjects))
        progress.decide_and_follow(api, [*tasks.values()], "approve", "Approved by the demo.")
