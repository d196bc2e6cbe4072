import json
from contextlib import contextmanager

import pytest

from journey_contracts.common_events import CostIncurred, NotificationRequested
from tests.harness.school import School
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet


@pytest.fixture(scope="module")
def school(installation):
    made = School(installation)
    made.student = made.add_person("student", "student", made.course)
    made.outsider = made.add_person("outsider", "student")
    assert made.director
    return made


def inbox(school, person, kind):
    wait_until_quiet(school.installation)
    return person.get("/v1/notifications", kind=kind)["items"]


def tell(school, kind, title, **to):
    school.installation.topics.publish(
        school.id, NotificationRequested(kind=kind, title=title, body="Details.", **to)
    )


def make_due(school, table, name):
    query = f"UPDATE {table} SET due_at = now() WHERE name = $1 AND institution = $2"
    school.installation.sql(query, name, school.id)


@contextmanager
def stream(person, **headers):
    sent = {"Authorization": f"Bearer {person.token}", "Accept": "text/event-stream"} | headers
    installation = person.installation
    url = f"{installation.url}/v1/notifications/events"
    with installation.http.stream("GET", url, headers=sent) as reply:
        yield frames(reply.iter_lines())


def frames(lines):
    frame = {}
    for line in lines:
        if line:
            frame.update([line.split(": ", 1)])
        elif "event" in frame:
            yield frame["event"], frame["id"], json.loads(frame["data"])
            frame = {}


def test_an_announcement_reaches_its_course_live_and_a_stream_resumes(school):
    def announce(title):
        body = {"title": title, "body": "Room 4.", "course": school.course, "roles": ["student"]}
        school.teacher.post("/v1/announcements", body, 201)

    with stream(school.student) as events:
        assert next(events) == ("unread", "0", {"unread": 0})
        announce("First")
        event, number, first = next(events)
        assert (event, first["title"], first["course_code"]) == ("notification", "First", "CV-1")
        assert next(events)[2] == {"unread": 1}
        school.student.put(f"/v1/notifications/{first['id']}/read")
        assert next(events)[2] == {"unread": 0}
    announce("Second")
    assert [it["title"] for it in inbox(school, school.student, "announcement")] == [
        "Second",
        "First",
    ]
    with stream(school.student, **{"Last-Event-ID": number}) as events:
        assert next(events)[2]["title"] == "Second"
    assert school.student.put("/v1/notifications/read", {"number": int(number)}) == {"unread": 1}
    assert school.student.put("/v1/notifications/read") == {"unread": 0}
    for other in (school.outsider, school.director):
        assert inbox(school, other, "announcement") == []
    school.outsider.put(f"/v1/notifications/{first['id']}/read", status=404)
    school.teacher.post("/v1/announcements", {"title": "All", "body": "of you"}, 403)


def test_a_course_with_no_director_falls_to_the_admins(school):
    course = school.add_course("REN-1")
    tell(school, "review_needed", "Tasks wait", role="faculty", directors=True, course=course)
    assert [it["course_code"] for it in inbox(school, school.admin, "review_needed")] == ["REN-1"]


def test_urgent_mail_goes_at_once_and_a_repeat_of_it_does_not(school, mailbox):
    address = f"admin@{school.domain}"
    mailbox.letters.pop(address, None)
    mailbox.refusals[address].append("450 Try later")
    tell(school, "failed_sync", "Zoë’s change\r\nBcc: x@school.example", role="admin", about="a")
    put_off = "notifications.jobs WHERE name = 'MailAtOnce' AND waits > 0 AND institution = $1"
    until(lambda: school.installation.count(put_off, school.id))
    make_due(school, "notifications.jobs", "MailAtOnce")
    letter = mailbox.take(address)
    assert (letter["Subject"], letter["Bcc"]) == ("Zoë’s change Bcc: x@school.example", None)
    wait_until_quiet(school.installation)
    tell(school, "failed_sync", "Two changes", role="admin", about="a")
    assert [it["title"] for it in inbox(school, school.admin, "failed_sync")] == ["Two changes"]
    assert mailbox.letters[address] == []


def test_the_rest_wait_for_one_digest_and_preferences_change_that(school, mailbox):
    reader, address = school.add_person("reader", "advisor"), f"reader@{school.domain}"
    paces = {"mail": {"at_risk": "never", "data_lint": "at_once"}}
    chosen = reader.call("PATCH", "/v1/me/notification-preferences", json=paces)["mail"]
    assert (chosen["at_risk"], chosen["budget"], chosen["announcement"]) == (
        "never",
        "at_once",
        "daily",
    )
    kinds = ("at_risk", "data_lint", "coverage_gap", "batch_complete", "review_needed", "new_kind")
    for kind in kinds:
        tell(school, kind, f"About {kind}", people=[reader.id])
    (read,) = inbox(school, reader, "review_needed")
    assert reader.put(f"/v1/notifications/{read['id']}/read") == {"unread": 5}
    assert [each["Subject"] for each in mailbox.letters.pop(address)] == ["About data_lint"]
    make_due(school, "notifications.jobs", "MailDigest")
    digest = mailbox.take(address)
    assert digest["Subject"] == "Your daily digest: 3 notifications"
    told = {kind for kind in kinds if f"About {kind}" in digest.get_content()}
    assert told == {"coverage_gap", "batch_complete", "new_kind"}
    wait_until_quiet(school.installation)
    assert school.installation.count("notifications.jobs WHERE institution = $1", school.id) == 0


def test_an_address_that_is_refused_loses_nothing_and_one_who_has_left_is_not_told(school, mailbox):
    bounced, gone = (school.add_person(name, "advisor") for name in ("bounced", "gone"))
    school.admin.call("PATCH", f"/v1/people/{gone.id}", json={"active": False})
    mailbox.refusals[f"bounced@{school.domain}"].append("550 No such user")
    tell(school, "at_risk", "A student may need help", people=[bounced.id, gone.id])
    assert len(inbox(school, bounced, "at_risk")) == 1
    assert school.installation.count("notifications.notifications WHERE person = $1", gone.id) == 0
    assert mailbox.refusals[f"bounced@{school.domain}"] == []


def test_the_admins_are_told_once_whenever_a_budget_leaves_nothing_to_spend(installation):
    school = School(installation)

    def told_after(monthly_dollars):
        school.admin.put("/v1/budget", {"monthly_dollars": monthly_dollars})
        return inbox(school, school.admin, "budget")

    (told,) = told_after(0)
    assert told["title"] == "Nothing is left of this month's budget"
    assert "set to $0.00" in told["body"]
    assert told_after(0) == told_after(None) == told_after(10) == [told]

    cost = CostIncurred(
        service="extract", model="sample", input_tokens=1, output_tokens=1, dollars=10
    )
    installation.topics.publish(school.id, cost)
    until(lambda: school.admin.get("/v1/budget")["spent_dollars"] == 10)
    assert inbox(school, school.admin, "budget")[0]["title"].startswith("100% of this month's")
    newest, *earlier = told_after(4)
    assert "set to $4.00, and paid calls have cost $10.00" in newest["body"]
    assert len(earlier) == 2
    assert inbox(school, school.teacher, "budget") == []
