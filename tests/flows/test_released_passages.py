"""From a lecture, through drafted questions, to the passages that a student's feedback shows."""

from tests.harness.school import DRUGS, LECTURE
from tests.ingest.parsing.files import deck_of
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
    school.teacher.put(f"/v1/documents/{document}/release")
    told = str(feedback())
    assert said[0] in told
    assert "Confidential" not in told
    assert "Furosemide is a loop" not in told
    school.teacher.call("DELETE", f"/v1/documents/{document}/release")
    assert said[0] not in str(feedback())
