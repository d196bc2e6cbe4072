"""lod-enricher and hetionet-importer in a running installation."""

import json

import pytest

from tests.harness.school import School
from tests.harness.waiting import until
from tests.hetionet_importer.sample import write_sample
from tests.lod_enricher.test_files import atom

PRESSURE = "# Pressure\n\nHypertension is a disease in which the blood pressure stays high."
IMPORTED = """
    MATCH (a)-[edge {institution: $school}]->(b) WHERE edge.metaedge IS NOT NULL
    RETURN toLower(a.name) + ' ' + type(edge) + ' ' + toLower(b.name) + ' ' + edge.match AS edge,
           a:SubConcept AS from_concept, b:SubConcept AS to_concept ORDER BY edge
"""


def load(installation, folder):
    done = installation.journey("hetionet-importer", "load", folder, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module", autouse=True)
def hetionet(installation, tmp_path_factory):
    """It is the platform's, so it goes again before other tests count their schools' edges."""
    before = School(installation).admin.get("/v1/hetionet")
    assert (before["status"], "hetionet-importer load" in before["message"]) == ("not_loaded", True)
    folder = tmp_path_factory.mktemp("hetionet")
    write_sample(folder)
    assert load(installation, folder)["edges"] == 16
    yield folder
    installation.sql("DELETE FROM hetionet_importer.network")


def term_of(school, concept):
    def current():
        found = school.teacher.get(f"/v1/concepts/{concept}/term")
        return found["up_to_date"] and found["status"] != "waiting" and found

    return until(current)


def taught(school, content, name, *titles):
    document = school.upload(content, name)["id"] if content else school.upload()["id"]
    tasks = [school.task(title, document=document) for title in titles]
    for task in tasks:
        school.settle(task["id"], "approve")
        term_of(school, task["subject"])
    return document, *(task["subject"] for task in tasks)


def imported(school, *concepts):
    for concept in concepts:
        until(lambda it=concept: school.teacher.get(f"/v1/concepts/{it}/metapaths")["entities"])
    until(lambda: school.admin.get("/v1/hetionet")["status"] == "ready")
    return school.installation.cypher(IMPORTED, school=str(school.id))


def outside_names(school):
    query = "MATCH (node:ExternalEntity {institution: $school}) RETURN node.name AS name"
    return {row["name"] for row in school.installation.cypher(query, school=str(school.id))}


def test_either_order_gives_one_graph_and_what_no_concept_needs_goes(school):
    heart, digoxin = taught(school, None, "", "Digoxin")
    imported(school, digoxin)
    assert "hypertension" in outside_names(school)
    pressure, hypertension = taught(school, PRESSURE, "pressure.md", "Hypertension")
    edges = imported(school, hypertension)
    assert "hypertension" not in outside_names(school)
    treats = "digoxin TREATS hypertension cross-reference"
    assert {"edge": treats, "from_concept": True, "to_concept": True} in edges

    other = School(school.installation)
    imported(other, taught(other, PRESSURE, "pressure.md", "Hypertension")[1])
    assert imported(other, taught(other, None, "", "Digoxin")[1]) == edges

    path = f"/v1/concepts/{digoxin}/brief"
    until(lambda: "[Hetionet" in school.teacher.get(path)["text"])
    brief = school.teacher.get(path)["text"]
    assert "cardiac glycoside" in brief
    assert "Treats [Hetionet]: hypertension." in brief
    for document in (heart, pressure):
        school.admin.call("DELETE", f"/v1/documents/{document}")
    until(lambda: not imported(school) and not outside_names(school))
    until(lambda: not school.edges("GROUNDED_IN"))
    assert imported(other) == edges


def test_loading_the_same_files_again_sends_nothing(school, hetionet):
    imported(school, taught(school, None, "", "Digoxin")[1])
    versions = "SELECT sum(version) FROM hetionet_importer.graph_sync WHERE institution = $1"
    before = school.installation.sql(versions, school.id)
    load(school.installation, hetionet)
    school.admin.put("/v1/hetionet/import")
    imported(school)
    assert school.installation.sql(versions, school.id) == before


def test_a_person_picks_an_ambiguous_term_and_a_twin_is_proposed_for_merging(school):
    text = "Multiple sclerosis is a disease that destroys myelin."
    _, long = taught(school, text, "myelin.md", "Multiple sclerosis")
    notes = school.upload("We then spoke of MS for an hour.", "notes.md")["id"]
    (chunk,) = school.teacher.get(f"/v1/documents/{notes}/chunks")["items"]
    short = school.teacher.post(f"/v1/courses/{school.course}/concepts", {"name": "MS"})["id"]
    school.teacher.post(f"/v1/concepts/{short}/passages", {"chunk": chunk["id"]})
    task = school.task('Which standard term is "MS"?')
    assert term_of(school, short)["status"] == "ambiguous"
    school.settle(task["id"], "approve", choice="MESH:D009103")
    assert term_of(school, short)["stated_by"] == school.teacher.id
    (twin,) = until(lambda: school.tasks(kind="same_concept"))
    assert twin["subject"] in (short, long)

    school.teacher.put(f"/v1/concepts/{short}/term", {"term": "MESH:D0"}, 422)
    school.teacher.put(f"/v1/concepts/{short}/term", {"term": None})
    school.once(f"/v1/review/tasks/{task['id']}", "closed")
    assert term_of(school, short)["status"] == "unmappable"


def test_a_loaded_file_upgrades_a_term_in_place(school, tmp_path):
    taught(school, None, "", "Amlodipine")
    (tmp_path / "MRCONSO.RRF").write_text(atom("C9000020", "P", "MSH", "D017311", "Amlodipine"))
    assert school.installation.journey("lod-enricher", "load", tmp_path).returncode == 0
    same = """
        MATCH (:SubConcept {institution: $school})-[:GROUNDED_IN]->(term {id: 'MESH:D017311'})
              -[:SAME_AS]->(:StandardTerm {id: 'UMLS:C9000020'})
        RETURN term.umls AS cui
    """
    assert until(lambda: school.installation.cypher(same, school=str(school.id))) == [
        {"cui": "C9000020"}
    ]
