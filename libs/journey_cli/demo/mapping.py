"""From the question's concept to an LCME element, with each role taking the first suggestion."""

from collections.abc import Collection, Sequence

from journey_cli import following
from journey_cli.api import Api, Json, poll
from journey_cli.demo.school import SampleSchool
from journey_cli.errors import CommandFailed
from journey_contracts import reviews
from journey_runtime.terminal import note


def map_to_standards(school: SampleSchool, documents: Sequence[Json], item: Json) -> Json:
    """Returns the item's chain."""
    course, path = school.course, f"/v1/courses/{school.course}"
    with school.sign_in("teacher") as teacher:
        _await_proposals(teacher, path, documents)
        for kind, listed in (reviews.CLASS_SESSION, "sessions"), (reviews.OBJECTIVE, "objectives"):
            proposed = [each["id"] for each in teacher.all(f"{path}/{listed}")]
            approve_tasks(teacher, course, kind, proposed, f"The teacher approves {listed}")
        objectives = _addressed_by(teacher, path, item["concept"])
        if not objectives:
            objectives = _write_objective(teacher, path, item["concept"])
        mapped = [each["id"] for each in objectives if each["suggestions"]]
        approve_tasks(
            teacher, course, reviews.OBJECTIVE_MAPPING, mapped, "The teacher maps objectives"
        )
        note("The teacher confirms which objective the question assesses")
        assessed = {"objectives": mapped[:1]}
        teacher.send("PUT", f"/v1/items/{item['id']}/alignment", json=assessed)
        ilos = {each["suggestions"][0]["target"] for each in objectives if each["suggestions"]}
    with school.sign_in("director") as director:
        kind = reviews.MAPPING_VERIFICATION
        approve_tasks(director, course, kind, mapped, "The course director verifies mappings")
    with school.sign_in("admin") as admin:
        for ilo in sorted(ilos):
            for best in admin.get(f"{path}/ilos/{ilo}")["suggestions"].get("lcme", [])[:1]:
                note(f"The admin accepts LCME element {best['target']} for an ILO")
                entry = {"framework": "lcme", "code": best["target"]}
                admin.send("PUT", f"{path}/ilos/{ilo}/mappings", json=entry)
        return poll(
            lambda: admin.get(f"/v1/chains/item/{item['id']}"),
            lambda chain: chain["links"][0]["standing"] == "approved",
        )


def _await_proposals(api: Api, path: str, documents: Sequence[Json]) -> None:
    def words(text: str) -> str:
        return "".join(filter(str.isalnum, text.casefold()))

    stated = {
        words(objective["text"])
        for document in documents
        for objective in api.get(f"/v1/documents/{document['id']}/syllabus")["objectives"]
    }
    poll(
        lambda: {"texts": {words(each["text"]) for each in api.all(f"{path}/objectives")}},
        lambda now: stated <= now["texts"],
    )


def _addressed_by(api: Api, path: str, concept: str) -> list[Json]:
    state = poll(lambda: api.get(f"{path}/suggestions"), lambda now: now["status"] != "working")
    if state["problem"]:
        raise CommandFailed(f"No suggestions could be made: {state['problem']}")
    objectives = api.all(f"{path}/objectives", status="approved")
    return [it for it in objectives if any(tag["target"] == concept for tag in it["concepts"])]


def _write_objective(api: Api, path: str, concept: str) -> list[Json]:
    name = api.get(f"/v1/concepts/{concept}")["name"]
    note(f"No objective names {name}, so the teacher writes one")
    objective = api.post(f"{path}/objectives", {"text": f"Explain {name}."})["id"]
    api.send("PATCH", f"{path}/objectives/{objective}/tags", json={"concepts": [concept]})
    return _addressed_by(api, path, concept)


def approve_tasks(api: Api, course: str, kind: str, subjects: Collection[str], what: str) -> None:
    def queued() -> Json:
        tasks = api.all("/v1/review/tasks", course=course, kind=kind)
        return {task["subject"]: task["id"] for task in tasks if task["subject"] in subjects}

    if subjects:
        note(f"{what}: {len(subjects)}")
        tasks = poll(queued, lambda now: len(now) == len(subjects))
        following.decide_and_follow(api, [*tasks.values()], "approve", "Approved by the demo.")
