"""Adds what Claude noted to what the rules found, where a line of the document bears it out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_extract.reading.proposal import Plans
from journey_extract.syllabi.findings import Aim, Meeting, wording
from journey_extract.syllabi.lines import Line
from journey_files.text.dates import find_date

_BLOOM_LEVELS = range(1, 7)
_WEEKS = range(105)


def add_noted(
    lines: Sequence[Line], plans: Mapping[UUID, Plans], meetings: list[Meeting], aims: list[Aim]
) -> None:
    of_chunk: dict[UUID, list[Line]] = defaultdict(list)
    for line in lines:
        of_chunk[line.chunk.id].append(line)
    timetabled = {meeting.line.number for meeting in meetings}
    titles = {wording(meeting.title) for meeting in meetings}
    on_line: dict[int, list[Aim]] = defaultdict(list)
    for aim in aims:
        on_line[aim.line.number].append(aim)
    for chunk, noted in plans.items():
        for session in noted.sessions:
            at = _holding(session.title, of_chunk[chunk])
            if at and at.number not in timetabled and wording(session.title) not in titles:
                written = session.date if session.date and session.date in at.chunk.text else ""
                week = session.week if session.week in _WEEKS else None
                meetings.append(Meeting(session.title, at, week, find_date(written)))
        for objective in noted.objectives:
            if at := _holding(objective.text, of_chunk[chunk]):
                same = [aim for aim in on_line[at.number] if _overlap(aim.text, objective.text)]
                if not same:
                    same = [Aim(objective.text, at)]
                    aims += same
                    on_line[at.number] += same
                if objective.bloom in _BLOOM_LEVELS:
                    same[0].bloom = objective.bloom
    meetings.sort(key=lambda meeting: meeting.line.number)
    aims.sort(key=lambda aim: aim.line.number)


def _holding(text: str, lines: Sequence[Line]) -> Line | None:
    words = wording(text)
    return next((line for line in lines if words and _within(words, wording(line.text))), None)


def _overlap(one: str, other: str) -> bool:
    shorter, longer = sorted((wording(one), wording(other)), key=len)
    return _within(shorter, longer)


def _within(part: str, whole: str) -> bool:
    return f" {part} " in f" {whole} "
