"""From a lecture, through drafted questions, to the passages that a student's feedback shows."""

import io

from pptx import Presentation

from tests.harness.decks import SLIDES
from tests.harness.questions import png
from tests.harness.school import DRUGS, LECTURE
from tests.ingest.parsing.files import Pdf, deck_of, saved
from tests.system.checks import wait_until_quiet


def test_passages_come_only_from_released_documents_and_never_from_speaker_notes(school):
    said = [line for line in LECTURE.splitlines() if " is a" in line]
    slides = [(drug, [line], "") for drug, line in zip(DRUGS, said, strict=True)]
    slides[0] = (*slides[0][:2], "Confidential remark. " * 900)
    slides[1] = (DRUGS[1], ["A picture"], said[1])
    document = school.upload(deck_of(slides), "heart.pptx")["id"]
    school.confirm(*DRUGS)
    for item in (school.draft(drug, use="practice") for drug in DRUGS[:2]):
        school.settle(item["task"], "approve")
    student = school.add_person("student", "student", school.course)
    wait_until_quiet(school.installation)
    sitting = student.post(f"/v1/courses/{school.course}/practice", {"mode": "timed"}, 201)
    path = f"/v1/sittings/{sitting['id']}"
    questions = student.get(path)["questions"]
    for question in questions:
        letter = next(it["letter"] for it in question["options"] if it["text"] not in DRUGS[:2])
        student.put(f"{path}/answers/{question['number']}", {"option": letter})
    student.put(f"{path}/end")

    def feedback():
        return [each["feedback"] for each in student.get(f"{path}/result")["questions"]]

    assert [(it["passages"], it["misconception"]) for it in feedback()] == [
        ([], "confused_concepts")
    ] * 2
    assert all(
        "not released to you" in it["why_not"] and it["claim"] and it["warrant"]
        for it in feedback()
    )
    assert all(
        told["why_not"].endswith(
            "not fit. The details are in course material that is not released to you."
        )
        for told in feedback()
    )
    school.teacher.put(f"/v1/documents/{document}/release")
    told = str(feedback())
    assert said[0] in told
    assert "Confidential" not in told
    assert "Furosemide is a loop" not in told
    school.teacher.call("DELETE", f"/v1/documents/{document}/release")
    assert said[0] not in str(feedback())


def handout(*pages):
    pdf = Pdf()
    for text in pages:
        pdf.lines(text).turn()
    return pdf.data()


def pictures_of(school, document):
    """The path of each passage's picture, in order."""
    path = f"/v1/documents/{document}/chunks"
    return [f"{path}/{chunk['id']}/picture" for chunk in school.teacher.get(path)["items"]]


def statuses(client, paths):
    return [client.raw("GET", path).status_code for path in paths]


def test_a_student_gets_only_the_slides_of_released_passages(school):
    slides = [
        ("Digoxin", [SLIDES["Digoxin"]], "Confidential remark. " * 400),
        ("Answers", ["The key is B."], ""),
    ]
    made = Presentation(io.BytesIO(deck_of(slides)))
    made.slides[0].shapes.add_picture(io.BytesIO(png()), 0, 0)
    made.slides[1]._element.set("show", "0")
    document = school.upload(saved(made), "heart.pptx")["id"]
    path = f"/v1/documents/{document}"
    listed = school.teacher.get(f"{path}/slides")["slides"]
    assert [(slide["title"], slide["hidden"]) for slide in listed] == [
        ("Digoxin", False),
        ("", True),
    ]
    school.teacher.post(f"{path}/slides/2/cutouts", {}, 409)
    shown, *notes = pictures_of(school, document)
    assert notes
    student = school.add_person("student", "student", school.course)
    assert statuses(student, [shown]) == [404]

    school.teacher.put(f"{path}/release")
    picture = student.raw("GET", shown)
    assert picture.content == school.teacher.raw("GET", listed[0]["picture_url"]).content
    assert (picture.headers["content-type"], picture.headers["cache-control"]) == (
        "image/jpeg",
        "no-store",
    )
    assert set(statuses(student, notes)) == {404}
    assert statuses(student, [f"{path}/slides", listed[1]["picture_url"]]) == [403, 403]
    for name, role in ("stranger", "student"), ("advisor", "advisor"):
        assert statuses(school.add_person(name, role), [shown]) == [404]

    # As if an older parser had read the hidden slide.
    moving = "UPDATE ingest.chunks SET slide = $2 WHERE document = $1"
    school.installation.sql(moving, document, 2)
    assert statuses(student, [shown]) == [404]
    school.installation.sql(moving, document, 1)
    school.teacher.call("DELETE", f"{path}/release")
    assert statuses(student, [shown]) == [404]
    school.teacher.put(f"{path}/release")
    school.teacher.call("DELETE", path)
    assert (statuses(student, [shown]), statuses(school.teacher, [shown])) == ([404], [200])


def test_a_citation_follows_its_passage_and_only_staff_get_one_that_is_gone(school):
    teacher = school.teacher
    document = school.upload(handout(SLIDES["Digoxin"], SLIDES["Warfarin"]), "heart.pdf")["id"]
    path = f"/v1/documents/{document}"
    teacher.put(f"{path}/release")
    student = school.add_person("student", "student", school.course)
    moved, removed = pictures_of(school, document)
    before = {passage: teacher.raw("GET", passage) for passage in (moved, removed)}
    unchanged = {"If-None-Match": before[moved].headers["etag"]}
    assert teacher.raw("GET", moved, unchanged).status_code == 304
    marked = teacher.raw("GET", moved, unchanged, params={"quote": "cardiac glycoside"})
    assert marked.content not in (b"", before[moved].content)

    def replace(content):
        teacher.call("POST", f"{path}/versions", files={"file": ("heart.pdf", content)})
        return school.processed(document)["status"]

    assert replace(b"%PDF-1.4 cut short") == "failed"
    assert student.raw("GET", removed).content == before[removed].content
    assert replace(handout("Welcome to the course.", "Sit down.", SLIDES["Digoxin"])) == "ready"
    now = teacher.get(f"{path}/slides")
    assert (now["version"], now["unit"], now["in_use"]) == (3, "page", True)
    third = teacher.raw("GET", now["slides"][2]["picture_url"])
    assert third.headers["cache-control"] == "private, max-age=3600"
    assert teacher.raw("GET", moved).headers["etag"] == third.headers["etag"]
    assert teacher.raw("GET", removed).content == before[removed].content
    assert statuses(student, [moved, removed]) == [200, 404]

    then = teacher.get(f"{path}/slides", chunk=removed.split("/")[-2])
    assert (then["version"], then["in_use"]) == (1, False)
    (passage,) = teacher.get(f"{path}/slides/2", version=1)["passages"]
    assert passage["text"] == SLIDES["Warfarin"]
    assert teacher.get(f"{path}/slides/4/picture", 404)["detail"] == "The document has no page 4."
    teacher.get(f"{path}/slides", 404, version=2)


def test_a_file_without_pages_has_no_slides(school):
    document = school.upload()["id"]
    listed = school.teacher.get(f"/v1/documents/{document}/slides")
    assert (listed["unit"], listed["slides"]) == (None, [])
    assert set(statuses(school.teacher, pictures_of(school, document))) == {204}
