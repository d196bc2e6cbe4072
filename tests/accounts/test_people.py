import csv
import io
from datetime import timedelta

import asyncpg
import pytest

from journey_accounts.sign_in.throttle import too_many_tries
from tests.harness.school import PASSWORD, SUBMITTED, Client, School, inline_upload, operator
from tests.harness.waiting import until


def test_a_super_admin_approves_a_school_from_the_waitlist(installation, school):
    stranger, platform = Client(installation), operator(installation)
    applicant = school.details("dean") | {"school": "Sample college"}
    for _ in range(2):
        stranger.post("/v1/waitlist", applicant, 202)
    waiting = platform.get("/v1/waitlist", limit=500)["items"]
    (application,) = [each["id"] for each in waiting if each["email"] == applicant["email"]]
    founded = platform.post(f"/v1/waitlist/{application}/approval", None, 201)
    platform.post(f"/v1/waitlist/{application}/approval", None, 404)
    chosen = {"code": founded["invitation"]["code"], "password": PASSWORD}
    dean = Client(installation, stranger.post("/v1/passwords", chosen)["access_token"])
    assert [dean.get("/v1/me")[it] for it in ("role", "institution")] == ["admin", founded["id"]]
    # Once the school has an admin, the platform has no way in.
    assert not platform.raw("POST", f"/v1/institutions/{founded['id']}/invitation").is_success


def test_people_are_counted_and_found_by_id_only_where_the_caller_may_see_them(school):
    other = school.add_course("CV-2")
    near, far = (school.add_person(f"of-{it}", "student", it) for it in (school.course, other))

    def seen_by(reader):
        counts = {tuple(each.values()) for each in reader.get("/v1/headcounts")}
        people = reader.get("/v1/people", id=[near.id, far.id])["items"]
        return {it for it in counts if "student" in it}, {each["id"] for each in people}

    own, others = (school.course, "student", 1), (other, "student", 1)
    assert seen_by(school.teacher) == ({own}, {near.id})
    assert seen_by(school.admin) == ({own, others}, {near.id, far.id})


def test_guessing_is_throttled_even_once_the_guess_is_right(school):
    stranger, right = Client(school.installation), school.details("teacher")
    for _ in range(10):
        stranger.post("/v1/tokens", right | {"password": "a wrong password"}, 401)
    reply = stranger.raw("POST", "/v1/tokens", json=right)
    assert (reply.status_code, int(reply.headers["retry-after"]) > 0) == (429, True)
    school.sign_in("admin")


def test_the_wait_after_too_many_tries_is_rounded_up_to_minutes():
    assert too_many_tries(timedelta(seconds=20)).detail.endswith("Wait 1 minute.")
    assert too_many_tries(timedelta(seconds=61)).detail.endswith("Wait 2 minutes.")


def test_deactivating_ends_sign_in_but_the_last_admin_stays(school):
    stranger = Client(school.installation)
    session = stranger.post("/v1/tokens", school.details("teacher"))
    school.admin.call("PATCH", f"/v1/people/{school.teacher.id}", json={"active": False})
    stranger.post("/v1/tokens/refresh", session, 401)
    stranger.post("/v1/tokens", school.details("teacher"), 401)
    myself = f"/v1/people/{school.admin.get('/v1/me')['id']}"
    for change in ({"active": False}, {"role": "faculty"}):
        school.admin.call("PATCH", myself, 409, json=change)


def test_a_key_does_only_what_its_scopes_allow(school):
    made = school.admin.post("/v1/integrations", {"name": "Sample", "scopes": ["results"]})
    key = Client(school.installation, made["key"])
    key.get("/v1/events/results", 200)
    headers = {"ce-specversion": "1.0", "ce-id": "1", "ce-source": "lms", "ce-type": SUBMITTED}
    key.post("/v1/events", inline_upload(), 403, headers=headers)


def test_the_audit_log_is_searched_and_exported_but_never_changed(school):
    path = f"/v1/people/{school.teacher.id}"
    school.admin.call("PATCH", path, json={"role": "advisor", "name": "=Sample"})
    (entry,) = until(lambda: school.admin.get("/v1/audit", action="role.", q="ADVISOR")["items"])
    assert (entry["actor_name"], entry["detail"]) == ("Sample admin", "faculty to advisor")
    exported = school.export("audit", action="role.").decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(exported))
    assert (row["Action"], row["Target name"]) == ("role.changed", "'=Sample")
    for change in ("UPDATE accounts.audit_log SET detail = ''", "DELETE FROM accounts.audit_log"):
        with pytest.raises(asyncpg.PostgresError):
            school.installation.sql(f"{change} WHERE institution = $1", school.id)


