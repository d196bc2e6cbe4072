"""One school, whose answers are in the table in mapped_school.py. Later tests change it."""

import csv
import io

import asyncpg
import docx
import pypdfium2
import pytest

from journey_contracts.documents import DocumentChunked
from journey_insights import commands
from tests.harness.classroom import attempt
from tests.harness.mapped_school import MappedSchool
from tests.harness.waiting import until
from tests.system.checks import events_lost

HEART_LECTURE = """\
# Sample lecture: drugs and the kidney

## Digoxin

Digoxin is a cardiac glycoside that inhibits the sodium-potassium ATPase of cardiac muscle cells.
"""
TEACHING = "/v1/coverage/teaching"
AWKWARD = '=HYPERLINK("x") #set page(width: 1cm) <b>Zoë’s</b> $α$ *@é* \\ ' + "W" * 80


@pytest.fixture(scope="module")
def school(installation):
    return MappedSchool(installation)


def cells(school, by=None, **scope):
    heatmap = (by or school.admin).get("/v1/coverage/heatmap", **scope)
    assert len(heatmap["cells"]) == 18 * 11
    return {(each["system"], each["discipline"]): each for each in heatmap["cells"]}


def counts(school, **scope):
    return {
        place: (it["state"], it["concepts"], it["tested"], it["items"])
        for place, it in cells(school, **scope).items()
        if it["concepts"]
    }


def entries(school, framework="lcme", **scope):
    seen = school.admin.get(f"/v1/compliance/{framework}", **scope)
    return {each["code"]: each for each in seen["entries"]}


def mapped(school, framework="lcme", **scope):
    shown = ("colour", "ilos", "assessed_ilos", "objectives", "items_sat", "items_banked")
    listed = entries(school, framework, **scope).items()
    return {code: tuple(map(each.get, shown)) for code, each in listed if each["ilos"]}


def text_of(pdf):
    pages = pypdfium2.PdfDocument(pdf)
    return " ".join(" ".join(page.get_textpage().get_text_range() for page in pages).split())


def test_every_cell_counts_verified_concepts_and_approved_items_alone(school):
    assert counts(school) == {
        ("CV", "PHAR"): ("tested", 3, 2, 4),
        ("CV", "PHYS"): ("untested", 1, 0, 0),
        ("BLD", "PHAR"): ("untested", 1, 0, 0),
    }
    assert counts(school, unit=school.units["M1"]) == counts(school, course=school.course)
    assert counts(school, unit=school.units["MD"]) == counts(school)
    assert counts(school, unit=school.units["M2"]) == {}
    whole = school.admin.get("/v1/coverage/heatmap")
    assert (whole["total"]["coverage"], whole["without_material"]) == (2 / 5, ["REN-1"])
    assert whole["scope"]["school_year"] == "2024-25"


def test_gaps_are_shaded_by_priority(school):
    shades = {place: cell["shade"] for place, cell in cells(school).items()}
    # Their priorities are 0.63, 0.17 and 0.09.
    gaps = ("CV", "PHYS"), ("BLD", "PHAR"), ("CV", "PHAR")
    assert [shades[place] for place in gaps] == ["high", "medium", "low"]
    assert (shades["CV", "BIOC"], shades["GI", "PATH"]) == ("absent", "unknown")


def test_the_command_line_shows_the_heatmap_in_the_pages_words(school, monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "200")
    commands.show_heatmap(school.admin.get("/v1/coverage/heatmap"))
    text = " ".join(capsys.readouterr().out.split())
    assert "Pharmacology 2/3 Low" in text
    assert "Physiology 0/1 High" in text
    assert "Immune System All ?" in text
    assert "No material is loaded for REN-1." in text
    assert not {"CV", "PHAR"} & set(text.split())


def rows_of(reply):
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_untested_objectives_are_listed_by_lecture(school):
    (lecture,) = school.teacher.get("/v1/coverage/untested")["items"]
    assert (lecture["session_title"], lecture["objectives"]) == ("Anticoagulants", 1)
    assert [objective["id"] for objective in lecture["untested"]] == [school.slos["S3"]]
    assert lecture["is_current"]
    (row,) = rows_of(school.teacher.raw("GET", "/v1/coverage/untested/export"))
    assert (row["Course"], row["Week"]) == ("CV-1", "3")
    assert row["Objective"] == "S3: Describe how warfarin prevents clotting."
    assert school.admin.get("/v1/coverage/untested", course=school.empty_course)["items"] == []


