"""What a term keeps once it has ended. Later tests change the school of mapped_school.py."""

import csv
import io
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.harness.classroom import attempt
from tests.harness.course_map import CourseMap
from tests.harness.mapped_school import MappedSchool
from tests.harness.school import LECTURE, School
from tests.harness.waiting import until
from tests.system.checks import wait_until_quiet

LAST_YEAR = {"school_year": "2024-25"}
THIS_YEAR = {"school_year": "2026-27"}
_MOVING = "ended", "school_years"
NEW_EDITION = "Code,Title\n7,Content\n7.1,Ethics\n7.2,Law"


@pytest.fixture(scope="module")
def school(installation):
    made = MappedSchool(installation)
    made.take("sessions", "Course,Session,Hours,Method\nCV-1,Diuretics,2,Lecture")
    made.students = made.enrol(2)
    made.record(attempt("S0", 0), attempt("S1", 3))
    return made


def entry(school, code, **scope):
    entries = school.admin.get("/v1/compliance/lcme", **scope)["entries"]
    (found,) = (held for held in entries if held["code"] == code)
    return found


def cited(school, code, **scope):
    ilos = school.admin.get("/v1/compliance/lcme/evidence", code=code, **scope)["ilos"]
    items = (item for ilo in ilos for slo in ilo["objectives"] for item in slo["items"])
    return {item["id"]: (item["is_sat"], item["is_retired"]) for item in items}


def rounded(value):
    """Without the list of years and the times of records. A rank's last digits are noise."""
    if isinstance(value, dict):
        return {name: rounded(part) for name, part in value.items() if name not in _MOVING}
    if isinstance(value, list):
        return [rounded(part) for part in value]
    return round(value, 6) if isinstance(value, float) else value


def last_year(school):
    """All that can be read of it."""
    paths = [
        *(f"/v1/compliance/{name}?" for name in ("lcme", "acgme")),
        *(f"/v1/compliance/lcme/evidence?code={code}&" for code in ("7.1", "7.2")),
        *(
            f"/v1/coverage/{name}?"
            for name in ("heatmap", "gaps", "topics", "concepts", "sequence")
        ),
        "/v1/hours?",
        f"/v1/coverage/heatmap?unit={school.units['M1']}&",
        f"/v1/coverage/heatmap?course={school.course}&",
        f"/v1/concepts/{school.concepts['Digoxin']}/timeline?",
    ]
    paths = [f"{path}school_year=2024-25" for path in paths]
    for part in ("ilos", "ilo-mappings", "sessions", "objectives", "placements", "sections"):
        paths.append(f"{school.map.path}/{part}?offering={school.first}")
    for kind, key in (("ilo", school.first_ilo), ("objective", school.slos["S1"])):
        paths += [f"/v1/chains/{kind}/{key}", f"{school.map.path}/{kind}s/{key}"]
    return {path: rounded(school.admin.get(path)) for path in paths}


def changed(before, after):
    return {path: (before[path], reply) for path, reply in after.items() if reply != before[path]}


def report_rows(school):
    _, files = school.report(**LAST_YEAR)
    rows = csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig")))
    return [row | {"Issued": "", "Changes missing from the graph": ""} for row in rows]


def roll_over(school, name, year, starts, course=None):
    term = school.admin.post("/v1/terms", {"name": name, "school_year": year, "starts": starts})
    path = f"/v1/courses/{course or school.course}/offerings"
    return school.admin.post(path, {"term": term["id"]})


def retire(school, number):
    school.teacher.put(f"/v1/items/{school.items[number]}/retirement", {"reason": "Outdated"})


def reword(school, number):
    item = school.items[number]
    edit = {"version": 1, "lead_in": f"Which of these drugs is meant in sample question {number}?"}
    school.teacher.post(f"/v1/items/{item}/versions", edit)
    school.approve(item)