def test_an_address_of_another_school_founds_none_that_nobody_can_enter(installation, school):
    stranger, platform = Client(installation), operator(installation)
    applicant = school.details("teacher") | {"school": "Sample second college"}
    stranger.post("/v1/waitlist", applicant, 202)
    waiting = platform.get("/v1/waitlist", limit=500)["items"]
    (application,) = [one for one in waiting if one["email"] == applicant["email"]]
    approval = f"/v1/waitlist/{application['id']}/approval"
    assert "another school" in platform.post(approval, None, 409)["detail"]
    assert application["in_another_school"]
    admin = {"name": "Sample", "email": applicant["email"]}
    platform.post("/v1/institutions", {"name": "Sample third college", "admin": admin}, 409)
    platform.post("/v1/super-admins", admin, 409)

    founded = platform.post(approval, {"email": f"mistyped@{school.domain}"}, 201)
    again = f"/v1/institutions/{founded['id']}/invitation"
    code = platform.post(again, {"email": f"dean@{school.domain}"}, 201)["code"]
    stranger.post("/v1/passwords", {"code": code, "password": PASSWORD})
    assert school.sign_in("dean").get("/v1/me")["institution"] == founded["id"]


def test_an_address_of_another_school_is_not_claimed_to_be_invited(school):
    other = School(school.installation)
    new = {"name": "Sample visitor", "email": other.details("teacher")["email"], "role": "faculty"}
    added = school.admin.post("/v1/people", new)
    assert (added["invitation"]["state"], added["invitation"]["code"]) == ("failed", None)
    school.admin.post(f"/v1/people/{added['id']}/invitation", None, 409)
    assert "another school" in school.admin.get(f"/v1/people/{added['id']}")["access"]["problem"]
    roster = f"Name,Email,Role\nSample guest,{other.details('admin')['email']},faculty\n"
    (remark,) = school.take("roster", roster, apply=False)["remarks"]
    assert "another school" in remark["message"]


def test_only_an_admin_sees_who_has_signed_in(school):
    student = school.add_person("student", "student", school.course)
    assert school.admin.get(f"/v1/people/{student.id}")["access"]["signed_in_at"]
    assert school.teacher.get(f"/v1/people/{student.id}")["access"] is None
    school.teacher.get("/v1/people", 403, access="signed_in")


def test_adding_a_director_to_their_course_again_keeps_the_directorship(school):
    duty = f"/v1/courses/{school.course}/teachers/{school.director.id}"
    for body in (None, {}):
        school.admin.put(duty, body)
        assert school.admin.get(f"/v1/people/{school.director.id}")["directs"] == [school.course]
    school.admin.put(duty, {"director": False})
    assert school.admin.get(f"/v1/people/{school.director.id}")["directs"] == []


def test_a_form_that_was_opened_earlier_overwrites_nothing(school):
    admin, person = school.admin, f"/v1/people/{school.teacher.id}"
    duty = f"/v1/courses/{school.course}/teachers/{school.teacher.id}"
    domain = f"/v1/registration-domains/{school.domain}"
    shown = admin.get(person)
    for method, path, etag, meanwhile, stale in (
        ("PUT", duty, shown["duties_etag"], {"director": True}, {"director": False}),
        ("PATCH", person, shown["etag"], {"active": False}, {"name": "Sample", "active": True}),
        ("PUT", domain, "unset", {"role": "student"}, {"role": "faculty"}),
        (
            *("PUT", "/v1/budget", admin.get("/v1/budget")["etag"]),
            *({"monthly_dollars": 5}, {"monthly_dollars": None}),
        ),
    ):
        admin.call(method, path, json=meanwhile, headers={"If-Match": etag})
        admin.call(method, path, 412, json=stale, headers={"If-Match": etag})
    assert admin.get(person)["active"] is False


def test_a_password_follows_a_corrected_address_but_not_another_person(school):
    stranger, person = Client(school.installation), f"/v1/people/{school.teacher.id}"
    school.admin.call("PATCH", person, json={"email": f"corrected@{school.domain}"})
    school.sign_in("corrected")
    successor = {"name": "Sample successor", "email": f"successor@{school.domain}"}
    school.admin.call("PATCH", person, json=successor)
    stranger.post("/v1/tokens", school.details("successor"), 401)


def test_the_budgets_month_is_the_schools(school):
    school.admin.put("/v1/school", {"time_zone": "America/Chicago"})
    school.installation.sql(
        """
        INSERT INTO accounts.costs
        SELECT $1, date_trunc('month', now(), 'America/Chicago') + shift, 'extract', 'sample',
               NULL, 1, 1, dollars
        FROM (VALUES (interval '-1 second', 5), (interval '0', 2)) AS calls (shift, dollars)
        """,
        school.id,
    )
    assert school.admin.get("/v1/budget")["spent_dollars"] == 2
    assert [month["dollars"] for month in school.admin.get("/v1/spending")] == [2, 5]
