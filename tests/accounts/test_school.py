from joserfc import jws

from tests.harness.waiting import until


def test_the_time_zone_reaches_every_token_of_the_school(school):
    assert school.teacher.get("/v1/school")["time_zone"] is None
    saved = school.admin.put("/v1/school", {"time_zone": "america/new york"})
    assert (saved["name"], saved["time_zone"]) == ("Sample school", "America/New_York")

    def claims():
        school.teacher.get("/v1/courses")
        return jws.extract_compact(school.teacher.token.encode()).payload

    until(lambda: b"America/New_York" in claims(), 20)


def test_an_unknown_time_zone_is_refused_with_an_example(school):
    refusal = school.admin.put("/v1/school", {"time_zone": "../etc/passwd"}, 422)
    assert "America/Chicago" in refusal["detail"]


def test_a_write_from_an_older_state_is_refused_only_if_it_names_that_state(school):
    shown = {"If-Match": f'"{school.admin.get("/v1/school")["etag"]}"'}
    school.admin.call("PUT", "/v1/school", json={"name": "Second name"}, headers=shown)
    school.admin.call("PUT", "/v1/school", 412, json={"name": "Third name"}, headers=shown)
    assert school.admin.get("/v1/school")["name"] == "Second name"
    assert school.admin.put("/v1/school", {"name": "Third name"})["name"] == "Third name"