def test_retiring_a_question_does_not_erase_that_students_sat_it_this_year(school):
    before = entry(school, "7.1")
    assert (before["assessed_ilos"], before["items_sat"], before["items_banked"]) == (2, 2, 1)
    retire(school, 3)
    school.rest()
    assert entry(school, "7.1") == before
    assert cited(school, "7.1")[school.items[3]] == (True, True)

    spring = roll_over(school, "Spring 2025", "2024-25", "2025-01-06")
    school.rest()
    assert entry(school, "7.1") == before
    school.admin.call("DELETE", f"{school.map.path}/offerings/{spring['id']}", 204)
    school.rest()
    assert entry(school, "7.1") == before
    assessed = school.admin.get(f"/v1/items/{school.items[0]}")["assesses"]
    assert [link["objective"] for link in assessed] == [school.slos["S1"]]


def test_a_rollover_records_what_was_shown_even_if_the_graph_lags(school):
    digoxin, metoprolol = school.concepts["Digoxin"], school.concepts["Metoprolol"]
    school.teacher.put(f"/v1/concepts/{digoxin}/prerequisites/{metoprolol}")
    assessments = f"{school.map.path}/objectives/{school.slos['S2']}/assessments"
    school.osce = school.teacher.post(assessments, {"method": "osce", "title": "Station 4"})["id"]
    school.approve(school.items[6])
    school.first = school.admin.get(school.map.path)["offering"]
    school.first_ilo = school.map.ilo("ILO-1")["id"]
    school.map.ready()
    shown = last_year(school)
    assert entry(school, "7.1")["colour"] == "green"

    system = school.installation
    system.cypher(
        """
        MATCH (:AssessmentItem {institution: $school})-[edge:ASSESSES]->() DELETE edge
        WITH count(*) AS gone MATCH (kept:Revision) WHERE kept.uid STARTS WITH $school
        SET kept.epoch = 'changed'
        """,
        school=str(school.id),
    )
    assert entry(school, "7.1")["assessed_ilos"] == 0
    roll_over(school, "Autumn 2026", "2026-27", "2026-08-03")
    school.rest()
    assert changed(shown, last_year(school)) == {}
    ended = school.admin.get("/v1/coverage/scope", **LAST_YEAR)["ended"]
    assert [(held["code"], held["cause"]) for held in ended] == [
        ("CV-1", "rolled_over"),
        ("REN-1", "year_ended"),
    ]


def test_nothing_done_after_a_rollover_changes_last_year(school):
    shown, rows = last_year(school), report_rows(school)
    admin, teacher, concepts = school.admin, school.teacher, school.concepts
    reword(school, 1)
    retire(school, 6)
    school.approve(*school.take_samples([4]))
    school.record(attempt("S0", 1, time=datetime.now(UTC).isoformat()))
    ilo = school.map.ilo("ILO-1")
    admin.put(f"{school.map.path}/ilos/{ilo['id']}", {"code": "X-1", "text": "Say other things."})
    school.take("framework", NEW_EDITION, framework="lcme", edition="2027")
    school.take("sessions", "Course,Session,Hours,Method\nCV-1,Diuretics,5,Lab")
    late = school.take("ilos", "Course,Code,Text,LCME\nREN-1,ILO-1,Describe the nephron.,7.2")
    assert "does not change its record" in str(late)
    teacher.call("DELETE", f"{school.map.path}/assessments/{school.osce}")
    school.settle(school.task("Amlodipine", "approved")["id"], "undo")
    tags = {"tags": {"system": "GI", "discipline": "PATH"}}
    teacher.call("PATCH", f"/v1/concepts/{concepts['Furosemide']}", json=tags)
    teacher.post(f"/v1/concepts/{concepts['Digoxin']}/merge", {"into": concepts["Metoprolol"]})
    course = admin.get(school.map.path)
    admin.put(school.map.path, course | {"title": "Circulation", "block": school.units["Kidney"]})
    admin.put(f"/v1/units/{school.units['M1']}", {"name": "M3", "parent": school.units["MD"]})
    school.upload(LECTURE.replace("inhibits", "blocks"))
    school.rest()
    assert changed(shown, last_year(school)) == {}
    teacher.call("DELETE", f"/v1/documents/{school.document}")
    school.rest()
    assert changed(shown, last_year(school)) == {}
    assert report_rows(school) == rows
    now = admin.get("/v1/coverage/heatmap", **THIS_YEAR)
    assert (now["total"]["concepts"], now["scope"]["ended"]) == (0, [])
    assert admin.get("/v1/compliance/lcme", **THIS_YEAR)["edition"] == "2027"
    late = {"method": "osce", "title": "Late"}
    teacher.post(f"{school.map.path}/objectives/{school.slos['S2']}/assessments", late, 409)


