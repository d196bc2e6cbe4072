"""The sample question bank."""

from collections.abc import Sequence
from typing import NamedTuple

from journey_cli import following
from journey_cli.api import Api, Json, poll
from journey_cli.samples import sample_table

# So that the teacher has something to review.
_LEFT_AS_DRAFTS = 3


class Bank(NamedTuple):
    practice: list[Json]
    secure: list[Json]


def fill_bank(teacher: Api, course: str) -> Bank:
    """Gives the items that it has approved."""
    path, table = f"/v1/courses/{course}/item-imports", sample_table("questions")
    status = teacher.upload(path, table, apply=True, use="practice")["status_url"]
    imported = poll(lambda: teacher.get(status), lambda now: now["status"] != "examining")["id"]
    items = sorted(teacher.all("/v1/items", imported_in=imported), key=lambda it: it["outside_id"])
    secure = [each for each in items if each["category"].endswith("Exams")]
    practice = [each for each in items if each not in secure]
    for each in secure:
        teacher.send("PATCH", f"/v1/items/{each['id']}", json={"use": "secure"})
    bank = Bank(_unblocked(practice), _unblocked(secure)[:-_LEFT_AS_DRAFTS])
    tasks = [each["task"] for each in (*bank.practice, *bank.secure)]
    poll(
        lambda: {it["id"]: it for it in teacher.all("/v1/review/tasks", kind="item")},
        lambda queued: queued.keys() >= {*tasks},
    )
    following.decide_and_follow(teacher, tasks, "approve", "Approved by the demo.")
    return bank


def _unblocked(items: Sequence[Json]) -> list[Json]:
    return [each for each in items if "blocks" not in each["rules"].values()]
