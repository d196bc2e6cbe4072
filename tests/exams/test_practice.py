import pytest

from tests.harness.classroom import KEYS, SAMPLES, Classroom, attempt, wrong


@pytest.fixture(scope="module")
def room(installation):
    return Classroom(installation, use="practice")


def start(room, student, status=201, **asked):
    return student.post(f"/v1/courses/{room.course}/practice", asked, status)


def number_of(question):
    return [each[0] for each in SAMPLES].index(question["lead_in"])


def test_adaptive_practice_gives_feedback_and_takes_each_concept_before_any_again(room):
    student = room.student()
    sitting = start(room, student, length=4)
    path = f"/v1/sittings/{sitting['id']}"
    assert student.post(f"{path}/questions", None)["questions"] == sitting["questions"]
    asked = []
    while sitting["is_open"]:
        question = sitting["questions"][-1]
        asked.append(number := number_of(question))
        answer, chosen = (
            f"{path}/answers/{question['number']}",
            wrong(KEYS[number]) if asked[3:] else KEYS[number],
        )
        feedback = student.put(answer, {"option": chosen})["feedback"]
        assert (feedback["right_options"], feedback["why"]) == (
            [KEYS[number]],
            f"It is {SAMPLES[number][1]}.",
        )
        assert student.put(answer, {"option": chosen})["feedback"] == feedback
        student.put(answer, {"option": wrong(chosen)}, 409)
        sitting = student.post(f"{path}/questions", None)
    assert len({SAMPLES[each][1] for each in asked[:3]}) == 3
    (change,) = feedback["mastery"]
    assert change["after"] < change["before"]
    room.rest()
    assert room.mastery(student.id, student)[change["name"]]["probability"] == change["after"]
    result = student.get(f"{path}/result")
    assert (result["score"]["right"], len(result["mastery"])) == (3, 3)
    assert [each["answered"] for each in student.get("/v1/sittings")["items"]] == [4]


def test_each_change_of_mastery_follows_its_answer_and_starts_where_the_last_ended(room):
    """Right answers on the other concepts come between the wrong ones on digoxin."""
    student = room.student()
    shown = {}
    for _ in range(2):
        sitting = start(room, student, length=8, concepts=list(room.concepts.values()))
        path = f"/v1/sittings/{sitting['id']}"
        while sitting["is_open"]:
            question = sitting["questions"][-1]
            number = number_of(question)
            is_right = SAMPLES[number][1] != "Digoxin"
            answer = {"option": KEYS[number] if is_right else wrong(KEYS[number])}
            saved = student.put(f"{path}/answers/{question['number']}", answer)
            (change,) = saved["feedback"]["mastery"]
            assert change["before"] == shown.get(change["name"])
            assert change["before"] is None or (change["after"] > change["before"]) == is_right
            shown[change["name"]] = change["after"]
            sitting = student.post(f"{path}/questions", None)
    assert {name: it["probability"] for name, it in room.mastery(student.id).items()} == shown


def test_adaptive_practice_is_no_longer_than_the_questions_that_there_are(room):
    student = room.student()
    enough = start(room, student, length=2, concepts=[room.concepts["Warfarin"]])
    assert (enough["length"], enough["note"]) == (2, None)
    student.put(f"/v1/sittings/{enough['id']}/end")
    sitting = start(room, student, length=10, concepts=[room.concepts["Warfarin"]])
    path = f"/v1/sittings/{sitting['id']}"
    for number in (1, 2):
        assert (sitting["length"], sitting["is_open"]) == (2, True)
        student.put(f"{path}/answers/{number}", {"option": "A"})
        sitting = student.post(f"{path}/questions", None)
    assert (sitting["length"], sitting["is_open"]) == (2, False)
    assert sitting["note"] == (
        "This practice has only 2 questions. No further practice question is on these concepts."
    )


def test_adaptive_practice_gets_shorter_when_a_question_is_taken_out_of_it(room):
    student = room.student()
    sitting = start(room, student, concepts=[room.concepts["Warfarin"]])
    path = f"/v1/sittings/{sitting['id']}"
    asked = number_of(sitting["questions"][0])
    (other,) = (n for n, sample in enumerate(SAMPLES) if sample[1] == "Warfarin" and n != asked)
    student.put(f"{path}/answers/1", {"option": "A"})
    room.teacher.call("PATCH", f"/v1/items/{room.items[other]}", json={"use": "secure"})
    room.rest()
    student.post(f"{path}/questions", None)
    ended = student.get(path)
    room.admin.call("PATCH", f"/v1/items/{room.items[other]}", json={"use": "practice"})
    room.rest()
    assert (ended["length"], ended["is_open"]) == (1, False)


def test_timed_practice_tells_nothing_until_it_ends(room):
    student = room.student()
    sitting = start(room, student, mode="timed", concepts=[room.concepts["Warfarin"]])
    assert (sitting["length"], round(sitting["seconds_left"], -1)) == (2, 180)
    path = f"/v1/sittings/{sitting['id']}"
    key = KEYS[number_of(sitting["questions"][0])]
    assert student.put(f"{path}/answers/1", {"option": key})["feedback"] is None
    student.get(f"{path}/result", 409)
    room.rest()
    assert room.mastery(student.id) == {}
    student.put(f"{path}/end")
    assert student.get(f"{path}/result")["score"]["share"] == 0.5
    room.rest()
    assert room.mastery(student.id)["Warfarin"]["evidence"] == 1


def test_what_is_mastered_secure_or_in_a_coming_exam_is_not_practised(room):
    section = room.admin.post(f"/v1/courses/{room.course}/sections", {"name": "Evening"})["id"]
    student = room.student(section="Evening")
    assert "No concept is weak" in start(room, student, 409, weak_areas=True)["detail"]
    room.record(*(attempt(student.id, n % 3, minute=n) for n in range(15)))
    sitting = start(room, student, mode="timed")
    assert sorted(map(number_of, sitting["questions"])) == [3, 4, 5, 6, 7]
    assert "mastered" in sitting["note"]
    student.put(f"/v1/sittings/{sitting['id']}/end")

    room.set_exam([3], opens=600, section=section)
    room.teacher.call("PATCH", f"/v1/items/{room.items[4]}", json={"use": "secure"})
    room.record(*(attempt(student.id, 5, False, minute=20 + n) for n in range(12)))
    assert [
        number_of(it) for it in start(room, student, mode="timed", weak_areas=True)["questions"]
    ] == [5]
    result = student.get(f"/v1/sittings/{sitting['id']}/result")
    assert (sorted(map(number_of, result["questions"])), result["withheld"]) == ([5, 6, 7], 2)
