import asyncio
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated
from uuid import UUID

from fastapi import Query, Response
from more_itertools import map_reduce
from pydantic import Field

from journey_contracts.documents import Chunk, innermost_heading
from journey_contracts.roles import Role
from journey_ingest.deps import Deps
from journey_ingest.documents.routes import visible_document
from journey_ingest.rendering.model import Contents, Drawing, SlideSize
from journey_ingest.slides import store
from journey_ingest.slides.citations import chunks_in, cited_slide
from journey_ingest.slides.marks import with_marks
from journey_ingest.slides.renderer import StoredFile
from journey_ingest.slides.schemas import (
    CutoutRequest,
    DocumentSlides,
    Slide,
    SlideArea,
    SlideFigure,
    SlideWithPassages,
    SlideWord,
)
from journey_ingest.slides.store import ReadVersion
from journey_runtime import Problem, Work, found, not_found
from journey_runtime.http import (
    MEMBER,
    STAFF,
    ConditionalContext,
    Context,
    RequestContext,
    Routes,
    etag_of,
    file_reply,
)
from journey_runtime.http.routes import SANDBOXED_IMAGE_HEADERS

routes = Routes("documents")

Version = Annotated[
    int | None, Query(ge=1, lt=2**31, description="By default the last whose file was read.")
]
Size = Annotated[SlideSize, Query(description="The longer side has 1,600 pixels, or 800.")]
Quotes = Annotated[
    list[Annotated[str, Field(max_length=1000)]] | None,
    Query(max_length=10, description="Words to mark on the picture, where they can be found."),
]

_PICTURE_REPLY = {
    "responses": file_reply("image/jpeg")["responses"]
    | {
        "204": {"description": "There is no picture to show."},
        "304": {"description": "It is the one that `If-None-Match` names."},
    }
}
_CAPTION = re.compile(r"^fig(?:ure|\.)? ?\d.{0,1000}", re.IGNORECASE | re.MULTILINE)
_UNCHANGING = "private, max-age=3600"
_REVALIDATED = "private, no-cache"
# A student's browser keeps nothing that it could show during an exam.
_NEVER_KEPT = "no-store"


@routes.get("/v1/documents/{document}/slides", STAFF)
async def list_slides(
    document: UUID,
    ctx: Context[Deps],
    version: Version = None,
    chunk: Annotated[
        UUID | None, Query(description="Take the last version that has this passage.")
    ] = None,
) -> DocumentSlides:
    """A deck's slides, with the hidden ones, or a PDF's pages. It draws none of them."""
    if chunk and version:
        raise Problem(422, "invalid-request", "Give a version or a passage, and not both.")
    async with ctx.work() as work:
        if chunk:
            read: ReadVersion | None = (await cited_slide(work, ctx, document, chunk)).version
        else:
            read = await _visible_version(work, ctx, document, version)
        if read is None:
            return DocumentSlides()
        chunks = _by_slide(await chunks_in(work, document, read))
    file = StoredFile(ctx.institution, read.sha256)
    contents = await ctx.deps.renderer.contents(file)
    return DocumentSlides(
        version=read.version,
        in_use=read.in_use,
        unit=contents.unit,
        notice=ctx.deps.renderer.notice(file, contents),
        slides=tuple(
            _slide(document, read, contents, number, chunks.get(number, ()))
            for number in range(1, contents.count + 1)
        ),
    )


@routes.get("/v1/documents/{document}/slides/{number}", STAFF)
async def get_slide(
    document: UUID, number: int, ctx: Context[Deps], version: Version = None
) -> SlideWithPassages:
    async with ctx.work() as work:
        read = found(await _visible_version(work, ctx, document, version), "slide")
        chunks = await chunks_in(work, document, read)
    contents = await _contents_with(ctx, read, number)
    passages = tuple(chunk for chunk in chunks if chunk.number == number)
    slide = _slide(document, read, contents, number, passages)
    return SlideWithPassages(**dict(slide), passages=passages)


@routes.get(
    "/v1/documents/{document}/slides/{number}/picture", STAFF, json=False, openapi=_PICTURE_REPLY
)
async def get_slide_picture(
    document: UUID,
    number: int,
    ctx: Context[Deps],
    version: Version = None,
    size: Size = SlideSize.FULL,
    quote: Quotes = None,
) -> Response:
    """The first request for a deck's picture takes some seconds, while the deck is drawn."""
    async with ctx.work() as work:
        read = found(await _visible_version(work, ctx, document, version), "slide")
    await _contents_with(ctx, read, number)
    return await _picture(ctx, read, number, size, quote, _UNCHANGING if version else _REVALIDATED)


@routes.get("/v1/documents/{document}/slides/{number}/words", STAFF)
async def list_slide_words(
    document: UUID, number: int, ctx: Context[Deps], version: Version = None
) -> list[SlideWord]:
    """Where its typed words are on its picture. Without LibreOffice, a deck's slide has none."""
    async with ctx.work() as work:
        read = found(await _visible_version(work, ctx, document, version), "slide")
    await _contents_with(ctx, read, number)
    words = await ctx.deps.renderer.words(StoredFile(ctx.institution, read.sha256), number)
    return [
        SlideWord(text=word.text, after=word.after, box=SlideArea(**word.box._asdict()))
        for word in words
        if word.box.area > 0
    ]


