"""Adds what Claude noted to what the rules found, where a line of the document bears it out."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from more_itertools import map_reduce

from journey_extract.reading.proposal import Plans
from journey_extract.syllabi.findings import FoundObjective, FoundSession, wording
from journey_extract.syllabi.lines import DocumentLine
from journey_files.text.dates import find_date

_BLOOM_LEVELS = range(1, 7)
_WEEKS = range(105)


def add_noted(
    lines: Sequence[DocumentLine],
    plans: Mapping[UUID, Plans],
    sessions: list[FoundSession],
    objectives: list[FoundObjective],
) -> None:
    of_chunk = map_reduce(lines, lambda line: line.chunk.id)
    timetabled = {session.line.number for session in sessions}
    titles = {wording(session.title) for session in sessions}
    on_line = map_reduce(objectives, lambda objective: objective.line.number)
    for chunk, noted in plans.items():
        for session in noted.sessions:
            at = _holding(session.title, of_chunk.get(chunk, ()))
            if at and at.number not in timetabled and wording(session.title) not in titles:
                written = session.date if session.date and session.date in at.chunk.text else ""
                week = session.week if session.week in _WEEKS else None
                sessions.append(FoundSession(session.title, at, week, find_date(written)))
        for objective in noted.objectives:
            if at := _holding(objective.text, of_chunk.get(chunk, ())):
                known = on_line.setdefault(at.number, [])
                same = next((found for found in known if _agree(found.text, objective.text)), None)
                if same is None:
                    same = FoundObjective(objective.text, at)
                    objectives.append(same)
                    known.append(same)
                if objective.bloom in _BLOOM_LEVELS:
                    same.bloom = objective.bloom
    sessions.sort(key=lambda session: session.line.number)
    objectives.sort(key=lambda objective: objective.line.number)


def _holding(text: str, lines: Sequence[DocumentLine]) -> DocumentLine | None:
    words = wording(text)
    return next((line for line in lines if words and _within(words, wording(line.text))), None)


def _agree(first: str, second: str) -> bool:
    shorter, longer = sorted((wording(first), wording(second)), key=len)
    return _within(shorter, longer)


def _within(part: str, text: str) -> bool:
    return f" {part} " in f" {text} "
