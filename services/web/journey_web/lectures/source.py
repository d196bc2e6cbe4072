"""The slide or the passages that a lecture's page shows beside its concepts."""

from contextlib import suppress
from dataclasses import dataclass, replace
from uuid import UUID

from journey_runtime import Problem
from journey_web.api import Json
from journey_web.page_request import PageRequest
from journey_web.pages.teaching.slides import chosen_number, cited_chunk
from journey_web.pagination import ListPage, Paginator

_PASSAGES_LISTED = 10


@dataclass(frozen=True)
class Source:
    deck: Json | None
    """None for a format that has no slides or pages."""
    slide: Json | None
    passages: list[Json]
    listing: ListPage | None
    """Without a deck, unless one passage is cited."""
    cited: str | None
    quotes: list[str]

    @property
    def is_gone(self) -> bool:
        """Whether the cited passage is."""
        return bool(self.cited) and all(passage["id"] != self.cited for passage in self.passages)


async def load_source(ctx: PageRequest, document: UUID) -> Source:
    api = ctx.api
    path = f"/v1/documents/{document}"
    source = Source(
        None, None, [], None, cited_chunk(ctx), ctx.request.query_params.getlist("quote")
    )
    deck = None
    # A file that can't be drawn still has its passages.
    with suppress(Problem):
        deck = await api.find(f"{path}/slides")
    if deck and deck["slides"]:
        shown = [slide["number"] for slide in deck["slides"] if slide["chunks"]] or [1]
        number = chosen_number(ctx, deck["slides"], source.cited) or shown[0]
        number = min(number, len(deck["slides"]))
        slide = await api.get(f"{path}/slides/{number}", version=deck["version"])
        return replace(source, deck=deck, slide=slide, passages=slide["passages"])
    if source.cited and (found := await api.first(f"{path}/chunks", 1, chunk=[source.cited])):
        return replace(source, passages=found)
    listing = await Paginator(ctx, size=_PASSAGES_LISTED).paged(f"{path}/chunks")
    return replace(source, passages=list(listing.rows), listing=listing)
