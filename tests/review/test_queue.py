from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import asyncpg
import pytest

from journey_contracts.reviews import Evidence, TaskStated
from tests.harness.waiting import until


def stated(school, **changes):
    """A task of an owner that is not installed, so nothing ever answers it."""
    fields = {"task": uuid4(), "version": 1, "owner": "exams", "kind": "new_kind", "title": "Task"}
    evidence = Evidence(summary="Why", provider="builtin")
    return TaskStated(**fields | changes, course=school.course, subject=uuid4(), evidence=evidence)


def opened(school, *tasks):
    school.installation.topics.publish(school.id, *tasks)
    for task in tasks:
        school.once(f"/v1/review/tasks/{task.task}", "open")
    return [str(task.task) for task in tasks]


def test_the_queue_pages_through_the_most_useful_first(school):
    ids = opened(school, *(stated(school, priority=priority) for priority in (1, 3, 2)))
    first = school.teacher.get("/v1/review/tasks", limit=2)
    rest = school.teacher.get("/v1/review/tasks", cursor=first["next"])
    assert [task["id"] for task in first["items"] + rest["items"]] == [ids[1], ids[2], ids[0]]


def test_of_two_people_deciding_at_once_one_wins_and_the_other_is_told(school):
    (task,) = opened(school, stated(school))

    def decide(client, verdict):
        return client.raw("POST", f"/v1/review/tasks/{task}/decisions", json={"verdict": verdict})

    with ThreadPoolExecutor(2) as threads:
        replies = threads.map(decide, [school.teacher, school.admin], ["approve", "reject"])
    won, lost = sorted(replies, key=lambda reply: reply.status_code)
    assert (won.status_code, lost.status_code) == (202, 409)
    assert won.json()["decided_by"] in lost.json()["detail"]


def test_a_bulk_decision_says_which_tasks_it_left(school):
    decided, waiting = opened(school, stated(school), stated(school))
    school.decide(decided, "reject")
    request = {"tasks": [decided, waiting, waiting], "verdict": "approve"}
    outcome = school.teacher.post("/v1/review/decisions", request, 202)
    assert [each["task"] for each in outcome["decisions"]] == [waiting]
    assert [each["task"] for each in outcome["undecided"]] == [decided]


def test_a_task_that_changed_since_it_was_read_is_not_decided_and_an_old_state_is_ignored(school):
    task = uuid4()
    opened(school, stated(school, task=task, version=2), stated(school, task=task, closed=True))
    opened(school, stated(school))
    assert "has changed" in school.decide(task, "approve", 409, version=1)["detail"]
    in_bulk = {"tasks": [str(task)], "versions": {str(task): 1}, "verdict": "approve"}
    assert school.teacher.post("/v1/review/decisions", in_bulk)["decisions"] == []
    assert "no decision to undo" in school.decide(task, "undo", 409)["detail"]
    assert school.decide(task, "approve", version=2)["status"] == "pending"


def test_a_decision_is_audited_and_cannot_be_rewritten(school):
    (task,) = opened(school, stated(school))
    school.decide(task, "reject", reason="Not taught here.")
    (entry,) = until(
        lambda: [e for e in school.admin.get("/v1/audit")["items"] if e["target"] == task]
    )
    assert (entry["actor"], entry["detail"]) == (school.teacher.id, "Task: Not taught here.")
    with pytest.raises(asyncpg.RaiseError, match="never change"):
        school.installation.sql("UPDATE review.decisions SET verdict = 'approve'")
