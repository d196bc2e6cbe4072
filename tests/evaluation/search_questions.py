"""Queries whose right section the chapters' keys give, and the chapters without their questions."""

import re
from typing import NamedTuple

from tests.evaluation.chapters import chapters

STEMS = "multiple-choice stems"
OBJECTIVES = "objectives"

_HEADING = re.compile(r"(#+) (.*)")
_QUESTIONS = re.compile(
    r".* Questions|Multiple Choice|Fill in the Blank|Short Answer|True/False|Matching"
    r"|Critical Thinking"
)


class Question(NamedTuple):
    text: str
    chapter: str
    section: str
    """Its title."""

    def is_answered_by(self, chapter, heading):
        titles = [re.sub(r"^[\d.]+ ", "", title) for title in heading.split(" > ")]
        return chapter == self.chapter and self.section in titles[:2]


def without_questions(markdown):
    kept, left_out_below = [], None
    for line in markdown.splitlines():
        if heading := _HEADING.fullmatch(line):
            level = len(heading[1])
            if left_out_below is None or level <= left_out_below:
                left_out_below = level if _QUESTIONS.fullmatch(heading[2]) else None
        if left_out_below is None:
            kept.append(line)
    return "\n".join(kept)


def questions():
    """By their sort."""
    sorts = {STEMS: [], "other questions": [], OBJECTIVES: [], "glossary definitions": []}
    for chapter in chapters():
        for section in chapter.sections:
            for sort, text in _queries_of(section):
                sorts[sort].append(Question(text, chapter.name, section["title"]))
    return sorts


def _queries_of(section):
    for question in section["questions"]:
        yield (
            STEMS if question["kind"] == "multiple-choice" else "other questions",
            question["stem"],
        )
    for objective in section["objectives"]:
        yield OBJECTIVES, objective
    for entry in section["glossary"]:
        yield "glossary definitions", entry["definition"]
