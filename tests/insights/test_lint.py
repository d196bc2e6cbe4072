"""A clean school, in which each test plants one fault and takes it out again."""

from contextlib import contextmanager

import pytest

from tests.harness.mapped_school import MappedSchool
from tests.harness.school import School


@pytest.fixture(scope="module")
def school(installation):
    clean = MappedSchool(installation)
    task = clean.map.task("mapping_verification", "poisoning")["id"]
    clean.settle(task, "approve", by=clean.director)
    return clean


def found(school):
    return [(each["rule"], each["message"]) for each in school.scan()]


def mend(school, finding, body=None):
    school.admin.call(finding["fix"]["method"], finding["fix"]["path"], json=body)


@contextmanager
def in_the_graph(school, planting, removal):
    """What no service would write."""
    school.rest()
    school.installation.cypher(planting, school=str(school.id))
    try:
        yield
    finally:
        school.installation.cypher(removal, school=str(school.id))


def test_a_clean_school_has_no_finding_and_no_one_is_told(school):
    assert found(school) == []
    school.rest()
    assert school.admin.get("/v1/notifications", kind="data_lint")["items"] == []


def test_faults_of_the_map_are_found_and_their_links_mend_them(school):
    path, details = f"/v1/courses/{school.empty_course}", {"code": "REN-1", "title": "Kidney"}
    held = school.admin.get(path)
    school.admin.put(path, details | {"term": held["term"]})
    ilo = school.admin.post(f"{school.map.path}/ilos", {"code": "ILO-5", "text": "Take a history."})
    slo = school.teacher.post(f"{school.map.path}/objectives", {"text": "Ask about chest pain."})
    tags = {"system": "CV", "discipline": "PHYS"}
    concept = f"/v1/concepts/{school.concepts['Amlodipine']}"
    school.teacher.call("PATCH", concept, json={"tags": {"system": "CV"}})
    school.teacher.put(f"{concept}/term", {"term": None})
    cut_off, unmapped, *_, untagged = findings = school.scan()
    assert [(each["rule"], each["message"]) for each in findings] == [
        ("cut_off", "REN-1 is in no block."),
        ("unmapped_ilo", "CV-1 ILO-5 is mapped to no framework."),
        ("orphan_slo", "CV-1: “Ask about chest pain.” has no verified ILO."),
        ("unfulfilled_ilo", "CV-1 ILO-5 has no verified objective."),
        ("bare_concept", "“Amlodipine” has no standard term."),
        ("bare_concept", "“Amlodipine” has no USMLE discipline."),
    ]
    assert len(school.teacher.get("/v1/findings")["items"]) == 5
    school.scan()
    (told,) = school.admin.get("/v1/notifications", kind="data_lint")["items"]
    assert told["title"] == "The data check has 6 new findings"

    mend(school, cut_off, held)
    mend(school, unmapped, {"framework": "epa", "code": "EPA1"})
    mend(school, untagged, {"tags": tags})
    school.teacher.call("DELETE", f"{concept}/term")
    link = f"{school.map.path}/objectives/{slo['id']}/fulfills/{ilo['id']}"
    school.teacher.put(link)
    school.director.put(f"{link}/judgement", {"ilo": ilo["id"]})
    assert found(school) == []


def test_two_concepts_of_one_term_are_found_until_a_person_keeps_them_apart(school):
    term = school.teacher.get(f"/v1/concepts/{school.concepts['Metoprolol']}/term")["term"]["id"]
    school.teacher.put(f"/v1/concepts/{school.concepts['Amlodipine']}/term", {"term": term})
    (finding,) = school.scan()
    assert (finding["rule"], "Metoprolol" in finding["message"]) == ("duplicate_concepts", True)
    school.settle(school.admin.get(finding["fix"]["path"])["id"], "reject")
    assert found(school) == []


def test_a_cycle_a_loose_section_and_a_twin_are_found_with_the_drift_that_they_are(school):
    planting = """
        MATCH (a:Drug {institution: $school, name: 'Digoxin'}),
              (b:Drug {institution: $school, name: 'Warfarin'}),
              (twin:Drug {institution: $school, name: 'Furosemide'})
        CREATE (a)-[:PREREQUISITE_OF {planted: true, aggregate: a.aggregate}]->(b),
               (b)-[:PREREQUISITE_OF {planted: true, aggregate: a.aggregate}]->(a),
               (:Node:Section {uid: $school + '/Section/00', id: '00', name: 'Loose', number: 1,
                               institution: $school, course: a.id, offering: a.id})
        SET twin.name = 'metoprolol', twin.was = 'Furosemide'
    """
    removal = """
        MATCH (loose:Section {uid: $school + '/Section/00'}) DELETE loose WITH 1 AS done
        MATCH (twin:Drug {institution: $school, was: 'Furosemide'})
        SET twin.name = twin.was REMOVE twin.was WITH 1 AS done
        MATCH (:Drug {institution: $school})-[edge {planted: true}]->() DELETE edge
    """
    with in_the_graph(school, planting, removal):
        findings = found(school)
    assert [rule for rule, _ in findings] == [
        *("cut_off", "duplicate_concepts", "prerequisite_cycle", "drift", "drift")
    ]
    assert "“Digoxin”, “Warfarin”" in findings[2][1]
    assert [message.split()[5] for _, message in findings[3:]] == ["curriculum", "extract"]


def test_a_changed_approver_and_a_stranded_hetionet_node_are_drift(school):
    approval = "MATCH (:AssessmentItem {institution: $school})-[edge:ASSESSES]->()"
    planting = f"""
        CREATE (:Node:ExternalEntity {{uid: $school + '/ExternalEntity/x', trigger: $school}})
        WITH 1 AS done {approval} SET edge.verified_by = reverse(edge.verified_by)
    """
    removal = f"""
        MATCH (stranded:Node {{uid: $school + '/ExternalEntity/x'}}) DELETE stranded
        WITH 1 AS done {approval} SET edge.verified_by = reverse(edge.verified_by)
    """
    with in_the_graph(school, planting, removal):
        assert sorted(found(school)) == [
            ("drift", "1 Hetionet node was brought in for a concept that has gone."),
            ("drift", "What the graph holds from item-bank differs from its records."),
        ]


def test_an_approved_item_that_has_lost_its_source_is_found_until_someone_decides(school):
    item = school.draft("Metoprolol")
    school.settle(item["task"], "approve")
    school.settle(school.task("Metoprolol", "approved")["id"], "undo")
    (finding,) = school.scan()
    assert (finding["rule"], finding["subject"]) == ("unsupported_item", item["id"])
    assert "no longer verified" in finding["message"]
    (task,) = school.teacher.get(finding["fix"]["path"])["items"]
    school.settle(task["id"], "approve")
    assert found(school) == []


def test_a_new_school_is_told_where_to_begin(installation):
    school = School(installation)
    checklist = school.admin.get("/v1/setup")
    assert checklist["next"]["path"] == "/v1/imports/courses"
