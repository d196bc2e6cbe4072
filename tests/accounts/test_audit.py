"""The audit log in words. Searching and exporting it by its fields is in test_people.py."""

import ast
import re
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4
from zoneinfo import ZoneInfo

from journey_accounts.ledger.wording import action_in_words
from journey_contracts.reports import ActionAudited
from tests.harness.waiting import until

ROOT = Path(__file__).parents[2]
NAMED_BY_ACCOUNTS = {"student", "person", "course", "work.institution", "PLATFORM"}
RAW = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}|[0-9a-f]{32}|\w_\w|service:|[{}]")


def logged(school, action, **query):
    return until(lambda: school.admin.get("/v1/audit", action=action, **query)["items"])[0]


def shown(entry):
    about = ": ".join(filter(None, [entry["about"], entry["note"]]))
    return [entry["who"], entry["did"], about]


def is_named(call):
    given = {keyword.arg: ast.unparse(keyword.value) for keyword in call.keywords}
    return given.get("target_name", "None") != "None" or given["target"] in NAMED_BY_ACCOUNTS


def test_every_publisher_names_its_target():
    sources = [*ROOT.glob("services/*/journey_*/**/*.py"), *ROOT.glob("libs/**/*.py")]
    calls = [
        (path, node)
        for path in sources
        if "journey_accounts" not in path.parts and "ActionAudited(" in (text := path.read_text())
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == "ActionAudited"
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


def test_an_entry_that_came_with_no_name_is_named_by_its_owner(school):
    document = school.send_file()
    unnamed = ActionAudited(action="document.released", target=document["id"])
    gone = ActionAudited(action="exam.deleted", target=uuid4())
    school.installation.topics.publish(school.id, unnamed, gone)
    assert logged(school, "exam.deleted")["about"] is None
    title = logged(school, "document.released")["about"]
    assert logged(school, "document.released", q=title)
    assert title in (document["title"], school.processed(document["id"])["title"])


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