@pytest.fixture
def session(school):
    """Heart failure, which has details for one test."""
    plain = next(row for row in school.map.listed("sessions") if row["title"] == "Heart failure")
    details = {"hours": 1.5, "instructional_methods": ["IM013"], "keywords": ["Palliative care"]}
    path = f"{school.map.path}/sessions/{plain['id']}"
    yield school.teacher.put(path, plain | details)
    school.teacher.put(path, plain)


def test_a_topic_is_listed_with_its_session_objectives_slides_and_questions(school, session):
    chunks = [row["id"] for row in school.map.listed("placements") if "Digoxin" in row["opening"]]
    placed = {"session": session["id"], "chunks": chunks}
    school.teacher.put(f"{school.map.path}/placements", placed)
    school.rest()
    answer = school.teacher.get(TEACHING, q="digoxin")
    lesson = answer["lessons"][0]
    assert (answer["taught"], lesson["session"]) == (True, session["id"])
    assert (lesson["hours"], lesson["methods"]) == (1.5, ["Lecture"])
    assert {objective["text"][:2] for objective in lesson["objectives"]} == {"S1", "S4"}
    assert [passage["chunk"] for passage in lesson["passages"]] == chunks
    assert set(lesson["questions"]) == {school.items[number] for number in (0, 1, 2)}
    row = rows_of(school.teacher.raw("GET", f"{TEACHING}/export", params={"q": "digoxin"}))[0]
    shown = [row[name] for name in ("Course", "Session", "Hours", "Method", "Questions")]
    assert shown == ["CV-1", "Heart failure", "1.5", "Lecture", "3"]

    only_a_keyword = school.teacher.get(TEACHING, q="palliative care")
    assert not only_a_keyword["taught"]
    assert [row["keywords"] for row in only_a_keyword["lessons"]] == [["Palliative care"]]
    assert only_a_keyword["summary"].startswith("Planned in 1 session of 1 course.")
    titled = school.teacher.get(TEACHING, q="anticoagulants")["lessons"]
    (lesson,) = [row for row in titled if row["session_title"] == "Anticoagulants"]
    assert [objective["id"] for objective in lesson["objectives"]] == [school.slos["S3"]]


def test_a_part_of_a_syllabus_is_listed_in_the_session_whose_title_heads_it(school):
    text = "# Heart\n\n## Grading\n\nOne exam.\n\n## About diuretics\n\nWe use the Nephrosim tool."
    document = school.send_file(text, "course.md", data={"kind": "syllabus"})["id"]
    school.processed(document)
    (lesson,) = school.teacher.get(TEACHING, q="Nephrosim")["lessons"]
    assert lesson["session_title"] == "Diuretics"
    school.teacher.call("DELETE", f"/v1/documents/{document}")
    school.rest()


def test_a_topic_counts_unconfirmed_passages_keeps_to_its_scope_and_may_be_nowhere(school):
    assert school.admin.get(TEACHING, q="atorvastatin", unit=school.units["M1"])["taught"]
    elsewhere = school.admin.get(TEACHING, q="atorvastatin", unit=school.units["M2"])
    assert (elsewhere["taught"], elsewhere["is_settled"], elsewhere["lessons"]) == (
        False,
        False,
        [],
    )
    assert "No material is loaded for REN-1" in elsewhere["warnings"][0]
    school.teacher.get(TEACHING, 404, q="digoxin", course=school.empty_course)
    school.teacher.get(TEACHING, 422, q=" ")
    (row,) = rows_of(school.teacher.raw("GET", f"{TEACHING}/export", params={"q": "=opioids"}))
    assert (row["Topic"], row["Course"], row["Note"][:8]) == ("'=opioids", "", "Nowhere.")


