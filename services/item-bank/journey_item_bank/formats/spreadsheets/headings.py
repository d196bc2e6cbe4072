"""The columns of a table of questions, by the headings that people give them."""

import re

from journey_contracts.items import LETTERS
from journey_files.spreadsheets.tables import Column, Layout
from journey_files.spreadsheets.workbooks.sheets import SheetDetail

USUAL_OPTIONS = 5
# A cell may hold HTML, so a question's limits are held against its text once that is read.
_LONG = 200_000
_OPTION_WORDS = ("option", "choice", "answer", "opt", "response")
# A heading is matched without a final s, so the letter S can't be one.
_LETTERED = LETTERS[: LETTERS.index("S")]

ID = Column("id", "item id, question id, item, identifier, qid, code")
VERSION = Column("version")
STEM = Column(
    "stem", "question, question text, item text, question stem, prompt, lead-in", _LONG, True
)
# Beside a stem. Alone, it is the stem.
LEAD_IN = Column("lead-in", "lead-in question", _LONG)
CASE = Column("vignette", "shared case, case text, scenario, passage, stimulus, case", _LONG)
CASE_ID = Column("case id", "case number, case no, case")
IMAGE = Column("image", "picture, figure, image file, image url, question image", _LONG)
ANSWER = Column(
    "answer", "key, correct, correct answer, answer key, correct option, right answer", _LONG
)
RATIONALE = Column("rationale", "explanation, feedback, general feedback", _LONG)
CATEGORY = Column("category", "folder, topic")
TAGS = Column("tags", "keywords", 4000)
TYPE = Column("type", "question type, item type")
OPTIONS = [
    Column(
        letter,
        ",".join(f"{word} {mark}" for word in _OPTION_WORDS for mark in (letter, place)),
        _LONG,
        required=place <= 2,
        literal=True,
    )
    for place, letter in enumerate(_LETTERED, 1)
]
OPTIONS += [
    Column(f"option {place}", "", _LONG, literal=True)
    for place in range(len(_LETTERED) + 1, len(LETTERS) + 1)
]
REASONS = [
    Column(
        f"reason {letter if letter in _LETTERED else place}",
        f"feedback {place}, feedback {letter}" if letter in _LETTERED else f"feedback {place}",
        _LONG,
    )
    for place, letter in enumerate(LETTERS, 1)
]
# A program that counts from 0 heads its first option so.
OPTION_ZERO = Column(
    "option 0", ",".join(f"{word} 0" for word in _OPTION_WORDS), _LONG, literal=True
)
REASON_ZERO = Column("feedback 0", "", _LONG)
# Some tables have the key's text in one column, and the wrong options in the others.
KEY = Column(ANSWER.heading, ANSWER.also, _LONG, required=True, literal=True)
_WRONG_WORDS = ("distractor", "distracter", "wrong", "incorrect", "foil")
DISTRACTORS = [
    Column(
        f"distractor {place}",
        ",".join(
            f"{word} {noun} {mark}"
            for word in _WRONG_WORDS
            for noun in ("", "answer", "option")
            for mark in (place, letter)
        ),
        _LONG,
        required=place == 1,
        literal=True,
    )
    for place, letter in enumerate(LETTERS[:9], 1)
]

_RARE = {
    key: column
    for column in (*OPTIONS[USUAL_OPTIONS:], *REASONS, OPTION_ZERO, REASON_ZERO, LEAD_IN)
    for key in column.keys
}


def _further(heading: str) -> Column | None:
    return _RARE.get(re.sub(r"[^\w%?#]|_", "", heading.casefold()))


_OTHERS = (CASE, CASE_ID, IMAGE, TYPE, VERSION, RATIONALE, CATEGORY, TAGS)
LAYOUT = Layout(
    (ID, STEM, *OPTIONS[:USUAL_OPTIONS], ANSWER, *_OTHERS),
    "items, questions",
    _further,
    detail=SheetDetail.EVERYTHING,
)
KEY_FIRST = LAYOUT._replace(
    columns=(ID, STEM, KEY, *DISTRACTORS, *_OTHERS),
    further=lambda heading: LEAD_IN if _further(heading) is LEAD_IN else None,
)


# What our export has for an option that is only an image.
IMAGE_OPTION = "[image]"
