"""A report's sentences and tables, each computed from its facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from journey_contracts.courses import MappedFramework
from journey_contracts.formatting import counted, listed, natural_order, shortened
from journey_contracts.term_records import RecordCause
from journey_insights.compliance.assessments import AssessmentMethod, OtherAssessment
from journey_insights.compliance.colours import CAVEAT, GREEN_AT, Alignment, Colour, Entry
from journey_insights.compliance.evidence import Chain, Fulfilling, Signed
from journey_insights.coverage.heatmap import Cell, CoverageState
from journey_insights.graph.records import Item
from journey_insights.reports.blocks import TEXT_WIDTH, Box, Document, Grid, Text
from journey_insights.reports.facts import Facts

Blocks = Iterator[Text | Grid]

_SHORT_NAMES = {MappedFramework.OUTCOMES: "Program outcome"}
_ITEM_ID_LENGTH = 8
_CELL_WIDTH = 35
_WELL = 0.6


def compose(facts: Facts) -> Document:
    blocks = [*_opening(facts), *_summary(facts), *_heatmap(facts)]
    for aligned in facts.alignments:
        blocks += _framework(facts, aligned) if aligned.entries else ()
    blocks += _evidence(facts)
    title, issued = facts.request.title, facts.in_zone(facts.issue.issued_at)
    footer = f"{shortened(facts.school, 45)} · {shortened(title, 45)} · {issued:%Y-%m-%d}"
    return Document(title, facts.school, footer, issued, blocks)


def lag_of(facts: Facts) -> str | None:
    behind = [each for each in facts.sync if each.pending + each.failed]
    if not behind:
        return None
    whose = ", ".join(f"{each.owner} {each.pending + each.failed:,}" for each in behind)
    return (
        "The graph that this report was read from was behind the school's records by "
        f"{counted(facts.issue.unsynced_changes, 'change')} ({whose}), which it does not show. "
        "Issue it again once they have arrived."
    )


def short_name(framework: MappedFramework) -> str:
    return _SHORT_NAMES.get(framework, framework.upper())


def _signed(facts: Facts, signed: Signed) -> str:
    return f"{facts.names.person(signed.by)} on {facts.in_zone(signed.at):%Y-%m-%d}"


def _opening(facts: Facts) -> Blocks:
    scope, issue = facts.heatmap.scope, facts.issue
    yield Text("title", facts.request.title)
    yield Text("subtitle", facts.school)
    editions = [f"{it.edition.name} (edition: {it.edition.edition})" for it in facts.alignments]
    editions.append(f"USMLE content outline (edition: {facts.heatmap.edition})")
    about = {
        "Scope": scope.name,
        "Standards": ", ".join(facts.request.standards),
        "School year": scope.school_year or "None, as no course has a term",
        "Term": scope.term or "",
        "Courses": "\n".join(_courses(facts)) or "None",
        "Frameworks": "\n".join(editions),
        "Issued": f"{facts.in_zone(issue.issued_at):%Y-%m-%d %H:%M %Z}, for {facts.requested_by}",
    }
    rows = [[Box(name, "head"), Box(value)] for name, value in about.items() if value]
    yield Grid([80, TEXT_WIDTH - 80], [[Box("Report", "head"), Box(str(facts.id), "head")], *rows])
    if lag := lag_of(facts):
        yield Text("warning", lag)


def _courses(facts: Facts) -> Iterator[str]:
    ended = {held.course: held for held in facts.heatmap.scope.ended}
    for course in facts.heatmap.scope.courses:
        name = f"{course.code} {course.title}"
        if record := ended.get(course.id):
            how = "pieced together" if record.cause is RecordCause.RECOVERED else "as recorded"
            name += f", {how} on {facts.in_zone(record.recorded_at):%Y-%m-%d}"
        yield name


def standing_of(facts: Facts, item: Item) -> str:
    if not item.is_approved:
        return "sat, then retired"
    return "sat" if item.item in facts.evidence.sat else "banked"


def _summary(facts: Facts) -> Blocks:
    yield Text("h1", "Summary")
    for aligned in facts.alignments:
        yield Text("body", _summed_up(aligned))
    total = facts.heatmap.total
    yield Text(
        "body",
        f"USMLE content outline: faculty have confirmed {counted(total.concepts, 'concept')} as "
        f"taught, with {total.tested:,} tested by {counted(total.items, 'approved item')}.",
    )
    yield Text("h2", "How to read this report")
    yield Text("body", CAVEAT)
    yield Text(
        "body",
        "An ILO is an outcome that the school promises for a course, and an SLO is the objective "
        "of one class session. An item counts toward an entry only if a person has approved each "
        "link: the item to its SLO, the SLO to an ILO, and the ILO to the entry. An item is sat "
        "once a student has answered it in the school year, and banked until then. One that "
        "was sat still counts after it is retired.",
    )
    meanings = {
        Colour.GREEN: f"Approved items assess {GREEN_AT} or more of the entry's ILOs.",
        Colour.YELLOW: f"It has an ILO, and approved items assess fewer than {GREEN_AT}.",
        Colour.RED: "No ILO is mapped to it.",
    }
    rows = [[Box(colour.title(), colour), Box(words)] for colour, words in meanings.items()]
    yield Grid([80, TEXT_WIDTH - 80], [[Box("Coverage", "head"), Box("Meaning", "head")], *rows])


def _summed_up(aligned: Alignment) -> str:
    if not aligned.entries:
        return f"{aligned.edition.name}: the school has imported none."
    codes = defaultdict(list)
    for entry in aligned.entries:
        codes[entry.coverage.colour].append(entry.coverage.code)
    apart = codes.pop(Colour.APART, [])
    shares = [
        f"{counted(len(own), 'is', 'are')} {colour} ({', '.join(own)})"
        for colour in Colour
        if (own := codes.get(colour))
    ]
    judged = counted(len(aligned.entries) - len(apart), "entry", "entries")
    sentences = [f"of {judged}, {listed(shares)}."] if shares else []
    if apart:
        sentences.append(
            f"{counted(len(apart), 'element is', 'elements are')} about the school itself, and "
            "shown apart."
        )
    return f"{aligned.edition.name}: {' '.join(sentences)}"


def _heatmap(facts: Facts) -> Blocks:
    heatmap = facts.heatmap
    yield Text("h1", "USMLE systems and disciplines")
    yield Text(
        "body",
        "Each cell gives the share of its confirmed concepts that an approved item tests and, "
        "below that, its numbers of concepts and of items.",
    )
    rows = [[Box("System", "head"), *(Box(code, "head") for code in heatmap.disciplines)]]
    for system, cells in groupby(heatmap.cells, lambda cell: cell.system):
        name = heatmap.systems[system]
        rows.append([Box(name), *(_cell(each, facts.low_coverage) for each in cells)])
    widths = [float(_CELL_WIDTH)] * len(heatmap.disciplines)
    yield Grid([TEXT_WIDTH - sum(widths), *widths], rows, is_dense=True)
    yield Text(
        "note",
        f"Red: taught and not tested. Yellow: under {facts.low_coverage:.0%} tested. Green: "
        f"{_WELL:.0%} or more, and pale green between. A dash: not taught in the material that is "
        "loaded. Grey “n/a”: no material is loaded that could show it.",
    )
    yield Text("note", "; ".join(map(": ".join, heatmap.disciplines.items())) + ".")
    if heatmap.without_material:
        yield Text("note", f"No material is loaded for {listed(heatmap.without_material)}.")
    if heatmap.untagged:
        lacking = counted(heatmap.untagged, "concept lacks", "concepts lack")
        yield Text("note", f"{lacking} a system or a discipline, and so a cell.")


def _cell(cell: Cell, low: float) -> Box:
    if cell.coverage is None:
        return Box("n/a", "grey") if cell.state is CoverageState.NO_MATERIAL else Box("–")
    tone = "yellow" if cell.coverage < low else "green" if cell.coverage >= _WELL else "pale green"
    # Rounding must not make a cell look untested, or wholly tested.
    percent = min(max(round(100 * cell.coverage), 1), 99) if cell.tested else 0
    percent = 100 if cell.tested == cell.concepts else percent
    return Box(f"{percent}%\n{cell.concepts} / {cell.items}", tone if cell.tested else "red")


def _framework(facts: Facts, aligned: Alignment) -> Blocks:
    edition = aligned.edition
    yield Text("h1", edition.name)
    yield Text("note", f"Edition: {edition.edition}. Source: {edition.source}")
    if aligned.in_other_editions:
        mappings = counted(aligned.in_other_editions, "mapping is", "mappings are")
        yield Text("warning", f"{mappings} to entries that this edition lacks, and left out.")
    judged: dict[str | None, list[Entry]] = defaultdict(list)
    apart: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in aligned.entries:
        (apart if entry.coverage.colour is Colour.APART else judged)[entry.coverage.group].append(
            entry
        )
    header = [Box(each, "head") for each in ("Entry", "Coverage", "Evidence")]
    for group, entries in judged.items():
        if group is not None:
            yield Text("h2", f"{group} {edition.groups.get(group, '')}")
        rows = [
            [
                Box(f"{each.coverage.code} {each.coverage.title}"),
                Box(each.coverage.colour.title(), each.coverage.colour),
                Box(_findings(each, facts)),
            ]
            for each in entries
        ]
        yield Grid([140, 54, TEXT_WIDTH - 194], [header, *rows])
    if apart:
        yield Text("h2", "Elements that objectives cannot evidence")
        rows = [
            [
                Box(f"{group or ''} {edition.groups.get(group or '', '')}"),
                Box("; ".join(f"{it.coverage.code} {it.coverage.title}" for it in entries)),
            ]
            for group, entries in apart.items()
        ]
        header = [
            Box("Standard", "head"),
            Box("Elements about the school itself, with no ILO", "head"),
        ]
        yield Grid([140, TEXT_WIDTH - 140], [header, *rows])


def _by_course(chains: Iterable[Chain]) -> str:
    courses = groupby(chains, lambda chain: chain.course_code)
    return "; ".join(f"{code} ({', '.join(it.ilo.code for it in own)})" for code, own in courses)


def _findings(entry: Entry, facts: Facts) -> str:
    counts = entry.coverage
    if not counts.ilos:
        return "No ILO is mapped to it."
    approvers = sorted({facts.names.person(each.approved.by) for each in entry.ilos})
    chains = [each.chain for each in entry.ilos]
    sentences = [
        f"{counted(counts.ilos, 'ILO is', 'ILOs are')} mapped to it, as approved by "
        f"{listed(approvers)}, with {counted(counts.objectives, 'verified SLO')}."
    ]
    if assessed := _by_course(each for each in chains if each.items):
        items = counted(counts.items_sat + counts.items_banked, "approved item")
        sentences.append(
            f"Assessed by {items} ({counts.items_sat:,} sat, {counts.items_banked:,} banked): "
            f"{assessed}."
        )
    if unassessed := _by_course(each for each in chains if not each.items):
        sentences.append(f"Assessed by no approved item: {unassessed}.")
    if otherwise := _by_course(each for each in chains if facts.evidence.others_of(each)):
        sentences.append(f"Assessed in another way: {otherwise}.")
    return "\n".join(sentences)


def _evidence(facts: Facts) -> Blocks:
    mappings = defaultdict(list)
    for aligned in facts.alignments:
        for entry in aligned.entries:
            for chain, approved in entry.ilos:
                framework = short_name(aligned.framework)
                name = f"{framework} {entry.coverage.code.removeprefix(framework).strip()}"
                mappings[chain.ilo.id].append(f"{name} (approved by {_signed(facts, approved)})")
    if not mappings:
        return
    yield Text("h1", "Evidence for each ILO")
    yield Text(
        "note",
        "Items are secure, so each is cited by the start of its id and its version. The report's "
        f"CSV file has the whole ids. Dates are in the time zone {facts.zone.key}.",
    )
    titles = {str(each.id): f"{each.code} {each.title}" for each in facts.heatmap.scope.courses}
    cited = (each for each in facts.evidence.chains if each.ilo.id in mappings)
    for course, chains in groupby(cited, lambda chain: chain.ilo.course):
        yield Text("h2", titles[course])
        for chain in chains:
            yield from _chain(facts, chain, mappings[chain.ilo.id])


def _chain(facts: Facts, chain: Chain, mappings: Sequence[str]) -> Blocks:
    texts = facts.names.texts
    yield Text("h3", f"{chain.label}: {texts.get(chain.ilo.id, '')}".removesuffix(": "))
    lack = "" if chain.objectives else " No SLO is verified as fulfilling it."
    yield Text("note", f"Mapped to {listed(mappings)}.{lack}")
    worded = [(texts.get(each.slo.id, each.slo.name), each) for each in chain.objectives]
    for text, objective in sorted(worded, key=lambda pair: natural_order(pair[0])):
        yield Text("entry", text)
        yield Text("detail", _assessed(facts, objective))


def _assessed(facts: Facts, objective: Fulfilling) -> str:
    sentences = [f"Verified by {_signed(facts, objective.verified)}."]
    cited = defaultdict(list)
    for item, approved in objective.items:
        sat = facts.evidence.version_sat(item)
        standing = standing_of(facts, item) if sat in (None, item.version) else f"sat as v{sat}"
        name = f"{item.item[:_ITEM_ID_LENGTH]} v{item.version} ({standing})"
        cited[_signed(facts, approved)].append(name)
    for approval, items in cited.items():
        sentences.append(f"Assessed by {listed(items)}, approved by {approval}.")
    if not cited:
        sentences.append("No approved item assesses it.")
    for other in facts.evidence.others.get(objective.slo.id, ()):
        signed = Signed(str(other.recorded_by), other.recorded_at.isoformat())
        sentences.append(f"{described(other)}, recorded by {_signed(facts, signed)}.")
    return " ".join(sentences)


def described(other: OtherAssessment) -> str:
    method = (
        "OSCE" if other.method is AssessmentMethod.OSCE else f"{other.method.title()} assessment"
    )
    return f"{method} “{other.title}”" + (f", held on {other.held_on}" if other.held_on else "")
