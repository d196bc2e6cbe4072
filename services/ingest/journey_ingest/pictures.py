"""Claude reads the slides and pages that are all picture."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from journey_contracts.base import Model
from journey_ingest.parsing.parsed import ParsedDocument, Picture, Unreadable
from journey_ingest.parsing.remarks import Remarks
from journey_ingest.parsing.transcripts import with_transcripts
from journey_llm.requests import Image, Llm, LlmRequest
from journey_runtime import Hopeless

_AT_ONCE = 4
_REPLY_TOKENS = 8_000

# Takes how many pictures have been read, and how many there are.
OnProgress = Callable[[int, int], Awaitable[None]]


class PictureReply(Model):
    lines: tuple[str, ...]
    diagram: str

    @property
    def transcript(self) -> tuple[str, ...]:
        """A description is marked, so that nobody takes it for the teacher's own words."""
        return (*self.lines, f"Diagram: {self.diagram}") if self.diagram.strip() else self.lines


class Transcribed(NamedTuple):
    document: ParsedDocument
    unread: tuple[Picture, ...]
    """Those that got no usable reply, or were past the cap."""


async def transcribe(
    parsed: ParsedDocument, folder: Path, ask: Llm, model: str, most: int, tell: OnProgress
) -> Transcribed:
    """A picture that Claude can't read costs only itself. An outage is raised, to be waited out."""
    distinct = list({picture.file: picture for picture in parsed.pictures}.values())
    chosen = distinct[:most]
    over_cap = f"not read, as Claude reads at most {most} pictures of one document."
    faults = {picture.file: over_cap for picture in distinct[most:]}
    transcripts = {}
    for start in range(0, len(chosen), _AT_ONCE):
        await tell(start, len(chosen))
        group = chosen[start : start + _AT_ONCE]
        # Each call is let finish, as one that is cut short is paid for and lost.
        replies = await asyncio.gather(
            *(_read(picture, folder, ask, model) for picture in group), return_exceptions=True
        )
        for picture, reply in zip(group, replies, strict=True):
            if isinstance(reply, Hopeless):
                faults[picture.file] = f"the picture was not read. {reply}"
            elif isinstance(reply, BaseException):
                raise reply
            else:
                transcripts[picture.file] = reply.transcript
    return await asyncio.to_thread(_joined, parsed, transcripts, faults, model)


async def _read(picture: Picture, folder: Path, ask: Llm, model: str) -> PictureReply:
    data = await asyncio.to_thread((folder / picture.file).read_bytes)
    question = LlmRequest(
        system=_prompt(),
        user=json.dumps({"task": "Transcribe the picture."}),
        # As a hint, so that a picture under a new title is not paid for again.
        hints=json.dumps({"heading": picture.heading}, ensure_ascii=False),
        images=(Image("image/png" if picture.file.endswith(".png") else "image/jpeg", data),),
        reply=PictureReply,
        max_tokens=_REPLY_TOKENS,
        model=model,
        effort="low",
    )
    return await ask(question)


def _joined(
    parsed: ParsedDocument,
    transcripts: dict[str, tuple[str, ...]],
    faults: dict[str, str],
    model: str,
) -> Transcribed:
    read = tuple(picture for picture in parsed.pictures if picture.file not in faults)
    unread = tuple(picture for picture in parsed.pictures if picture.file in faults)
    remarks = Remarks()
    for picture in unread:
        remarks.add_at(picture, faults[picture.file])
    warnings = (*parsed.warnings, *remarks.worded())
    if not read and not parsed.chunks:
        raise Unreadable(f"The file has only pictures, and none was read. {warnings[-1]}")
    readable = parsed.model_copy(update={"pictures": read, "warnings": warnings})
    return Transcribed(with_transcripts(readable, transcripts, model), unread)


@cache
def _prompt() -> str:
    return files("journey_ingest").joinpath("picture_prompt.md").read_text(encoding="utf-8")
