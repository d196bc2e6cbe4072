"""Tells by its headings that a file is of another kind than it was sent as.

Kinds share headings such as Code and Objective, so the wrong file would often be read.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from journey_files.spreadsheets.grids import UnreadableTable, read_grids
from journey_files.text.characters import fold_heading
from journey_runtime import Problem

_TOP_ROWS = 10
_WIDEST = 100

_EMAIL = r"(school |student )?e ?mail( address)?"
_DUTY = r"(user )?role|advis[eo]rs?( email)?|directs"
_STUDENT = rf"(student|learner|examinee|candidate)( id| name| number)?|{_EMAIL}"
_WHO = rf"{_STUDENT}|(\w+ )?id|(user)?name"
_ANSWER = r"(item|question)( id)?|response|score|(q|item|question) ?\d+"
_OBJECTIVE = r"((session )?(learning )?objective|slo)s?( text)?"
_SESSION = r"(class )?session( title| name)?|lecture( title)?"
_OF_A_MAP = rf"{_SESSION}|slo( text| code| id)?|session (learning )?objective|unverified ilos"
_OF_A_SESSION = r"hours|duration|(instructional |teaching )?methods?|instructors?|start time"
_ILO = r"ilo (code|id|number|text)|(institutional |course )?(learning )?outcome( text| code)?"
_FRAMEWORK = r"(lcme|acgme|aamc|ume|epa)( \w+)?|program outcomes"
_COURSE = r"course( code| id| number| no)?"
_COURSE_TITLE = r"title|course (title|name)"
_OF_COURSES = r"term( starts| ends)?|semester|school year|block|phase|program|track|sections"


class _Kind(NamedTuple):
    called: str
    signs: tuple[tuple[str, ...], ...]
    """It has a heading for each pattern of any one of these."""
    unless: str | None = None

    def telltale_headings(self, headings: dict[str, str]) -> list[str]:
        """The headings that show a file to be of this kind, if it is."""

        def matching(pattern: str) -> list[str]:
            return [written for plain, written in headings.items() if re.fullmatch(pattern, plain)]

        if self.unless and matching(self.unless):
            return []
        for sign in self.signs:
            if all(found := [matching(pattern) for pattern in sign]):
                return list(dict.fromkeys(written for group in found for written in group[:3]))
        return []


# The most telling first.
_KINDS = {
    "items": _Kind(
        "a file of questions", ((r"stem|question( text)?", r"(option |choice )?a", r"answer|key"),)
    ),
    "results": _Kind("an exam's results", ((_WHO, _ANSWER),)),
    "outcomes": _Kind("a list of who passed", ((_WHO, r"outcome|passed|result", r"date"),)),
    "roster": _Kind("a roster", ((_EMAIL, rf"{_DUTY}|courses"),)),
    "objectives": _Kind(
        "an objective map",
        (
            (_OBJECTIVE, rf"{_OF_A_MAP}|week|bloom( level)?|mapped ilos?|maps to|fulfills"),
            (_OBJECTIVE, r"ilos?( code)?|(course )?outcome"),
            (_OF_A_MAP, r"ilos?"),
        ),
    ),
    "sessions": _Kind(
        "a schedule of sessions",
        ((_SESSION, _OF_A_SESSION), (r"title|topic", r"date|week", _OF_A_SESSION)),
        unless=rf"{_OBJECTIVE}|{_STUDENT}|{_ILO}",
    ),
    "ilos": _Kind(
        "a list of ILOs",
        (
            (rf"text|description|ilo|{_ILO}|{_OBJECTIVE}", _FRAMEWORK),
            (rf"text|ilo|{_ILO}", _COURSE),
            (r"description", _COURSE, r"code|number|id"),
            (rf"text|description|{_OBJECTIVE}", r"ilo( code| id| number)?"),
        ),
        unless=rf"{_OF_A_MAP}|{_STUDENT}",
    ),
    "courses": _Kind(
        "a list of courses",
        ((_COURSE_TITLE, _OF_COURSES), (_COURSE, rf"{_COURSE_TITLE}|name")),
        unless=rf"{_STUDENT}|{_OBJECTIVE}|{_ILO}",
    ),
    "framework": _Kind("an edition of a framework", ((r"code", r"title", r"parent( code)?"),)),
}


def refuse_another_kind(kind: str, headings: Iterable[str]) -> None:
    plain = {
        " ".join(re.findall(r"[^\W_]+", fold_heading(written))): written for written in headings
    }
    if kind not in _KINDS or _KINDS[kind].telltale_headings(plain):
        return
    for other in _KINDS.values():
        if telltales := other.telltale_headings(plain):
            columns = ", ".join(f'"{heading}"' for heading in telltales)
            detail = (
                f"Nothing was imported. This looks like {other.called}, as it has the columns "
                f"{columns}. Import it as that. If it is {_KINDS[kind].called} after all, delete "
                "the columns that do not belong to one."
            )
            raise Problem(422, "another-kind-of-file", detail)


def refuse_unread_kind(kind: str, data: bytes) -> None:
    """For a file that could not be read as this kind. A workbook may hold several kinds."""
    with suppress(UnreadableTable):
        found = read_grids(data)
        if len({grid.sheet for grid in found}) == 1:
            for grid in found:
                for cells in grid.rows[:_TOP_ROWS]:
                    refuse_another_kind(kind, cells[:_WIDEST])
