"""The sample question bank."""

from collections.abc import Sequence
from typing import NamedTuple

from journey_cli import progress
from journey_cli.api import Api, Json, poll
from journey_cli.samples import sample_table
from journey_contracts.items import NO_OBJECTIVE_CHOICE

# So that the teacher has something to review.
_LEFT_AS_DRAFTS = 3
# The sample questions that test each sample objective, which is known by some of its words.
_TESTING = {
    "renin-angiotensin": "S09 S10",
    "ACE inhibitors": "P01 P02 P03 P04 P05 P07 P08 S01 S02 S08",
    "thiazide": "P09 P10 P11 P12 S03 S04",
    "nitrates": "P13 P14 S14",
    "digoxin toxicity": "P15 S07",
    "Select an antihypertensive": "P06 S13 S16",
}


class Bank(NamedTuple):
    practice: list[Json]
    secure: list[Json]


def fill_bank(teacher: Api, course: str) -> Bank:
    """Gives the items that it has approved."""
    path = f"/v1/courses/{course}/item-imports"
    table = sample_table("questions")
    status = teacher.upload(path, table, apply=True, use="practice")["status_url"]
    imported = poll(lambda: teacher.get(status), lambda now: now["status"] != "examining")["id"]
    items = sorted(
        teacher.all("/v1/items", imported_in=imported), key=lambda item: item["outside_id"]
    )
    secure = [item for item in items if item["category"].endswith("Exams")]
    practice = [item for item in items if item not in secure]
    for item in secure:
        teacher.send("PATCH", f"/v1/items/{item['id']}", json={"use": "secure"})
    bank = Bank(_unblocked(practice), _unblocked(secure)[:-_LEFT_AS_DRAFTS])
    tasks = [item["task"] for item in (*bank.practice, *bank.secure)]
    queued = poll(
        lambda: {task["id"]: task for task in teacher.all("/v1/review/tasks", kind="item")},
        lambda queued: queued.keys() >= {*tasks},
    )
    unlinked = {task: NO_OBJECTIVE_CHOICE for task in tasks if queued[task]["evidence"]["choices"]}
    progress.decide_and_follow(teacher, tasks, "approve", "Approved by the demo.", choices=unlinked)
    objectives = list(teacher.all(f"/v1/courses/{course}/objectives", status="approved"))
    for words, questions in _TESTING.items():
        fitting = [objective["id"] for objective in objectives if words in objective["text"]]
        for item in (*bank.practice, *bank.secure):
            if item["outside_id"] in questions.split():
                teacher.put(f"/v1/items/{item['id']}/alignment", {"objectives": fitting[:1]})
    return bank


def _unblocked(items: Sequence[Json]) -> list[Json]:
    return [item for item in items if "blocks" not in item["rules"].values()]
