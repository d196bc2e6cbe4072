"""The statements of a table, whose rows are lines with " | " between the cells."""

from collections import Counter
from collections.abc import Iterator, Sequence

from journey_terminology.identity import identify
from journey_terminology.kinds import Kind
from journey_terminology.prose.english import is_plural
from journey_terminology.prose.fragments import agreeing, fragment_statements, is_facet
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.subjects import whole_name
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.sentences import sentences

CELL_BREAK = " | "
_DRUGS = {Kind.DRUG, Kind.DRUG_CLASS}
_AGENTS = {Kind.HORMONE, Kind.ENZYME, Kind.CYTOKINE, Kind.PROTEIN, Kind.NEUROTRANSMITTER}


def table_statements(lines: Sequence[str], vocabulary: Vocabulary) -> Iterator[Statement]:
    rows = [[cell.strip() for cell in line.split(CELL_BREAK)] for line in lines]
    header = rows[0]
    body = [(line, row) for line, row in zip(lines, rows, strict=True) if len(row) == len(header)]
    if any(map(is_facet, header)):
        del body[0]
    subjects = _subject_columns([row for _, row in body], vocabulary)
    for line, row in body:
        for column, cell in enumerate(row):
            if column in subjects or not cell:
                continue
            facet = header[column] if is_facet(header[column]) else ""
            for subject in subjects:
                fragment = agreeing(sentences(cell)[0], is_plural(row[subject].split(" (")[0]))
                found = fragment_statements(row[subject], fragment, line, facet)
                # A bare cell means nothing without a header that says what it is.
                yield from (stated for stated in found if facet or stated.form is not Form.NOTE)


def _subject_columns(rows: Sequence[Sequence[str]], vocabulary: Vocabulary) -> list[int]:
    """In "Pineal | Melatonin | Regulates sleep" it is the hormone that acts, not the gland."""
    kinds = [_column_kind(column, vocabulary) for column in zip(*rows, strict=True)]
    drugs = [number for number, kind in enumerate(kinds) if kind in _DRUGS]
    agents = [number for number, kind in enumerate(kinds) if kind in _AGENTS]
    if kinds and kinds[0] in (Kind.DISEASE, Kind.FINDING, Kind.ORGANISM):
        return [0]
    if drugs and (not agents or drugs[0] < agents[0]):
        # One column of each kind: a second column of drugs holds antidotes or interactions.
        return sorted({kinds.index(kinds[number]) for number in drugs})
    return agents[:1] or [0]


def _column_kind(cells: Sequence[str], vocabulary: Vocabulary) -> Kind:
    names = (whole_name(cell.split(",")[0]) for cell in set(cells))
    kinds = Counter(identify(name[0], vocabulary).kind for name in names if name)
    del kinds[Kind.OTHER]
    if 3 * kinds.total() < len(set(cells)) or not kinds:
        return Kind.OTHER
    return max(sorted(kinds), key=lambda kind: kinds[kind])
