"""The categories of mistake that distractors are written to reveal."""

import tomllib
from importlib.resources import files

# Each description says what a student does, and starts with its verb.
MISCONCEPTIONS: dict[str, str] = tomllib.loads(
    files(__package__).joinpath("misconceptions.toml").read_text("utf-8")
)


def misconception_in_words(misconception: str) -> str:
    """For a student. An author may have written one of their own in place of a category."""
    if description := MISCONCEPTIONS.get(misconception):
        return f"A student who chooses this often {description[0].lower()}{description[1:]}"
    return misconception.replace("_", " ")