def test_erasing_a_student_outranks_the_record(school):
    assert cited(school, "7.1", **LAST_YEAR)[school.items[0]] == (True, False)
    student = school.students["S0"]
    school.admin.call("DELETE", f"/v1/students/{student}")
    until(lambda: cited(school, "7.1", **LAST_YEAR)[school.items[0]] == (False, False))
    records = "curriculum.term_records WHERE strpos(term_records::text, $1) > 0"
    assert school.installation.count(records, student) == 0


def test_a_rollover_that_left_no_record_is_pieced_together_from_the_items_links(school):
    system, before = school.installation, entry(school, "7.1", **LAST_YEAR)
    system.sql("DELETE FROM curriculum.term_records WHERE institution = $1", school.id)
    system.sql(
        """
        INSERT INTO curriculum.jobs (institution, name, payload, actor, traceparent, due_at)
        VALUES ($1, 'CloseEndedTerms', '{}', 'service:curriculum', '', now())
        """,
        school.id,
    )

    def causes():
        ended = school.admin.get("/v1/coverage/scope", **LAST_YEAR)["ended"]
        return [course["cause"] for course in ended]

    until(lambda: causes() == ["recovered", "year_ended"])
    after = entry(school, "7.1", course=school.course, **LAST_YEAR)
    assert after | {"otherwise_assessed_ilos": 1} == before
    assert after["colour"] == "green"


class Year:
    """Two courses in a year that is running, each with an ILO that is mapped to 7.1."""

    def __init__(self, school):
        self.school = school
        self.zone = ZoneInfo("Pacific/Kiritimati")
        school.admin.put("/v1/school", {"name": "Sample school", "time_zone": self.zone.key})
        school.admin = school.sign_in("admin")
        self.today = datetime.now(self.zone).date()
        term = f"Spring,This year,{self.today - timedelta(days=90)},{self.today}"
        header = "Code,Title,Term,School year,Term starts,Term ends"
        school.take("courses", f"{header}\nCV-1,Sample course,{term}\nREN-1,Kidney,{term}")
        school.take("ilos", "Course,Code,Text,LCME\nCV-1,A,Heart.,7.1\nREN-1,B,Kidney.,7.1; 7.2")
        self.kidney = CourseMap(school, school.admin.get("/v1/courses")["items"][1]["id"])
        wait_until_quiet(school.installation)

    def end_on(self, days, status=200, confirm=False):
        (term,) = (held for held in self.school.admin.get("/v1/terms") if held["name"] == "Spring")
        ends = str(self.today + timedelta(days=days))
        path = f"/v1/terms/{term['id']}?confirm={confirm}"
        reply = self.school.admin.put(path, term | {"ends": ends}, status)
        wait_until_quiet(self.school.installation)
        return reply

    def ended(self):
        scope = self.school.admin.get("/v1/coverage/scope")
        return {held["code"]: held["recorded_at"] for held in scope["ended"]}


@pytest.fixture
def year(installation):
    return Year(School(installation))


def test_a_year_ends_with_its_last_day_in_the_schools_zone_even_if_nothing_is_rolled_over(year):
    school, path = year.school, year.kidney.path
    assert year.ended() == {}
    (job,) = school.installation.sql(
        "SELECT due_at FROM curriculum.jobs WHERE institution = $1 AND name = 'CloseEndedTerms'",
        school.id,
    )
    assert job["due_at"] < datetime.combine(year.today + timedelta(days=1), time(0, 1), year.zone)
    assert "This ends This year at once" in year.end_on(-1, 409)["detail"]
    assert year.ended() == {}
    year.end_on(-1, confirm=True)
    ended = year.ended()
    assert ended.keys() == {"CV-1", "REN-1"}
    ilo = year.kidney.ilo("B")["id"]
    school.admin.call("DELETE", f"{path}/ilos/{ilo}")
    wait_until_quiet(school.installation)
    assert entry(school, "7.1")["ilos"] == 2
    assert school.admin.get(f"{path}/ilos/{ilo}")["text"] == "Kidney."
    other = school.admin.post("/v1/terms", {"name": "Later"})["id"]
    moved = school.admin.get(path) | {"term": other}
    assert "roll it over" in school.admin.put(path, moved, 409)["detail"]

    assert "opens it again" in year.end_on(300, 409)["detail"]
    school.admin.post("/v1/terms", {"name": "Summer", "school_year": "This year"}, 409)
    year.end_on(300, confirm=True)
    assert (year.ended(), entry(school, "7.1")["ilos"]) == ({}, 1)
    year.end_on(-1)
    assert (year.ended(), entry(school, "7.1")["ilos"]) == (ended, 2)

    record = f"{path}/offerings/{moved['offering']}/record"
    assert school.admin.put(record)["cause"] == "updated"
    assert entry(school, "7.1")["ilos"] == 1
    school.admin.post(f"{path}/offerings", {"term": other})
    assert school.admin.get(record)["cause"] == "updated"
    school.admin.put(record, None, 409)


