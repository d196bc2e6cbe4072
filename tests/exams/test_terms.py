"""An exam belongs to one term's students."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from tests.harness.classroom import Classroom, sit
from tests.harness.waiting import until

DAY = 86_400


def exams_of(student):
    return {f"/v1/exams/{exam['id']}" for exam in student.get("/v1/me/exams")}


@contextmanager
def events_held_up(installation):
    """exams handles no event for a few seconds, as behind a backlog."""
    stall = "DO $$ BEGIN LOCK exams.inbox; PERFORM pg_sleep(4); END $$"
    locks = "pg_locks WHERE relation = 'exams.inbox'::regclass AND mode = 'AccessExclusiveLock'"
    with ThreadPoolExecutor(1) as thread:
        stalled = thread.submit(installation.sql, stall)
        until(lambda: installation.count(locks) or stalled.done())
        yield
        stalled.result()


def test_each_year_gets_its_own_exams_and_keeps_its_results_and_roster(installation):
    room = Classroom(installation)
    senior = room.student("senior")
    absent = room.student("absent")
    past = room.set_exam(range(2))
    sitting = sit(senior, past, "AB")
    room.publish(past, opens=-60, closes=0)
    room.teacher.put(f"{past}/release", {"scores": True})
    still_open = room.set_exam([2])
    set_ahead = room.set_exam([3], opens=40 * DAY, closes=41 * DAY)
    closed = room.set_exam([4])
    room.publish(closed, opens=-60, closes=0)

    starts = datetime.now(UTC).date() + timedelta(days=30)
    term = room.admin.post("/v1/terms", {"name": "Next year", "starts": str(starts)})
    with events_held_up(installation):
        room.admin.post(f"/v1/courses/{room.course}/offerings", {"term": term["id"]})
        this_year = room.set_exam([5])
    junior = room.student("junior")
    senior = room.sign_in("senior")
    window = room.teacher.get(closed)["publication"]
    room.teacher.put(f"{closed}/publication", window | {"pass_mark": 0.5})
    room.rest()

    assert exams_of(junior) == {set_ahead, this_year}
    assert exams_of(senior) == {past, still_open, closed}
    junior.post(f"{still_open}/sittings", None, 404)
    senior.post(f"{this_year}/sittings", None, 404)
    sit(senior, still_open, "C")
    assert senior.get(f"{sitting}/result")["score"]["right"] == 2
    for exam in (past, still_open, closed):
        roster = room.teacher.get(f"{exam}/results", names=True)
        assert {row["name"] for row in roster} == {"Sample senior", "Sample absent"}

    resit = room.set_exam([6], offering=window["audience"]["offering"])
    assert absent.id in {row["student"] for row in room.teacher.get(f"{resit}/results")}
    assert resit not in exams_of(junior)
    newest = room.admin.raw("GET", f"/v1/courses/{room.course}/offerings").json()[-1]["id"]
    assert room.teacher.get(this_year)["publication"]["audience"]["offering"] == newest
