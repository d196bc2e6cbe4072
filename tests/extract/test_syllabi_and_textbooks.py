"""Syllabi and textbooks, through the running services."""

from tests.harness.waiting import until

SYLLABUS = """\
# Sample syllabus: renal physiology, autumn 2026

## Learning objectives

By the end of the course, students will be able to:

1. List the segments of the nephron.
2. Calculate a clearance from urine and plasma values.

## Schedule

| Week | Date | Topic |
| --- | --- | --- |
| 1 | 7 September 2026 | Filtration |
| 2 | 14 September 2026 | Clearance |
| 3 | 21 September 2026 | Transport |
"""
CHAPTER = """\
# Sample chapter

Insulin is a hormone that lowers blood glucose. Glucagon is a hormone that raises blood glucose.

## Review questions

1. Which cells secrete insulin?
"""


def upload_as(school, text, name, kind):
    document = school.processed(school.send_file(text, name, data={"kind": kind})["id"])
    assert document["status"] == "ready", document
    return f"/v1/documents/{document['id']}"


def test_a_syllabus_gives_sessions_and_objectives_and_a_minimal_one_goes_to_a_person(school):
    read = school.teacher.get(upload_as(school, SYLLABUS, "a.md", "syllabus") + "/syllabus")
    assert [(each["week"], each["date"], each["title"]) for each in read["sessions"]] == [
        (1, "2026-09-07", "Filtration"),
        (2, "2026-09-14", "Clearance"),
        (3, "2026-09-21", "Transport"),
    ]
    assert [each["bloom"] for each in read["objectives"]] == [1, 3]

    upload_as(school, "Sample course. Room 4. Three credits.", "b.md", "syllabus")
    assert len(until(lambda: school.tasks(kind="minimal_syllabus"))) == 1


def test_a_textbook_has_its_chunk_graph_stored_and_exported(school):
    path = upload_as(school, CHAPTER, "chapter.md", "textbook")
    graph = school.teacher.get(path + "/chunk-graph")["chunk_graph_patch"]
    assert {node["type"] for node in graph["nodes"]} == {"Chunk", "Concept", "Assessment"}
    assert {"MENTIONS", "TESTS"} <= {edge["type"] for edge in graph["edges"]}
    assert "insulin" in until(lambda: school.edges("MENTIONS"))
    exercises = "MATCH (n:Exercise {institution: $school}) RETURN n"
    assert len(school.installation.cypher(exercises, school=str(school.id))) == 1


def test_a_course_keeps_its_ilos(school):
    path = f"/v1/courses/{school.course}/ilos"
    ilo = school.admin.post(path, {"code": "K1", "text": "Explain renal function."}, 201)
    assert school.teacher.get(path)["ilos"] == [{it: ilo[it] for it in ("id", "code", "text")}]
    school.admin.call("DELETE", f"{path}/{ilo['id']}", 204)
    assert school.teacher.get(path)["ilos"] == []
