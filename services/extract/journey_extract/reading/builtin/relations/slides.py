"""The relations of slides and tables, where a title, a label or a column stands for the verb."""

import re
from collections.abc import Iterator, Sequence

from journey_extract.reading.builtin.relations import cues, lists
from journey_extract.reading.builtin.relations.cues import RelationClaim
from journey_extract.reading.builtin.relations.lists import without_brackets
from journey_extract.reading.builtin.relations.related_concepts import (
    EndFinder,
    EndRole,
    RelationEnd,
)
from journey_extract.reading.builtin.relations.sentences import SentenceRelations, mechanism_targets
from journey_extract.reading.proposal import RelationType
from journey_terminology.prose.fragments import TITLE_NUMBER, is_facet
from journey_terminology.prose.passages import asserts
from journey_terminology.prose.tables import CELL_BREAK
from journey_text.sentences import without_asides

_TITLE_PARTS = re.compile(r":\s|\s[–—-]\s")
_FACET_OF = re.compile(r"(?P<facet>.+?)\s(?:of|to|for)\s(?!action)(?P<subject>.+)", re.IGNORECASE)
_SUBJECT_COLUMN = re.compile(
    r"""
    (?: specific \s | example \s )?
    (?: drugs? | agents? | medications? | antibiotics? | (?: drug \s )? class (?: es )? | examples?
      | diseases? | conditions? | disorders? | infections? | syndromes? | (?: generic \s )? name )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def is_aspect(label: str) -> bool:
    """True of "Adverse Effects and Contraindications", which leaves the subject as it is."""
    parts = re.split(r",? and |, | & ", label.lower())
    return all(is_facet(part) or cues.label_cue(part) or part == "introduction" for part in parts)


def subjects_named(phrase: str, ends: EndFinder) -> list[RelationEnd]:
    return lists.whole_list(without_brackets(phrase), EndRole.CAUSE, ends)


def title_topic(heading: str, ends: EndFinder) -> tuple[list[RelationEnd], str]:
    """What the headings are about, and the aspect of it that they name."""
    aspect = ""
    for title in reversed(without_brackets(heading).split(" > ")):
        subject = TITLE_NUMBER.sub("", title.strip())
        parts = _TITLE_PARTS.split(subject)
        of = _FACET_OF.fullmatch(subject)
        if is_aspect(subject):
            aspect = aspect or subject
            continue
        if len(parts) == 2 and is_aspect(parts[1]):
            subject = parts[0]
            aspect = aspect or parts[1]
        elif of and is_aspect(of["facet"]):
            subject = of["subject"]
            aspect = aspect or of["facet"]
        return subjects_named(subject, ends), aspect
    return [], aspect


def labelled_claims(
    label: str, text: str, subjects: list[RelationEnd], ends: EndFinder
) -> list[RelationClaim]:
    """What "Adverse effects: cough", or a cell under that header, says of its subjects."""
    if cue := cues.label_cue(label):
        listed = lists.leading_list(text, cue.listed, ends, labelled=True) if asserts(text) else []
        return cue.claims(subjects, listed)
    if cues.MECHANISM.fullmatch(label):
        # What a mechanism causes may be the cure, or befall the parasite.
        claims = mechanism_claims(text, subjects, ends)
        return [claim for claim in claims if claim.type is RelationType.TARGETS]
    return []


def mechanism_claims(
    text: str, subjects: list[RelationEnd], ends: EndFinder
) -> list[RelationClaim]:
    named = cues.ACTS_ON.claims(subjects, mechanism_targets(text, ends))
    return [*named, *SentenceRelations(text, ends, subjects, []).claims()]


def table_claims(
    lines: Sequence[str], topic: list[RelationEnd], ends: EndFinder
) -> Iterator[tuple[RelationClaim, str]]:
    """Each with its row. A table has a subject to a row, to a column, or one in its title."""
    header, *body = rows = [_cells(line) for line in lines]
    for line, row in zip(lines, rows, strict=True):
        if is_aspect(row[0]) and len(row) == len(header):
            for name, cell in zip(header[1:], row[1:], strict=True):
                alone = len(header) == 2 and is_aspect(header[0])
                subjects = topic if alone else subjects_named(name, ends)
                claims = labelled_claims(row[0], cell, subjects, ends)
                yield from ((claim, line) for claim in claims)
    columns = [at for at, name in enumerate(header) if _SUBJECT_COLUMN.fullmatch(name)] or [0]
    for line, row in zip(lines[1:], body, strict=True):
        if len(row) == len(header):
            subjects = _row_subjects([row[at] for at in columns], ends)
            for label, cell in zip(header, row, strict=True):
                yield from ((claim, line) for claim in labelled_claims(label, cell, subjects, ends))


def _row_subjects(cells: Sequence[str], ends: EndFinder) -> list[RelationEnd]:
    named = (lists.leading_list(cell.replace(": ", ", "), EndRole.CAUSE, ends) for cell in cells)
    subjects = [end for found in named for end in found]
    # Beside a drug, a condition is what it treats.
    drugs = [end for end in subjects if end.fits(EndRole.DRUG)]
    return drugs or subjects


def _cells(line: str) -> list[str]:
    return [without_brackets(without_asides(cell)) for cell in line.split(CELL_BREAK)]
