"""How a question is rendered, with no browser."""

from uuid import uuid4

from lxml import html

from journey_contracts.items import Edit, ItemText
from journey_web.rendering.environment import render
from journey_web.rendering.rich_text import case_names, editor_fields
from tests.harness.browser import MARKUP
from tests.harness.rich_questions import rich_question

COURSE, IMAGE, ATTACHED = (str(uuid4()) for _ in range(3))


def stored(edit):
    changes = Edit.model_validate(edit).changes_to(ItemText(lead_in="", options=()))
    return ItemText(**changes).model_dump(mode="json")


def keyed(question):
    return html.fromstring(render("items/keyed.html", {"question": question, "course": COURSE}))


def test_plain_text_stays_one_paragraph_whatever_it_looks_like():
    vignette = f"**Bold** | x^2 \\(y\\)\n\n1. {MARKUP}"
    options = [{"text": MARKUP, "correct": True}, {"text": "No", "correct": False}]
    page = keyed(stored({"vignette": vignette, "lead_in": "Why?", "options": options}))
    (shown,) = page.find_class("vignette")
    assert (shown.tag, shown.text, len(shown)) == ("p", vignette, 0)
    assert not page.xpath("//*[@id='planted'] | //img")


def test_a_placed_image_shows_once_in_its_place_and_an_attached_one_before_the_lead_in():
    page = keyed(stored(rich_question(IMAGE, MARKUP) | {"images": [{"id": ATTACHED}]}))
    placed, attached = page.xpath("//img")
    assert (placed.get("src"), placed.get("alt")) == (
        f"/api/v1/courses/{COURSE}/images/{IMAGE}",
        "A rhythm strip",
    )
    assert attached.getnext() in page.find_class("lead-in")
    assert page.xpath("//div[@class='scrolls']/table")
    assert page.xpath("//math//mfrac")
    assert MARKUP in page.text_content()


def test_the_editor_gets_attached_images_where_they_show_and_what_was_stored():
    question = stored(rich_question(IMAGE, MARKUP) | {"images": [{"id": ATTACHED}]})
    fields = editor_fields(question, COURSE)
    assert fields["lead_in"]["html"].startswith(
        f'<p><img src="/api/v1/courses/{COURSE}/images/{ATTACHED}"'
    )
    assert fields["lead_in"]["images"] == [{"id": ATTACHED, "alt": ""}]
    assert fields["vignette"]["rich_text"] == question["rich_vignette"]


def test_a_case_is_named_only_for_neighbours_with_the_same_vignette():
    cases = [None, "a", "a", "a", "b", "b", "c", "a", "d", "d"]
    questions = [
        {
            "number": number,
            "vignette": "Edited" if number == 10 else "",
            "case": case and {"id": case},
        }
        for number, case in enumerate(cases, 1)
    ]
    assert case_names(questions) == {
        **dict.fromkeys((2, 3, 4), "Questions 2 to 4 share this case"),
        **dict.fromkeys((5, 6), "Questions 5 and 6 share this case"),
    }
    assert case_names([questions[1], questions[3]]) == {}
