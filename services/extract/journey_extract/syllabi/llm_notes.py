"""Adds what Claude noted to what the rules found, where a line of the document bears it out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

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
    of_chunk: dict[UUID, list[DocumentLine]] = defaultdict(list)
    for line in lines:
        of_chunk[line.chunk.id].append(line)
    timetabled = {session.line.number for session in sessions}
    titles = {wording(session.title) for session in sessions}
    on_line: dict[int, list[FoundObjective]] = defaultdict(list)
    for objective in objectives:
        on_line[objective.line.number].append(objective)
    for chunk, noted in plans.items():
        for noted_session in noted.sessions:
            at = _holding(noted_session.title, of_chunk[chunk])
            if at and at.number not in timetabled and wording(noted_session.title) not in titles:
                written = (
                    noted_session.date
                    if noted_session.date and noted_session.date in at.chunk.text
                    else ""
                )
                week = noted_session.week if noted_session.week in _WEEKS else None
                sessions.append(FoundSession(noted_session.title, at, week, find_date(written)))
        for noted_objective in noted.objectives:
            if at := _holding(noted_objective.text, of_chunk[chunk]):
                same = [
                    objective
                    for objective in on_line[at.number]
                    if _overlap(objective.text, noted_objective.text)
                ]
                if not same:
                    same = [FoundObjective(noted_objective.text, at)]
                    objectives += same
                    on_line[at.number] += same
                if noted_objective.bloom in _BLOOM_LEVELS:
                    same[0].bloom = noted_objective.bloom
    sessions.sort(key=lambda session: session.line.number)
    objectives.sort(key=lambda objective: objective.line.number)


def _holding(text: str, lines: Sequence[DocumentLine]) -> DocumentLine | None:
    words = wording(text)
    return next((line for line in lines if words and _within(words, wording(line.text))), None)


def _overlap(first: str, second: str) -> bool:
    shorter, longer = sorted((wording(first), wording(second)), key=len)
    return _within(shorter, longer)


def _within(part: str, text: str) -> bool:
    return f" {part} " in f" {text} "
