import pytest

from tests.harness.classroom import Classroom, sit
from tests.harness.questions import png
from tests.harness.rich_questions import paragraph, rich_question

CASE = "A 70-year-old man with heart failure has yellow vision and a slow, irregular pulse."


@pytest.fixture(scope="module")
def room(installation):
    return Classroom(installation)


def add(room, question):
    return room.teacher.post(f"/v1/courses/{room.course}/items", question)["id"]


def upload(room, colour):
    file = {"file": ("a.png", png(colour))}
    return room.teacher.call("POST", f"/v1/courses/{room.course}/images", files=file)["id"]


def exam_of(room, items):
    asked = {"title": "Quiz", "selection": {"items": items}}
    return room.teacher.post(f"/v1/courses/{room.course}/exams", asked)


def test_a_student_gets_rich_text_and_an_explanations_image_only_with_the_answers(room):
    exhibit, explanation = upload(room, "red"), upload(room, "blue")
    rationale = [paragraph("See ", {"type": "image", "id": explanation, "alt": "The pump"})]
    item = add(room, rich_question(exhibit, "a rash") | {"rich_rationale": rationale})
    room.approve(item)
    student = room.student()
    exam = f"/v1/exams/{exam_of(room, [item])['id']}"
    room.publish(exam)

    sitting = sit(student, exam, "B", finish=False)
    shown = student.get(sitting)
    (question,) = shown["questions"]
    assert question["rich_vignette"] == room.item(item)["rich_vignette"]
    assert "Serum potassium | 6.1 | mmol/L" in question["vignette"]
    assert question["options"][1]["cells"] == ["↓", "↔", "↑"]
    assert explanation not in str(shown)
    assert student.raw("GET", f"{sitting}/images/{exhibit}").content == png("red")
    student.call("GET", f"{sitting}/images/{explanation}", status=404)

    student.put(f"{sitting}/end")
    student.call("GET", f"{sitting}/images/{explanation}", status=404)
    room.publish(exam, opens=-60, closes=-1)
    room.teacher.put(f"{exam}/release", {"scores": True, "answers": True})
    feedback = student.get(f"{sitting}/result")["questions"][0]["feedback"]
    assert feedback["rich_why"] == rationale
    assert student.raw("GET", feedback["images"][0]["url"]).content == png("blue")


def test_the_questions_of_a_case_stand_together_in_their_order_also_after_a_swap(room):
    def question(lead_in, *options, **more):
        listed = [{"text": text, "correct": text == options[0]} for text in options]
        return add(room, {"vignette": CASE, "lead_in": lead_in, "options": listed, **more})

    first = question("Which drug is the cause?", "Digoxin", "Aspirin", "Heparin")
    second = question("Which ion is raised?", "Potassium", "Sodium", "Chloride", join_case_of=first)
    room.approve(first, second)
    one, other = room.items[:2]

    exam = exam_of(room, [one, second, other, first])
    assert [each["item"] for each in exam["questions"]] == [one, first, second, other]
    exam = exam_of(room, [second, one, other])
    swapped = room.teacher.post(f"/v1/exams/{exam['id']}/questions/3/swaps", {"item": first})
    assert [each["item"] for each in swapped["questions"]] == [first, second, one]
