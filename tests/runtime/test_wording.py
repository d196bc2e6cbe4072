"""What goes wrong is told in the user's words."""

import errno
from datetime import date
from typing import Annotated, Literal
from uuid import UUID

import asyncpg
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from pydantic import AwareDatetime, Field, SecretStr, ValidationError

from journey_contracts.base import Model, Name
from journey_runtime import Unavailable
from journey_runtime.failures.retries import user_message
from journey_runtime.failures.validation import explained, worth_telling
from tests.harness.developer_text import DEVELOPER_TEXT, developer_text


def invalid_input(error):
    return " ".join(map(explained, worth_telling(error.errors())))


class Choice(Model):
    text: Name


class Form(Model):
    course_code: Name = "CV-1"
    ilos: tuple[UUID, ...] = Field(default=(), max_length=50)
    options: tuple[Choice, ...] = Field(default=(), min_length=1)
    minutes: Annotated[int, Field(ge=1, le=1440)] | None = None
    use: Literal["secure", "practice"] = "secure"
    opens_at: AwareDatetime | None = None
    day: date | None = None
    password: SecretStr | None = Field(default=None, min_length=12)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ({"ilos": [UUID(int=1)] * 51}, "ILOs: Give at most 50."),
        ({"course_code": " "}, "Course code: Fill this in."),
        ({"course_code": "x" * 256}, "Course code: Use at most 255 characters."),
        ({"options": [{}]}, "Options 1, text: Fill this in."),
        ({"minutes": 2000}, "Minutes: It must be 1,440 or less."),
        ({"minutes": "an hour"}, "Minutes: Give a whole number."),
        ({"day": "soon"}, "Day: Give a date, such as 2027-03-15."),
        ({"password": "short"}, "Password: Use at least 12 characters."),
    ],
)
def test_an_invalid_field_is_named_with_what_to_do(typed, told):
    with pytest.raises(ValidationError) as raised:
        Form(**typed)
    assert invalid_input(raised.value) == told


_ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("text"), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(list(Form.model_fields)), _ANY_JSON, min_size=1))
def test_no_invalid_input_is_answered_in_pydantics_words(typed):
    try:
        Form(**typed)
    except ValidationError as error:
        told = invalid_input(error)
    else:
        return
    assert not DEVELOPER_TEXT.search(told)
    assert "should" not in told


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (asyncpg.DiskFullError("could not extend file"), "disk is full"),
        (OSError(errno.ENOSPC, "No space left on device"), "disk is full"),
        (Unavailable("Postgres does not answer (ConnectionRefusedError)"), "the database does"),
        (Unavailable("Postgres does not answer at JOURNEY_POSTGRES_URL"), "does not answer"),
        (asyncpg.AdminShutdownError("terminating connection"), "does not answer"),
        (KeyError("confused_concepts"), "failed on our side"),
    ],
)
def test_a_failure_is_told_without_its_class(error, told):
    assert told in user_message(error)
    assert not DEVELOPER_TEXT.search(user_message(error))


@pytest.mark.parametrize(
    "text",
    [
        "Tuple should have at most 50 items after validation",
        "Upload one, or choose from GET /v1/courses/x/concepts.",
        "Reason: confused_concepts.",
        f"By {UUID(int=7)}",
        "Not now: DiskFullError: could not extend file",
    ],
)
def test_the_browser_tests_notice_developers_text_unless_it_is_set_as_code(text):
    assert developer_text(html.fromstring(f"<p>{text}</p>"))
    assert not developer_text(html.fromstring(f"<p>week_one.pdf <code>{text}</code></p>"))