def test_nowhere_is_not_said_until_every_file_is_searchable_and_names_one_that_failed(school):
    with events_lost(school.installation, "ingest", DocumentChunked.event_type):
        lost = school.send_file("# Pain\n\nOpioid prescribing needs care.", "pain.md")
        answer = school.teacher.get(TEACHING, q="opioid prescribing")
        assert (answer["is_settled"], answer["summary"][:14]) == (False, "Not known yet.")
        assert answer["warnings"] == [f"Still being read, and so not searched: “{lost['title']}”."]
    school.teacher.call("DELETE", f"/v1/documents/{lost['id']}")
    damaged = school.send_file("%PDF-1.7 and no more", "damaged.pdf")
    assert school.processed(damaged["id"])["status"] == "failed"
    answer = school.teacher.get(TEACHING, q="opioid prescribing")
    assert (answer["is_settled"], answer["summary"][:8]) == (True, "Nowhere.")
    assert answer["warnings"] == [f"Could not be read, and so not searched: “{damaged['title']}”."]
    school.teacher.call("DELETE", f"/v1/documents/{damaged['id']}")
    assert school.teacher.get(TEACHING, q="opioid prescribing")["warnings"] == []


def test_a_report_says_where_each_chosen_topic_is_taught(school, session):
    report, files = school.report(topics=["Digoxin", "opioid prescribing", "digoxin"])
    rows = rows_of(school.admin.raw("GET", f"{report['status_url']}/files/topics"))
    exports = (
        school.admin.raw("GET", f"{TEACHING}/export", params={"q": topic})
        for topic in ("Digoxin", "opioid prescribing")
    )
    assert rows == [row for export in exports for row in rows_of(export)]
    section = text_of(files["pdf"]).partition("Where chosen topics are taught")[2]
    assert school.admin.get(TEACHING, q="Digoxin")["summary"] in section
    assert "opioid prescribing Nowhere." in section
    assert section.count("Heart failure 1.5 Lecture") == 1
    assert school.installation.count("insights.topic_searches") == 0


def test_no_material_looks_different_from_not_taught(school):
    def states(**scope):
        seen = cells(school, **scope)
        return seen["CV", "BIOC"]["state"], seen["GI", "PATH"]["state"]

    assert states(course=school.course) == ("not_taught", "not_taught")
    assert states(course=school.empty_course) == ("no_material", "no_material")
    assert states() == ("not_taught", "no_material")


def test_a_course_with_only_a_syllabus_is_not_said_to_teach_nothing(school):
    course = school.empty_course
    sent = school.send_file("# Kidney\n\nOne exam.", "a.md", course, data={"kind": "syllabus"})
    school.processed(sent["id"])
    assert {cell["state"] for cell in cells(school, course=course).values()} == {"no_material"}
    school.admin.call("DELETE", f"/v1/documents/{sent['id']}")
    school.rest()


def test_a_cell_that_an_untagged_concept_may_belong_in_is_not_called_untaught(school):
    def retag(**tags):
        school.teacher.call(
            "PATCH", f"/v1/concepts/{school.concepts['Warfarin']}", json={"tags": tags}
        )
        school.rest()
        return {place: cell["state"] for place, cell in cells(school, course=school.course).items()}

    states = retag(system="BLD")
    assert {system for (system, _), state in states.items() if state == "untagged"} == {"BLD"}
    (listed,) = school.admin.get("/v1/coverage/heatmap")["untagged_concepts"]
    assert (listed["name"], listed["system"], listed["discipline"]) == ("Warfarin", "BLD", None)
    assert "not_taught" not in retag().values()
    assert "untagged" not in retag(system="BLD", discipline="PHAR").values()


def test_a_cell_drills_down_to_concepts_and_to_topics_that_nothing_teaches(school):
    listed = school.teacher.get("/v1/coverage/concepts", system="CV", discipline="PHAR")["items"]
    assert {it["name"]: it["items"] for it in listed} == {
        "Digoxin": 3,
        "Furosemide": 1,
        "Metoprolol": 0,
    }
    topics = {it["topic"]: it for it in school.teacher.get("/v1/coverage/topics", system="CV")}
    assert (topics["CV.HF"]["concepts"], topics["CV.HF"]["items"]) == (2, 4)
    untaught = school.teacher.get("/v1/coverage/topics", system="CV", untaught=True)
    assert {each["topic"] for each in untaught} == topics.keys() - {"CV.HF"}
    # Metoprolol has no topic, and no concept at all is of the gut.
    assert {topic["state"] for topic in untaught} == {"untagged"}
    of_the_gut = school.teacher.get("/v1/coverage/topics", system="GI")
    assert {topic["state"] for topic in of_the_gut} == {"not_taught"}


