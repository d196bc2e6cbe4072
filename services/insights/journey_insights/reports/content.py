"""A report's sentences and tables, each computed from its facts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from more_itertools import map_reduce

from journey_contracts.courses import MappedFramework
from journey_contracts.formatting import counted, listed, natural_order, shortened
from journey_contracts.term_records import RecordCause
from journey_insights.assessments.schemas import AssessmentMethod, OtherAssessment
from journey_insights.compliance.colours import (
    CAVEAT,
    GREEN_AT,
    Colour,
    FrameworkAlignment,
    MappedEntry,
)
from journey_insights.compliance.evidence import IloChain, SignOff, VerifiedObjective
from journey_insights.graph.store import ItemNode
from journey_insights.reports.blocks import (
    Blocks,
    Prose,
    ReportCell,
    ReportDocument,
    table,
)
from journey_insights.reports.facts import ReportFacts
from journey_insights.reports.heatmap_section import heatmap_section
from journey_insights.reports.hours_section import hours_section
from journey_insights.reports.topics_section import topics_section

_SHORT_NAMES = {MappedFramework.OUTCOMES: "Program outcome"}
_ITEM_ID_LENGTH = 8


def compose(facts: ReportFacts) -> ReportDocument:
    blocks = [*_opening(facts), *_summary(facts), *heatmap_section(facts.heatmap)]
    blocks += hours_section(facts.hours)
    for aligned in facts.alignments:
        blocks += _framework(facts, aligned) if aligned.entries else ()
    blocks += topics_section(facts.topics)
    blocks += _evidence(facts)
    title = facts.request.title
    issued = facts.in_zone(facts.issue.issued_at)
    footer = f"{shortened(facts.school, 45)} · {shortened(title, 45)} · {issued:%Y-%m-%d}"
    return ReportDocument(title, facts.school, footer, issued, blocks)


def lag_of(facts: ReportFacts) -> str | None:
    behind = [state for state in facts.sync if state.pending + state.failed]
    if not behind:
        return None
    whose = ", ".join(f"{state.owner} {state.pending + state.failed:,}" for state in behind)
    return (
        "The graph that this report was read from was behind the school's records by "
        f"{counted(facts.issue.unsynced_changes, 'change')} ({whose}), which it does not show. "
        "Issue it again once they have arrived."
    )


def short_name(framework: MappedFramework) -> str:
    return _SHORT_NAMES.get(framework, framework.upper())


def _signed(facts: ReportFacts, signed: SignOff) -> str:
    return f"{facts.names.person(signed.by)} on {facts.in_zone(signed.at):%Y-%m-%d}"


def _opening(facts: ReportFacts) -> Blocks:
    scope = facts.heatmap.scope
    issue = facts.issue
    yield Prose("title", facts.request.title)
    yield Prose("subtitle", facts.school)
    editions = [
        f"{aligned.edition.name} (edition: {aligned.edition.edition})"
        for aligned in facts.alignments
    ]
    editions.append(f"USMLE content outline (edition: {facts.heatmap.edition})")
    about = {
        "Scope": scope.name,
        "Standards": "\n".join(_standards(facts)),
        "School year": scope.school_year or "None, as no course has a term",
        "Term": scope.term or "",
        "Courses": "\n".join(_courses(facts)) or "None",
        "Frameworks": "\n".join(editions),
        "Issued": f"{facts.in_zone(issue.issued_at):%Y-%m-%d %H:%M %Z}, for {facts.requested_by}",
    }
    rows = [[ReportCell(name, "head"), ReportCell(value)] for name, value in about.items() if value]
    yield table({"Report": 80, str(facts.id): None}, rows)
    if lag := lag_of(facts):
        yield Prose("warning", lag)


def _standards(facts: ReportFacts) -> Iterator[str]:
    titles: dict[str, str] = {}
    for aligned in facts.alignments:
        groups = aligned.edition.groups.items()
        titles |= {code.casefold(): f"{code} {title}" for code, title in groups}
        titles |= {entry.coverage.code.casefold(): _titled(entry) for entry in aligned.entries}
    return (titles.get(code.casefold(), code) for code in facts.request.standards)


def _courses(facts: ReportFacts) -> Iterator[str]:
    ended = {course.course: course for course in facts.heatmap.scope.ended}
    for course in facts.heatmap.scope.courses:
        name = f"{course.code} {course.title}"
        if record := ended.get(course.id):
            how = "pieced together" if record.cause is RecordCause.RECOVERED else "as recorded"
            name += f", {how} on {facts.in_zone(record.recorded_at):%Y-%m-%d}"
        yield name


def standing_of(facts: ReportFacts, item: ItemNode) -> str:
    if not item.is_approved:
        return "sat, then retired"
    return "sat" if item.item in facts.evidence.sat else "banked"


def _summary(facts: ReportFacts) -> Blocks:
    yield Prose("h1", "Summary")
    for aligned in facts.alignments:
        yield Prose("body", _summed_up(aligned))
    total = facts.heatmap.total
    yield Prose(
        "body",
        f"USMLE content outline: faculty have confirmed {counted(total.concepts, 'concept')} as "
        f"taught, with {total.tested:,} tested by {counted(total.items, 'approved item')}.",
    )
    yield Prose("h2", "How to read this report")
    yield Prose("body", CAVEAT)
    yield Prose(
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
    rows = [[ReportCell(tone.title(), tone), ReportCell(words)] for tone, words in meanings.items()]
    yield table({"Coverage": 80, "Meaning": None}, rows)


def _summed_up(aligned: FrameworkAlignment) -> str:
    if not aligned.entries:
        return f"{aligned.edition.name}: the school has imported none."
    titles = map_reduce(aligned.entries, lambda entry: entry.coverage.colour, _titled)
    apart = titles.pop(Colour.APART, [])
    shares = [
        f"{counted(len(of_colour), 'is', 'are')} {colour} ({'; '.join(of_colour)})"
        for colour in Colour
        if (of_colour := titles.get(colour))
    ]
    judged = counted(len(aligned.entries) - len(apart), "entry", "entries")
    sentences = [f"of {judged}, {listed(shares)}."] if shares else []
    if apart:
        sentences.append(
            f"{counted(len(apart), 'element is', 'elements are')} about the school itself, and "
            "shown apart."
        )
    return f"{aligned.edition.name}: {' '.join(sentences)}"


def _framework(facts: ReportFacts, aligned: FrameworkAlignment) -> Blocks:
    edition = aligned.edition
    yield Prose("h1", edition.name)
    yield Prose("note", f"Edition: {edition.edition}. Source: {edition.source}")
    if aligned.in_other_editions:
        mappings = counted(aligned.in_other_editions, "mapping is", "mappings are")
        yield Prose("warning", f"{mappings} to entries that this edition lacks, and left out.")
    judged: dict[str | None, list[MappedEntry]] = defaultdict(list)
    apart: dict[str | None, list[MappedEntry]] = defaultdict(list)
    for entry in aligned.entries:
        groups = apart if entry.coverage.colour is Colour.APART else judged
        groups[entry.coverage.group].append(entry)
    for group, entries in judged.items():
        if group is not None:
            yield Prose("h2", f"{group} {edition.groups.get(group, '')}")
        rows = [
            [
                ReportCell(_titled(entry)),
                ReportCell(entry.coverage.colour.title(), entry.coverage.colour),
                ReportCell(_findings(entry, facts)),
            ]
            for entry in entries
        ]
        yield table({"Entry": 140, "Coverage": 54, "Evidence": None}, rows)
    if apart:
        yield Prose("h2", "Elements that objectives cannot evidence")
        rows = [
            [
                ReportCell(f"{group or ''} {edition.groups.get(group or '', '')}"),
                ReportCell("; ".join(map(_titled, entries))),
            ]
            for group, entries in apart.items()
        ]
        yield table({"Standard": 140, "Elements about the school itself, with no ILO": None}, rows)


def _titled(entry: MappedEntry) -> str:
    return f"{entry.coverage.code} {entry.coverage.title}"


def _by_course(chains: Iterable[IloChain]) -> str:
    courses = groupby(chains, lambda chain: chain.course_code)
    return "; ".join(
        f"{code} ({', '.join(chain.ilo.code for chain in group)})" for code, group in courses
    )


def _findings(entry: MappedEntry, facts: ReportFacts) -> str:
    counts = entry.coverage
    if not counts.ilos:
        return "No ILO is mapped to it."
    approvers = sorted({facts.names.person(mapped.approved.by) for mapped in entry.ilos})
    chains = [mapped.chain for mapped in entry.ilos]
    sentences = [
        f"{counted(counts.ilos, 'ILO is', 'ILOs are')} mapped to it, as approved by "
        f"{listed(approvers)}, with {counted(counts.objectives, 'verified SLO')}."
    ]
    if assessed := _by_course(chain for chain in chains if chain.items):
        items = counted(counts.items_sat + counts.items_banked, "approved item")
        sentences.append(
            f"Assessed by {items} ({counts.items_sat:,} sat, {counts.items_banked:,} banked): "
            f"{assessed}."
        )
    if unassessed := _by_course(chain for chain in chains if not chain.items):
        sentences.append(f"Assessed by no approved item: {unassessed}.")
    if otherwise := _by_course(chain for chain in chains if facts.evidence.others_of(chain)):
        sentences.append(f"Assessed in another way: {otherwise}.")
    return "\n".join(sentences)


def _evidence(facts: ReportFacts) -> Blocks:
    mappings = defaultdict(list)
    for aligned in facts.alignments:
        for entry in aligned.entries:
            for chain, approved in entry.ilos:
                framework = short_name(aligned.framework)
                name = f"{framework} {_titled(entry).removeprefix(framework).strip()}"
                mappings[chain.ilo.id].append(f"{name} (approved by {_signed(facts, approved)})")
    if not mappings:
        return
    yield Prose("h1", "Evidence for each ILO")
    yield Prose(
        "note",
        "Items are secure, so each is cited by the start of its id and its version. The report's "
        f"CSV file has the whole ids. Dates are in the time zone {facts.zone.key}.",
    )
    titles = {
        str(course.id): f"{course.code} {course.title}" for course in facts.heatmap.scope.courses
    }
    cited = (chain for chain in facts.evidence.chains if chain.ilo.id in mappings)
    for course, chains in groupby(cited, lambda chain: chain.ilo.course):
        yield Prose("h2", titles[course])
        for chain in chains:
            yield from _chain(facts, chain, mappings[chain.ilo.id])


def _chain(facts: ReportFacts, chain: IloChain, mappings: Sequence[str]) -> Blocks:
    texts = facts.names.texts
    yield Prose("h3", f"{chain.label}: {texts.get(chain.ilo.id, '')}".removesuffix(": "))
    lack = "" if chain.objectives else " No SLO is verified as fulfilling it."
    yield Prose("note", f"Mapped to {listed(mappings)}.{lack}")
    wording = {slo.id: texts.get(slo.id, slo.name) for slo, _, _ in chain.objectives}
    for objective in sorted(chain.objectives, key=lambda link: natural_order(wording[link.slo.id])):
        yield Prose("entry", wording[objective.slo.id])
        yield Prose("detail", _assessed(facts, objective))


def _assessed(facts: ReportFacts, objective: VerifiedObjective) -> str:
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
        sentences.append(f"{described(other)}, recorded by {_signed(facts, SignOff.of(other))}.")
    return " ".join(sentences)


def described(other: OtherAssessment) -> str:
    is_osce = other.method is AssessmentMethod.OSCE
    method = "OSCE" if is_osce else f"{other.method.title()} assessment"
    return f"{method} “{other.title}”" + (f", held on {other.held_on}" if other.held_on else "")
