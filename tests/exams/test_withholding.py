import pytest

from journey_exams.results.withholding import without_unreleased
from journey_items.misconceptions import misconception_in_words

NOTICE = "The details are in course material that is not released to you."
RELEASED = "Digoxin slows the heart"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "Renin does not fit. A table in the course lists it with “made in the kidney” under "
            "Source and “raises blood pressure” under Effect.",
            f"Renin does not fit. {NOTICE}",
        ),
        ("It says: “One is secret. Two is too.” So choose B.", f"{NOTICE} So choose B."),
        ("It says “one is\nsecret\n” here. So choose B.", f"{NOTICE} So choose B."),
        ("See “one is secret”. It fits. See “two is secret”.", f"{NOTICE} It fits."),
        ("See “one is secret”.\n\nSee “two is secret”. It fits.", f"{NOTICE}\n\n It fits."),
        (f"It says: “{RELEASED}.” See “one is secret”.", f"It says: “{RELEASED}.” {NOTICE}"),
        (f"It says “{RELEASED}” and “one is secret”.", NOTICE),
    ],
)
def test_a_sentence_that_quotes_what_is_not_released_gives_way_to_one_notice(text, shown):
    assert without_unreleased(text, RELEASED.__eq__) == shown


@pytest.mark.parametrize("text", ["", f" “Loop diuretic” is a name.\n\nIt says: “{RELEASED}.”\n"])
def test_names_and_released_quotes_stay_as_written(text):
    assert without_unreleased(text, RELEASED.__eq__) == text


def test_a_student_is_told_what_a_category_of_mistake_means():
    assert misconception_in_words("confused_concepts") == (
        "A student who chooses this often takes one thing for another of its kind, "
        "such as a drug for its neighbour."
    )
    assert misconception_in_words("Thinks that renin is a steroid") == (
        "Thinks that renin is a steroid"
    )
