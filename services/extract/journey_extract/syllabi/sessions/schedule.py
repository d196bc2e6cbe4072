"""Finds the class sessions that headings and lines name, and the lines that belong to each."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from journey_extract.syllabi.findings import FoundSession, wording
from journey_extract.syllabi.lines import DocumentLine
from journey_extract.syllabi.objective_lists.cues import title_cue
from journey_extract.syllabi.sessions import titles
from journey_extract.syllabi.sessions.titles import PART, SessionTitle, session_title
from journey_files.text.dates import find_date

SCHEDULE = re.compile(
    r"(?i)\b(?:schedule|timetable|(?<!academic )calendar|sessions|lectures|weekly (?:topics|plan)"
    r"|course (?:outline|plan))\b"
)
NOT_CLASSES = re.compile(
    r"(?i)\b(?:(?:important|key|due|exam) dates|deadlines|office hours|grading|references|revision"
    r" history|readings|assignments|polic(?:y|ies))\b"
)
_DETAIL = re.compile(
    r"(?i)(?:required |suggested )?"
    r"(?:readings?|preparation|pre-?work|topics?|assignments?|overview):?"
)
_FIELD = re.compile(
    r"(?i)(date|when|week|(?:session )?title|topic)(?: and time|/time)?(?::| \|) (.+)"
)


@dataclass
class Schedule:
    sessions: list[FoundSession] = field(default_factory=list)
    owners: dict[int, FoundSession] = field(default_factory=dict)
    """By a line's number, the session that it stands under."""
    _current: FoundSession | None = None
    _week: FoundSession | None = None
    _holders: set[FoundSession] = field(default_factory=set)
    _by_title: dict[str, FoundSession] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        lines: Sequence[DocumentLine],
        rows: Mapping[int, list[FoundSession]],
        unnumbered: Collection[int] = (),
    ) -> "Schedule":
        """`unnumbered` are lines that name a session, though they have no number or date."""
        schedule = cls()
        for line in lines:
            if line.number in unnumbered:
                schedule._open(titles.parts_of(titles.LECTURE_PREFIX.sub("", line.text)), line)
            else:
                schedule._read(line, rows.get(line.number, []))
            if schedule._current:
                schedule.owners[line.number] = schedule._current
        return schedule

    def holds_others(self, session: FoundSession) -> bool:
        """True of "Week 2: The kidney" when that week's sessions are listed under it."""
        return session in self._holders

    def _read(self, line: DocumentLine, in_row: list[FoundSession]) -> None:
        if in_row:
            self._current = None
            for session in in_row:
                self._add(session)
        elif self._current and self._describe(self._current, line):
            return
        elif title := _named(line):
            self._open(title, line)
        elif line.depth or len(line.text) < 80:
            self._leave(line)

    def _open(self, title: SessionTitle, line: DocumentLine) -> None:
        kind = re.sub(r"[\d.]+", "", title.label).strip().lower()
        listing = f"{line.depth} {kind} {line.headings[: max(line.depth - 1, 0) or 1]}"
        session = FoundSession(title.text, line, title.week, title.date, title.label, listing)
        self._current = session
        if title.week is not None and not title.label:
            self._week = session
        self._add(session)

    def _add(self, session: FoundSession) -> None:
        if self._week and session.week is None:
            session.week = self._week.week
            self._holders.add(self._week)
        if self.sessions and PART.match(self.sessions[-1].label) and not PART.match(session.label):
            self._holders.add(self.sessions[-1])
        self.sessions.append(session)
        self._by_title.setdefault(wording(session.title), session)

    def _describe(self, session: FoundSession, line: DocumentLine) -> bool:
        """Fills in what the lines right under a session's name add to it."""
        if line.depth or line.number - session.line.number > 4:
            return False
        found = _FIELD.fullmatch(line.text)
        name, value = (found[1].lower(), found[2]) if found else ("", line.text)
        alone = titles.parts_of(value)
        date = find_date(value) if name in ("date", "when") else None
        date = date or (alone.date if not (alone.text or alone.label or alone.week) else None)
        if date and not session.date and (session.title or session.label):
            session.date = date
        elif name == "week" and session.week is None:
            session.week = titles.count(value)
        elif not session.title and _could_be_a_title(line, name, session):
            session.title = alone.text
        else:
            return False
        return True

    def _leave(self, line: DocumentLine) -> None:
        """A new heading ends a session, unless it heads one of that session's own parts."""
        cue = title_cue(line.text)
        of_the_course = bool(cue and re.search(r"(?i)course|overall|general|program", line.text))
        if named := self._by_title.get(wording(line.text)):
            self._current = named
        elif of_the_course or (line.depth and not cue and not _DETAIL.fullmatch(line.text)):
            if self._current and not 0 < self._current.line.depth < line.depth:
                self._current = None
            if self._week and not 0 < self._week.line.depth < line.depth:
                self._week = None


def _could_be_a_title(line: DocumentLine, field_name: str, session: FoundSession) -> bool:
    if field_name:
        return field_name.endswith(("title", "topic"))
    plain = not (line.cells or title_cue(line.text) or session_title(line.text))
    return plain and line.number == session.line.number + 1 and not line.text.endswith(":")


def _named(line: DocumentLine) -> SessionTitle | None:
    above = line.headings[: line.depth - 1] if line.depth else line.headings
    nearest = above[-1] if above else ""
    if line.cells or (NOT_CLASSES.search(nearest) and not SCHEDULE.search(nearest)):
        return None
    if title := session_title(line.text):
        scheduled = line.depth or any(
            SCHEDULE.search(heading) or session_title(heading) for heading in above
        )
        # A date alone, at the head of a document, is the day on which it was written.
        is_dated_only = title.week is None and not title.label
        if is_dated_only and not scheduled and not title.text:
            return None
        cue = title_cue(title.text)
        return title._replace(text="") if cue and not cue.rest else title
    if SCHEDULE.search(nearest) and len(line.text) < 160:
        title = titles.parts_of(line.text)
        is_entry = title.date or title.week is not None
        return title if is_entry and not line.text.endswith(".") else None
    return None
