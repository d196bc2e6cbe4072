"""Approving from the command line records only what it has shown."""

from tests.harness.course_map import CourseMap
from tests.harness.questions import QUESTIONS
from tests.harness.waiting import until


def test_the_command_line_links_nothing_that_it_has_not_shown(school, tmp_path):
    def journey(*arguments):
        own = {"JOURNEY_TOKEN": school.teacher.token, "JOURNEY_HOME": str(tmp_path)}
        return school.installation.journey(*arguments, **own)

    course = CourseMap(school).imported()
    task = course.task("objective_mapping", "warfarin")
    assert task["id"] in journey("tasks", "--kind", "objective_mapping").stdout
    reworded = {"code": "ILO-2", "text": "Describe how anticoagulants prevent clotting."}
    school.admin.put(f"{course.path}/ilos/{course.ilo('ILO-2')['id']}", reworded)
    course.ready()
    until(lambda: reworded["text"] in str(course.task("objective_mapping", "warfarin")))
    refused = journey("decide", "approve", task["id"])
    assert (refused.returncode, reworded["text"] in refused.stdout) == (1, True)
    assert course.slo("warfarin")["fulfills"] == []

    file = tmp_path / "items.csv"
    file.write_text(QUESTIONS)
    assert journey("item-bank", "import", str(file), "--apply", "--approve").returncode == 0
    approved = school.teacher.get("/v1/items", status="approved")["items"]
    assert all(item["suggestions"] for item in approved)
    assert [item["assesses"] for item in approved] == [[], [], []]
