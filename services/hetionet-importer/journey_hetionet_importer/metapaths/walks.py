"""Paths of a fixed shape from a concept, for a question's mechanism and its distractors.

A path's score is its degree-weighted count: each node's edges of the kind that the path takes
weigh it down, so that a path through a hub counts for little.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from heapq import nsmallest
from math import prod
from typing import NamedTuple

from journey_contracts.standard_terms import PathPurpose
from journey_hetionet_importer.network.metagraph import KIND, METAEDGE, METAEDGES
from journey_hetionet_importer.network.network import Network

PATHS_PER_PURPOSE = 5
# As in Himmelstein and colleagues' work on Hetionet.
_DAMPING = 0.4
# These carry a drug or break it down. Hetionet does not tell them from what it acts on.
_HANDLES_DRUGS = re.compile(
    r"CYP[1-3][A-Z]\d+|(?:ABC[BG]|ABCC[1-6]$|SLC(?:15|22|47)A|SLCO|UGT|SULT|GST|FMO|CES|ORM)\w*"
    r"|ABCC1[01]|ALB|NAT[12]|SERPINA[67]"
)


class Hop(NamedTuple):
    source: int
    metaedge: str
    target: int


class Walk(NamedTuple):
    purpose: PathPurpose
    hops: tuple[Hop, ...]
    end: int
    """What it is about, apart from the concept. One walk to each is enough."""

    @property
    def weak(self) -> bool:
        return any(METAEDGES[METAEDGE[hop.metaedge]].weak for hop in self.hops)


def is_target(network: Network, entity: int) -> bool:
    is_gene = network.entities.kinds[entity] == KIND["Gene"]
    return not (is_gene and _HANDLES_DRUGS.fullmatch(network.entities.names[entity]))


def score(network: Network, walk: Walk) -> float:
    degrees = (network.degree(a, kind) * network.degree(b, kind) for a, kind, b in walk.hops)
    return float(prod(degrees) ** -_DAMPING)


def best_walks(network: Network, entities: Sequence[int], most: int) -> list[Walk]:
    """Up to that many for each purpose, the best first."""
    walker = _Walker(network)
    groups: dict[PathPurpose, dict[int, list[Walk]]] = defaultdict(lambda: defaultdict(list))
    for walk in (walk for entity in entities for walk in walker.walks_from(entity)):
        if walk.end not in entities:
            groups[walk.purpose][walk.end].append(walk)
    best = []
    for purpose in PathPurpose:
        ranked = [_ranked(network, walks) for walks in groups[purpose].values()]
        best += [walk for _, walk in nsmallest(most, ranked)]
    return best


def _ranked(network: Network, walks: Sequence[Walk]) -> tuple[tuple[int, float], Walk]:
    """The walks to one end count together, and one of them stands for all."""
    # One that closes on a disease explains more than one that stops at a gene.
    longest = max(len(walk.hops) for walk in walks)
    scored = sorted((score(network, walk), walk) for walk in walks if len(walk.hops) == longest)
    _, chosen = scored[-1]
    if chosen.purpose is PathPurpose.ALTERNATIVES:
        chosen = min(walks, key=lambda walk: _strangeness(network, walk.hops[-1].source))
    return (-longest, -sum(walk_score for walk_score, _ in scored)), chosen


def _strangeness(network: Network, drug: int) -> tuple[int, int]:
    """The drug that best stands for a target has few others, and many uses."""
    targets = sum(is_target(network, gene) for gene in network.targets_of(drug, "CbG"))
    return targets, -network.degree(drug, "CtD")


class _Walker:
    def __init__(self, network: Network) -> None:
        self._out = cache(network.targets_of)
        self._in = cache(network.sources_of)
        self._network = network

    def walks_from(self, entity: int) -> Iterable[Walk]:
        starts: dict[int, Callable[[int], Iterable[Walk]]] = {
            KIND["Compound"]: self._from_drug,
            KIND["Disease"]: self._from_disease,
            KIND["Gene"]: self._from_gene,
            KIND["Pharmacologic Class"]: self._from_class,
            KIND["Side Effect"]: partial(self._into, "CcSE", PathPurpose.SIDE_EFFECTS),
            KIND["Symptom"]: partial(self._into, "DpS", PathPurpose.PRESENTATION),
            KIND["Anatomy"]: partial(self._into, "DlA", PathPurpose.PRESENTATION),
            KIND["Pathway"]: partial(self._into, "GpPW", PathPurpose.MECHANISM),
        }
        start = starts.get(self._network.entities.kinds[entity])
        return start(entity) if start else ()

    def _from_drug(self, drug: int) -> Iterator[Walk]:
        targets = self._targets(drug)
        for gene in targets:
            binds = Hop(drug, "CbG", gene)
            yield Walk(PathPurpose.MECHANISM, (binds,), gene)
            for pathway in self._out(gene, "GpPW"):
                yield Walk(PathPurpose.MECHANISM, (binds, Hop(gene, "GpPW", pathway)), pathway)
        for disease in self._out(drug, "CtD"):
            treats = Hop(drug, "CtD", disease)
            yield from self._mechanisms(treats)
            for other, gene in self._treating_otherwise(disease, targets):
                hops = treats, Hop(other, "CtD", disease), Hop(other, "CbG", gene)
                yield Walk(PathPurpose.ALTERNATIVES, hops, gene)
        for effect in self._out(drug, "CcSE"):
            yield Walk(PathPurpose.SIDE_EFFECTS, (Hop(drug, "CcSE", effect),), effect)

    def _from_disease(self, disease: int) -> Iterator[Walk]:
        yield from self._out_of(disease, "DaG", PathPurpose.MECHANISM)
        for drug in self._in(disease, "CtD"):
            treats = Hop(drug, "CtD", disease)
            yield from self._mechanisms(treats)
            if targets := self._targets(drug):
                gene = self._main_target(targets, disease)
                yield Walk(PathPurpose.ALTERNATIVES, (treats, Hop(drug, "CbG", gene)), gene)
        for metaedge in ("DpS", "DlA", "DrD"):
            yield from self._out_of(disease, metaedge, PathPurpose.PRESENTATION)
        yield from self._into("DrD", PathPurpose.PRESENTATION, disease)

    def _from_gene(self, gene: int) -> Iterator[Walk]:
        yield from self._out_of(gene, "GpPW", PathPurpose.MECHANISM)
        diseases = set(self._in(gene, "DaG"))
        for drug in self._in(gene, "CbG"):
            binds = Hop(drug, "CbG", gene)
            yield Walk(PathPurpose.MECHANISM, (binds,), drug)
            for disease in diseases.intersection(self._out(drug, "CtD")):
                hops = binds, Hop(disease, "DaG", gene), Hop(drug, "CtD", disease)
                yield Walk(PathPurpose.MECHANISM, hops, drug)

    def _from_class(self, drug_class: int) -> Iterator[Walk]:
        for drug in self._out(drug_class, "PCiC"):
            for gene in self._targets(drug):
                hops = Hop(drug_class, "PCiC", drug), Hop(drug, "CbG", gene)
                yield Walk(PathPurpose.MECHANISM, hops, gene)

    def _mechanisms(self, treats: Hop) -> Iterator[Walk]:
        """The drug binds a gene's product, and the disease that it treats involves that gene."""
        drug, _, disease = treats
        for gene in self._targets(drug).intersection(self._out(disease, "DaG")):
            hops = Hop(drug, "CbG", gene), Hop(disease, "DaG", gene), treats
            yield Walk(PathPurpose.MECHANISM, hops, gene)

    def _treating_otherwise(self, disease: int, targets: set[int]) -> Iterator[tuple[int, int]]:
        """A drug with no known target might act in the same way, so it is no alternative."""
        for drug in self._in(disease, "CtD") if targets else ():
            if (its_targets := self._targets(drug)) and its_targets.isdisjoint(targets):
                yield drug, self._main_target(its_targets, disease)

    def _main_target(self, targets: set[int], disease: int) -> int:
        """The one that the disease involves, and that most of its drugs share."""
        involved = set(self._out(disease, "DaG"))
        drugs = set(self._in(disease, "CtD"))
        return max(
            sorted(targets),
            key=lambda gene: (gene in involved, len(drugs.intersection(self._in(gene, "CbG")))),
        )

    def _targets(self, drug: int) -> set[int]:
        return {gene for gene in self._out(drug, "CbG") if is_target(self._network, gene)}

    def _out_of(self, entity: int, metaedge: str, purpose: PathPurpose) -> Iterator[Walk]:
        for end in self._out(entity, metaedge):
            yield Walk(purpose, (Hop(entity, metaedge, end),), end)

    def _into(self, metaedge: str, purpose: PathPurpose, entity: int) -> Iterator[Walk]:
        for end in self._in(entity, metaedge):
            yield Walk(purpose, (Hop(end, metaedge, entity),), end)
