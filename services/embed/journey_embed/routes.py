from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model, Note
from journey_embed import store
from journey_embed.costs import report_cost
from journey_embed.settings import open_embedder
from journey_embed.store import Hit
from journey_runtime.http.calls import Call
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF

routes = Routes("search")


class SearchResults(Model):
    model: str
    """Only passages that this model has embedded are searched."""
    items: list[Hit]


@routes.get("/v1/search", STAFF)
async def search_passages(
    q: Note,
    call: Call,
    course: UUID | None = None,
    limit: Annotated[int, Query(ge=1, le=100)] = 10,
) -> SearchResults:
    """The passages nearest in meaning, in one course or in all of the caller's."""
    courses = await call.courses(course)
    embedder = call.runtime.use(open_embedder)
    query = await embedder.embed_query(q)
    async with call.work() as work:
        report_cost(work, query.tokens)
        hits = await store.nearest(work, embedder, query.vectors[0][0], courses, limit)
    return SearchResults(model=embedder.model, items=hits)