def test_each_element_has_the_colour_and_counts_of_its_verified_links(school):
    assert mapped(school) == {"7.1": ("yellow", 3, 2, 3, 0, 3), "7.2": ("yellow", 2, 0, 1, 0, 0)}
    assert mapped(school, "acgme") == {"MK": ("yellow", 2, 2, 2, 0, 3)}
    lcme = school.admin.get("/v1/compliance/lcme")
    assert lcme["colours"] == {"green": 0, "yellow": 2, "red": 9, "apart": 82}
    assert entries(school)["5.1"]["colour"] == "apart"
    assert "not a finding of compliance" in lcme["caveat"]
    assert {each["colour"] for each in entries(school, "epa").values()} == {"red"}
    third, fourth = school.admin.get("/v1/compliance/lcme/evidence", code="7.2")["ilos"]
    assert [each["verified"]["name"] for each in third["objectives"]] == ["Sample admin"]
    assert (fourth["objectives"], fourth["unverified_objectives"]) == ([], 1)


def test_faculty_see_their_own_courses_alone(school):
    colleague = school.add_person("colleague", "faculty", school.empty_course)
    assert not any(each["concepts"] for each in cells(school, colleague).values())
    assert colleague.get("/v1/compliance/lcme")["colours"]["yellow"] == 0
    colleague.get("/v1/coverage/heatmap", 404, course=school.course)
    report, _ = school.report(by=school.teacher)
    colleague.get(report["status_url"], 404)
    assert school.teacher.get("/v1/reports")["items"] == [report]


def test_approving_and_verifying_show_at_once_and_so_does_undoing(school):
    task = school.item(school.items[6])["task"]
    school.settle(task, "approve")
    assert counts(school)["BLD", "PHAR"] == ("tested", 1, 1, 1)
    assert mapped(school) == {"7.1": ("green", 3, 3, 3, 0, 4), "7.2": ("yellow", 2, 1, 1, 0, 1)}
    link = school.task("Atorvastatin")["id"]
    school.settle(link, "approve")
    assert counts(school)["CV", "BIOC"] == ("untested", 1, 0, 0)
    school.settle(link, "undo")
    assert ("CV", "BIOC") not in counts(school)
    verification = school.map.task("mapping_verification", "poisoning")["id"]
    school.settle(verification, "approve", by=school.director)
    assert mapped(school)["7.2"] == ("yellow", 2, 2, 2, 0, 2)


def test_sat_items_and_other_assessments_are_shown_apart(school):
    school.enrol(1)
    school.record(attempt("S0", 0))
    path = f"/v1/courses/{school.course}/objectives/{school.slos['S2']}/assessments"
    school.teacher.post(path, {"method": "osce", "title": AWKWARD}, 201)
    first = entries(school)["7.1"]
    assert (first["items_sat"], first["items_banked"], first["sat_ilos"]) == (1, 3, 1)
    assert (first["otherwise_assessed_ilos"], first["assessed_ilos"]) == (1, 3)


def test_hours_are_added_by_method_and_by_course_and_missing_ones_are_never_zero(school):
    untimed = {"hours": None, "sessions": 3, "sessions_without_hours": 3}
    until(lambda: school.admin.get("/v1/hours")["total"] == untimed)
    schedule = """\
Course,Session,Hours,Method
CV-1,Heart failure,50 min,Lecture; PBL
CV-1,Diuretics,1:40,Lecture
CV-1,Anticoagulants,,Lab
"""
    school.take("sessions", schedule)
    until(lambda: school.admin.get("/v1/hours")["total"]["hours"] == 2.5)
    report, files = school.report()
    word = docx.Document(io.BytesIO(files["docx"]))
    in_word = " ".join(cell.text for grid in word.tables for row in grid.rows for cell in row.cells)
    for text in (text_of(files["pdf"]), in_word):
        assert "Lecture (IM013) 2.5 2 0 0 Laboratory (IM012) Not given 1 1 0" in text
        assert "Problem-Based Learning (PBL) (IM019) – 0 0 1 Total 2.5 3 1" in text
    assert "No hours are given for 1 of 3 sessions" in text_of(files["pdf"])
    issued = school.admin.raw("GET", f"{report['status_url']}/files/hours").content
    assert issued == school.export("hours")
    school.admin.get(f"{report['status_url']}/files/topics", 404)
    rows = csv.DictReader(io.StringIO(issued.decode("utf-8-sig")))
    of_courses = [row for row in rows if row["Counted by"] == "Course"]
    figures = [(row["Hours"], row["Sessions"], row["Sessions with no hours"]) for row in of_courses]
    assert figures == [("2.5", "3", "1"), ("", "0", "0")]
    assert [row["course"]["code"] for row in school.teacher.get("/v1/hours")["by_course"]] == [
        "CV-1"
    ]


