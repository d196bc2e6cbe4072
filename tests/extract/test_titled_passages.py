"""A main concept's task covers the passages whose titles name it."""

from tests.extract.test_main_concepts import link_tasks, main_concepts
from tests.harness.decks import deck

SLIDES = [
    ("Aldosterone", ["Aldosterone is a steroid hormone that makes the kidney retain sodium."]),
    ("Aldosterone summary", ["Where is it made?", "Zona glomerulosa"]),
    ("Daily rhythm of aldosterone release", ["Highest in the morning"]),
    ("Aldosterone synthase", ["Aldosterone synthase is an enzyme that oxidises corticosterone."]),
    ("Next week", ["Bring your notes on aldosterone to the ward."]),
]


def test_one_confirmation_covers_the_slides_titled_with_a_concept_and_no_passing_mention(school):
    document = school.upload(deck(dict(SLIDES)), "adrenal.pptx")["id"]
    aldosterone = main_concepts(school, document)["Aldosterone"]
    assert [excerpt["slide"] for excerpt in aldosterone["excerpts"]] == [1, 2, 3]
    assert aldosterone["tasks"] == school.confirm("Aldosterone")

    school.teacher.post(f"/v1/documents/{document}/ranking", None)

    again = main_concepts(school, document)["Aldosterone"]
    assert again == aldosterone | {"status": "confirmed"}
    assert "Aldosterone" not in link_tasks(school)
    query = """
        MATCH ()-[edge:TEACHES_VERIFIED {institution: $school}]->() RETURN count(edge) AS edges
    """
    assert school.installation.cypher(query, school=str(school.id))[0]["edges"] == 3


def test_merged_names_are_one_line_that_keeps_a_task_for_each_so_that_they_can_be_parted(school):
    document = school.upload()["id"]
    before = main_concepts(school, document)
    kept, merged = before["Amlodipine"], before["Metoprolol"]

    school.teacher.post(f"/v1/concepts/{merged['id']}/merge", {"into": kept["id"]})

    after = main_concepts(school, document)
    assert "Metoprolol" not in after
    assert set(after["Amlodipine"]["tasks"]) == {*kept["tasks"], *merged["tasks"]}
