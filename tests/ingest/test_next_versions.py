"""A corrected file under another name."""

import pytest

from journey_ingest.documents.version_suggestions import name_without_version
from tests.harness.decks import SLIDES, deck


def corrected(words):
    return deck(SLIDES | {"Digoxin": SLIDES["Digoxin"].replace("cardiac muscle", words)})


@pytest.mark.parametrize(
    "name",
    [
        *("Heart-2-v2.pptx", "heart 2 FINAL.pptx", "heart_2_2027-01-11.pdf", "heart 2 (1).pptx"),
        *("Copy of heart 2.pptx", "heart 2 rev3 Jan 2027.pptx", "heart 2 1.11.27.pptx"),
    ],
)
def test_a_mark_of_a_version_is_no_part_of_a_name(name):
    assert (
        name_without_version(name)
        == name_without_version("Heart 2.pptx")
        != name_without_version("Heart 3.pptx")
    )


def test_a_wholly_new_name_is_known_by_its_slides_and_the_offer_can_be_declined(school, tmp_path):
    first = school.upload(deck(SLIDES), "heart.pptx")["id"]
    other = school.upload(deck({"Renin": "Renin cleaves angiotensinogen."}), "heart final.pptx")
    assert other["may_replace"] is None
    renamed = school.upload(corrected("heart muscle"), "week 3.pptx")
    assert renamed["may_replace"]["id"] == first
    kept = school.teacher.put(f"/v1/documents/{renamed['id']}/predecessor", {"document": None})
    assert (kept["id"], kept["may_replace"]) == (renamed["id"], None)
    school.teacher.call("DELETE", f"/v1/documents/{renamed['id']}")

    def journey(*arguments):
        own = {"JOURNEY_TOKEN": school.teacher.token, "JOURNEY_HOME": str(tmp_path)}
        return school.installation.journey("upload", tmp_path / "drugs.pptx", *arguments, **own)

    (tmp_path / "drugs.pptx").write_bytes(corrected("myocardial"))
    assert f"--replace {first}" in " ".join(journey().stderr.split())
    assert journey("--replace", first).returncode == 0
    listed = school.teacher.get(f"/v1/courses/{school.course}/documents")["items"]
    assert {document["id"]: document["version"] for document in listed} == {
        first: 2,
        other["id"]: 1,
    }