def test_a_report_cites_its_evidence_keeps_text_as_text_and_never_changes(school):
    report, files = school.report(title=AWKWARD, frameworks=["lcme", "acgme"])
    word = docx.Document(io.BytesIO(files["docx"]))
    tables = " ".join(it.text for table in word.tables for row in table.rows for it in row.cells)
    in_word = " ".join(" ".join([*(each.text for each in word.paragraphs), tables]).split())
    titles = {code: entry["title"] for code, entry in entries(school).items()}
    for text in (text_of(files["pdf"]), in_word):
        assert AWKWARD[:60] in text
        green, yellow = (f"{code} {titles[code]}" for code in ("7.1", "7.2"))
        summed_up = f"1 is green ({green}), 1 is yellow ({yellow}) and 9 are red"
        # A line may break after a slash.
        assert summed_up.replace(" ", "") in text.replace(" ", "")
        assert "4 approved items (1 sat, 3 banked): CV-1 (ILO-1, ILO-2, ILO-3)" in text
        assert f"{school.items[0][:8]} v1 (sat)" in text
        assert "Verified by Sample director" in text
        assert f"2/3 {cells(school)['CV', 'PHAR']['shade'].title()}" in text
        assert "Pharmacology" in text
        assert "PHAR" not in text
        assert "foxglove" not in text
        assert "was behind" not in text
    rows = list(csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig"))))
    cited = {it["Assessment"]: it["Standing"] for it in rows if it["Entry"] == "7.1"}
    assert cited.pop(f"OSCE “{AWKWARD}”") == "recorded"
    assert cited == {school.items[n]: "banked" if n else "sat" for n in (0, 1, 3, 6)}

    school.teacher.put(f"/v1/items/{school.items[6]}/retirement", {"reason": "Outdated"})
    until(lambda: mapped(school)["7.1"][0] == "yellow")
    assert school.admin.raw("GET", f"{report['status_url']}/files/pdf").content == files["pdf"]
    with pytest.raises(asyncpg.RaiseError):
        school.installation.sql("DELETE FROM insights.report_files WHERE report = $1", report["id"])
    _, chosen = school.report(standards=["7.2"])
    assert "ILO-4" in text_of(chosen["pdf"])
    assert "ILO-1" not in text_of(chosen["pdf"])
    assert "no 77" in school.admin.post("/v1/reports", {"standards": ["77"]}, 422)["detail"]


def test_a_report_says_when_the_graph_is_behind(school):
    path = f"/v1/courses/{school.course}/sections"
    system, patches = school.installation, "journey.graph.patch.issued.v1.curriculum"
    with events_lost(system, "sync-retry", patches):
        with events_lost(system, "curriculum", patches):
            section = school.admin.post(path, {"name": "Evening"})["id"]
        report, files = school.report()
    assert report["issue"]["unsynced_changes"] == 1
    assert "behind the school's records by 1 change (curriculum 1)" in text_of(files["pdf"])
    school.admin.call("DELETE", f"{path}/{section}")


def test_a_gap_has_a_priority_becomes_a_batch_and_then_rests(school):
    digoxin, metoprolol = school.concepts["Digoxin"], school.concepts["Metoprolol"]
    school.teacher.put(f"/v1/concepts/{digoxin}/prerequisites/{metoprolol}")
    school.rest()
    ranks = {
        it["name"]: it["page_rank"] for it in school.admin.get("/v1/coverage/concepts")["items"]
    }
    assert next(iter(ranks)) == "Metoprolol"
    assert sum(ranks.values()) == pytest.approx(5)
    central = (ranks["Digoxin"] + ranks["Furosemide"] + ranks["Metoprolol"]) / 3
    # 9% for the heart and 15% for pharmacology, against the heaviest: 10% and 50%.
    priority = (1 - 2 / 3) * (9 * 15) / (10 * 50) * central
    assert cells(school)["CV", "PHAR"]["priority"] == pytest.approx(priority)
    gaps = school.admin.get("/v1/coverage/gaps")
    assert [it["priority"] for it in gaps] == sorted((it["priority"] for it in gaps), reverse=True)

    made = school.teacher.post("/v1/coverage/batches", {"system": "CV", "discipline": "PHAR"}, 201)
    batch = made["batch"]
    assert (batch["status"], [it["concept_name"] for it in batch["queue"]]) == (
        "proposed",
        ["Metoprolol"],
    )
    school.act(batch, "start")
    (drafted,) = school.once(batch["status_url"], "finished")["queue"]
    school.rest()
    after = cells(school)["CV", "PHAR"]
    assert (after["tested"], after["recency"]) == (2, 1)
    assert after["priority"] == pytest.approx(priority)

    task = school.item(drafted["item"])["task"]
    school.settle(task, "approve")
    school.rest()
    after = cells(school)["CV", "PHAR"]
    assert (after["tested"], after["recency"]) == (3, pytest.approx(0.1, abs=1e-3))
    school.settle(task, "undo")
    school.rest()
    school.teacher.post("/v1/coverage/batches", {"system": "GI", "discipline": "PHAR"}, 409)


def test_the_order_of_teaching_shows_a_late_prerequisite_and_an_unplanned_repeat(school):
    sessions = {each["title"]: each["id"] for each in school.map.listed("sessions")}
    chunks = school.map.listed("placements")
    for drug, session in (("Digoxin", "Heart failure"), ("Metoprolol", "Anticoagulants")):
        own = [each["id"] for each in chunks if drug in each["opening"]]
        school.teacher.put(
            f"{school.map.path}/placements", {"session": sessions[session], "chunks": own}
        )
    school.upload(HEART_LECTURE, "kidney.md", school.empty_course)
    task = school.task("Digoxin", course=school.empty_course)["id"]
    school.settle(task, "approve", by=school.admin)
    school.rest()
    timeline = school.teacher.get(f"/v1/concepts/{school.concepts['Digoxin']}/timeline")
    taught = [
        (it["course_code"], it["date"], it["is_unplanned_repeat"]) for it in timeline["teachings"]
    ]
    assert taught == [("CV-1", "2024-08-05", False), ("REN-1", None, True)]
    (before,) = (each for each in timeline["prerequisites"] if each["name"] == "Metoprolol")
    assert (before["first"]["date"], before["is_late"]) == ("2024-08-19", True)
    faults = school.admin.get("/v1/coverage/sequence")["items"]
    assert [(it["kind"], it["concept"]["name"]) for it in faults] == [
        ("late_prerequisite", "Digoxin"),
        ("unplanned_repeat", "Digoxin"),
    ]
    one = school.admin.get("/v1/coverage/sequence", limit=1)
    rest = school.admin.get("/v1/coverage/sequence", limit=1, cursor=one["next"])
    assert (one["items"] + rest["items"], rest["next"]) == (faults, None)
    school.admin.get("/v1/coverage/sequence", 404, cursor=school.course)
    assert counts(school)["CV", "PHAR"] == ("tested", 3, 2, 4)


def test_a_missed_night_runs_once_keeps_a_snapshot_and_tells_of_a_gap_once(school):
    system = school.installation
    night = "insights.jobs WHERE name = 'StartNight' AND institution = $1"
    missed = "UPDATE insights.jobs SET due_at = now() - interval '3 days' WHERE institution = $1"
    system.sql(missed, school.id)
    (scan,) = until(lambda: school.admin.get("/v1/scans")["items"])
    school.once(scan["status_url"], "done")
    assert system.count(f"{night} AND due_at > now()", school.id) == 1
    system.sql("UPDATE insights.snapshots SET day = day - 1 WHERE institution = $1", school.id)
    school.teacher.put(f"/v1/items/{school.items[3]}/retirement", {"reason": "Outdated"})
    school.scan()
    trend = school.teacher.get(
        "/v1/coverage/trend", course=school.course, system="CV", discipline="PHAR"
    )
    assert [(each["tested"], each["items"]) for each in trend] == [(2, 4), (1, 3)]
    school.rest()
    (told,) = school.teacher.get("/v1/notifications", kind="coverage_gap")["items"]
    assert told["title"] == "Coverage has fallen below 30% in 2 areas"
    assert "Cardiovascular System, Physiology: 0 of 1 concept tested." in told["body"]


def test_the_checklist_says_how_far_the_school_has_come(school):
    checklist = school.admin.get("/v1/setup")
    done = {each["step"]: each["courses_done"] for each in checklist["steps"]}
    both = ("hierarchy", "terms", "faculty", "material", "concepts")
    assert done == {step: 2 if step in both else 1 for step in done}
    assert checklist["next"]["path"] == "/v1/imports/ilos"


def test_a_course_that_is_rolled_over_counts_once_in_each_year(school):
    before, heatmap = mapped(school), counts(school)

    def roll_over(name, year, starts):
        term = school.admin.post("/v1/terms", {"name": name, "school_year": year, "starts": starts})
        school.admin.post(f"{school.map.path}/offerings", {"term": term["id"]})
        school.rest()

    roll_over("Spring 2025", "2024-25", "2025-01-06")
    assert (mapped(school), counts(school)) == (before, heatmap)
    roll_over("Autumn 2190", "2190-91", "2190-08-02")
    assert (mapped(school), counts(school)) == (before, heatmap)
    colour, ilos, assessed, objectives, sat, banked = before["7.1"]
    assert sat == 1
    assert mapped(school, school_year="2190-91")["7.1"] == (
        colour,
        ilos,
        assessed,
        objectives,
        0,
        sat + banked,
    )
    assert (
        "2024-25 and 2190-91"
        in school.admin.get("/v1/coverage/heatmap", 404, school_year="1999")["detail"]
    )

    school.take("framework", "Code,Title\n7,Content\n7.1,Ethics", framework="lcme", edition="2190")
    school.rest()
    assert school.admin.get("/v1/compliance/lcme")["edition"] == "undated"
    assert school.admin.get("/v1/compliance/lcme", school_year="2190-91")["edition"] == "2190"


def test_a_walk_of_the_graph_is_bounded_and_keeps_to_the_callers_rights(school):
    def walk(who, start, *steps, status=200, **more):
        body = {"start": start, "steps": steps, **more}
        reply = who.post("/v1/graph/traversals", body, status)
        return (
            reply
            if status != 200
            else [it["properties"].get("name", it["label"]) for it in reply["nodes"]]
        )

    student = school.add_person("walker", "student", school.course)
    element, back = {"label": "USMLE_System", "id": "CV"}, {"edge": "MAPS_TO", "direction": "in"}
    confirmed = {"Digoxin", "Furosemide", "Metoprolol", "Amlodipine"}
    assert set(walk(student, element, back)[1:]) == confirmed
    assert set(walk(school.teacher, element, back)[1:]) >= {*confirmed, "Atorvastatin"}
    digoxin, targeting = (
        {"label": "SubConcept", "name": "DIGOXIN"},
        {"edge": "TARGETS", "direction": "in"},
    )
    assert walk(school.teacher, digoxin, targeting).count("AssessmentItem") == 3
    assert walk(student, digoxin, targeting) == ["Digoxin"]
    assert walk(school.add_person("elsewhere", "student"), digoxin) == []
    walk(student, {"label": "AssessmentItem"}, status=403)
    for label in ("Option", "Student", "Node) DETACH DELETE (n"):
        walk(school.admin, {"label": label}, status=422)
    walk(school.admin, digoxin, *[targeting | {"depth": 5}] * 2, status=422)
    assert school.admin.post("/v1/graph/traversals", {"start": {"label": "SLO"}, "limit": 2})[
        "truncated"
    ]


def test_a_reader_that_has_missed_more_marks_than_are_kept_reads_everything(school):
    running = {"school_year": "2190-91"}
    before, system = counts(school, **running), school.installation
    unconfirm = """
        MATCH ()-[link:TEACHES_VERIFIED]->(:Drug {institution: $school, name: 'Amlodipine'})
        DELETE link
    """
    system.cypher(unconfirm, school=str(school.id))
    assert counts(school, **running) == before
    missed = """
        MATCH (kept:Revision {uid: $school + '/extract/SubConcept'})
        WITH kept, kept.total + 2 AS total SET kept.total = total, kept.recent = [total, 0]
    """
    system.cypher(missed, school=str(school.id))
    assert before.keys() - counts(school, **running).keys() == {("CV", "PHYS")}
