"""Renders a slide when it is first asked for, and only once however many ask."""

import asyncio
import logging
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from pydantic import TypeAdapter

from journey_files.documents.model import UnreadableDocument
from journey_ingest.originals import name_of
from journey_ingest.parsing.subprocess_runner import run_in_subprocess
from journey_ingest.rendering import requests
from journey_ingest.rendering.model import (
    CONTENTS_FILE,
    FIGURES_FILE,
    PDF_FILE,
    RENDERER_VERSION,
    Box,
    Contents,
    Drawing,
    PlacedFigure,
    PlacedWord,
    SlideSize,
)
from journey_ingest.settings import IngestSettings
from journey_ingest.slides.cache import SlideCache
from journey_runtime import Unavailable
from journey_runtime.service import Files

log = logging.getLogger(__name__)

# Starting a process costs as much as drawing a few pages.
_PAGES_AT_ONCE = 4
# For this long, a file that could not be rendered is not tried again.
_FAILURE_SECONDS = 900
_WORDS = TypeAdapter(list[PlacedWord])
_FIGURES = TypeAdapter(list[PlacedFigure])
_PICTURES_ONLY = "Only each slide's own pictures are shown with its text, because"
_NOT_INSTALLED = (
    f"{_PICTURES_ONLY} LibreOffice is not installed. To see whole slides, ask whoever runs the "
    "server to install it. On Debian or Ubuntu, the package is libreoffice-impress."
)
_NOT_CONVERTED = (
    f"{_PICTURES_ONLY} LibreOffice could not draw this file. To see whole slides, save it as a "
    "PDF and upload that as its next version."
)

MakeRequest = Callable[..., requests.RenderRequest]


class StoredFile(NamedTuple):
    institution: UUID
    sha256: str

    @property
    def key(self) -> str:
        return f"{self.institution}-{self.sha256}-{RENDERER_VERSION}"


class CutoutFile(NamedTuple):
    data: bytes
    media_type: str


