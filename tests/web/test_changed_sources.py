from playwright.sync_api import expect

from tests.harness.browser import DESKTOP, PHONE
from tests.harness.decks import SLIDES, deck
from tests.harness.school import DRUGS
from tests.system.checks import wait_until_quiet


def test_a_teacher_takes_a_question_from_a_renamed_deck_to_the_corrected_slide(school, visit):
    first = school.upload(deck(SLIDES), "heart.pptx")["id"]
    school.confirm(*DRUGS)
    item = school.draft("Digoxin")
    school.settle(item["task"], "approve")
    corrected = {"Digoxin": SLIDES["Digoxin"].replace("cardiac muscle", "heart muscle")}
    school.upload(deck({"Welcome": "Sit down."} | SLIDES | corrected), "heart-v2.pptx")

    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/courses/{school.course}/materials")
    teacher.sees("This looks like the next version of “heart.pptx”")
    teacher.check()
    teacher.press("Make it the next version")
    teacher.sees("2. Replaced")
    school.processed(first)
    wait_until_quiet(school.installation)

    teacher.page.goto(f"/review/{school.item(item['id'])['flag_task']}")
    expect(teacher.page.locator(".differences del")).to_have_text("cardiac")
    expect(teacher.page.locator(".differences ins")).to_have_text("heart")
    teacher.check()
    teacher.page.set_viewport_size(PHONE)
    teacher.check()
    teacher.press("Cite the new words")
    teacher.press("Save as a new draft")
    teacher.sees("this draft quotes the new words")
    teacher.follow("heart-v2.pptx · slide 2")
    teacher.sees("The cited passage")
    teacher.check()

    wait_until_quiet(school.installation)
    bench = f"/courses/{school.course}/workbench?mode=review&item={item['id']}"
    teacher.page.set_viewport_size(DESKTOP)
    teacher.page.goto(bench)
    expect(teacher.button("Approve")).to_be_disabled()
    teacher.check()
    teacher.follow("Confirm what it teaches")
    teacher.follow("Go through them")
    expect(teacher.page.get_by_role("heading", level=1)).to_contain_text("Digoxin")
    with teacher.page.expect_navigation():
        teacher.press("Approve")
    teacher.follow("Back to the question")
    teacher.sees("Version 2 of 2")
    wait_until_quiet(school.installation)
    teacher.page.goto(bench)
    teacher.press("Approve")
    teacher.sees("Approved: Digoxin")
    assert school.item(item["id"])["status"] == "approved"


def test_removing_a_session_first_says_what_is_in_it(school, visit):
    path = f"/v1/courses/{school.course}"
    title = 'The "failing" heart & <its> drugs'
    session = school.teacher.post(f"{path}/sessions", {"title": title, "hours": 2})["id"]
    school.teacher.post(f"{path}/objectives", {"text": "Explain digoxin.", "session": session})
    document = school.upload(name="heart.md")["id"]
    school.teacher.put(f"{path}/placements/{document}", {"session": session}, 200)

    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/courses/{school.course}")
    expect(teacher.page.locator("td [data-confirm]")).to_have_attribute(
        "data-confirm",
        f"Remove “{title}”? Its 2 hours will no longer count. Its details are lost. "
        "These stay, in no session: 1 objective, heart.md.",
    )
