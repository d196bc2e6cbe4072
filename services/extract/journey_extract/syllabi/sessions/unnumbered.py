"""Finds the sessions of a syllabus that gives them no week, number or date."""

import re
from collections.abc import Iterator, Sequence

from journey_extract.syllabi.findings import FoundObjective
from journey_extract.syllabi.lines import DocumentLine
from journey_extract.syllabi.objective_lists.competency_codes import group_codes
from journey_extract.syllabi.objective_lists.cues import title_cue
from journey_extract.syllabi.objective_lists.list_items import ListEntry
from journey_extract.syllabi.sessions.schedule import NOT_CLASSES, SCHEDULE
from journey_extract.syllabi.sessions.titles import LECTURE_PREFIX, PART, session_title

_TOPICS = re.compile(r"(?i)(?:(?:list of|lecture|course|class) )?topics(?: covered)?:?")
# The parts of a syllabus, or of one session's entry in it.
_NO_SUBJECT = re.compile(
    r"(?i)(?:(?:required|suggested|recommended|key|course) )?"
    r"(?:readings?|preparation|pre-?work|topics?|assignments?|assessments?|overview|description"
    r"|materials|resources|instructors?|terms|vocabulary|knowledge|skills|attitudes)(?::.*)?"
)
_FEWEST = 2
_LONGEST_TITLE = 15


def unnumbered_sessions(
    lines: Sequence[DocumentLine], objectives: Sequence[FoundObjective]
) -> set[int]:
    """The numbers of their lines. The surest way that finds several is the only one used."""
    ways = (
        (line for line in lines if not line.cells and LECTURE_PREFIX.match(line.text)),
        _with_objectives(lines, objectives),
        _scheduled_headings(lines),
        (line for line in lines if not line.depth and _is_listed(line)),
    )
    for way in ways:
        named = {line.number for line in way if _is_a_subject(line)}
        if len(named) >= _FEWEST:
            return named
    return set()


def _with_objectives(
    lines: Sequence[DocumentLine], objectives: Sequence[FoundObjective]
) -> Iterator[DocumentLine]:
    """Headings that have objectives of their own, and the others of their schedule."""
    owners = {_subject_path(objective.line) for objective in objectives}
    parents = {path[:-1] for path in owners if path}
    paths = owners - parents
    scheduled = {line.number for line in _scheduled_headings(lines)}
    for line in lines:
        if not line.depth:
            continue
        path = tuple(line.headings[: line.depth])
        is_level = line.number in scheduled and path not in parents
        # Under "Course objectives", headings only sort the course's own.
        if (path in paths or is_level) and not any(map(_is_of_the_course, path[:-1])):
            yield line


def _subject_path(line: DocumentLine) -> tuple[str, ...]:
    headings = line.headings
    return tuple(headings[:-1] if headings and title_cue(headings[-1]) else headings)


def _is_of_the_course(heading: str) -> bool:
    return bool(title_cue(heading)) and not re.search(r"(?i)lecture|session", heading)


def _scheduled_headings(lines: Sequence[DocumentLine]) -> Iterator[DocumentLine]:
    """Those right under "Lectures" or "Schedule", or under a unit there."""
    return (
        line for line in lines if line.depth and _is_a_schedule(line.headings[: line.depth - 1])
    )


def _is_listed(line: DocumentLine) -> bool:
    is_plain = not line.cells and not line.text.endswith((".", ":")) and "://" not in line.text
    return is_plain and _is_a_schedule(line.headings) and not ListEntry.of(line.text).is_chore


def _is_a_schedule(headings: Sequence[str]) -> bool:
    nearest = next((text for text in reversed(headings) if not PART.match(text)), "")
    is_schedule = SCHEDULE.search(nearest) or _TOPICS.fullmatch(nearest)
    return bool(is_schedule) and not re.search(r"(?i)exam|assess|grad|polic|record", nearest)


def _is_a_subject(line: DocumentLine) -> bool:
    text = line.text
    is_a_part = _NO_SUBJECT.fullmatch(text) or NOT_CLASSES.search(text) or SCHEDULE.search(text)
    is_other = is_a_part or title_cue(text) or group_codes(text) or session_title(text)
    # As in "Room: 4".
    is_field = not line.depth and re.match(r"(?i)(?:room|time|location|days?|place|where):", text)
    return len(text.split()) <= _LONGEST_TITLE and not (is_other or is_field)
