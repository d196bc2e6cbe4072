"""Turns what either reader found into the result: each thing once, with its date and its id."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.syllabi import StatedObjective, StatedSession, Syllabus
from journey_extract.syllabi.calendar import Settled, settle
from journey_extract.syllabi.findings import Aim, Meeting, wording
from journey_extract.syllabi.kinds import type_of
from journey_extract.syllabi.lines import LONGEST_LINE, Line
from journey_extract.syllabi.objectives import as_sentence
from journey_terminology.bloom.levels import bloom_level

_LONGEST_QUOTE = 1_000
_MOST_POINTS = 50


def assemble(
    document: UUID | None,
    lines: Sequence[Line],
    meetings: Sequence[Meeting] | None,
    aims: Sequence[Aim],
) -> Syllabus:
    """A document that is no syllabus has None for its meetings."""
    same = _first_mentions(meetings or ())
    sessions = dict(_sessions(document, list(dict.fromkeys(same.values())), lines))
    owners = {meeting: sessions[first] for meeting, first in same.items()}
    stated = tuple(sessions.values())
    objectives = tuple(_objectives(document, aims, owners))
    doubts = Counter(each.date_doubt for each in stated if each.date_doubt)
    return Syllabus(
        type=None if meetings is None else type_of(lines, stated, objectives),
        sessions=stated,
        objectives=objectives,
        warnings=tuple(
            f"{number} of the sessions' dates {'is' if number == 1 else 'are'} kept only as "
            f"written. {doubt}"
            for doubt, number in doubts.items()
        ),
    )


def _first_mentions(meetings: Sequence[Meeting]) -> dict[Meeting, Meeting]:
    """A syllabus often lists its sessions in a table, and again with their details."""
    first: dict[Meeting, Meeting] = {}
    known: dict[object, list[Meeting]] = defaultdict(list)
    uses = Counter((meeting.listing, key) for meeting in meetings for key in _keys(meeting))
    for meeting in meetings:
        # Only what is unique in both listings can tell which session is meant.
        keys = [key for key in _keys(meeting) if uses[meeting.listing, key] == 1]
        earlier = (each for key in keys for each in known[key][-5:] if _agree(each, meeting))
        kept = first[meeting] = next(earlier, None) or replace(meeting)
        kept.week = meeting.week if kept.week is None else kept.week
        kept.date = kept.date or meeting.date
        kept.title = kept.title or meeting.title
        for key in keys:
            known[key].append(kept)
    return first


def _keys(meeting: Meeting) -> Iterator[object]:
    if meeting.title:
        yield wording(meeting.title)
    if meeting.label:
        yield "label", wording(meeting.label).replace("lecture", "session")
    if meeting.date:
        yield from set(meeting.date.readings)
    if meeting.week is not None:
        yield meeting.week


def _agree(one: Meeting, other: Meeting) -> bool:
    if one.listing == other.listing or len({one.week, other.week} - {None}) > 1:
        return False
    if one.date and other.date:
        return not set(one.date.readings).isdisjoint(other.date.readings)
    titles = wording(one.title), wording(other.title)
    labels = {wording(each.label).replace("lecture", "session") for each in (one, other)}
    return titles[0] in titles[1] or titles[1] in titles[0] or (len(labels) == 1 and all(labels))


def _sessions(
    document: UUID | None, meetings: Sequence[Meeting], lines: Sequence[Line]
) -> Iterator[tuple[Meeting, StatedSession]]:
    written = [each.date for each in meetings if each.date]
    dates = iter(settle(written, lines) if written else ())
    seen: Counter[str] = Counter()
    for meeting in meetings:
        title = meeting.title or _stand_in_title(meeting)
        name = wording(title)
        seen[name] += 1
        settled = next(dates) if meeting.date else Settled()
        session = StatedSession(
            id=derived_id(document, "session", name, seen[name]),
            title=title,
            week=meeting.week,
            date=settled.day,
            date_as_written=meeting.date.text if meeting.date else None,
            date_doubt=settled.doubt,
            chunk=meeting.line.chunk.id,
            place=meeting.line.place,
            quote=meeting.line.text[:_LONGEST_QUOTE],
        )
        yield meeting, session


def _stand_in_title(meeting: Meeting) -> str:
    if meeting.label or meeting.week is not None:
        return meeting.label.capitalize() or f"Week {meeting.week}"
    return meeting.date.text if meeting.date else ""


def _objectives(
    document: UUID | None, aims: Sequence[Aim], owners: dict[Meeting, StatedSession]
) -> Iterator[StatedObjective]:
    """A closing slide may repeat an objective. Two sessions that share one each keep it."""
    sessions_of: dict[str, set[UUID | None]] = defaultdict(set)
    for aim in aims:
        text = as_sentence(aim.text)[:LONGEST_LINE]
        name = wording(text)
        session = owners[aim.meeting].id if aim.meeting in owners and aim.meeting else None
        if not name or session in sessions_of[name]:
            continue
        sessions_of[name].add(session)
        yield StatedObjective(
            id=derived_id(document, "objective", name, len(sessions_of[name])),
            text=text,
            bloom=aim.bloom or bloom_level(text),
            points=tuple(point[:_LONGEST_QUOTE] for point in aim.points[:_MOST_POINTS]),
            codes=tuple(dict.fromkeys(aim.codes)),
            session=session,
            chunk=aim.line.chunk.id,
            place=aim.line.place,
            quote=aim.line.text[:_LONGEST_QUOTE],
        )
