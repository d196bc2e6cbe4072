from tests.harness.waiting import until


def test_pages_hold_every_course_once_and_faculty_see_only_their_own(school):
    for code in ("b-2", "A-1", "d-4", "C-3"):
        school.add_course(code)
    codes, query = [], {"limit": 2}
    while query.get("cursor", True):
        page = school.admin.get("/v1/courses", **query)
        codes += [course["code"] for course in page["items"]]
        query["cursor"] = page["next"]
    assert codes == ["A-1", "b-2", "C-3", "CV-1", "d-4"]
    assert [course["id"] for course in school.teacher.get("/v1/courses")["items"]] == [
        school.course
    ]


def test_a_title_stays_text_all_the_way_into_the_graph(school):
    title = "Robert'}) DETACH DELETE n; DROP TABLE courses; -- <b>é</b>"
    course = school.admin.post("/v1/courses", {"code": "X", "title": title})["id"]
    named = "MATCH (course:Course {id: $id}) RETURN course.name AS name"
    assert until(lambda: school.installation.cypher(named, id=course)) == [{"name": title}]
    assert "NUL" in school.admin.post("/v1/courses", {"code": "Y", "title": "a\x00"}, 422)["detail"]
