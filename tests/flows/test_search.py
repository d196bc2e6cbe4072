"""From an upload to a search by meaning, with the built-in model."""

from tests.harness.school import LECTURE


def test_search_finds_a_passage_by_meaning_within_the_callers_courses(school):
    school.upload()
    other_course = school.add_course("HEM-1")
    school.upload(
        "# Clotting\n\nHeparin thins the blood by activating antithrombin.", course=other_course
    )

    def first(client, **query):
        return client.get("/v1/search", q="which drug thins the blood", **query)["items"]

    assert "Heparin" in first(school.admin)[0]["text"]
    assert {hit["course"] for hit in first(school.teacher)} == {school.course}
    assert [hit["heading"] for hit in first(school.admin, course=other_course)] == ["Clotting"]
    school.teacher.get("/v1/search", 404, q="heparin", course=other_course)


def test_the_end_of_a_long_chunk_is_found(school):
    filler = " ".join(f"The timetable for week {n} is on the notice board." for n in range(45))
    ending = "Cystic fibrosis thickens the mucus of the airways and of the pancreas."
    school.upload(f"{LECTURE}\n## Notices\n\n{filler} {ending}")
    (hit,) = school.teacher.get("/v1/search", q="cystic fibrosis and thick mucus", limit=1)["items"]
    assert hit["text"].startswith("The timetable for week 0")
    assert hit["text"].endswith(ending)
