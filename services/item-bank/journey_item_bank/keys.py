"""Marking the key of a draft that came without one."""

from typing import Annotated
from uuid import UUID

from pydantic import StringConstraints

from journey_contracts.base import Model
from journey_contracts.items import LETTERS
from journey_item_bank import bank, store
from journey_item_bank.contents import UnkeyedContent
from journey_item_bank.views import Item, described, visible
from journey_runtime import Problem, Work
from journey_runtime.http import STAFF, ConditionalContext, IdempotentContext, Routes

routes = Routes("items")


class MarkedKey(Model):
    version: int
    """The version that you read, which must still be the latest."""
    letter: Annotated[str, StringConstraints(pattern="^[A-Za-z]$", to_upper=True)]


@routes.post("/v1/items/{item}/key", STAFF, status=201)
async def mark_key(
    item: UUID, body: MarkedKey, ctx: IdempotentContext, update: ConditionalContext
) -> Item:
    """For a draft that needs a key. It makes a new version, which waits for review."""

    async def create(work: Work) -> Item:
        await store.lock_bank(work)
        latest = (await visible(work, ctx, item))[-1]
        if latest.version != body.version:
            detail = f"The latest version is {latest.version}. Read that one first."
            raise Problem(409, "item-has-changed", detail)
        update.require_unchanged(described(latest).etag)
        if not isinstance(latest.content, UnkeyedContent):
            raise Problem(409, "has-a-key", "It has a key already. Edit the question to change it.")
        place = LETTERS.index(body.letter)
        if place >= len(latest.content.options):
            raise Problem(422, "no-such-option", f"The question has no option {body.letter}.")
        content = latest.content.with_key(place)
        return described(await bank.revise(work, latest, content, UUID(ctx.caller.sub)))

    return await ctx.idempotent(body, create)
