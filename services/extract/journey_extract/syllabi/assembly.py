"""Turns what either reader found into the result: each thing once, with its date and its id."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.syllabi import StatedObjective, StatedSession, Syllabus
from journey_extract.syllabi.findings import FoundObjective, FoundSession, wording
from journey_extract.syllabi.lines import LONGEST_LINE, DocumentLine
from journey_extract.syllabi.objective_lists.sub_points import as_sentence
from journey_extract.syllabi.sessions.dates import ResolvedDate, resolve_dates
from journey_extract.syllabi.syllabus_type import type_of
from journey_terminology.bloom.levels import bloom_level

_LONGEST_QUOTE = 1_000
_MOST_POINTS = 50


def assemble(
    document: UUID | None,
    lines: Sequence[DocumentLine],
    found_sessions: Sequence[FoundSession] | None,
    found_objectives: Sequence[FoundObjective],
) -> Syllabus:
    """A document that is no syllabus has None for its sessions."""
    same = _first_mentions(found_sessions or ())
    sessions = dict(_sessions(document, list(dict.fromkeys(same.values())), lines))
    owners = {found: sessions[first] for found, first in same.items()}
    stated = tuple(sessions.values())
    objectives = tuple(_objectives(document, found_objectives, owners))
    doubts = Counter(session.date_doubt for session in stated if session.date_doubt)
    return Syllabus(
        type=None if found_sessions is None else type_of(lines, stated, objectives),
        sessions=stated,
        objectives=objectives,
        warnings=tuple(
            f"{number} of the sessions' dates {'is' if number == 1 else 'are'} kept only as "
            f"written. {doubt}"
            for doubt, number in doubts.items()
        ),
    )


def _first_mentions(found_sessions: Sequence[FoundSession]) -> dict[FoundSession, FoundSession]:
    """A syllabus often lists its sessions in a table, and again with their details."""
    first: dict[FoundSession, FoundSession] = {}
    known: dict[object, list[FoundSession]] = defaultdict(list)
    uses = Counter((found.listing, key) for found in found_sessions for key in _keys(found))
    for found in found_sessions:
        # Only what is unique in both listings can tell which session is meant.
        keys = [key for key in _keys(found) if uses[found.listing, key] == 1]
        earlier = (
            candidate for key in keys for candidate in known[key][-5:] if _agree(candidate, found)
        )
        merged = first[found] = next(earlier, None) or replace(found)
        merged.week = found.week if merged.week is None else merged.week
        merged.date = merged.date or found.date
        merged.title = merged.title or found.title
        for key in keys:
            known[key].append(merged)
    return first


def _keys(found: FoundSession) -> Iterator[object]:
    if found.title:
        yield wording(found.title)
    if found.label:
        yield "label", wording(found.label).replace("lecture", "session")
    if found.date:
        yield from set(found.date.readings)
    if found.week is not None:
        yield found.week


def _agree(left: FoundSession, right: FoundSession) -> bool:
    if left.listing == right.listing or len({left.week, right.week} - {None}) > 1:
        return False
    if left.date and right.date:
        return not set(left.date.readings).isdisjoint(right.date.readings)
    titles = wording(left.title), wording(right.title)
    labels = {wording(session.label).replace("lecture", "session") for session in (left, right)}
    return titles[0] in titles[1] or titles[1] in titles[0] or (len(labels) == 1 and all(labels))


def _sessions(
    document: UUID | None, found_sessions: Sequence[FoundSession], lines: Sequence[DocumentLine]
) -> Iterator[tuple[FoundSession, StatedSession]]:
    written = [found.date for found in found_sessions if found.date]
    dates = iter(resolve_dates(written, lines) if written else ())
    seen: Counter[str] = Counter()
    for found in found_sessions:
        title = found.title or _stand_in_title(found)
        name = wording(title)
        seen[name] += 1
        resolved = next(dates) if found.date else ResolvedDate()
        session = StatedSession(
            id=derived_id(document, "session", name, seen[name]),
            title=title,
            week=found.week,
            date=resolved.day,
            date_as_written=found.date.text if found.date else None,
            date_doubt=resolved.doubt,
            chunk=found.line.chunk.id,
            place=found.line.place,
            quote=found.line.text[:_LONGEST_QUOTE],
        )
        yield found, session


def _stand_in_title(found: FoundSession) -> str:
    if found.label or found.week is not None:
        return found.label.capitalize() or f"Week {found.week}"
    return found.date.text if found.date else ""


def _objectives(
    document: UUID | None,
    found_objectives: Sequence[FoundObjective],
    owners: dict[FoundSession, StatedSession],
) -> Iterator[StatedObjective]:
    """A closing slide may repeat an objective. Two sessions that share one each keep it."""
    sessions_of: dict[str, set[UUID | None]] = defaultdict(set)
    for objective in found_objectives:
        text = as_sentence(objective.text)[:LONGEST_LINE]
        name = wording(text)
        owner = objective.session and owners.get(objective.session)
        session = owner.id if owner else None
        if not name or session in sessions_of[name]:
            continue
        sessions_of[name].add(session)
        yield StatedObjective(
            id=derived_id(document, "objective", name, len(sessions_of[name])),
            text=text,
            bloom=objective.bloom or bloom_level(text),
            points=tuple(point[:_LONGEST_QUOTE] for point in objective.points[:_MOST_POINTS]),
            codes=tuple(dict.fromkeys(objective.codes)),
            session=session,
            chunk=objective.line.chunk.id,
            place=objective.line.place,
            quote=objective.line.text[:_LONGEST_QUOTE],
        )
