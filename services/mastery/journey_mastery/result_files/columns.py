"""The one shape of results with a row for each student.

A question has one column. Its heading gives the key and the points, if the file does.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

FORM = re.compile(r"(?:exam |test |key )?(?:form|version)", re.IGNORECASE)
# The headings of columns that hold no answers.
NO_QUESTION = re.compile(
    r"""(?: (?: student | user | examinee | candidate | person | respondent | learner | sis | first
              | last | full | sur | quiz | section | external | custom | zipgrade ) [\s_-]? )?
        (?: id | name | number | no | \# )
    | (?: total | raw | final | percent (?:age)? | grade | rank | duration | status | state ) \b .*
    | e-?mail .* | .* % | unnamed: \s 0 | section | course | group | class | attempt | letter
    | student | user | examinee | candidate | person | respondent | learner
    | (?: exam | assessment ) (?: \s (?: name | date ) )? | test | quiz | date (?: \s taken )?
    | time (?:stamp)? | (?: submitted | answered ) (?: \s at )?
    | (?: score | pts | points | marks? ) (?: \s? [(/] .* )?
    | (?: earned | possible ) \s points | (?: n | num | \# ) \s? (?:in)?correct
    | (?: exam \s | test \s | key \s )? (?: form | version )""",
    re.IGNORECASE | re.VERBOSE,
)
NOT_ASKED = "(not asked)"
"""A cell of a question that the student was not given."""

# Leaves room for the key and the points in what is read of a heading.
_LONGEST_NAME = 70
_HEADING = re.compile(
    r"""(?P<name> .*? )
    (?: \s+ / \s? (?P<slash> \d*[.,]?\d+ )
      | \s* \( (?P<bracket> \d*[.,]?\d+ ) \s? (?:pts?|points?) \) )?
    (?: \s \(key \s (?P<key> [^)]+ ) \) )?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_MOODLE_NAME = re.compile(r"Q\. (\d+)", re.IGNORECASE)
_SCORED = re.compile(r"\(score ([01](?:\.\d+)?)\)", re.IGNORECASE)


class QuestionColumn(NamedTuple):
    name: str
    points: str
    """Empty if the file does not say."""
    keys: tuple[str, ...]

    @property
    def heading(self) -> str:
        points = f" /{self.points}" if self.points else ""
        key = f" (key {','.join(self.keys)})" if self.keys else ""
        return f"{self.name[:_LONGEST_NAME]}{points}{key}"


def question_in(heading: str) -> QuestionColumn:
    parts = _HEADING.fullmatch(heading)
    assert parts is not None
    numbered = _MOODLE_NAME.fullmatch(parts["name"])
    return QuestionColumn(
        name=f"Q{numbered[1]}" if numbered else parts["name"],
        points=parts["slash"] or parts["bracket"] or "",
        keys=options_in(parts["key"] or ""),
    )


def options_in(cell: str) -> tuple[str, ...]:
    """The letters or numbers of a key, or of what a student marked."""
    return tuple(mark.removesuffix(".0") for mark in re.findall(r"\d+(?:\.0)?|[A-Z]", cell.upper()))


def score_cell(share: float) -> str:
    """A cell that is already marked, where its column's key would mark it wrongly."""
    return f"(score {min(1, max(0, share)):.6f})"


def score_given(cell: str) -> float | None:
    match = _SCORED.fullmatch(cell)
    return min(1, float(match[1])) if match else None


def cell_at(cells: Sequence[str], place: int | None) -> str:
    return cells[place] if place is not None and place < len(cells) else ""


def column_of(heading: re.Pattern[str], header: Iterable[str]) -> int | None:
    return next((place for place, text in enumerate(header) if heading.fullmatch(text)), None)


def beside_the_questions(questions: Sequence[QuestionColumn]) -> set[str]:
    """Columns such as Seat or Year, before or after numbered questions, are not questions."""
    numbered = [
        place
        for place, question in enumerate(questions)
        if question.keys or question.points or re.search(r"\d", question.name)
    ]
    if len(numbered) < 2:
        return set()
    return {
        question.name for question in (*questions[: numbered[0]], *questions[numbered[-1] + 1 :])
    }


def lacking_points(questions: Sequence[QuestionColumn]) -> str | None:
    """Where a file gives the points of some questions, those of the rest can't be taken for 1."""
    lacking = [question.name for question in questions if not question.points]
    if 0 < len(lacking) < len(questions):
        return f"The points possible of {', '.join(lacking[:10])} are missing, or are no number."
    return None
