"""Quotes, each with the whole passage that it is from."""

import asyncio
from collections.abc import Sequence
from typing import Any

from journey_web.api import Api, Json

_MOST_AT_ONCE = 100


async def with_passages(
    api: Api, quotes: Sequence[Json], document: str | None = None
) -> list[Json]:
    """One for each passage. Where that is gone or can't be read, the quotes stand for it."""
    passages: dict[str, Json] = {}
    for each in quotes:
        passage = passages.setdefault(each["chunk"], {"document": document, **each, "quotes": []})
        passage["quotes"].append(each["quote"])

    async def texts_in(document: str) -> Any:
        chunks = [key for key, it in passages.items() if it["document"] == document]
        path = f"/v1/documents/{document}/chunks"
        return await api.if_there(api.first(path, _MOST_AT_ONCE, chunk=chunks[:_MOST_AT_ONCE]))

    documents = {each["document"] for each in passages.values() if each["document"]}
    fetched = await asyncio.gather(*map(texts_in, documents))
    texts = {chunk["id"]: chunk["text"] for chunks in fetched for chunk in chunks or ()}
    return [
        each | {"text": texts.get(key) or "\n".join(each["quotes"])}
        for key, each in passages.items()
    ]
