import asyncio
import datetime
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Query, UploadFile

from journey_contracts.base import PLATFORM, Model
from journey_contracts.common_events import ActionAudited
from journey_contracts.roles import Role
from journey_contracts.standard_terms import ConceptPath
from journey_hetionet_importer.importing.runs import ImportShare, mark_of, pending_blocks
from journey_hetionet_importer.metapaths import best_walks
from journey_hetionet_importer.network.files import read_network
from journey_hetionet_importer.network.held import HOW_TO_LOAD, keep
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.paths import Metapath, as_text, described
from journey_runtime.http import ADMIN, STAFF, SUPER_ADMIN, Context, Routes, Rule
from journey_runtime.http.rules import services
from journey_runtime.jobs.status import job_status
from journey_school.concepts import require_concept
from journey_terminology.vocabulary import Vocabulary

routes = Routes("hetionet")

_STAFF_OR_OPERATOR = Rule(f"super admin, {STAFF.name}", STAFF.roles | {Role.SUPER_ADMIN})
_LARGEST_FILES = 256 * 1024**2


class HetionetStatus(Model):
    status: Literal["not_loaded", "importing", "ready", "failed"]
    message: str
    loaded_on: datetime.date | None = None
    entities: int = 0
    """Your school's ExternalEntity nodes or, for a super admin, all that are loaded."""
    edges: int = 0


class Metapaths(Model):
    entities: list[str]
    """What the concept is in Hetionet."""
    paths: list[Metapath]
    text: str
    """The same in short lines, for a prompt."""
    note: str | None = None
    """Why there are none."""


@routes.put("/v1/hetionet", SUPER_ADMIN, largest_body=_LARGEST_FILES)
async def load_hetionet(nodes: UploadFile, edges: UploadFile, ctx: Context) -> HetionetStatus:
    """The official tables, with or without gzip. Every school's import then follows."""
    network = await asyncio.to_thread(_read, nodes, edges, ctx.deps.vocabulary)
    packed = await asyncio.to_thread(network.pack)
    async with ctx.runtime.work(PLATFORM, ctx.caller.sub) as work:
        await keep(work, network, packed)
        work.publish(ActionAudited(action="hetionet.loaded", target=PLATFORM))
    return await get_hetionet_status(ctx)


@routes.get("/v1/hetionet", _STAFF_OR_OPERATOR)
async def get_hetionet_status(ctx: Context) -> HetionetStatus:
    if (loaded := await ctx.deps.memory.current(ctx.runtime)) is None:
        return HetionetStatus(status="not_loaded", message=HOW_TO_LOAD)
    network, date = loaded.network, loaded.network.entities.loaded_on
    ready = HetionetStatus(status="ready", message="It is loaded.", loaded_on=date)
    if ctx.caller.role is Role.SUPER_ADMIN:
        sizes = {"entities": len(network.entities.ids), "edges": len(network.sources)}
        return ready.model_copy(update=sizes)
    async with ctx.work() as work:
        is_running, problem = await job_status(work, ImportShare)
        last = await work.db.fetchrow("SELECT * FROM imports")
        blocks = await pending_blocks(work) + (last["unsent"] if last else 0)
        has_concepts = await work.db.fetchval("SELECT EXISTS (SELECT FROM concepts)")
    mark = mark_of(loaded.id, ctx.deps.settings)
    is_behind = last["made_from"] != mark or last["unsent"] if last else has_concepts
    told = {"entities": last["entities"], "edges": last["edges"]} if last else {}
    if problem and is_behind:
        told |= {"status": "failed", "message": f"The import failed: {problem}"}
    elif is_running or is_behind or blocks:
        told |= {"status": "importing", "message": f"Blocks on their way to the graph: {blocks:,}"}
    return ready.model_copy(update=told)


@routes.put("/v1/hetionet/import", ADMIN, status=202)
async def import_again(ctx: Context) -> HetionetStatus:
    """Each grounded concept does this by itself. Call it after a failure, or with no concepts."""
    async with ctx.work() as work:
        await work.queue_unless_waiting(ImportShare())
    return await get_hetionet_status(ctx)


@routes.get("/v1/concepts/{concept}/metapaths", STAFF)
async def get_metapaths(
    concept: UUID,
    ctx: Context,
    limit: Annotated[int, Query(ge=1, le=100, description="For each purpose.")] = 5,
) -> Metapaths:
    """Its mechanism, side effects, alternatives and presentation, the most specific first."""
    await require_concept(ctx, concept)
    if (loaded := await ctx.deps.memory.current(ctx.runtime)) is None:
        return Metapaths(entities=[], paths=[], text="", note=HOW_TO_LOAD)
    network = loaded.network
    async with ctx.work() as work:
        own = await work.db.fetchval("SELECT entities FROM concepts WHERE id = $1", concept) or []
        places = [network.places[entity] for entity in own if entity in network.places]
        walks = best_walks(network, places, limit)
        ends = {end for walk in walks for hop in walk.hops for end in (hop.source, hop.target)}
        rows = await work.db.fetch(
            """
            SELECT id, unnest(entities) AS entity FROM concepts
            WHERE entities <> '{}' AND entities && $1
            """,
            [network.entities.ids[end] for end in ends],
        )
    concepts = {row["entity"]: row["id"] for row in rows}
    paths = [described(network, walk, concepts) for walk in walks]
    note = None if own else "The concept is not grounded yet, or is not in Hetionet."
    return Metapaths(entities=own, paths=paths, text=as_text(paths), note=note)


@routes.get("/internal/concepts/{concept}/paths", services("generation"))
async def get_paths_in_words(concept: UUID, ctx: Context) -> list[ConceptPath]:
    paths = (await get_metapaths(concept, ctx)).paths
    return [path.in_words for path in paths]


def _read(nodes: UploadFile, edges: UploadFile, vocabulary: Vocabulary) -> Network:
    with TemporaryDirectory() as folder:
        paths = Path(folder, "nodes"), Path(folder, "edges")
        for path, upload in zip(paths, (nodes, edges), strict=True):
            with path.open("wb") as copy:
                shutil.copyfileobj(upload.file, copy)
        return read_network(*paths, vocabulary)
