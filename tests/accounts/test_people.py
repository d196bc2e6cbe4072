import csv
import io

import asyncpg
import pytest

from tests.harness.school import PASSWORD, SUBMITTED, Client, inline_upload, operator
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
