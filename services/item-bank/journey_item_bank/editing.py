"""What people change of an item: its text, its filing, its place in the course, and its waivers."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note, Remark
from journey_contracts.formatting import counted, listed
from journey_contracts.items import Edit, ItemContent, ItemStatus, ItemUse, SourceChange
from journey_item_bank import bank, cases, retirement, store
from journey_item_bank.alignment import NewAlignment, align, chosen_in
from journey_item_bank.cases import CaseChange
from journey_item_bank.contents import Content
from journey_item_bank.filing import ONLY_DIRECTORS_RELEASE, refile
from journey_item_bank.images import require_images
from journey_item_bank.sources import citing
from journey_item_bank.sources.citing import Citation
from journey_item_bank.versions import Version, Waiver
from journey_item_bank.views import Item, described, visible
from journey_items.edits import edited
from journey_items.explanations import Cleared
from journey_items.rules import RULES
from journey_runtime import Problem, Work, forbidden, found
from journey_runtime.http import STAFF, ConditionalContext, IdempotentContext, Routes

routes = Routes("items")


class NewVersion(Edit, NewAlignment, CaseChange):
    version: int
    """The version that you edited, which must still be the latest."""
    cite: tuple[Citation, ...] = Field(default=(), max_length=50)
    """For a flagged question. Without it, an edit takes the new words that its flags offer."""
    alignment_etag: str | None = None
    """The one that you read. With it, objectives and concepts that have changed since give 412."""


class SavedItem(Item):
    message: str
    """What the request did, in words for the teacher."""
    cleared: tuple[str, ...]
    """The explanations that no longer held, such as "the reason for B"."""
    also_edited: tuple[UUID, ...]
    """The other questions of its case that have a new draft."""


class Filing(Model):
    """What is left out stays as it is."""

    use: ItemUse | None = None
    category: Remark | None = Field(default=None, max_length=255)
    tags: tuple[Name, ...] | None = Field(default=None, max_length=50)


class NewWaiver(Model):
    rule: Name
    reason: Note


class Retirement(Model):
    reason: Note


@routes.post("/v1/items/{item}/versions", STAFF, status=201, largest_body=8 * 1024**2)
async def edit_item(
    item: UUID, body: NewVersion, ctx: IdempotentContext, update: ConditionalContext
) -> SavedItem:
    """Makes a new draft, checked by code, if anything has changed. A revision adds the models."""
    async with ctx.work() as work:
        course = (await visible(work, ctx, item))[0].course
    chosen = await chosen_in(ctx, course, body)
    editor = UUID(ctx.caller.sub)

    async def create(work: Work) -> SavedItem:
        await store.lock_bank(work)
        latest = (await store.versions_of(work, item))[-1]
        if latest.version != body.version:
            detail = f"The latest version is {latest.version}. Read it, and edit that one."
            raise Problem(409, "item-has-changed", detail)
        held = described(latest)
        update.require_unchanged(held.etag)
        if chosen.differs_from(latest) and body.alignment_etag not in (None, held.alignment_etag):
            detail = "Nothing was saved, because its objectives or concepts have changed meanwhile."
            raise Problem(412, "changed-since", detail)
        content, cleared = _edited(latest, body)
        await require_images(work, course, content)
        is_rewritten = content != latest.current_content or bool(body.cite)
        recited = await citing.chosen(work, latest, body.cite) if is_rewritten else ()
        content, others = await cases.place(
            work, latest, citing.citing(content, recited), body, editor
        )
        saved = latest
        if content != latest.current_content or latest.status is ItemStatus.RETIRED:
            saved = await bank.revise(work, latest, content, editor, recited)
        if is_realigned := chosen.differs_from(saved):
            saved = await align(work, item, chosen)
        is_new = saved.version != latest.version
        return SavedItem(
            **dict(described(saved)),
            message=_message(saved if is_new else None, is_realigned, cleared, recited, others),
            cleared=cleared,
            also_edited=tuple(other.item for other in others),
        )

    return await ctx.idempotent(body, create)


def _edited(latest: Version, edit: Edit) -> Cleared[Content]:
    before = latest.current_content
    after, cleared = edited(before, edit)
    if after == before:
        return Cleared(before, ())
    if not after.keyed:
        raise Problem(422, "needs-key", "It has no key yet. Mark one of its options as right.")
    return Cleared(ItemContent.model_validate(dict(after)), cleared)


def _message(
    draft: Version | None,
    is_realigned: bool,
    cleared: Sequence[str],
    recited: Sequence[SourceChange],
    others: Sequence[Version],
) -> str:
    said = []
    if draft:
        said.append(f"Saved as version {draft.version}.")
    elif is_realigned:
        said.append("Its objectives and concepts are saved.")
    if cleared:
        said.append(f"Cleared, as written for other options: {listed(cleared)}.")
    if recited:
        said.append("It quotes the passage as it is now, and its review shows the change.")
    if others:
        said.append(f"Its case has new drafts of {counted(len(others), 'other question')}.")
    return " ".join(said) or "Nothing was changed."


@routes.patch("/v1/items/{item}", STAFF)
async def file_item(item: UUID, body: Filing, ctx: ConditionalContext) -> Item:
    """For all its versions. Only a course director or an admin releases an item for practice."""
    async with ctx.work() as work:
        await store.lock_bank(work)
        versions = await visible(work, ctx, item)
        latest = versions[-1]
        ctx.require_unchanged(described(latest).etag)
        is_released = body.use is ItemUse.PRACTICE and latest.use is ItemUse.SECURE
        if is_released and not ctx.caller.manages(latest.course):
            raise forbidden(ONLY_DIRECTORS_RELEASE)
        changes = {name: value for name, value in body if value is not None}
        return described(await refile(work, versions, **changes))


@routes.put("/v1/items/{item}/alignment", STAFF, largest_body=8 * 1024**2)
async def align_item(item: UUID, body: NewAlignment, ctx: ConditionalContext) -> Item:
    """Sets its objectives and target concepts. If the latest version is approved, it counts now."""
    async with ctx.work() as work:
        course = (await visible(work, ctx, item))[0].course
    chosen = await chosen_in(ctx, course, body)
    async with ctx.work() as work:
        await store.lock_bank(work)
        ctx.require_unchanged(described((await store.versions_of(work, item))[-1]).alignment_etag)
        return described(await align(work, item, chosen))


@routes.post("/v1/items/{item}/waivers", STAFF, status=201)
async def waive_rule(
    item: UUID, body: NewWaiver, ctx: IdempotentContext, update: ConditionalContext
) -> Item:
    """A course director or an admin lets the latest version break one rule of style."""

    async def create(work: Work) -> Item:
        await store.lock_bank(work)
        latest = (await visible(work, ctx, item))[-1]
        if not ctx.caller.manages(latest.course):
            raise forbidden("Only a course director or an admin waives a rule.")
        update.require_unchanged(described(latest).etag)
        rule = found(RULES.get(body.rule.upper()), "rule")
        if not rule.waivable:
            detail = f"{rule.id} ({rule.title}) is about being right, not style. Edit the item."
            raise Problem(409, "rule-not-waivable", detail)
        if rule.id in latest.waived or all(each.rule != rule.id for each in latest.findings):
            raise Problem(
                409, "nothing-to-waive", f"This version has no open finding of {rule.id}."
            )
        me, now = UUID(ctx.caller.sub), datetime.now(UTC)
        waiver = Waiver(rule=rule.id, reason=body.reason, waived_by=me, waived_at=now)
        bank.audit(
            work, "rule_waived", latest, f"{rule.id} in version {latest.version}: {body.reason}"
        )
        return described(await bank.restand(work, latest, waivers=(*latest.waivers, waiver)))

    return await ctx.idempotent(body, create)


@routes.put("/v1/items/{item}/retirement", STAFF)
async def retire_item(item: UUID, body: Retirement, ctx: ConditionalContext) -> Item:
    """Takes every version out of use. It can be restored, or edited into a new draft."""
    async with ctx.work() as work:
        await store.lock_bank(work)
        versions = await visible(work, ctx, item)
        ctx.require_unchanged(described(versions[-1]).etag)
        await retirement.retire(work, versions, body.reason)
        return described((await store.versions_of(work, item))[-1])


@routes.delete("/v1/items/{item}/retirement", STAFF)
async def restore_item(item: UUID, ctx: ConditionalContext) -> Item:
    """Puts a retired question back as it was: an approved version is in use again."""
    async with ctx.work() as work:
        await store.lock_bank(work)
        versions = await visible(work, ctx, item)
        ctx.require_unchanged(described(versions[-1]).etag)
        await retirement.restore(work, versions)
        return described((await store.versions_of(work, item))[-1])
