"""What a teacher types or pastes into the editor, read as a question file would be."""

import asyncio
import re
from uuid import UUID

from pydantic import Field

from journey_contracts.base import UUID_PATTERN, Model
from journey_contracts.items import MOST_IMAGES, Image, ItemText, with_placed
from journey_contracts.rich_text import RichText, plain_text
from journey_item_bank.formats.pasted import read_pasted
from journey_item_bank.images import images_by_id, keep_images
from journey_runtime import Problem
from journey_runtime.http import STAFF, Context, Routes
from journey_school.courses import require_course

routes = Routes("items")

# Word's clipboard holds its images, and some hundred times more markup than text.
_MOST_BYTES = 16 * 1024**2
_STORED_IMAGE = re.compile(rf"/v1/courses/({UUID_PATTERN})/images/({UUID_PATTERN})")


class TextToRead(Model):
    html: str = ""
    text: str = Field(default="", max_length=100_000)
    """It is read if there is no HTML."""
    typed: bool = False
    """It means just what it says, so that `$$` begins no formula and an underlined < is no ≤."""
    find_question: bool = False


class TextReading(Model):
    text: str
    rich_text: RichText
    images: tuple[Image, ...]
    """Those that it places. They are now the course's."""
    question: ItemText | None
    """If one was asked for, and the text is one question with lettered options."""
    remarks: list[str]
    """What could not be read faithfully."""


@routes.post("/v1/courses/{course}/text-readings", STAFF, largest_body=_MOST_BYTES)
async def read_text(course: UUID, body: TextToRead, ctx: Context) -> TextReading:
    """Makes rich text of HTML, such as Word's clipboard. It stores nothing but its images."""
    await require_course(ctx, course)
    named = {(UUID(home), UUID(image)) for home, image in _STORED_IMAGE.findall(body.html)}
    if len(named) > MOST_IMAGES:
        raise Problem(422, "too-many-images", f"A question holds at most {MOST_IMAGES} images.")
    homes = {home for home, _ in named if ctx.caller.may_see(home)}
    async with ctx.work() as work:
        stored = await images_by_id(work, homes, [image for _, image in named])

    def fetch(address: str) -> bytes | None:
        place = _STORED_IMAGE.search(address)
        image = place and stored.get(UUID(place[2]))
        return image.data if image else None

    pasted = await asyncio.to_thread(
        read_pasted, body.html, body.text, fetch, typed=body.typed, find_question=body.find_question
    )
    own = {image for home, image in named if home == course and image in stored}
    async with ctx.work() as work:
        await keep_images(work, course, [image for image in pasted.images if image.id not in own])
    return TextReading(
        text=plain_text(pasted.blocks),
        rich_text=pasted.blocks,
        images=with_placed((), [pasted.blocks]),
        question=pasted.question,
        remarks=pasted.remarks,
    )