class SlideRenderer:
    def __init__(self, settings: IngestSettings, originals: Files) -> None:
        self._settings = settings
        self._originals = originals
        self._cache = SlideCache(settings.slide_cache, settings.slide_cache_megabytes * 1024**2)
        # Those under way, and those that have lately failed.
        self._renders: dict[tuple[StoredFile, str], asyncio.Task[None]] = {}
        # As with jobs, one school can't take every slot.
        self._slots = asyncio.Semaphore(settings.job_slots + 1)
        self._school_slots: dict[UUID, asyncio.Semaphore] = defaultdict(
            partial(asyncio.Semaphore, settings.job_slots)
        )

    async def aclose(self) -> None:
        for render in self._renders.values():
            render.cancel()
        await asyncio.gather(*self._renders.values(), return_exceptions=True)

    async def contents(self, file: StoredFile) -> Contents:
        listed = await self._cached(file, CONTENTS_FILE, CONTENTS_FILE, requests.ListContents)
        return Contents.model_validate_json(listed.read_bytes())

    def notice(self, file: StoredFile, contents: Contents) -> str | None:
        """Why slides are not drawn whole, as far as is known without trying."""
        if contents.unit != "slide" or self._cache.find(file.key, PDF_FILE):
            return None
        if shutil.which(self._settings.libreoffice) is None:
            return _NOT_INSTALLED
        conversion = self._renders.get((file, PDF_FILE))
        return _NOT_CONVERTED if conversion and conversion.done() else None

    async def picture(self, file: StoredFile, number: int, size: SlideSize) -> Path:
        """A JPEG file, or an empty one if there is nothing to show."""
        return await self._drawn(file, number, lambda drawing: drawing.picture_file(number, size))

    async def words(self, file: StoredFile, number: int) -> list[PlacedWord]:
        placed = await self._drawn(file, number, lambda drawing: drawing.words_file(number))
        return _WORDS.validate_json(placed.read_bytes())

    async def figures(
        self, file: StoredFile, captions: Mapping[int, Sequence[str]]
    ) -> list[PlacedFigure]:
        """None are found in a deck that LibreOffice has not drawn."""
        pdf = None
        if (await self.contents(file)).unit == "page" or (pdf := await self._converted(file)):
            find = partial(requests.FindFigures, captions=captions)
            listed = await self._cached(file, FIGURES_FILE, FIGURES_FILE, find, pdf)
            return _FIGURES.validate_json(listed.read_bytes())
        return []

    async def cut_out(
        self, file: StoredFile, number: int, crop: Box, covers: Sequence[Box], numbered: bool
    ) -> CutoutFile | None:
        """None if the slide has no picture."""
        shown = await self.picture(file, number, SlideSize.FULL)
        if not shown.stat().st_size:
            return None
        cut = partial(requests.CutOut, crop=crop, covers=covers, numbered=numbered)
        source = None
        if (await self.contents(file)).unit == "page" or (source := await self._converted(file)):
            make = partial(cut, number=number)
        else:
            source = shown
            make = partial(cut, number=None)
        async with self._rendered(file, make, source) as (folder, name):
            media_type = "image/png" if name.endswith(".png") else "image/jpeg"
            return CutoutFile((folder / name).read_bytes(), media_type)

    async def _drawn(self, file: StoredFile, number: int, name: Callable[[Drawing], str]) -> Path:
        if cached := self._cache.find(file.key, name(Drawing.WHOLE)):
            return cached
        contents = await self.contents(file)
        first = number - (number - 1) % _PAGES_AT_ONCE
        numbers = tuple(range(first, min(first + _PAGES_AT_ONCE, contents.count + 1)))
        pdf = None
        if contents.unit == "page" or (pdf := await self._converted(file)):
            draw = partial(requests.DrawPages, numbers=numbers)
            return await self._cached(file, name(Drawing.WHOLE), f"pages {first}", draw, pdf)
        lay_out = partial(requests.DrawOwnPictures, numbers=numbers)
        return await self._cached(file, name(Drawing.PICTURES_ONLY), f"pictures {first}", lay_out)

    async def _converted(self, file: StoredFile) -> Path | None:
        if program := shutil.which(self._settings.libreoffice):
            convert = partial(requests.ConvertDeck, program=program)
            with suppress(UnreadableDocument):
                return await self._cached(file, PDF_FILE, PDF_FILE, convert)
        return self._cache.find(file.key, PDF_FILE)

    async def _cached(
        self, file: StoredFile, name: str, step: str, make: MakeRequest, source: Path | None = None
    ) -> Path:
        """`step` names the render that writes the file, from `source` or else the original."""
        if cached := self._cache.find(file.key, name):
            return cached
        if (file, step) not in self._renders:
            self._renders[file, step] = asyncio.create_task(self._render(file, step, make, source))
        # It goes on if the reader leaves, who will probably be back.
        await asyncio.shield(self._renders[file, step])
        if cached := self._cache.find(file.key, name):
            return cached
        raise Unavailable("the slide's picture was deleted as soon as it was drawn")

    async def _render(
        self, file: StoredFile, step: str, make: MakeRequest, source: Path | None
    ) -> None:
        forget = partial(self._renders.pop, (file, step))
        has_failed = False
        try:
            async with self._rendered(file, make, source) as (folder, _):
                await asyncio.to_thread(self._cache.keep, file.key, folder)
        except UnreadableDocument:
            has_failed = True
            asyncio.get_running_loop().call_later(_FAILURE_SECONDS, forget)
            raise
        finally:
            if not has_failed:
                forget()

    @asynccontextmanager
    async def _rendered(
        self, file: StoredFile, make: MakeRequest, source: Path | None
    ) -> AsyncIterator[tuple[Path, str]]:
        """The folder that the request has written in, and its reply."""
        seconds = self._settings.parse_seconds
        megabytes = self._settings.parse_megabytes
        try:
            async with (
                self._school_slots[file.institution],
                self._slots,
                nullcontext(source) if source else self._originals.open(name_of(*file)) as path,
                self._cache.scratch_folder() as folder,
            ):
                request = make(path=path, folder=folder, seconds=seconds, megabytes=megabytes)
                yield folder, await run_in_subprocess(request)
        except (RuntimeError, OSError) as error:
            log.warning("a slide could not be drawn: %s", error)
            raise Unavailable("the slide could not be drawn just now") from error
