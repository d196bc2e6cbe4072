"""A key is corrected in the bank while exams hold the question, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.harness.browser import PHONE
from tests.harness.classroom import Classroom, sit


@pytest.fixture(scope="module")
def room(installation):
    return Classroom(installation)


def add(room, lead_in, *options, **more):
    listed = [{"text": text, "correct": text == options[0]} for text in options]
    question = {"lead_in": lead_in, "options": listed} | more
    return room.teacher.post(f"/v1/courses/{room.course}/items", question)["id"]


def test_whoever_approves_another_key_is_led_to_each_exam_that_holds_the_old_one(room, visit):
    def draft(title):
        asked = {"title": title, "selection": {"items": room.items[:2]}}
        return f"/v1/exams/{room.teacher.post(f'/v1/courses/{room.course}/exams', asked)['id']}"

    student = room.student()
    published = room.set_exam([1, 0])
    sit(student, published, "BB")
    resit = draft("Resit")
    room.teacher.call("DELETE", draft("Deleted"), 204)
    item = room.item(room.items[0])
    options = [option | {"correct": at == 1} for at, option in enumerate(item["options"])]
    room.teacher.post(f"/v1/items/{item['id']}/versions", {"version": 1, "options": options})
    room.rest()

    teacher = visit(room.details("teacher"))
    page = teacher.page
    page.goto(f"/courses/{room.course}/workbench?mode=review&item={item['id']}")
    teacher.sees("Quiz (published): question 2")
    page.goto("/items?status=draft")
    teacher.press("Choose this page")
    teacher.press("Approve")
    teacher.sees("Resit (draft): question 1")
    teacher.check()
    teacher.press("Approve 1 question")
    teacher.sees("1 question approved.")
    teacher.sees("Quiz (published): question 2")
    room.rest()
    told = room.teacher.get(f"/v1/items/{item['id']}/changed-keys")
    assert {key["title"] for key in told} == {"Quiz", "Resit"}

    assert "Question 1 has another key" in room.publish(resit, status=409)["detail"]
    page.goto(resit.removeprefix("/v1"))
    teacher.press("Use the approved versions")
    teacher.sees("It has the approved versions now.")
    assert [question["key"] for question in room.teacher.get(resit)["questions"]] == ["B", "B"]

    page.goto(f"{published.removeprefix('/v1')}/results")
    teacher.sees("the exam's key is A, and the bank's is B")
    teacher.check()
    teacher.press("Give the mark for B")
    expect(page.get_by_text("another key in the bank")).to_have_count(0)
    assert room.teacher.get(f"{published}/results")[0]["score"]["right"] == 2

    page.goto(f"/items/{item['id']}")
    teacher.press("Retire")
    expect(teacher.scope).to_contain_text("Quiz (published): question 2")


def test_undoing_a_change_of_key_takes_its_notice_back(room):
    item = add(room, "Which gland makes cortisol?", "Adrenal", "Thyroid", "Pineal")
    room.approve(item)
    asked = {"title": "Glands", "selection": {"items": [item]}}
    room.teacher.post(f"/v1/courses/{room.course}/exams", asked)
    options = [old | {"correct": old["text"] == "Pineal"} for old in room.item(item)["options"]]
    task = room.teacher.post(f"/v1/items/{item}/versions", {"version": 1, "options": options})[
        "task"
    ]
    room.approve(item)
    room.decide(task, "undo")
    room.rest()
    told = room.teacher.get("/v1/notifications", kind="key_changed")["items"]
    titles = [notice["title"] for notice in told if "cortisol" in notice["body"]]
    assert titles == ["A change of key was undone"]


def test_a_ruling_does_not_pass_to_the_question_that_is_swapped_in(room):
    exam = room.set_exam([1, 2])
    room.teacher.put(f"{exam}/questions/1/ruling", {"rekeyed_to": ["C"], "reason": "A slip."})
    room.teacher.call("DELETE", f"{exam}/publication")
    swapped = room.teacher.post(f"{exam}/questions/1/swaps", {"item": room.items[3]})
    assert swapped["questions"][0]["rekeyed_to"] == []


def test_a_restored_question_is_offered_the_words_that_its_case_has_now(room, visit):
    case = "A 70-year-old man with heart failure has yellow vision and a slow pulse."
    first = add(room, "Which drug is the cause?", "Digoxin", "Aspirin", "Heparin", vignette=case)
    second = add(room, "Which ion is raised?", "Potassium", "Sodium", "Iron", join_case_of=first)
    room.teacher.put(f"/v1/items/{second}/retirement", {"reason": "Not this year."})
    edit = {"version": room.item(first)["version"], "vignette": case.replace("70", "80")}
    room.teacher.post(f"/v1/items/{first}/versions", edit)
    asked = {"action": "restore", "items": [{"item": second, "version": 1}]}
    (taken,) = room.teacher.post("/v1/item-actions", asked)["taken"]
    assert "Its case has been edited since" in taken["note"]

    teacher = visit(room.details("teacher"))
    teacher.page.goto(f"/items/{second}")
    teacher.press("Restore")
    teacher.press("Take these words")
    teacher.sees("Version 2 of 2 · edited by")
    assert room.item(second)["vignette"] == edit["vignette"]


def test_an_exam_that_tells_one_case_in_two_ways_is_not_published(room, visit):
    case = "A 60-year-old woman is confused, and her serum sodium is 128 mmol/L."
    first = add(room, "Which hormone acts?", "Vasopressin", "Insulin", "Renin", vignette=case)
    second = add(room, "Which step is next?", "Restriction", "Dialysis", "Rest", join_case_of=first)
    room.approve(first, second)
    edit = {"version": 1, "vignette": case.replace("128", "155")}
    room.teacher.post(f"/v1/items/{second}/versions", edit)
    room.approve(second)
    asked = {"title": "Sodium", "selection": {"items": [first, second]}}
    exam = f"/v1/exams/{room.teacher.post(f'/v1/courses/{room.course}/exams', asked)['id']}"
    assert "Questions 1 and 2 have different words" in room.publish(exam, status=409)["detail"]

    teacher = visit(room.details("teacher"))
    teacher.page.goto(exam.removeprefix("/v1"))
    teacher.sees("Questions 1 and 2 have different words")
    room.approve(first)
    teacher.follow("Swap")
    with teacher.page.expect_navigation():
        teacher.press("Put in version")
    room.publish(exam)


def test_an_approval_that_a_colleagues_edit_has_overtaken_leads_to_the_new_version(room, visit):
    item = add(room, "Which organ makes bile?", "Liver", "Spleen", "Stomach")
    teacher = visit(room.details("teacher"))
    teacher.page.goto(f"/courses/{room.course}/workbench?mode=review&item={item}")
    expect(teacher.button("Approve")).to_be_enabled()
    room.teacher.post(f"/v1/items/{item}/versions", {"version": 1, "rationale": "It does."})
    room.rest()
    teacher.press("Approve")
    teacher.sees("“Which organ makes bile?” is not approved, as someone has edited it")
    teacher.press("Read version 2")
    teacher.sees("It does.")
    teacher.forgive(409)


def test_every_column_of_a_wide_matrix_is_in_sight_on_a_phone(room, visit):
    columns = ["Heart rate", "Preload", "Afterload", "Contractility", "Renin"]
    rows = "↑↓↑↔↑", "↓↓↑↓↑", "↑↑↓↓↓"
    options = [{"text": "", "cells": list(row), "correct": row == rows[0]} for row in rows]
    room.items.append(add(room, "Which changes follow?", option_columns=columns, options=options))
    room.approve(room.items[-1])
    sitting = sit(room.student("reader"), room.set_exam([-1]), "B", finish=False)
    student = visit(room.details("reader"), PHONE)
    student.page.goto(sitting.removeprefix("/v1"))
    chosen = student.page.locator(".choice:has(:checked)")
    expect(chosen.get_by_text("Renin")).to_be_in_viewport(ratio=1)
    assert student.page.locator(".question .scrolls").evaluate(
        "box => box.scrollWidth <= box.clientWidth"
    )
    student.check()
