from collections.abc import Mapping
from typing import NamedTuple

import numpy

from journey_hetionet_importer.network.metagraph import METAEDGE
from journey_hetionet_importer.network.network import Mask, Network, Numbers
from journey_hetionet_importer.settings import HetionetSettings

UNREACHED = numpy.iinfo(numpy.int32).max
# In a full import, what no concept touches.
EVERYTHING = UNREACHED - 1


class Neighbourhood(NamedTuple):
    """For each entity and each edge, the number of the nearest concept that brings it in."""

    entities: Numbers
    edges: Numbers


def neighbourhood(
    network: Network, seeds: Mapping[int, int], settings: HetionetSettings
) -> Neighbourhood:
    """`seeds` gives each matched entity its concept's number. Edges are followed both ways."""
    reach = Neighbourhood(
        numpy.full(len(network.entities.ids), UNREACHED, numpy.int32),
        numpy.full(len(network.sources), UNREACHED, numpy.int32),
    )
    reach.entities[list(seeds)] = list(seeds.values())
    frontier = reach.entities != UNREACHED
    if settings.hetionet_scope == "full":
        every = numpy.ones(len(network.sources), bool)
        _hop(network, reach, frontier, every, every)
        reach.edges[reach.edges == UNREACHED] = EVERYTHING
        left_out = network.non_commercial & settings.hetionet_commercial
        reach.entities[(reach.entities == UNREACHED) & ~left_out] = EVERYTHING
        return reach
    followed = numpy.isin(
        network.metaedges, [METAEDGE[code] for code in settings.hetionet_metaedges]
    )
    at_source, at_target = network.ranks
    seeded = frontier
    for hop in range(settings.hetionet_depth):
        cap = (settings.hetionet_hub_cap if hop else settings.hetionet_first_hop_cap) or UNREACHED
        forward = followed & (at_source < cap)
        backward = followed & (at_target < cap)
        frontier = _hop(network, reach, frontier, forward, backward)
    if settings.hetionet_side_effects:
        cap = settings.hetionet_first_hop_cap or UNREACHED
        effects = (network.metaedges == METAEDGE["CcSE"]) & (at_source < cap)
        _hop(network, reach, seeded, effects, numpy.zeros_like(effects))
    return reach


def _hop(
    network: Network, reach: Neighbourhood, frontier: Mask, forward: Mask, backward: Mask
) -> Mask:
    """Returns the entities that it reached first."""
    entities = numpy.full_like(reach.entities, UNREACHED)
    edges = numpy.full_like(reach.edges, UNREACHED)
    ways = (network.sources, network.targets, forward), (network.targets, network.sources, backward)
    for near, far, is_open in ways:
        taken = numpy.flatnonzero(is_open & frontier[near])
        triggers = reach.entities[near[taken]]
        edges[taken] = numpy.minimum(edges[taken], triggers)
        numpy.minimum.at(entities, far[taken], triggers)
    is_new = (reach.entities == UNREACHED) & (entities != UNREACHED)
    reach.entities[is_new] = entities[is_new]
    numpy.copyto(reach.edges, edges, where=reach.edges == UNREACHED)
    return numpy.asarray(is_new)
