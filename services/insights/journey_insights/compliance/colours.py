"""Each entry of a framework, with its ILOs and its colour."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from more_itertools import first_true, map_reduce

from journey_contracts.base import Model
from journey_contracts.courses import MappableEdition, MappedFramework
from journey_contracts.frameworks import FrameworkEntry
from journey_insights.compliance.evidence import ChainEvidence, IloChain, SignOff
from journey_insights.graph.scope import CourseScope
from journey_runtime import ServiceContext, found
from journey_school.editions import mappable_editions
from journey_terminology.prose.stems import keeps_meaning

GREEN_AT = 3
CAVEAT = (
    "The colours show how far the verified curriculum map covers each entry. "
    "They are not a finding of compliance."
)


class Colour(StrEnum):
    GREEN = "green"
    """Approved items assess three or more of its ILOs."""
    YELLOW = "yellow"
    """It has an ILO, and fewer than three that approved items assess."""
    RED = "red"
    """It has no ILO."""
    APART = "apart"
    """It has no ILO, and is about the school and not its curriculum."""


class EntryCoverage(Model):
    code: str
    title: str
    group: str | None
    """Such as its LCME standard."""
    colour: Colour
    ilos: int
    assessed_ilos: int
    """Those that an item assesses, through a verified objective. It is approved, or was sat."""
    sat_ilos: int
    """Those of them on which students have sat an item."""
    otherwise_assessed_ilos: int
    """Those with a recorded assessment that is no item. They don't change the colour."""
    objectives: int
    items_sat: int
    items_banked: int
    """Approved, and sat by no one in this school year."""


class MappedChain(NamedTuple):
    chain: IloChain
    approved: SignOff


class _EditionMapping(NamedTuple):
    edition: str
    code: str
    title: str
    mapped: MappedChain


class MappedEntry(NamedTuple):
    coverage: EntryCoverage
    ilos: Sequence[MappedChain]


@dataclass(frozen=True)
class FrameworkAlignment:
    framework: MappedFramework
    edition: MappableEdition
    entries: Sequence[MappedEntry]
    left_out: Mapping[str, Sequence[str]]
    """By code, the edition of each mapping whose entry this one lacks."""
    editions: Sequence[str]
    """Those that the scope can be shown in."""

    @property
    def in_other_editions(self) -> int:
        return sum(map(len, self.left_out.values()))


async def editions_of(
    ctx: ServiceContext, framework: MappedFramework, scope: CourseScope
) -> list[MappableEdition]:
    """The newest first. Ended terms know only those of their time."""
    editions = [] if scope.ended_at else await mappable_editions(ctx, framework)
    for record in sorted(scope.records, key=lambda record: record.recorded_at, reverse=True):
        editions += record.editions[framework]
    newest = {edition.id_prefix: edition for edition in reversed(editions)}
    return [newest[prefix] for prefix in dict.fromkeys(edition.id_prefix for edition in editions)]


def colour_of(ilos: int, assessed: int, is_institutional: bool) -> Colour:
    if ilos:
        return Colour.GREEN if assessed >= GREEN_AT else Colour.YELLOW
    return Colour.APART if is_institutional else Colour.RED


def align(
    framework: MappedFramework,
    editions: Sequence[MappableEdition],
    scope: CourseScope,
    evidence: ChainEvidence,
    wanted: str | None = None,
) -> FrameworkAlignment:
    """Courses of one year end on different days, and so under different editions.

    A mapping counts in any edition that has its entry's code with the same meaning.
    """
    by_end = defaultdict(list)
    for chain in evidence.chains:
        for end, by, at in chain.ilo.mappings:
            by_end[end].append(MappedChain(chain, SignOff(by, at)))
    mappings = [
        _EditionMapping(edition.edition, entry.code, entry.title, mapped)
        for edition in editions
        for entry in edition.entries
        for mapped in by_end.get(f"{entry.label}/{edition.id_prefix}{entry.code}", ())
    ]
    used = {mapping.edition for mapping in mappings}
    usable = [editions[0], *(known for known in editions[1:] if known.edition in used)]
    shown = wanted or _usual_edition(usable, mappings, scope)
    edition = found(next((known for known in usable if known.edition == shown), None), "edition")
    titles = {entry.code: entry.title for entry in edition.entries}
    counted: dict[str, dict[str, MappedChain]] = defaultdict(dict)
    left_out = defaultdict(list)
    for mapping in mappings:
        if mapping.code in titles and keeps_meaning(mapping.title, titles[mapping.code]):
            counted[mapping.code][mapping.mapped.chain.ilo.id] = mapping.mapped
        else:
            left_out[mapping.code].append(mapping.edition)
    order = {chain.ilo.id: place for place, chain in enumerate(evidence.chains)}
    entries = []
    for entry in edition.entries:
        ilos = counted[entry.code]
        in_order = [ilos[key] for key in sorted(ilos, key=order.__getitem__)]
        entries.append(_entry(entry, in_order, entry.code in edition.institutional, evidence))
    names = [known.edition for known in usable]
    return FrameworkAlignment(framework, edition, entries, dict(left_out), names)


def _usual_edition(
    editions: Sequence[MappableEdition], mappings: Sequence[_EditionMapping], scope: CourseScope
) -> str:
    """That of the first course to end, so that no later edition takes its evidence away."""
    by_offering = map_reduce(mappings, lambda mapping: mapping.mapped.chain.ilo.offering)
    ended = sorted(scope.shown.ended, key=lambda course: course.recorded_at)
    deciding = first_true(by_offering.get(str(course.offering)) for course in ended) or mappings
    counts = Counter(mapping.edition for mapping in deciding)
    return max((edition.edition for edition in editions), key=counts.__getitem__)


def _entry(
    entry: FrameworkEntry, ilos: list[MappedChain], is_institutional: bool, evidence: ChainEvidence
) -> MappedEntry:
    chains = [mapped.chain for mapped in ilos]
    items = set[str]().union(*(chain.items for chain in chains))
    assessed = sum(bool(chain.items) for chain in chains)
    sat = items.intersection(evidence.sat)
    coverage = EntryCoverage(
        code=entry.code,
        title=entry.title,
        group=entry.parent,
        colour=colour_of(len(chains), assessed, is_institutional),
        ilos=len(chains),
        assessed_ilos=assessed,
        sat_ilos=sum(not sat.isdisjoint(chain.items) for chain in chains),
        otherwise_assessed_ilos=sum(bool(evidence.others_of(chain)) for chain in chains),
        objectives=len({objective.slo.id for chain in chains for objective in chain.objectives}),
        items_sat=len(sat),
        items_banked=len(items) - len(sat),
    )
    return MappedEntry(coverage, ilos)


def colour_counts(entries: Iterable[MappedEntry]) -> dict[Colour, int]:
    counts = Counter(entry.coverage.colour for entry in entries)
    return {colour: counts[colour] for colour in Colour}
