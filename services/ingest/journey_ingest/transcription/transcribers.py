"""Who reads a document's pictures: a language model where there is a key, or else OCR."""

import asyncio
import json
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from more_itertools import chunked

from journey_contracts.base import Model
from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import Place
from journey_ingest.parsing.model import ParsedDocument, SavedPicture
from journey_ingest.parsing.ocr import OCR_NAME
from journey_ingest.parsing.warnings import UNOPENED_PICTURE
from journey_ingest.rendering.model import Diagrams
from journey_ingest.transcription.diagrams import find_diagrams, over_the_cap
from journey_ingest.transcription.merge import with_transcripts
from journey_llm.client import LlmClient
from journey_llm.metering import MeteredLlm
from journey_llm.requests import Image, LlmRequest
from journey_runtime import Hopeless, JobRun, Unavailable

_AT_ONCE = 4
_REPLY_TOKENS = 8_000
# Each try parses the file again.
_SECONDS_BETWEEN_TRIES = 30
_PROMPT = Path(__file__).with_name("prompt.md").read_text(encoding="utf-8")


class Original(NamedTuple):
    """What can be done with a stored file."""

    parse: Callable[[Path | None], Awaitable[ParsedDocument]]
    """Given a folder, it saves there the slides that are all picture, and leaves them unread."""
    save_diagrams: Callable[[Path, frozenset[int], int], Awaitable[Diagrams]]


class PictureReply(Model):
    lines: tuple[str, ...]
    diagram: str

    @property
    def transcript(self) -> tuple[str, ...]:
        """A description is marked, so that nobody takes it for the teacher's own words."""
        return (*self.lines, f"Diagram: {self.diagram}") if self.diagram.strip() else self.lines


class Transcribed(NamedTuple):
    document: ParsedDocument
    unread: frozenset[int] = frozenset()
    """The slides or pages with a picture that Claude should have read and did not."""
    outage: Unavailable | None = None
    """Why some of them have to be read later, as when the budget is spent."""


class PictureTranscriber(Protocol):
    async def read(
        self, run: JobRun, original: Original, document: Subject, watched: Subject | None
    ) -> Transcribed:
        """Progress is reported on `watched`, and costs go to the document."""

    def can_read_again(self, chunk: Place) -> bool: ...


def read_by_llm(chunk: Place) -> bool:
    return chunk.transcribed_by not in (None, OCR_NAME)


class OcrTranscriber:
    """The parser runs Tesseract by itself, where that is installed."""

    async def read(
        self, run: JobRun, original: Original, document: Subject, watched: Subject | None
    ) -> Transcribed:
        return Transcribed(await original.parse(None))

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
        self, run: JobRun, original: Original, document: Subject, watched: Subject | None
    ) -> Transcribed:
        """A picture that can't be read costs only itself. Only a file with no text waits."""
        with tempfile.TemporaryDirectory(prefix="journey-") as scratch:
            folder = Path(scratch)
            parsed = await original.parse(folder)
            save = partial(original.save_diagrams, folder)
            diagrams, faults = await find_diagrams(parsed, save, self.most_pictures)
            pictures = [*parsed.pictures, *diagrams]
            if not pictures and not faults:
                return Transcribed(parsed)
            distinct = list({picture.file: picture for picture in pictures}.values())
            llm = MeteredLlm(self.client, run, document)
            replies = await self._ask(llm, distinct[: self.most_pictures], folder, watched)
        transcripts = {}
        outage = None
        for picture in pictures:
            match reply := replies.get(picture.file):
                case PictureReply():
                    transcripts[picture] = reply.transcript
                case Unavailable():
                    pause = max(reply.retry_after or 0, _SECONDS_BETWEEN_TRIES)
                    outage = Unavailable(str(reply), pause)
                    faults.append(
                        (picture, f"a picture will be read later ({str(reply).rstrip('.')}).")
                    )
                case Hopeless():
                    faults.append((picture, f"the picture was not read. {reply}"))
                case None:
                    faults.append((picture, over_the_cap(self.most_pictures)))
        if outage and not parsed.chunks:
            raise outage
        merged = await asyncio.to_thread(with_transcripts, parsed, transcripts, self.model, faults)
        unread = frozenset(place.number for place, fault in faults if fault != UNOPENED_PICTURE)
        return Transcribed(merged, unread, outage)

    async def _ask(
        self,
        llm: MeteredLlm,
        pictures: Sequence[SavedPicture],
        folder: Path,
        watched: Subject | None,
    ) -> dict[str, PictureReply | Hopeless | Unavailable]:
        """By file. Once there is an outage, only replies that have been paid for are looked up."""
        replies: dict[str, PictureReply | Hopeless | Unavailable] = {}
        outage: Unavailable | None = None

        async def ask(picture: SavedPicture) -> None:
            nonlocal outage
            request = await asyncio.to_thread(self._request, picture, folder)
            try:
                if outage:
                    replies[picture.file] = await llm.cached(request) or outage
                else:
                    replies[picture.file] = await llm(request)
            except Hopeless as fault:
                replies[picture.file] = fault
            except Unavailable as fault:
                replies[picture.file] = outage = fault

        for group in chunked(pictures, _AT_ONCE):
            if watched:
                await _report_progress(llm.run, watched, len(replies), len(pictures))
            # Each call is let finish, as one that is cut short is paid for and lost.
            for error in await asyncio.gather(*map(ask, group), return_exceptions=True):
                if error:
                    raise error
        return replies

    def _request(self, picture: SavedPicture, folder: Path) -> LlmRequest[PictureReply]:
        data = (folder / picture.file).read_bytes()
        return LlmRequest(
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
