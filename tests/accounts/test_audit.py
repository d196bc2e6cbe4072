"""The audit log in words. Searching and exporting it by its fields is in test_people.py."""

import ast
import re
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4
from zoneinfo import ZoneInfo

from journey_accounts.audit.wording import action_in_words
from journey_contracts.common_events import ActionAudited
from tests.harness.waiting import until

ROOT = Path(__file__).parents[2]
NAMED_BY_ACCOUNTS = {"student", "person", "course", "institution", "PLATFORM"}
RAW = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}|[0-9a-f]{32}|\w_\w|service:|[{}]")


def logged(school, action, **query):
    return until(lambda: school.admin.get("/v1/audit", action=action, **query)["items"])[0]


def shown(entry):
    about = ": ".join(filter(None, [entry["about"], entry["note"]]))
    return [entry["who"], entry["did"], about]


def is_named(call):
    given = dict(zip(("action", "target", "name"), map(ast.unparse, call.args), strict=False))
    given |= {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
    target = given["target"].rpartition(".")[2]
    name = given.get("name") or given.get("target_name", "None")
    return name != "None" or target in NAMED_BY_ACCOUNTS


def test_every_publisher_names_its_target():
    sources = [*ROOT.glob("services/*/journey_*/**/*.py"), *ROOT.glob("libs/**/*.py")]
    calls = [
        (path, node)
        for path in sources
        if "journey_accounts" not in path.parts and "audit" in (text := path.read_text()).lower()
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("ActionAudited", "work.audit")
    ]
    unnamed = [
        f"{path.relative_to(ROOT)}:{call.lineno}" for path, call in calls if not is_named(call)
    ]
    assert len(calls) > 20
    assert unnamed == []


def test_an_action_is_said_in_a_teachers_words():
    assert action_in_words("item.approve") == "Question approved"
    assert action_in_words("concept_link.undo") == "Concept decision undone"
    assert action_in_words("some_thing.taken_back") == "Some thing taken back"


def test_entries_name_who_and_what_and_are_found_as_they_are_shown(school):
    student = school.add_person("student", "student", school.course)
    advisor = school.add_person("advisor", "advisor")
    school.admin.put(f"/v1/people/{student.id}/advisors/{advisor.id}")
    school.admin.put("/v1/budget", {"monthly_dollars": 1200})
    budget = logged(school, "budget.")
    assert shown(budget) == ["Sample admin", "Budget set", "Sample school: $1,200.00"]
    advised = logged(school, "advisor.added")
    assert shown(advised) == ["Sample admin", "Advisor added", "Sample student: Sample advisor"]
    assert logged(school, "student.added")["course_code"] == "CV-1"
    logged(school, "course.")
    entries = school.admin.get("/v1/audit")["items"]
    assert "The operator" in {entry["who"] for entry in entries}
    for entry in entries:
        assert entry["about"], entry
        assert not RAW.search(" ".join(shown(entry))), entry
        for words in (*shown(entry), " ".join(shown(entry))):
            assert entry in school.admin.get("/v1/audit", q=words)["items"], words
    assert school.admin.get("/v1/audit", q="added ADVISOR sample", action="adv")["items"] == [
        advised
    ]
    assert school.admin.get("/v1/audit", q="%")["items"] == []


def test_an_erased_students_name_does_not_stay_in_the_log(school):
    student = school.add_person("leaver", "student", school.course)
    student.post("/v1/me/mcp-keys", {"name": "The leaver's laptop"})
    typed = ActionAudited(action="exam.ruled_on", target=uuid4(), detail="SAMPLE LEAVER is right")
    school.installation.topics.publish(school.id, typed)
    logged(school, "exam.ruled_on")
    assert logged(school, "mcp_key.")["who"] == "Sample leaver"
    school.admin.call("DELETE", f"/v1/students/{student.id}")
    assert logged(school, "student.erased")["about"] == "An erased student"
    assert logged(school, "mcp_key.")["who"] == "An erased student"
    assert logged(school, "exam.ruled_on")["note"] == "an erased student is right"
    rows = "accounts.audit_log AS entry WHERE institution = $1 AND entry::text ILIKE '%leaver%'"
    assert school.installation.count(rows, school.id) == 0


def test_days_are_those_of_the_school(school):
    now = datetime.now(UTC)
    # One of these is on another day than UTC, whatever the hour.
    zone = "Pacific/Kiritimati" if now.hour >= 11 else "Etc/GMT+12"
    school.admin.put("/v1/school", {"time_zone": zone})
    entry = logged(school, "school.")
    day = datetime.fromisoformat(entry["at"]).astimezone(ZoneInfo(zone)).date()

    def on(day):
        return school.admin.get("/v1/audit", first_day=str(day), last_day=str(day))["items"]

    assert entry in on(day)
    assert entry not in on(now.date())


def test_an_entry_keeps_the_names_of_its_time_and_a_rename_says_from_what_to_what(school):
    teacher = school.add_person("leaver", "faculty", school.course)
    path = f"/v1/people/{teacher.id}"
    teacher.post("/v1/me/mcp-keys", {"name": "Laptop"})
    assert logged(school, "mcp_key.")["who"] == "Sample leaver"
    assert logged(school, "teacher.added", target=teacher.id)["course_code"] == "CV-1"
    before = school.admin.get("/v1/audit")["items"]
    school.admin.call("PATCH", path, json={"name": "Hal Sample", "email": f"hal@{school.domain}"})
    school.admin.call("PATCH", path, json={"name": "Ida Sample"})
    school.admin.put("/v1/school", {"name": "Sample college"})
    school.admin.put(f"/v1/courses/{school.course}", {"code": "CV-9", "title": "Heart"})
    until(lambda: school.installation.count("accounts.courses WHERE code = 'CV-9'"))
    second = logged(school, "person.edited", q="Ida")
    assert shown(second)[2] == "Ida Sample: name from Hal Sample to Ida Sample"
    assert shown(logged(school, "person.edited", q="leaver"))[2] == (
        "Hal Sample: name from Sample leaver to Hal Sample, "
        f"address from leaver@{school.domain} to hal@{school.domain}"
    )
    after = school.admin.get("/v1/audit")["items"]
    assert [entry for entry in before if entry not in after] == []


def test_an_undone_roster_keeps_its_names_in_the_log_and_an_erasure_takes_all_of_them(school):
    roster = f"Name,Email,Role\nFay Mistaken,fay@{school.domain},student\n"
    report = school.take("roster", roster)
    school.admin.post(f"/v1/import-history/people/{report['id']}/undo", {})
    removed = logged(school, "person.removed")
    assert removed["about"] == "Fay Mistaken"
    assert logged(school, "person.added", target=removed["target"])["about"] == "Fay Mistaken"

    again = {"name": "Fay Mistaken", "email": f"fay@{school.domain}", "role": "student"}
    student = school.admin.post("/v1/people", again)["id"]
    school.admin.call("PATCH", f"/v1/people/{student}", json={"name": "Fay Married"})
    typed = ActionAudited(action="exam.ruled_on", target=uuid4(), detail="Fay Mistaken is right")
    school.installation.topics.publish(school.id, typed)
    logged(school, "exam.ruled_on")
    records = school.admin.get(f"/v1/students/{student}/export")["records"]["accounts"]
    assert [former["name"] for former in records["former_names"]] == ["Fay Mistaken"]
    school.admin.call("DELETE", f"/v1/students/{student}")
    assert logged(school, "person.removed")["about"] == "An erased student"
    assert shown(logged(school, "person.edited"))[2] == "An erased student: name"
    for table in ("audit_log", "former_names", "import_changes"):
        rows = f"accounts.{table} AS held WHERE institution = $1 AND held::text ILIKE '%fay%'"
        assert school.installation.count(rows, school.id) == 0


def test_an_edit_says_what_it_changed_and_accents_need_not_be_typed(school):
    admin = school.admin
    term = admin.post("/v1/terms", {"name": "Winter", "ends": "2090-03-01"})
    admin.put(f"/v1/terms/{term['id']}", term | {"ends": "2090-03-30"})
    admin.put(f"/v1/courses/{school.course}", {"code": "CV-1", "title": "Heart"})
    admin.put("/v1/school", {"name": "Sample college"})
    zoe = {"name": "Zoë Ñúñez", "email": f"z@{school.domain}", "role": "student"}
    admin.post("/v1/people", zoe)
    assert logged(school, "term.", q="new")["note"] == "new, last day 2090-03-01"
    assert logged(school, "term.", q="from")["note"] == "last day from 2090-03-01 to 2090-03-30"
    assert logged(school, "course.", q="from")["note"] == "title from Sample course to Heart"
    assert logged(school, "school.")["note"] == "name from Sample school to Sample college"
    for typed in ("Zoe Nunez", "ZOË ñúñez"):
        assert logged(school, "person.added", q=typed)["about"] == zoe["name"]
        assert len(admin.get("/v1/people", q=typed)["items"]) == 1
