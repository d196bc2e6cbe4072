"""An admin rolls a course over, reads last year, and takes a rollover back."""

from lxml import html

from tests.accounts.test_enrolments import add_term, taught_until
from tests.harness.classroom import Classroom, attempt
from tests.harness.crawling import Surfer
from tests.harness.mapped_school import MappedSchool
from tests.harness.waiting import until


def test_last_year_opens_from_its_evidence_read_only_and_a_rollover_is_undone(installation, visit):
    school = MappedSchool(installation)
    old_ilo = f"/courses/{school.course}/ilos/{school.map.ilo('ILO-1')['id']}"
    for year in (2023, 2026):
        term = {"name": f"Autumn {year}", "school_year": str(year), "starts": f"{year}-08-03"}
        school.admin.post("/v1/terms", term)
    admin = visit(school.details("admin"))
    settings = f"/courses/{school.course}/settings"

    def roll_over():
        admin.page.goto(settings)
        admin.press("Roll over")
        assert admin.field("To the term").inner_text().split() == ["Autumn", "2026"]
        admin.press("Roll over")
        admin.sees("Undo the rollover")
        school.rest()

    roll_over()
    admin.check()
    admin.press("Undo the rollover")
    admin.sees("The rollover is undone.")
    until(lambda: school.admin.get("/v1/coverage/scope")["ended"] == [])
    roll_over()
    school.teacher.put(f"/v1/items/{school.items[3]}/retirement", {"reason": "Outdated"})
    school.teacher.call("DELETE", f"/v1/documents/{school.document}")
    school.rest()

    admin.page.goto("/compliance?school_year=2024-25")
    admin.sees("2024-25 has ended here")
    admin.check()
    admin.follow("7.1")
    admin.check()
    for name in ("CV-1 ILO-1", "Explain how digoxin increases", "Structure", "Materials"):
        admin.follow(name)
        admin.sees("This term has ended")
        admin.check()
    admin.sees("Furosemide")
    admin.page.goto(old_ilo)
    admin.sees("Verified by Sample admin")

    waiting = [
        "/compliance/evidence?code=7.1&school_year=2024-25",
        *(f"/coverage{view}?school_year=2024-25" for view in ("", "/gaps", "/concepts")),
    ]
    seen = set(waiting)
    with Surfer(installation.url, school.details("teacher")) as teacher:
        while waiting:
            target = waiting.pop()
            reply = teacher.get(target)
            assert reply.status_code == 200, target
            page = html.fromstring(reply.text)
            if "/terms/" in target:
                assert page.xpath("//main//form[@data-request]") == []
            if "/terms/" in target or "school_year=2024-25" in target:
                links = set(page.xpath("//main//a/@href")) - seen
                seen |= links
                waiting += links
    assert len([target for target in seen if "/terms/" in target]) > 8


def test_an_early_rollover_names_the_exams_to_come_and_the_new_term_has_no_class(
    installation, visit
):
    room = Classroom(installation)
    taught_until(room, 20)
    room.set_exam(opens=3600, closes=7200)
    room.enrol(5)
    room.record(*(attempt(f"S{number}", 0) for number in range(5)))
    add_term(room, "New term", 30, 200)
    admin = visit(room.details("admin"))
    admin.page.goto(f"/courses/{room.course}/settings")
    admin.press("Roll over")
    admin.sees("Old term runs until")
    admin.sees("still to come: Quiz.")
    admin.check()
    admin.press("Roll over")
    admin.sees("Undo the rollover")
    room.rest()
    admin.page.goto(f"/courses/{room.course}/students")
    admin.sees("No one is enrolled")
    assert "Mastery in the class" not in admin.page.content()
    admin.follow("Old term")
    admin.sees("Mastery in the class")
    admin.sees("mastery as of today")
