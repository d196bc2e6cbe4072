"""What the commands that need no stack share: their input, and a way to ask Claude."""

import asyncio
import json
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn

from pydantic import Field, ValidationError

from journey_contracts.base import Model, derived_id
from journey_contracts.documents import Chunk, DocumentKind, Place
from journey_contracts.token_count import count_tokens
from journey_llm.client import LlmClient
from journey_llm.requests import Llm, LlmRequest, T
from journey_runtime import Hopeless, Unavailable
from journey_runtime.failures.retries import backoff_seconds
from journey_runtime.failures.validation import invalid_fields
from journey_runtime.terminal import note

MOST_BYTES = 200 * 1024**2
# Someone is waiting at a terminal, so an outage is not waited out as a service would.
_TRIES_IN_AN_OUTAGE = 6
_CURE = "Give it the output of `journey ingest parse FILE --json`."


class _PrintedChunk(Place):
    text: str
    emphasis: tuple[str, ...] = ()
    local_start: int | None = Field(default=None, ge=0)


class ParsedFile(Model):
    printed: tuple[_PrintedChunk, ...] = Field(alias="chunks")
    kind: DocumentKind = DocumentKind.LECTURE
    slug: str | None = None
    slice_token_start: int = Field(default=0, ge=0)

    def identified(self) -> list[Chunk]:
        return [
            Chunk(id=derived_id(at), position=at, tokens=count_tokens(chunk.text), **dict(chunk))
            for at, chunk in enumerate(self.printed)
        ]


def refuse(cause: str) -> NoReturn:
    note(cause)
    raise SystemExit(2)


def read_json(source: str) -> str:
    """From a file, or from standard input for "-". PowerShell saves and pipes UTF-16 or a BOM."""
    name = "Standard input" if source == "-" else source
    try:
        with sys.stdin.buffer if source == "-" else Path(source).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            refuse(f"{name} is over the limit of {MOST_BYTES // 1024**2} MB.")
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        refuse(f"{name} can't be opened: {error.strerror}.")
    except UnicodeDecodeError:
        refuse(f"{name} is not JSON in UTF-8 or UTF-16.")


def read_parsed(source: str) -> ParsedFile:
    text = read_json(source)
    if not text.strip():
        refuse(f"The input is empty. {_CURE}")
    try:
        return ParsedFile.model_validate_json(text)
    except ValidationError as error:
        refuse(f"The input is not a parsed file ({invalid_fields(error)}). {_CURE}")


def patient_llm(client: LlmClient) -> Llm:
    return partial(_ask_patiently, client)


async def _ask_patiently(client: LlmClient, request: LlmRequest[T]) -> T:
    for failures in range(_TRIES_IN_AN_OUTAGE):
        try:
            return (await client.ask(request)).value
        except Unavailable as outage:
            cause = str(outage)
            note(f"{cause} Trying again.")
            await asyncio.sleep(backoff_seconds(outage, failures))
    raise Hopeless(f"{cause} Try later, or unset JOURNEY_ANTHROPIC_API_KEY to do without Claude.")
