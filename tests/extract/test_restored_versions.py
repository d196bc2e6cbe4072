"""What people decided on a passage outlasts the versions that lack it."""

from tests.extract.test_main_concepts import NOTE, link_tasks, main_concepts, mentions
from tests.harness.school import LECTURE
from tests.harness.waiting import until

REWORDED = LECTURE.replace("of cardiac muscle cells", "of the heart's muscle")


def new_version(school, document, text):
    file = {"file": ("heart.md", text.encode())}
    school.teacher.call("POST", f"/v1/documents/{document}/versions", 202, files=file)
    school.processed(document)


def test_a_confirmation_is_back_with_its_version_although_the_next_was_rejected(school):
    document = school.upload()["id"]
    (task,) = school.confirm("Digoxin")
    path = f"/v1/review/tasks/{task}"
    new_version(school, document, REWORDED)
    school.once(path, "open")
    school.settle(task, "reject", by=school.director)

    new_version(school, document, LECTURE)

    confirmation = school.once(path, "approved")["decisions"][0]
    assert main_concepts(school, document)["Digoxin"]["status"] == "confirmed"
    assert school.edges("TEACHES_VERIFIED")["digoxin"]["verified_by"] == school.teacher.id

    school.settle(task, "undo", undoes=confirmation["id"])
    assert main_concepts(school, document)["Digoxin"]["status"] == "proposed"
    assert school.edges("TEACHES_VERIFIED") == {}
    new_version(school, document, REWORDED)
    school.once(path, "rejected")
    assert main_concepts(school, document)["Digoxin"]["status"] == "rejected"


def test_a_restored_version_does_not_ask_about_what_only_a_later_one_taught(school):
    document = school.upload(NOTE)["id"]
    later = "# Angiotensinogen\n\nAngiotensinogen is a globulin that the liver secretes.\n"
    new_version(school, document, later)
    school.confirm("Angiotensinogen")

    new_version(school, document, NOTE)

    assert list(main_concepts(school, document)) == ["Renin"]
    assert "Angiotensinogen" in mentions(school, document)
    until(lambda: list(link_tasks(school)) == ["Renin"])

    new_version(school, document, NOTE.replace("the plasma", "the blood"))
    assert main_concepts(school, document)["Angiotensinogen"]["status"] == "proposed"


def test_a_confirmed_concept_keeps_its_tags_while_an_unconfirmed_one_follows_its_text(school):
    def lecture(title, setting):
        return (
            f"# {title}\n\nCompliance is the change in the volume of {setting} under pressure.\n\n"
            f"Elastance is the tendency of {setting} to recoil after a stretch.\n"
        )

    def tags():
        concepts = main_concepts(school, document)
        return [concepts[name]["tags"] for name in ("Compliance", "Elastance")]

    document = school.upload(lecture("Breathing", "the lungs and their alveoli"))["id"]
    confirmed, unconfirmed = tags()
    school.confirm("Compliance")

    new_version(school, document, lecture("Blood pressure", "the aorta and the arteries"))

    assert tags()[0] == confirmed
    assert tags()[1] != unconfirmed
