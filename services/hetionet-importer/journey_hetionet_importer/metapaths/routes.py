from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_hetionet_importer.deps import Deps
from journey_hetionet_importer.metapaths.schemas import Metapaths, as_text, metapath_of
from journey_hetionet_importer.metapaths.walks import PATHS_PER_PURPOSE, best_walks
from journey_hetionet_importer.network.store import HOW_TO_LOAD
from journey_hetionet_importer.school_graph import store
from journey_runtime.http import STAFF, Context, Routes
from journey_school.concepts import require_concept

routes = Routes("hetionet")


@routes.get("/v1/concepts/{concept}/metapaths", STAFF)
async def get_metapaths(
    concept: UUID,
    ctx: Context[Deps],
    limit: Annotated[int, Query(ge=1, le=100, description="For each purpose.")] = PATHS_PER_PURPOSE,
) -> Metapaths:
    """Its mechanism, side effects, alternatives and presentation, the most specific first."""
    await require_concept(ctx, concept)
    if (loaded := await ctx.deps.networks.current(ctx.runtime)) is None:
        return Metapaths(entities=[], paths=[], text="", note=HOW_TO_LOAD)
    network = loaded.network
    async with ctx.work() as work:
        entities = await store.entities_of(work, concept)
        places = [network.places[entity] for entity in entities if entity in network.places]
        walks = best_walks(network, places, limit)
        ends = {end for walk in walks for hop in walk.hops for end in (hop.source, hop.target)}
        concepts = await store.concepts_by_entity(work, [network.entities.ids[end] for end in ends])
    paths = [metapath_of(network, walk, concepts) for walk in walks]
    note = None if entities else "The concept is not grounded yet, or is not in Hetionet."
    return Metapaths(entities=entities, paths=paths, text=as_text(paths), note=note)
