"""The phrases of cues.toml as patterns, in all of its languages at once."""

import tomllib
from importlib.resources import files

import regex

from journey_text.definition_cues import ARTICLES
from journey_text.words import any_phrase

_PHRASES = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
_PHRASES["article"] = ARTICLES


def _pattern(template: str) -> regex.Pattern[str]:
    """In the template, <name> stands for any phrase of that table, as whole words."""
    pattern = regex.sub(r"(?<!P)<(\w+)>", lambda name: any_phrase(_PHRASES[name[1]]), template)
    return regex.compile(pattern, regex.I | regex.V1)


def _title(name: str) -> regex.Pattern[str]:
    return _pattern(rf"(?:[\d.]{{1,12}} )?<{name}>(?: [\d.]{{1,12}})? ?[.:：!]?$")


# A whole heading or line, for `match`.
EXERCISE_HEADING = _title("exercise_heading")
EXERCISE_BOX = _title("exercise_box")
TRUE_OR_FALSE = _title("true_or_false")
ANSWERS = _title("answer_label")
OBJECTIVES = _title("objectives")
REFERENCES = _title("references")

# The start of a line or a sentence, for `match`.
EXERCISES_FOLLOW = _pattern(r"(?:<exercise_heading>|<exercise_box>) ?[.:：] *(?=\S)")
EXERCISE_LABEL = _pattern(
    r"<exercise_label>(?: ?[№#]? ?(?P<number>\d+(?:[.-]\d+)*+)"
    r"(?: ?[.:：)—–]|$| (?=\(|(?-i:\p{Lu})))"
    r"| ?[.:：]) *"
)
ANSWER_LABEL = _pattern(r"<answer_label>(?: [\d.]+)? ?[.:：]")
TASK = _pattern(r"<task>")
WORKED_EXAMPLE = _pattern(r"(?:[\d.]{1,12} )?<worked_example>")
FOR_EXAMPLE = _pattern(r"<for_example>")

# Anywhere, for `search`.
LATER_TASK = _pattern(r", <task>")
ANSWER_THESE = _pattern(r"<answer_these>")
SUMMARY = _pattern(r"<summary>")
BACK = _pattern(r"<back>")
FORWARD = _pattern(r"<forward>|<next_chapter>")
NEXT_CHAPTER = _pattern(r"<next_chapter>")
EXAMPLE = _pattern(r"<for_example>|<example_of>")
EXAMPLE_OF = _pattern(r"<example_of> (?:<article> )?")
REVISION = _pattern(r"<revision>")
PROCESS = _pattern(r"<process>")
PROOF = _pattern(r"<proof>")
RESEARCH = _pattern(r"<research>")
SECTION_NUMBER = _pattern(r"(?:<section>|§) ?(?P<number>\d+(?:\.\d+)*)")
SEE_TITLE = _pattern(r"<see> [«“\"]?(?P<title>[^().,;»”\"\n]{3,100})")

# One word, for `fullmatch`.
EMPTY_WORD = _pattern(r"<empty>")
