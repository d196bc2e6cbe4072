"""What insights needs beside the graph, whose nodes hold no long text."""

from uuid import UUID

from journey_contracts.courses import MappableEdition, MappedFramework, WordingsRequest
from journey_curriculum.frameworks.editions import EDITIONS, HeldEdition, shipped_frameworks
from journey_curriculum.suggesting.entries import descriptions
from journey_runtime import Work
from journey_runtime.http import Context, Routes
from journey_runtime.http.rules import services

routes = Routes("frameworks")

# The LCME's other standards are about the school, whatever an edition calls their elements.
_CURRICULAR_STANDARDS = ("6", "7", None)


@routes.get("/internal/frameworks/{framework}/editions", services("insights"))
async def list_editions(framework: MappedFramework, ctx: Context) -> list[MappableEdition]:
    async with ctx.work() as work:
        return await mappable_editions(work, framework)


async def mappable_editions(work: Work, framework: MappedFramework) -> list[MappableEdition]:
    """The one in force comes first."""
    own = (await EDITIONS.load(work, framework=framework)).values()
    newest_first = sorted(own, key=lambda each: each.imported_at, reverse=True)
    return [_mappable(each) for each in (*newest_first, shipped_frameworks()[framework])]


def _mappable(edition: HeldEdition) -> MappableEdition:
    targets = edition.targets
    parents = {entry.parent for entry in targets.values()}
    institutional = []
    if edition.framework == MappedFramework.LCME:
        curricular = descriptions(edition)
        institutional = [
            code
            for code, entry in targets.items()
            if (entry.title and code not in curricular) or entry.parent not in _CURRICULAR_STANDARDS
        ]
    return MappableEdition(
        name=edition.name,
        edition=edition.edition,
        source=edition.source,
        groups={each.code: each.title for each in edition.entries if each.code in parents},
        entries=tuple(targets.values()),
        id_prefix=edition.node(""),
        institutional=tuple(institutional),
    )


@routes.post("/internal/wordings", services("insights"), largest_body=8 * 1024**2)
async def get_wordings(asked: WordingsRequest, ctx: Context) -> dict[UUID, str]:
    query = """
        SELECT id, text FROM ilos WHERE id = ANY($1)
        UNION ALL SELECT id, concat(code || ': ', text) FROM slos WHERE id = ANY($1)
    """
    async with ctx.work() as work:
        return {row["id"]: row["text"] for row in await work.db.fetch(query, asked.ids)}
