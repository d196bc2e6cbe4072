from tests.harness.waiting import until


def taught(school):
    path = f"/v1/courses/{school.course}/concepts"
    return {each["name"]: each for each in school.teacher.get(path, least_confidence=0.7)["items"]}


def upload_at_once(school, *texts):
    sent = [school.send_file(text, f"{number}.md") for number, text in enumerate(texts)]
    assert {school.processed(each["id"])["status"] for each in sent} == {"ready"}


def test_synonyms_and_spellings_uploaded_at_once_are_one_concept_but_contrasts_are_two(school):
    upload_at_once(
        school,
        "A heart attack is the death of heart muscle that follows a blocked coronary artery.",
        "Myocardial infarction is necrosis of heart muscle caused by a blocked coronary artery.",
        "Anaemia is a disorder in which the blood has too little haemoglobin.",
        "Anemia is a disorder in which the hemoglobin concentration of blood is low.",
        "The left ventricle is the chamber that pumps blood into the aorta.",
        "The right ventricle is the chamber that pumps blood into the pulmonary trunk.",
    )
    found = taught(school)
    assert sorted(each["passages"] for each in found.values()) == [1, 1, 2, 2], found.keys()
    assert {"Left ventricle", "Right ventricle"} < found.keys()


def test_an_abbreviation_means_what_its_own_document_says(school):
    upload_at_once(
        school,
        "The kidney responds to antidiuretic hormone (ADH).\n\nADH increases water reabsorption.",
        "The liver makes alcohol dehydrogenase (ADH).\n\nADH oxidizes ethanol to acetaldehyde.",
    )
    with_it = [each for each in taught(school).values() if "ADH" in each["aliases"]]
    assert len({each["term"] for each in with_it}) == 2


def test_a_known_name_with_another_meaning_goes_to_a_person(school):
    school.upload("Depression is a mood disorder that causes lasting sadness and apathy.", "a.md")
    school.upload("Depression is the movement of the scapula in a downward direction.", "b.md")
    (task,) = until(lambda: school.tasks(kind="diverging_definition"))
    assert len(taught(school)) == 1
    school.settle(task["id"], "reject")
    assert [each["passages"] for each in taught(school).values()] == [1, 1]


def test_a_person_adds_a_concept_and_confirms_its_passage(school):
    document = school.upload()
    chunk = school.teacher.get(f"/v1/documents/{document['id']}/chunks")["items"][0]
    new = {"name": "Sample idea", "type": "Other", "definition": "What the reader missed."}
    concept = school.teacher.post(f"/v1/courses/{school.course}/concepts", new, 201)
    path = f"/v1/concepts/{concept['id']}/passages"
    link = {"chunk": chunk["id"], "coverage": "definition"}
    school.teacher.post(path, link | {"quote": "Words that the passage lacks."}, 422)
    school.teacher.post(path, link | {"quote": chunk["text"]}, 201)
    school.confirm("Sample idea")
    assert "sample idea" in school.edges("TEACHES_VERIFIED")
