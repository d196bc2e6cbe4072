"""Each entry of a framework, with its ILOs and its colour."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import compress
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import MappableEdition, MappedFramework
from journey_contracts.frameworks import FrameworkEntry
from journey_insights.compliance.evidence import Chain, Evidence, Signed
from journey_insights.graph.scope import Scope
from journey_runtime.http.problems import found
from journey_runtime.runtime import Runtime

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


class Mapped(NamedTuple):
    chain: Chain
    approved: Signed


class Entry(NamedTuple):
    coverage: EntryCoverage
    ilos: Sequence[Mapped]


@dataclass(frozen=True)
class Alignment:
    framework: MappedFramework
    edition: MappableEdition
    entries: Sequence[Entry]
    in_other_editions: int
    """Mappings that are left out, as this edition lacks their entry."""
    editions: Sequence[str]
    """Those that the scope can be shown in."""


async def editions_of(
    runtime: Runtime, institution: UUID, framework: MappedFramework, scope: Scope
) -> list[MappableEdition]:
    """The newest first. Ended terms know only those of their time."""
    editions = []
    if scope.ended_at is None:
        path = f"/internal/frameworks/{framework}/editions"
        editions = await runtime.peers.ask(institution, "curriculum", path, list[MappableEdition])
    for record in sorted(scope.records, key=lambda held: held.recorded_at, reverse=True):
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
    evidence: Evidence,
    wanted: str | None = None,
) -> Alignment:
    """In the edition that is wanted, or else the one that most of the mappings were made in.

    Courses of one year end on different days, and so under different editions. A mapping counts
    in any edition that has its entry, by code and title.
    """
    by_end = defaultdict(list)
    for chain in evidence.chains:
        for end, by, at in chain.ilo.mappings:
            by_end[end].append(Mapped(chain, Signed(by, at)))
    by_entry: dict[object, list[Mapped]] = defaultdict(list)
    counts = []
    for edition in editions:
        counts.append(0)
        for entry in edition.entries:
            own = by_end.get(f"{entry.label}/{edition.id_prefix}{entry.code}", [])
            by_entry[_identity(entry)] += own
            counts[-1] += len(own)
    usable = [editions[0], *compress(editions[1:], counts[1:])]
    edition = editions[counts.index(max(counts))]
    if wanted is not None:
        edition = found(next((held for held in usable if held.edition == wanted), None), "edition")
    order = {chain.ilo.id: place for place, chain in enumerate(evidence.chains)}
    entries = []
    for entry in edition.entries:
        ilos = {mapped.chain.ilo.id: mapped for mapped in by_entry[_identity(entry)]}
        in_order = [ilos[key] for key in sorted(ilos, key=order.__getitem__)]
        entries.append(_entry(entry, in_order, entry.code in edition.institutional, evidence))
    left_out = sum(counts) - sum(len(by_entry[_identity(entry)]) for entry in edition.entries)
    return Alignment(framework, edition, entries, left_out, [held.edition for held in usable])


def _identity(entry: FrameworkEntry) -> tuple[str, tuple[str, ...]]:
    return entry.code, tuple(re.findall(r"\w+", entry.title.casefold()))


def _entry(
    entry: FrameworkEntry, ilos: list[Mapped], is_institutional: bool, evidence: Evidence
) -> Entry:
    chains = [each.chain for each in ilos]
    items = set[str]().union(*(chain.items for chain in chains))
    assessed, sat = sum(bool(chain.items) for chain in chains), items.intersection(evidence.sat)
    coverage = EntryCoverage(
        code=entry.code,
        title=entry.title,
        group=entry.parent,
        colour=colour_of(len(chains), assessed, is_institutional),
        ilos=len(chains),
        assessed_ilos=assessed,
        sat_ilos=sum(not sat.isdisjoint(chain.items) for chain in chains),
        otherwise_assessed_ilos=sum(bool(evidence.others_of(chain)) for chain in chains),
        objectives=len({each.slo.id for chain in chains for each in chain.objectives}),
        items_sat=len(sat),
        items_banked=len(items) - len(sat),
    )
    return Entry(coverage, ilos)


def colour_counts(entries: Iterable[Entry]) -> dict[Colour, int]:
    counts = Counter(each.coverage.colour for each in entries)
    return {colour: counts[colour] for colour in Colour}
