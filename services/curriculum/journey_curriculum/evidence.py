"""What insights needs beside the graph, whose nodes hold no long text."""

from uuid import UUID

from journey_contracts.courses import (
    EditionsChanged,
    MappableEdition,
    MappedFramework,
    WordingsRequest,
)
from journey_curriculum.frameworks.editions import EDITIONS, HeldEdition
from journey_curriculum.suggesting.entries import descriptions
from journey_runtime import Work
from journey_runtime.http import Context, Routes
from journey_runtime.http.rules import services
from journey_runtime.read_models import publish_changed_batches
from journey_school.editions import as_mappable, mappable_shipped

routes = Routes("frameworks")

# The LCME's other standards are about the school, whatever an edition calls their elements.
_CURRICULAR_STANDARDS = ("6", "7", None)


@routes.get("/internal/frameworks/{framework}/editions", services("insights"))
async def list_editions(framework: MappedFramework, ctx: Context) -> list[MappableEdition]:
    async with ctx.work() as work:
        return await mappable_editions(work, framework)


async def mappable_editions(work: Work, framework: MappedFramework) -> list[MappableEdition]:
    """The one in force comes first."""
    return [*await _imported_editions(work, framework), mappable_shipped(framework)]


async def publish_editions(work: Work, framework: MappedFramework) -> None:
    json = EditionsChanged.content.dump_json(await _imported_editions(work, framework)).decode()
    await publish_changed_batches(work, EditionsChanged.split(json, framework=framework))


async def _imported_editions(work: Work, framework: MappedFramework) -> list[MappableEdition]:
    editions = (await EDITIONS.load(work, framework=framework)).values()
    return [
        as_mappable(edition, edition.node(""), curricular_codes(edition))
        for edition in sorted(editions, key=lambda edition: edition.imported_at, reverse=True)
    ]


def curricular_codes(edition: HeldEdition) -> set[str]:
    """Of an edition of the LCME's standards, the elements that an objective can be evidence of."""
    described = descriptions(edition)
    return {
        code
        for code, entry in edition.targets.items()
        if entry.parent in _CURRICULAR_STANDARDS and (code in described or not entry.title)
    }


@routes.post("/internal/wordings", services("insights"), largest_body=8 * 1024**2)
async def get_wordings(asked: WordingsRequest, ctx: Context) -> dict[UUID, str]:
    query = """
        SELECT id, text FROM ilos WHERE id = ANY($1)
        UNION ALL SELECT id, concat(code || ': ', text) FROM slos WHERE id = ANY($1)
    """
    async with ctx.work() as work:
        return {row["id"]: row["text"] for row in await work.db.fetch(query, asked.ids)}
