"""Voyage's embeddings, through its SDK."""

import asyncio
import importlib
import logging
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from more_itertools import constrained_batches
from pydantic import BaseModel

from journey_contracts.base import storable
from journey_embed.embedders.embedder import Embedded, normalised
from journey_runtime import Hopeless, Unavailable
from journey_runtime.failures.retries import retry_after
from journey_runtime.observability.telemetry import model_call

if TYPE_CHECKING:
    from voyageai.error import VoyageError

InputType = Literal["document", "query"] | None

REQUEST_TEXTS = 1_000
_REQUEST_TOKENS = {"voyage-4": 320_000, "voyage-4-lite": 1_000_000}
_OTHER_MODELS_REQUEST_TOKENS = 120_000
# Voyage puts a sentence about the input type in front of each text.
_PREFIX_TOKENS = 16
_CONNECT_AND_TOTAL_SECONDS = (10, 120)

_BAD_KEY = "Voyage does not accept the API key. Set JOURNEY_VOYAGE_API_KEY to a valid one."

# Below this level the SDK logs whole requests, and errors that may quote them.
logging.getLogger("voyage").setLevel(logging.WARNING)


class _Row(BaseModel):
    index: int
    embedding: list[float]


class _Usage(BaseModel):
    total_tokens: int


class _Reply(BaseModel):
    data: list[_Row]
    usage: _Usage


class Voyage:
    def __init__(self, api_key: str, model: str = "voyage-4", base_url: str | None = None) -> None:
        """A base URL includes its /v1."""
        self.model = model
        self.dimensions = 1024
        self.is_paid = True
        self._api_key = api_key
        self._base_url = base_url.rstrip("/") if base_url else None
        self._imported = False

    async def embed_passages(self, passages: Sequence[tuple[str, str]]) -> Embedded:
        texts = [f"{heading}\n\n{text}" if heading else text for heading, text in passages]
        return await self._embed(texts, "document")

    async def embed_query(self, text: str) -> Embedded:
        return await self._embed([text], "query")

    async def embed_texts(self, texts: Sequence[str]) -> Embedded:
        return await self._embed(texts, None)

    async def _embed(self, texts: Sequence[str], input_type: InputType) -> Embedded:
        # A key that can't go in a header would pass for a network fault, and be waited on for ever.
        if not re.fullmatch(r"[!-~]+", self._api_key):
            raise Hopeless(_BAD_KEY)
        if not self._imported:
            await asyncio.to_thread(importlib.import_module, "voyageai")
            self._imported = True
        vectors: list[list[list[float]]] = []
        tokens = 0
        # One empty text would fail its whole request.
        for batch in self._batches([storable(text) or " " for text in texts]):
            with model_call("embeddings", "voyageai", self.model) as span:
                reply = await self._request(list(batch), input_type)
                span.set_attribute("gen_ai.usage.input_tokens", reply.usage.total_tokens)
            vectors += [[vector] for vector in self._in_order(reply.data, len(batch))]
            tokens += reply.usage.total_tokens
        return Embedded(vectors, tokens)

    def _batches(self, texts: Sequence[str]) -> Iterator[tuple[str, ...]]:
        return constrained_batches(
            texts,
            _REQUEST_TOKENS.get(self.model, _OTHER_MODELS_REQUEST_TOKENS),
            REQUEST_TEXTS,
            # No token is shorter than a byte, so this is safe without fetching Voyage's tokenizer.
            get_len=lambda text: len(text.encode()) + _PREFIX_TOKENS,
            strict=False,
        )

    async def _request(self, texts: list[str], input_type: InputType) -> _Reply:
        import aiohttp
        from voyageai.api_resources import Embedding
        from voyageai.error import VoyageError

        try:
            # AsyncClient.embed wraps this call, but throws away each vector's index.
            response = await Embedding.acreate(  # type: ignore[no-untyped-call]
                input=texts,
                model=self.model,
                input_type=input_type,
                truncation=False,
                output_dimension=self.dimensions,
                api_key=self._api_key,
                base_url=self._base_url,
                request_timeout=_CONNECT_AND_TOTAL_SECONDS,
            )
            return _Reply.model_validate(response)
        except VoyageError as error:
            # The SDK's message holds the response body, which may echo the text.
            raise self._failure(error) from None
        except (aiohttp.ClientError, AttributeError, KeyError, TypeError, ValueError):
            # The SDK trips in these ways over a cut-off body, and over a 5xx that it doesn't know.
            raise Unavailable("Voyage's reply could not be read.") from None

    def _in_order(self, rows: Sequence[_Row], count: int) -> list[list[float]]:
        rows = sorted(rows, key=lambda row: row.index)
        if [row.index for row in rows] != list(range(count)):
            raise Unavailable(f"Voyage's {len(rows)} vectors don't match the {count} texts sent.")
        if any(len(row.embedding) != self.dimensions for row in rows):
            raise Hopeless(
                f'"{self.model}" does not give vectors of {self.dimensions} dimensions. '
                "Choose one that does, such as voyage-4."
            )
        try:
            return [normalised(row.embedding) for row in rows]
        except ValueError:
            raise Unavailable("Voyage returned an unusable vector.") from None

    def _failure(self, error: "VoyageError") -> Unavailable | Hopeless:
        status = error.http_status
        if status is None:
            return Unavailable("The connection to Voyage failed or timed out.")
        pause = retry_after(error.headers)
        if status == 429:
            return Unavailable("Voyage's rate limit was reached (429).", pause)
        if status in (200, 408) or status >= 500:
            return Unavailable(f"Voyage is overloaded or down ({status}).", pause)
        if status == 401:
            return Hopeless(_BAD_KEY)
        if status in (402, 403):
            return Hopeless(
                f"Voyage denied the request ({status}). "
                "Check the billing and permissions of the account behind JOURNEY_VOYAGE_API_KEY."
            )
        if status == 404:
            return Hopeless("Voyage was not found at its base URL, which has to end in /v1.")
        return Hopeless(
            f'Voyage rejected the request ({status}). Check that "{self.model}" is a Voyage model '
            f"with {self.dimensions} dimensions, and that no passage is longer than it can read."
        )
