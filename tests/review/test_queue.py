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


def test_the_kinds_are_those_that_the_same_filters_would_list(school):
    decided, *_ = opened(school, *(stated(school, kind=it) for it in ("b", "c", "a", "c")))
    school.decide(decided, "reject")
    for reader in (school.admin, school.teacher):
        assert reader.get("/v1/review/kinds") == ["a", "c"]
        assert reader.get("/v1/review/kinds", status="rejected") == ["b"]
    assert school.add_person("newcomer", "faculty").get("/v1/review/kinds") == []


def test_of_two_people_deciding_at_once_one_wins_and_the_other_is_told(school):
    (task,) = opened(school, stated(school))

    def decide(client, verdict):
        return client.raw("POST", f"/v1/review/tasks/{task}/decisions", json={"verdict": verdict})

    with ThreadPoolExecutor(2) as threads:
        replies = threads.map(decide, [school.teacher, school.admin], ["approve", "reject"])
    won, lost = sorted(replies, key=lambda reply: reply.status_code)
    assert (won.status_code, lost.status_code) == (202, 409)
    winner = "teacher" if won.json()["decided_by"] == school.teacher.id else "admin"
    assert lost.json()["detail"].startswith(f"Sample {winner} has already")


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
    assert (entry["actor"], entry["detail"]) == (school.teacher.id, "Not taught here.")
    with pytest.raises(asyncpg.RaiseError, match="never change"):
        school.installation.sql("UPDATE review.decisions SET verdict = 'approve'")


def listed(person, **query):
    return [task["id"] for task in person.get("/v1/review/tasks", **query)["items"]]


def test_a_task_is_routed_to_its_audience(school):
    audiences = ("teachers", "directors", "admins")
    each = (stated(school, audience=to, priority=-rank) for rank, to in enumerate(audiences))
    tasks = opened(school, *each)
    people = school.teacher, school.director, school.admin
    assert [listed(person) for person in people] == [tasks[:1], tasks[:2], tasks]
    assert listed(school.teacher, for_others=True) == tasks
    assert [count["tasks"] for count in school.director.get("/v1/review/counts")] == [2]
    outcome = school.director.post("/v1/review/decisions", {"tasks": tasks, "verdict": "approve"})
    assert [each["task"] for each in outcome["undecided"]] == tasks[2:]


def test_only_a_director_undoes_another_persons_decision(school):
    (task,) = opened(school, stated(school))
    school.decide(task, "approve", by=school.admin)
    school.decide(task, "undo", 403)
    school.decide(task, "undo", by=school.director)


def test_an_approval_takes_only_a_choice_or_wording_that_the_task_offers(school):
    (task,) = opened(school, stated(school))
    assert "choices" in school.decide(task, "approve", 422, choice="x")["detail"]
    assert "wording" in school.decide(task, "approve", 422, wording="x")["detail"]


def test_teachers_take_tasks_and_directors_hand_them_out(school):
    mine, other = opened(school, stated(school), stated(school, title="100% other"))
    teacher, director = school.teacher, school.director

    def assign(by, task, to, status):
        by.put("/v1/review/assignments", {"tasks": [task], "assignee": to and to.id}, status)

    assign(teacher, mine, teacher, 204)
    assign(teacher, other, director, 403)
    assert (listed(teacher, assignee=teacher.id), listed(teacher, unassigned=True)) == (
        [mine],
        [other],
    )
    assign(director, other, school.add_person("stranger", "faculty"), 409)
    assign(director, mine, director, 204)
    assign(teacher, mine, None, 403)
    assert listed(teacher, q="0% OTH") == [other]


def test_comments_keep_their_order_and_their_authors(school):
    (task,) = opened(school, stated(school))
    path = f"/v1/review/tasks/{task}/comments"
    school.teacher.post(path, {"text": "Is this <b>ours</b>?"})
    school.director.post(path, {"text": "Yes."})
    first = school.teacher.get(path, limit=1)
    (second,) = school.teacher.get(path, cursor=first["next"])["items"]
    assert first["items"][0]["text"] == "Is this <b>ours</b>?"
    assert second["written_by"] == school.director.id
    assert school.teacher.get(f"/v1/review/tasks/{task}")["comments"] == 2


def test_one_request_approves_some_and_rejects_others_and_undoes_only_what_it_names(school):
    document = uuid4()
    kept, dropped = opened(school, *(stated(school, document=document) for _ in range(2)))
    path = "/v1/review/decisions"
    body = {"verdict": "approve", "tasks": [kept], "except_rejected": [dropped], "reason": "Off"}
    assert "among the tasks" in school.teacher.post(path, body, 422)["detail"]
    made = school.teacher.post(path, body | {"tasks": [kept, dropped]})["decisions"]
    verdicts = {decision["task"]: (decision["verdict"], decision["reason"]) for decision in made}
    assert verdicts == {kept: ("approve", None), dropped: ("reject", "Off")}
    assert len(school.tasks(document=document, with_decided=True, kinds=["new_kind", "b"])) == 2

    undoes = {decision["task"]: decision["id"] for decision in made}
    school.decide(dropped, "undo")
    school.decide(dropped, "approve")
    undo = {"verdict": "undo", "tasks": [kept, dropped], "undoes": undoes}
    assert [left["task"] for left in school.teacher.post(path, undo)["undecided"]] == [dropped]
    (count,) = school.teacher.get("/v1/review/counts", by_document=True)
    assert (count["document"], count["tasks"]) == (str(document), 1)
