"""What a provider says about a book, and the rules that its edges keep."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from journey_contracts.base import BUILTIN
from journey_extract.chunk_graph.graph import EdgeType, Link

MOST_EDGES_OF_A_TYPE = 8


@dataclass
class Judgement:
    provider: str = BUILTIN
    difficulties: dict[str, int] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def strongest(links: Iterable[Link]) -> list[Link]:
    """Each edge once, and only the strongest few of each type out of a node."""
    kept: dict[tuple[EdgeType, frozenset[str]], Link] = {}
    leaving: Counter[tuple[EdgeType, str]] = Counter()
    for link in sorted(links, key=lambda link: -link.weight):
        key = (link.type, frozenset((link.source, link.target)))
        if key not in kept and leaving[link.type, link.source] < MOST_EDGES_OF_A_TYPE:
            kept[key] = link
            leaving[link.type, link.source] += 1
    return list(kept.values())
