"""Who reads a document's pictures: a language model where there is a key, or else OCR."""

import asyncio
import json
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from more_itertools import chunked

from journey_contracts.base import Model
from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Place
from journey_ingest.parsing.model import ParsedDocument, SavedPicture
from journey_ingest.parsing.ocr import OCR_NAME
from journey_ingest.transcription.merge import with_transcripts
from journey_llm.client import LlmClient
from journey_llm.metering import MeteredLlm
from journey_llm.requests import Image, Llm, LlmRequest
from journey_runtime import Hopeless, JobRun

_AT_ONCE = 4
_REPLY_TOKENS = 8_000
_PROMPT = Path(__file__).with_name("prompt.md").read_text(encoding="utf-8")

Parse = Callable[[Path | None], Awaitable[ParsedDocument]]
"""Parses the file. Given a folder, it saves the pictures there, and leaves them unread."""


class PictureReply(Model):
    lines: tuple[str, ...]
    diagram: str

    @property
    def transcript(self) -> tuple[str, ...]:
        """A description is marked, so that nobody takes it for the teacher's own words."""
        return (*self.lines, f"Diagram: {self.diagram}") if self.diagram.strip() else self.lines


class Transcribed(NamedTuple):
    document: ParsedDocument
    unread: tuple[SavedPicture, ...]
    """Those that got no usable reply, or were past the cap."""


class PictureTranscriber(Protocol):
    async def read(
        self, run: JobRun, parse: Parse, document: Subject, watched: Subject
    ) -> Transcribed:
        """Progress is reported on `watched`, and costs go to the document."""

    def can_read_again(self, chunk: Place) -> bool: ...


def read_by_llm(chunk: Place) -> bool:
    return chunk.transcribed_by not in (None, OCR_NAME)


class OcrTranscriber:
    """The parser runs Tesseract by itself, where that is installed."""

    async def read(
        self, run: JobRun, parse: Parse, document: Subject, watched: Subject
    ) -> Transcribed:
        return Transcribed(await parse(None), ())

    def can_read_again(self, chunk: Place) -> bool:
        return not read_by_llm(chunk)


@dataclass(frozen=True)
class LlmTranscriber:
    client: LlmClient
    model: str
    most_pictures: int

    def can_read_again(self, chunk: Place) -> bool:
        return True

    async def read(
        self, run: JobRun, parse: Parse, document: Subject, watched: Subject
    ) -> Transcribed:
        """A picture that can't be read costs only itself. An outage is raised, to be waited out."""
        llm = MeteredLlm(self.client, run, document)
        with tempfile.TemporaryDirectory(prefix="journey-") as scratch:
            folder = Path(scratch)
            parsed = await parse(folder)
            if not parsed.pictures:
                return Transcribed(parsed, ())
            most = self.most_pictures
            distinct = list({picture.file: picture for picture in parsed.pictures}.values())
            chosen = distinct[:most]
            over_cap = f"not read, as Claude reads at most {most} pictures of one document."
            faults = {picture.file: over_cap for picture in distinct[most:]}
            transcripts = {}
            for number, group in enumerate(chunked(chosen, _AT_ONCE)):
                await _report_progress(run, watched, number * _AT_ONCE, len(chosen))
                # Each call is let finish, as one that is cut short is paid for and lost.
                calls = (self._transcribe(llm, picture, folder) for picture in group)
                replies = await asyncio.gather(*calls, return_exceptions=True)
                for picture, reply in zip(group, replies, strict=True):
                    if isinstance(reply, Hopeless):
                        faults[picture.file] = f"the picture was not read. {reply}"
                    elif isinstance(reply, BaseException):
                        raise reply
                    else:
                        transcripts[picture.file] = reply.transcript
        merged = await asyncio.to_thread(with_transcripts, parsed, transcripts, self.model, faults)
        unread = tuple(picture for picture in parsed.pictures if picture.file in faults)
        return Transcribed(merged, unread)

    async def _transcribe(self, llm: Llm, picture: SavedPicture, folder: Path) -> PictureReply:
        data = await asyncio.to_thread((folder / picture.file).read_bytes)
        request = LlmRequest(
            system=_PROMPT,
            user=json.dumps({"task": "Transcribe the picture."}),
            # As a hint, so that a picture under a new title is not paid for again.
            hints=json.dumps({"heading": picture.heading}, ensure_ascii=False),
            images=(Image("image/png" if picture.file.endswith(".png") else "image/jpeg", data),),
            reply=PictureReply,
            max_tokens=_REPLY_TOKENS,
            model=self.model,
            effort="low",
        )
        return await llm(request)


async def _report_progress(run: JobRun, watched: Subject, done: int, total: int) -> None:
    progress = ProgressReported(
        subject=watched,
        stage="ingest",
        state=Progress.RUNNING,
        done=done,
        total=total,
        detail="Claude is reading the pictures.",
    )
    async with run.work() as work:
        work.publish(progress)