def test_courses_that_end_under_different_editions_count_together(year):
    school = year.school
    roll_over(school, "Autumn 2190", "2190-91", "2190-08-02")
    title = entry(school, "7.1")["title"]
    table = f'Code,Title\n7,Content\n7.1,"{title}"\n7.2,Law'
    school.take("framework", table, framework="lcme", edition="2190")
    wait_until_quiet(school.installation)
    assert year.ended().keys() == {"CV-1"}
    for edition in ("2190", "undated"):
        seen = school.admin.get("/v1/compliance/lcme", edition=edition)
        assert (seen["editions"], seen["in_other_editions"]) == (["2190", "undated"], 0)
        assert entry(school, "7.1", edition=edition)["ilos"] == 2


def test_a_new_edition_takes_no_evidence_from_a_course_that_ended_while_others_run(year):
    school = year.school
    school.take("ilos", "Course,Code,Text,LCME\nREN-1,C,Bladder.,7.2")
    new = roll_over(school, "Autumn 2190", "2190-91", "2190-08-02")
    table = f'Code,Title\n7,Content\n7.1,Ethics\n7.2,"{entry(school, "7.2")["title"]} Anew"'
    school.take("framework", table, framework="lcme", edition="2190")
    wait_until_quiet(school.installation)
    assert (entry(school, "7.1")["ilos"], entry(school, "7.2")["ilos"]) == (1, 2)
    newer = school.admin.get("/v1/compliance/lcme/evidence", code="7.1", edition="2190")
    assert (newer["ilos"], newer["other_editions"]) == ([], ["undated"])
    refusal = school.admin.post("/v1/reports", {"frameworks": ["lcme"], "edition": "2031"}, 422)
    assert "Give “2190” or “undated”" in refusal["detail"]
    undo = f"/v1/courses/{school.course}/offerings/{new['id']}"
    refusal = school.admin.call("DELETE", undo, 409)["detail"]
    assert "the edition “2190”" in refusal
    assert "changed" not in refusal

    (later,) = school.admin.get(f"{year.kidney.path}/next-terms")
    school.admin.post(f"{year.kidney.path}/offerings", {"term": later["id"]})
    wait_until_quiet(school.installation)
    assert (entry(school, "7.1")["ilos"], entry(school, "7.2")["ilos"]) == (1, 2)


def test_a_term_keeps_its_record_when_the_course_goes_on_in_the_same_year(year):
    school = year.school
    (spring,) = school.admin.get("/v1/terms")
    roll_over(school, "Summer", "This year", str(year.today + timedelta(days=1)))
    course = CourseMap(school)
    school.admin.call("DELETE", f"{course.path}/ilos/{course.ilo('A')['id']}")
    wait_until_quiet(school.installation)
    assert entry(school, "7.1")["ilos"] == 1
    assert entry(school, "7.1", term=spring["id"])["ilos"] == 2


def test_a_report_and_a_trend_are_dated_in_the_schools_zone(year):
    school = year.school
    _, files = MappedSchool.report(school)
    row = next(csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig"))))
    assert row["Issued"].endswith("+14:00")
    school.once(school.admin.post("/v1/scans", None)["status_url"], "done")
    (point,) = school.admin.get("/v1/coverage/trend")
    assert str(year.today) <= point["day"] <= str(datetime.now(year.zone).date())