@routes.get(
    "/v1/documents/{document}/chunks/{chunk}/picture", MEMBER, json=False, openapi=_PICTURE_REPLY
)
async def get_passage_picture(
    document: UUID,
    chunk: UUID,
    ctx: Context[Deps],
    size: Size = SlideSize.FULL,
    quote: Quotes = None,
) -> Response:
    """The slide or page that a passage is on.

    Staff also get that of a passage which is gone, from the last version that had it. A student
    gets only that of a passage which is released to them.
    """
    async with ctx.work() as work:
        read, number = await cited_slide(work, ctx, document, chunk)
    if not number:
        return Response(status_code=204)
    contents = await _contents_with(ctx, read, number)
    if ctx.caller.role is not Role.STUDENT:
        return await _picture(ctx, read, number, size, quote, _REVALIDATED)
    if number in contents.hidden:
        raise not_found("passage")
    # Marks would tell of words that the page covers up.
    return await _picture(ctx, read, number, size, None, _NEVER_KEPT)


@routes.get("/v1/documents/{document}/figures", STAFF)
async def list_figures(
    document: UUID, ctx: Context[Deps], version: Version = None
) -> list[SlideFigure]:
    """The pictures on its slides or pages, without logos and without those of hidden slides."""
    async with ctx.work() as work:
        if (read := await _visible_version(work, ctx, document, version)) is None:
            return []
        chunks = _by_slide(await chunks_in(work, document, read))
    file = StoredFile(ctx.institution, read.sha256)
    contents = await ctx.deps.renderer.contents(file)
    if contents.unit is None:
        return []
    captions = {
        number: lines
        for number, on_slide in chunks.items()
        if number and (lines := _CAPTION.findall("\n".join(chunk.text for chunk in on_slide)))
    }
    return [
        SlideFigure(
            number=figure.number,
            box=SlideArea(**figure.box._asdict()),
            caption=figure.caption or _title_of(chunks.get(figure.number, ())),
        )
        for figure in await ctx.deps.renderer.figures(file, captions)
        if figure.number not in contents.hidden
    ]


@routes.post(
    "/v1/documents/{document}/slides/{number}/cutouts",
    STAFF,
    json=False,
    openapi=file_reply("image/png", "image/jpeg"),
)
async def cut_out_figure(
    document: UUID,
    number: int,
    body: CutoutRequest,
    ctx: ConditionalContext[Deps],
    version: Version = None,
) -> Response:
    """A part of a slide as a new picture, which holds nothing of what is covered.

    It is not stored. To use it in a question, add it to the course's images. `If-Match` may give
    the `ETag` of the full picture on which the covers were placed.
    """
    async with ctx.work() as work:
        read = found(await _visible_version(work, ctx, document, version), "slide")
    if number in (await _contents_with(ctx, read, number)).hidden:
        detail = "This slide is hidden, so students may not see it. Unhide it, and upload it again."
        raise Problem(409, "hidden-slide", detail)
    file = StoredFile(ctx.institution, read.sha256)
    # A slide that has been drawn another way since may not have its labels under the covers.
    ctx.require_unchanged(_etag(await ctx.deps.renderer.picture(file, number, SlideSize.FULL)))
    covers = [cover.as_box() for cover in body.covers]
    cutout = await ctx.deps.renderer.cut_out(
        file, number, body.crop.as_box(), covers, body.numbered
    )
    if cutout is None:
        raise Problem(422, "no-image", "This slide has no picture to cut from.")
    return Response(cutout.data, media_type=cutout.media_type)


async def _visible_version(
    work: Work, ctx: RequestContext, document: UUID, version: int | None
) -> ReadVersion | None:
    """None if no version is named, and none has been read."""
    await visible_document(work, ctx, document)
    read = await store.read_version(work, document, version)
    if version and read is None:
        raise Problem(404, "not-found", "The document has no such version, or it was never read.")
    return read


async def _contents_with(ctx: RequestContext[Deps], read: ReadVersion, number: int) -> Contents:
    contents = await ctx.deps.renderer.contents(StoredFile(ctx.institution, read.sha256))
    if not 1 <= number <= contents.count:
        unit = contents.unit or "slide"
        raise Problem(404, "not-found", f"The document has no {unit} {number}.")
    return contents


def _slide(
    document: UUID, read: ReadVersion, contents: Contents, number: int, chunks: Sequence[Chunk]
) -> Slide:
    return Slide(
        number=number,
        title=_title_of(chunks),
        hidden=number in contents.hidden,
        chunks=tuple(chunk.id for chunk in chunks),
        picture_url=f"/v1/documents/{document}/slides/{number}/picture?version={read.version}",
    )


def _by_slide(chunks: Sequence[Chunk]) -> dict[int, list[Chunk]]:
    return map_reduce(chunks, lambda chunk: chunk.number)


def _title_of(chunks: Sequence[Chunk]) -> str:
    return innermost_heading(chunks[0].heading) if chunks else ""


def _etag(picture: Path, quotes: Sequence[str] | None = None) -> str:
    return etag_of(picture.name, quotes)


async def _picture(
    ctx: RequestContext[Deps],
    read: ReadVersion,
    number: int,
    size: SlideSize,
    quotes: Sequence[str] | None,
    caching: str,
) -> Response:
    file = StoredFile(ctx.institution, read.sha256)
    cached = await ctx.deps.renderer.picture(file, number, size)
    etag = f'"{_etag(cached, quotes)}"'
    if caching == _UNCHANGING and Drawing.PICTURES_ONLY in cached.name:
        # The whole slide may take its place at any time.
        caching = _REVALIDATED
    headers = SANDBOXED_IMAGE_HEADERS | {"Cache-Control": caching, "ETag": etag}
    if etag in ctx.request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    picture = await asyncio.to_thread(cached.read_bytes)
    if not picture:
        return Response(status_code=204)
    if quotes:
        words = await ctx.deps.renderer.words(file, number)
        picture = await asyncio.to_thread(with_marks, picture, words, quotes)
    return Response(picture, media_type="image/jpeg", headers=headers)
