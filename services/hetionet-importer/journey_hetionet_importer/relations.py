"""A concept's own edges in a few words, for its brief."""

from collections.abc import Sequence

from journey_contracts.standard_terms import Relation
from journey_hetionet_importer.metapaths import is_target
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.schema import METAEDGE, METAEDGES

_MOST_NAMES = 6
_HUB = 300
# What an edge says of its source, and of its target.
_PHRASES = {
    "CtD": ("treats", "is treated by"),
    "CpD": ("eases the symptoms of", "is eased by"),
    "CbG": ("binds the products of", "is bound by"),
    "PCiC": ("includes", "is in the class"),
    "DaG": ("is associated with the genes", "is associated with"),
    "GpPW": ("takes part in", "involves the genes"),
    "DpS": ("co-occurs in papers with the symptoms", "co-occurs in papers with the diseases"),
    "DlA": ("co-occurs in papers with the sites", "co-occurs in papers with the diseases"),
    "CcSE": ("has on its label", "is on the labels of"),
}


def relations_of(network: Network, entities: Sequence[int]) -> tuple[Relation, ...]:
    relations = []
    for code, phrases in _PHRASES.items():
        for phrase, ends in zip(phrases, (network.targets_of, network.sources_of), strict=True):
            others = {other for entity in entities for other in ends(entity, code)} - {*entities}
            ranked = sorted(sorted(others), key=lambda it: _prominence(network, it, code))
            if ranked:
                names = tuple(network.entities.names[other] for other in ranked[:_MOST_NAMES])
                weak = METAEDGES[METAEDGE[code]].weak
                relations.append(Relation(phrase=phrase, names=names, total=len(others), weak=weak))
    return tuple(relations)


def _prominence(network: Network, entity: int, metaedge: str) -> tuple[bool, int]:
    """The well known come first, but not what every drug meets or every label lists."""
    degree = network.degree(entity, metaedge)
    return not is_target(network, entity) or degree > _HUB, -degree
