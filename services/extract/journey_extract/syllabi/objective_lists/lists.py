"""Finds the runs of lines that a heading or a lead-in announces as objectives."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from journey_extract.syllabi.lines import LONGEST_LINE, DocumentLine
from journey_extract.syllabi.objective_lists import cues
from journey_extract.syllabi.objective_lists.competency_codes import codes_in, group_codes
from journey_extract.syllabi.objective_lists.cues import ObjectiveCue, title_cue
from journey_extract.syllabi.objective_lists.list_items import (
    ListEntry,
    opens_with_verb,
    split_inline,
)
from journey_extract.syllabi.sessions.titles import session_title
from journey_text.sentences import sentences

_GROUP = re.compile(
    r"(?i)(?:knowledge|skills?|attitudes?|behaviou?rs?|values|understanding|and|&|clinical"
    r"|professional|cognitive|psychomotor|affective|domain|[\s,:/])+"
)
_LABELLED = re.compile(r"(?:[SCI]?LO|(?i:(?:learning )?objective|learning outcome)) ?[#-]?\d")
_NO_CUE = ObjectiveCue("", sure=False)
_LONGEST_LABEL = 80
_WRAPPED = 45
_MOST_INTRODUCTION = 3


@dataclass
class ObjectiveList:
    cue: ObjectiveCue
    titled: bool
    """It stands under a title of objectives, and not only after a lead-in."""
    entries: list[tuple[DocumentLine, ListEntry]] = field(default_factory=list)
    codes: tuple[str, ...] = ()
    """Those of the competency that heads the entries now being read."""
    tentative: bool = False
    """What announced it may announce other things, so its verbs have to be those of learning."""
    implied: bool = False
    """It only follows the name of a session or a competency."""
    declared_at: DocumentLine | None = None
    """The line that says that what follows are objectives, so their wording does not matter."""
    ends_section: bool = True
    """Nothing but a heading follows it."""
    closed: bool = False
    skipped: int = 0

    def declares(self, line: DocumentLine) -> bool:
        """An untitled slide that follows the objectives has something else on it."""
        start = self.declared_at
        if start is None or self.cue.stem or line.chunk.heading != start.chunk.heading:
            return False
        return bool(start.depth) or line.chunk.slide == start.chunk.slide

    def add(self, line: DocumentLine, item: ListEntry) -> None:
        self.entries.append((line, replace(item, codes=item.codes or self.codes)))


def objective_lists(lines: Sequence[DocumentLine]) -> Iterator[ObjectiveList]:
    current: ObjectiveList | None = None
    for line, following in zip_longest(lines, lines[1:]):
        opened = _under_heading(line) if line.depth else _opened_by(line, current)
        if opened is None and current and not line.depth and _takes(current, line, following):
            continue
        if current and current.entries:
            current.ends_section = bool(line.depth)
            yield current
        current = opened or _unannounced(line)
    if current and current.entries:
        yield current


def _under_heading(line: DocumentLine) -> ObjectiveList | None:
    within = _is_under_a_title(line, line.depth - 1)
    if cue := title_cue(line.text):
        listing = ObjectiveList(cue._replace(rest=""), True, tentative=not (cue.sure or within))
        listing.declared_at = line if cue.sure else None
        return listing
    if cue := cues.lead_in(line.text, expected=False):
        return ObjectiveList(cue, titled=True, declared_at=None if cue.rest else line)
    if within and not cues.names_another_list(line.text):
        return ObjectiveList(_NO_CUE, titled=True, codes=group_codes(line.text))
    return None


def _is_under_a_title(line: DocumentLine, depth: int) -> bool:
    """Only the two nearest headings count, as a PDF's levels are judged from its fonts."""
    announced = map(title_cue, line.headings[max(depth - 2, 0) : depth])
    return any(cue and cue.sure for cue in announced)


def _unannounced(line: DocumentLine) -> ObjectiveList | None:
    """A list under the name of a session or a competency, or an entry that says what it is."""
    if line.cells:
        return None
    codes = group_codes(line.text) if len(line.text) < _LONGEST_LABEL else ()
    if codes or session_title(line.text):
        within = not line.depth and _is_under_a_title(line, len(line.headings))
        tentative = not (within or codes)
        return ObjectiveList(_NO_CUE, within, codes=codes, tentative=tentative, implied=not within)
    item = ListEntry.of(line.text)
    labelled = bool(_LABELLED.match(line.text))
    if (labelled or item.codes) and item.is_task:
        return ObjectiveList(_NO_CUE, False, [(line, item)], implied=not labelled, closed=True)
    return None


def _opened_by(line: DocumentLine, current: ObjectiveList | None) -> ObjectiveList | None:
    if line.cells or not cues.may_hold_a_cue(line.text):
        return None
    item = ListEntry.of(line.text)
    title = title_cue(item.text) or _inline_title(item.text)
    if not title and item.is_task:
        return None
    titled = bool(title or (current and current.titled))
    parts = sentences(title.rest if title else item.text)
    # Once a list has begun, "you will" inside a paragraph is the text that follows it.
    is_prose = not title and len(parts) > 1 and bool(current and current.entries)
    found = [cue for sentence in parts if (cue := cues.lead_in(sentence, titled and not is_prose))]
    announced = found or ([title] if title else [])
    if not announced:
        return None
    listing = ObjectiveList(announced[-1], titled, codes=current.codes if current else ())
    listing.tentative = not listing.cue.sure
    for cue in announced:
        for entry in map(ListEntry.of, split_inline(cue.rest)):
            if entry.is_task and (titled or opens_with_verb(entry.text, known=True)):
                listing.add(line, replace(entry, codes=entry.codes or item.codes))
    is_declared = bool(current and current.declares(line))
    if is_declared and not title and listing.cue.rest and not listing.entries:
        return None
    if is_declared or (listing.cue.sure and not listing.cue.rest):
        listing.declared_at = current.declared_at if current and is_declared else line
    if listing.cue.rest:
        # A sentence that is whole announces nothing more, unless its section does.
        listing.cue = _NO_CUE
        listing.closed = not titled
    return listing


