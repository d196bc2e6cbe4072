"""accounts calls nobody, so it goes on while the services whose events it reads are down."""

from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.system.checks import wait_until_quiet


def test_people_are_managed_while_curriculum_and_mastery_are_down(stores, services, tmp_path):
    with own_corner(stores) as corner, Installation(corner, tmp_path, services) as system:
        system.launch("curriculum")
        system.start_all_but("curriculum", "mastery")
        system.start("curriculum")
        school = School(system)
        system.stop("curriculum")

        student = school.add_person("student", "student", school.course)
        assert student.get("/v1/me")["courses"] == [school.course]
        terms = school.teacher.get(f"/v1/courses/{school.course}/terms")
        assert terms["code"] == "CV-1"
        assert [offering["id"] for offering in terms["offerings"]] == [terms["offering"]]
        assert student.get("/v1/course-terms") == [terms]
        assert school.add_person("advisor", "advisor").get("/v1/course-terms") == [terms]
        assert school.add_person("outsider", "faculty").get("/v1/course-terms") == []
        roster = f"Name,Email,Role,Courses\nSample other,other@{school.domain},student,CV-1\n"
        report = school.take("roster", roster)
        assert b"Sample other" in school.export("roster", course=school.course)
        assert school.admin.post(f"/v1/import-history/people/{report['id']}/undo", {})["taken_back"]

        # A student's export is whole or is refused, and only one that succeeded is audited.
        export = f"/v1/students/{student.id}/export"
        assert "mastery" in school.admin.get(export, 503)["detail"]
        system.start("curriculum", "mastery")
        assert {"accounts", "mastery"} <= school.admin.get(export)["records"].keys()
        wait_until_quiet(system)
        assert len(school.admin.get("/v1/audit", action="student.exported")["items"]) == 1

        course = school.add_course("CV-2")
        assert school.add_person("newcomer", "student", course).get("/v1/me")["courses"] == [course]
