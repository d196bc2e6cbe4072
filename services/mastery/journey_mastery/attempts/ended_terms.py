"""Warns before a change of answers alters what an ended term shows."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from journey_contracts.formatting import counted
from journey_contracts.term_records import EndedTerm


class DatedAnswer(NamedTuple):
    attempt: UUID
    course: UUID
    at: datetime


def answer_cautions(
    ended: Sequence[EndedTerm], answers: Iterable[DatedAnswer], verb: str
) -> list[str]:
    """One for each term that holds any of the answers."""
    changed = list(answers)
    courses = {answer.course for answer in changed}
    cautions = []
    for term in (term for term in ended if term.course in courses):
        if within := {answer.attempt for answer in changed if term.holds(answer.course, answer.at)}:
            consequence = (
                f"{verb} {counted(len(within), 'answer')} of that time. The term's results follow, "
                "and so does which questions its evidence shows as sat"
            )
            cautions.append(term.caution(consequence))
    return cautions
