"""Quotes, each with the whole passage that it is from."""

import asyncio
from collections.abc import Sequence
from typing import Any

from journey_web.api import Json, PublicApi

_MOST_AT_ONCE = 100
_AS_NOW = "text", "heading", "page", "slide"


async def with_passages(api: PublicApi, quotes: Sequence[Json]) -> list[Json]:
    """One for each passage, in its present place. The quotes stand for one that can't be had."""
    passages: dict[str, Json] = {}
    for quote in quotes:
        passage = passages.setdefault(quote["chunk"], {"document": None, **quote, "quotes": []})
        passage["quotes"].append(quote["quote"])

    async def texts_in(document: str) -> Any:
        chunks = [key for key, passage in passages.items() if passage["document"] == document]
        path = f"/v1/documents/{document}/chunks"
        return await api.optional(api.first(path, _MOST_AT_ONCE, chunk=chunks[:_MOST_AT_ONCE]))

    documents = {passage["document"] for passage in passages.values() if passage["document"]}
    fetched = await asyncio.gather(*map(texts_in, documents))
    present = {chunk["id"]: chunk for chunks in fetched for chunk in chunks or ()}
    answered = {
        document for document, chunks in zip(documents, fetched, strict=True) if chunks is not None
    }
    for key, passage in passages.items():
        passage["text"] = "\n".join(passage["quotes"])
        if key in present:
            passage |= {field: present[key][field] for field in _AS_NOW}
        else:
            passage["is_gone"] = passage["document"] in answered
    return list(passages.values())
