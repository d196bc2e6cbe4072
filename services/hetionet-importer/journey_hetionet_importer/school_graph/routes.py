import asyncio
import datetime
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import UploadFile

from journey_contracts.base import PLATFORM, Model
from journey_contracts.roles import Role
from journey_hetionet_importer.deps import Deps
from journey_hetionet_importer.network.files import read_network
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.network.store import HOW_TO_LOAD, save_network
from journey_hetionet_importer.school_graph import store
from journey_hetionet_importer.school_graph.jobs import ImportShare, inputs_fingerprint
from journey_runtime.http import ADMIN, STAFF, SUPER_ADMIN, Context, Routes, Rule
from journey_runtime.jobs.store import job_status
from journey_terminology.vocabulary_store import Vocabulary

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


@routes.put("/v1/hetionet", SUPER_ADMIN, largest_body=_LARGEST_FILES)
async def load_hetionet(nodes: UploadFile, edges: UploadFile, ctx: Context[Deps]) -> HetionetStatus:
    """The official tables, with or without gzip. Every school's import then follows."""
    network = await asyncio.to_thread(_read, nodes, edges, ctx.deps.vocabulary)
    packed = await asyncio.to_thread(network.pack)
    async with ctx.runtime.work(PLATFORM, ctx.caller.sub) as work:
        await save_network(work, network, packed)
        work.audit("hetionet.loaded", PLATFORM)
    return await get_hetionet_status(ctx)


@routes.get("/v1/hetionet", _STAFF_OR_OPERATOR)
async def get_hetionet_status(ctx: Context[Deps]) -> HetionetStatus:
    if (loaded := await ctx.deps.networks.current(ctx.runtime)) is None:
        return HetionetStatus(status="not_loaded", message=HOW_TO_LOAD)
    network = loaded.network
    ready = HetionetStatus(
        status="ready", message="It is loaded.", loaded_on=network.entities.loaded_on
    )
    if ctx.caller.role is Role.SUPER_ADMIN:
        sizes = {"entities": len(network.entities.ids), "edges": len(network.sources)}
        return ready.model_copy(update=sizes)
    async with ctx.work() as work:
        is_running, problem = await job_status(work, ImportShare)
        last = await store.last_import(work)
        blocks = await store.pending_blocks(work) + (last.unsent if last else 0)
        has_concepts = await store.has_concepts(work)
    inputs = inputs_fingerprint(loaded.id, ctx.deps.settings)
    is_behind = last.made_from != inputs or last.unsent if last else has_concepts
    status: dict[str, object] = {"entities": last.entities, "edges": last.edges} if last else {}
    if problem and is_behind:
        status |= {"status": "failed", "message": f"The import failed: {problem}"}
    elif is_running or is_behind or blocks:
        message = f"Blocks on their way to the graph: {blocks:,}"
        status |= {"status": "importing", "message": message}
    return ready.model_copy(update=status)


@routes.put("/v1/hetionet/import", ADMIN, status=202)
async def import_again(ctx: Context[Deps]) -> HetionetStatus:
    """Each grounded concept does this by itself. Call it after a failure, or with no concepts."""
    async with ctx.work() as work:
        await work.queue_unless_waiting(ImportShare())
    return await get_hetionet_status(ctx)


def _read(nodes: UploadFile, edges: UploadFile, vocabulary: Vocabulary) -> Network:
    with TemporaryDirectory() as folder:
        paths = Path(folder, "nodes"), Path(folder, "edges")
        for path, upload in zip(paths, (nodes, edges), strict=True):
            with path.open("wb") as copy:
                shutil.copyfileobj(upload.file, copy)
        return read_network(*paths, vocabulary)