def _inline_title(text: str) -> ObjectiveCue | None:
    """As in "Week 2: The nephron. Objectives: describe its parts"."""
    found = re.search(r"(?i)[.;)] ((?:learning |session )?(?:objectives?|outcomes):.*)", text)
    return title_cue(found[1]) if found else None


def _takes(listing: ObjectiveList, line: DocumentLine, following: DocumentLine | None) -> bool:
    """Whether the list goes on over this line."""
    if line.cells or listing.closed or session_title(line.text):
        return False
    item = ListEntry.of(line.text)
    if _continues(listing, line, item):
        return True
    if listing.entries and line.text[0] in "([" and not item.text:
        before, last = listing.entries[-1]
        listing.entries[-1] = (before, replace(last, codes=item.codes))
        return True
    if not item.is_task or item.text.istitle() or item.text.isupper():
        codes = group_codes(line.text) or codes_in(line.text.partition(":")[0])
        if codes or _GROUP.fullmatch(item.text):
            listing.codes = codes
            _add_inline(listing, line, line.text.partition(":")[2].strip())
            return True
    if _ends_the_list(listing, line, item):
        return False
    if item.is_task or (item.is_topic and (listing.entries or not item.text.endswith(":"))):
        listing.add(line, item)
        return True
    if listing.declares(line) and item.could_be_objective and _is_a_bullet(line, item, following):
        listing.add(line, item)
        return True
    if listing.entries:
        is_sibling = item.marker and item.marker == listing.entries[0][1].marker
        # One rule or remark among the bullets must not cost those that come after it.
        is_aside = not (item.could_be_objective or item.is_paragraph or item.text.endswith(":"))
        goes_on = _is_a_task(following) or (is_aside and _is_beside(line, following))
        return bool(is_sibling) or (listing.declares(line) and goes_on)
    listing.skipped += 1
    return listing.titled and listing.skipped <= _MOST_INTRODUCTION


def _is_a_bullet(line: DocumentLine, item: ListEntry, following: DocumentLine | None) -> bool:
    """Parsing drops bullet marks, so a bullet is told from prose by where it stands."""
    if item.marker or line.chunk.slide:
        return True
    if item.is_paragraph:
        return False
    return not following or bool(following.depth) or not ListEntry.of(following.text).is_paragraph


def _is_beside(line: DocumentLine, following: DocumentLine | None) -> bool:
    return bool(following and not following.depth and following.chunk == line.chunk)


def _is_a_task(line: DocumentLine | None) -> bool:
    item = ListEntry.of(line.text) if line and not line.depth else None
    return bool(item and item.is_task and item.is_cognitive)


def _add_inline(listing: ObjectiveList, line: DocumentLine, text: str) -> None:
    for item in map(ListEntry.of, split_inline(text)):
        if item.is_task:
            listing.add(line, item)


def _ends_the_list(listing: ObjectiveList, line: DocumentLine, item: ListEntry) -> bool:
    if not cues.names_another_list(item.text):
        return False
    label, colon, _ = item.text.partition(":")
    if item.is_task:
        # "Review questions" and "Study materials:" only look like tasks.
        is_label = colon or not line.text.endswith(".")
        return bool(len(label.split()) <= 2 and is_label and not item.marker)
    # "Introduction to dosing" may be an objective, where "Further reading" is none.
    short = len(label.split()) <= (2 if listing.declares(line) else 3) and not listing.cue.stem
    sibling = listing.entries and item.marker and item.marker == listing.entries[0][1].marker
    return bool(colon or short) and not sibling


def _continues(listing: ObjectiveList, line: DocumentLine, item: ListEntry) -> bool:
    """Joins the rest of an entry that the end of a line or a page has cut off."""
    if not listing.entries or item.marker or not line.text[0].islower():
        return False
    before, last = listing.entries[-1]
    if len(before.text) > LONGEST_LINE:
        return False
    dangles = re.search(r"\b(?:the|of|and|or|in|to|for|with|an?)$", last.text)
    # Some lists are in lower case, so a small letter alone does not show a cut.
    is_broken = bool(last.marker) or line.chunk != before.chunk
    is_capital = last.text[0].isupper()
    is_rest = (is_broken and is_capital) if item.is_task else (is_broken or is_capital)
    cut_off = len(before.text) > _WRAPPED and is_rest
    if before.text.endswith((".", ":", ";", "; and", ", and")) or not (dangles or cut_off):
        return False
    joined = replace(last, text=f"{last.text} {item.text}", codes=last.codes + item.codes)
    listing.entries[-1] = (replace(before, text=f"{before.text} {line.text}"), joined)
    return True
