"""The workbench in Chromium, while Claude's stand-in writes."""

import pytest
from playwright.sync_api import expect

from tests.harness.browser import MARKUP, visitors


@pytest.fixture
def teacher(browser, school):
    with visitors(browser, school.installation.url) as visit:
        yield visit(school.details("teacher"))


def test_a_question_fills_in_as_it_is_written_and_a_pin_holds_for_a_stage(school, claude, teacher):
    page = teacher.page
    claude.alter("vignette", lambda reply, _: {"vignette": f"{MARKUP} {reply['vignette']}"})
    lead_in, options, critique = (claude.hold(kind) for kind in ("lead_in", "options", "critique"))
    page.goto(f"/courses/{school.course}/workbench?concept=Digoxin")
    teacher.field("Pause").select_option("auto")
    page.locator("#generate").click()
    expect(page.locator("#draft .vignette")).to_contain_text(MARKUP)
    expect(page.locator("#draft .lead-in")).to_have_count(0)
    expect(page.locator("#draft mark")).to_be_visible()
    teacher.check()

    page.get_by_role("tab", name="Coverage").click()
    lead_in.release()
    expect(page.locator("#steps .running")).to_contain_text("Options")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Coverage")
    teacher.check()
    options.release()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Question")

    page.reload()
    expect(page.locator("#draft .options li")).to_have_count(5)
    critique.release()
    expect(page.locator("#item")).to_contain_text("Faithfulness")
    teacher.check()

    page.get_by_role("button", name="Review", exact=True).click()
    teacher.sees("1 of 1")
    teacher.fill("Your message", "Make the patient pregnant")
    page.keyboard.press("Enter")
    expect(page.locator("#item .vignette")).to_contain_text("She is pregnant.")
    teacher.sees("Version 2")
    expect(teacher.field("Your message")).to_be_focused()


def test_a_teacher_edits_a_paused_draft_and_can_stop_and_resume(school, claude, teacher):
    page = teacher.page
    page.goto(f"/courses/{school.course}/workbench?concept=Warfarin")
    held = claude.hold("vignette")
    page.locator("#generate").click()
    teacher.press("Stop")
    expect(teacher.button("Resume")).to_be_visible()
    held.release()
    teacher.press("Resume")
    teacher.press("Edit the draft")
    teacher.fill("Lead-in", "Which drug is the physician describing?")
    page.reload()
    teacher.press("Edit the draft")
    teacher.press("Go on with my edit")
    expect(page.locator("#item .lead-in")).to_have_text("Which drug is the physician describing?")
