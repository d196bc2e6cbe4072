"""Each entry of a framework, with its ILOs and its colour."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import MappableEdition, MappedFramework
from journey_contracts.frameworks import FrameworkEntry
from journey_insights.compliance.evidence import Chain, Evidence, Signed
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
    """Those that an approved item assesses, through a verified objective."""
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
    """Mappings that are left out, as they lead to another edition's entries."""


async def editions_of(
    runtime: Runtime, institution: UUID, framework: MappedFramework
) -> list[MappableEdition]:
    path = f"/internal/frameworks/{framework}/editions"
    return await runtime.peers.ask(institution, "curriculum", path, list[MappableEdition])


def colour_of(ilos: int, assessed: int, is_institutional: bool) -> Colour:
    if ilos:
        return Colour.GREEN if assessed >= GREEN_AT else Colour.YELLOW
    return Colour.APART if is_institutional else Colour.RED


def align(
    framework: MappedFramework, editions: Sequence[MappableEdition], evidence: Evidence
) -> Alignment:
    """In the edition that most of the mappings were made in, so that a past year keeps its own."""
    mapped = defaultdict(list)
    for chain in evidence.chains:
        for end, by, at in chain.ilo.mappings:
            mapped[end].append(Mapped(chain, Signed(by, at)))

    def ilos(edition: MappableEdition, entry: FrameworkEntry) -> list[Mapped]:
        return mapped.get(f"{entry.label}/{edition.id_prefix}{entry.code}", [])

    counts = [sum(len(ilos(edition, it)) for it in edition.entries) for edition in editions]
    edition = editions[counts.index(max(counts))]
    entries = [
        _entry(each, ilos(edition, each), each.code in edition.institutional, evidence)
        for each in edition.entries
    ]
    return Alignment(framework, edition, entries, sum(counts) - max(counts))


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
