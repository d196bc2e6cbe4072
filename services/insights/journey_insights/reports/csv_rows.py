"""A report's CSV file: a row for each link from an entry down to an item."""

from collections.abc import Iterator

from journey_files.spreadsheets.csv_export import csv_file
from journey_insights.compliance.colours import MappedEntry
from journey_insights.compliance.evidence import SignOff, VerifiedObjective
from journey_insights.reports.content import described, short_name, standing_of
from journey_insights.reports.facts import ReportFacts

_HEADER = (
    *("Issued", "School year", "Changes missing from the graph", "Framework", "Edition"),
    *("Entry", "Title", "Coverage of the map"),
    *("Course", "ILO", "ILO text", "ILO mapping approved by", "ILO mapping approved at"),
    *("SLO id", "SLO text", "SLO mapping verified by", "SLO mapping verified at"),
    *("Assessment", "Item version", "Standing"),
    *("Approved or recorded by", "Approved or recorded at", "Version sat"),
)

Row = tuple[object, ...]


def as_csv(facts: ReportFacts) -> bytes:
    issue = facts.issue
    issued = facts.in_zone(issue.issued_at).isoformat(timespec="seconds")
    about = issued, issue.school_year, issue.unsynced_changes
    rows = (
        (*about, short_name(aligned.framework), aligned.edition.edition, *row)
        for aligned in facts.alignments
        for entry in aligned.entries
        for row in _of_entry(facts, entry)
    )
    return csv_file(_HEADER, (row + ("",) * (len(_HEADER) - len(row)) for row in rows))


def _signed(facts: ReportFacts, signed: SignOff) -> Row:
    return facts.names.person(signed.by), facts.in_zone(signed.at).isoformat(timespec="seconds")


def _of_entry(facts: ReportFacts, entry: MappedEntry) -> Iterator[Row]:
    cells = entry.coverage.code, entry.coverage.title, entry.coverage.colour
    if not entry.ilos:
        yield cells
    for chain, approved in entry.ilos:
        text = facts.names.texts.get(chain.ilo.id)
        ilo = (*cells, chain.course_code, chain.ilo.code, text, *_signed(facts, approved))
        below = [row for objective in chain.objectives for row in _of_objective(facts, objective)]
        yield from ((*ilo, *row) for row in below or [()])


def _of_objective(facts: ReportFacts, objective: VerifiedObjective) -> list[Row]:
    slo, verified, items = objective
    cells = slo.id, facts.names.texts.get(slo.id, slo.name), *_signed(facts, verified)
    below: list[Row] = []
    for item, approved in items:
        about = item.item, item.version, standing_of(facts, item)
        below.append((*about, *_signed(facts, approved), facts.evidence.version_sat(item)))
    for other in facts.evidence.others.get(slo.id, ()):
        below.append((described(other), None, "recorded", *_signed(facts, SignOff.of(other))))
    return [(*cells, *row) for row in below or [()]]
