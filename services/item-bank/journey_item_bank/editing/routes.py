"""What people change of an item: its text, its filing, its place in the course, and its waivers."""

import asyncio
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import UUID_PATTERN
from journey_contracts.formatting import counted, listed
from journey_contracts.items import (
    LETTERS,
    MOST_IMAGES,
    Edit,
    ItemContent,
    ItemStatus,
    ItemText,
    ItemUse,
    Provenance,
    SourceChange,
    with_placed,
)
from journey_contracts.rich_text import plain_text
from journey_item_bank.alignment.choices import NewAlignment, align, read_choice
from journey_item_bank.deps import Deps
from journey_item_bank.editing import schemas, shared_cases
from journey_item_bank.formats.pasted import read_pasted
from journey_item_bank.images.store import images_by_id, keep_images, require_images
from journey_item_bank.items import lifecycle, retirement, store
from journey_item_bank.items.access import read_versions, visible_versions
from journey_item_bank.items.content import Content, UnkeyedContent, content_of
from journey_item_bank.items.lifecycle import ONLY_DIRECTORS_RELEASE, refile
from journey_item_bank.items.schemas import Item, item_view
from journey_item_bank.items.version import WRITTEN_BY_A_MODEL, Version, Waiver
from journey_item_bank.sources import citations
from journey_items.checks import check_item
from journey_items.edits import changes_of, edited
from journey_items.explanations import Cleared
from journey_items.rules import RULES
from journey_runtime import Problem, Work, forbidden, found
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    ConditionalRequestContext,
    Context,
    IdempotentContext,
    Routes,
)
from journey_school.courses import require_course

routes = Routes("items")

_BLANK = ItemText(lead_in="", options=())
# Word's clipboard holds its images, and some hundred times more markup than text.
_MOST_PASTED_BYTES = 16 * 1024**2
_STORED_IMAGE = re.compile(rf"/v1/courses/({UUID_PATTERN})/images/({UUID_PATTERN})")


@routes.post("/v1/items/{item}/versions", STAFF, status=201, largest_body=8 * 1024**2)
async def edit_item(
    item: UUID, body: schemas.NewVersion, ctx: IdempotentContext[Deps], update: ConditionalContext
) -> schemas.SavedItem:
    """Makes a new draft, checked by code, if anything has changed. A revision adds the models."""
    course = (await read_versions(ctx, item))[0].course
    chosen = await read_choice(ctx, course, body)
    editor = UUID(ctx.caller.sub)

    async def create(work: Work[Deps]) -> schemas.SavedItem:
        await store.lock_bank(work)
        latest = (await store.versions_of(work, item))[-1]
        if latest.version != body.version:
            detail = f"The latest version is {latest.version}. Read it, and edit that one."
            raise Problem(409, "item-has-changed", detail)
        shown = item_view(latest)
        update.require_unchanged(shown.etag)
        if chosen.differs_from(latest) and body.alignment_etag not in (None, shown.alignment_etag):
            detail = "Nothing was saved, because its objectives or concepts have changed meanwhile."
            raise Problem(412, "changed-since", detail)
        content, cleared = _edited(latest, body)
        await require_images(work, course, content)
        is_rewritten = content != latest.current_content or bool(body.cite)
        recited = await citations.chosen_changes(work, latest, body.cite) if is_rewritten else ()
        content = citations.with_citations(content, recited)
        content, others = await shared_cases.place_in_case(work, latest, content, body, editor)
        saved = latest
        if content != latest.current_content or latest.status is ItemStatus.RETIRED:
            saved = await lifecycle.save_edit(work, latest, content, editor, recited)
        if is_realigned := chosen.differs_from(saved):
            saved = await align(work, item, chosen)
        is_new = saved.version != latest.version
        return schemas.SavedItem(
            **dict(item_view(saved)),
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
    sentences = []
    if draft:
        sentences.append(f"Saved as version {draft.version}.")
    elif is_realigned:
        sentences.append("Its objectives and concepts are saved.")
    if cleared:
        sentences.append(f"Cleared, as written for other options: {listed(cleared)}.")
    if recited:
        sentences.append("It quotes the passage as it is now, and its review shows the change.")
    if others:
        sentences.append(f"Its case has new drafts of {counted(len(others), 'other question')}.")
    return " ".join(sentences) or "Nothing was changed."


@routes.patch("/v1/items/{item}", STAFF)
async def file_item(item: UUID, body: schemas.Filing, ctx: ConditionalContext) -> Item:
    """For all its versions. Only a course director or an admin releases an item for practice."""
    async with ctx.work() as work:
        versions = await _locked_if_unchanged(work, ctx, item)
        latest = versions[-1]
        is_released = body.use is ItemUse.PRACTICE and latest.use is ItemUse.SECURE
        if is_released and not ctx.caller.manages(latest.course):
            raise forbidden(ONLY_DIRECTORS_RELEASE)
        changes = body.model_dump(exclude_none=True, exclude={"system", "discipline"})
        # A form also sends the tags that it showed, and those go on following the concept.
        chosen = dict(body.usmle.items() - latest.usmle.items())
        changes["stated_usmle"] = latest.stated_usmle | chosen
        return item_view(await refile(work, versions, **changes))


@routes.put("/v1/items/{item}/alignment", STAFF, largest_body=8 * 1024**2)
async def align_item(item: UUID, body: NewAlignment, ctx: ConditionalContext) -> Item:
    """Sets its objectives and target concepts. If the latest version is approved, it counts now."""
    course = (await read_versions(ctx, item))[0].course
    chosen = await read_choice(ctx, course, body)
    async with ctx.work() as work:
        await store.lock_bank(work)
        ctx.require_unchanged(item_view((await store.versions_of(work, item))[-1]).alignment_etag)
        return item_view(await align(work, item, chosen))


@routes.post("/v1/items/{item}/waivers", STAFF, status=201)
async def waive_rule(
    item: UUID, body: schemas.NewWaiver, ctx: IdempotentContext, update: ConditionalContext
) -> Item:
    """A course director or an admin lets the latest version break one rule of style."""

    async def create(work: Work) -> Item:
        await store.lock_bank(work)
        latest = (await visible_versions(work, ctx, item))[-1]
        if not ctx.caller.manages(latest.course):
            raise forbidden("Only a course director or an admin waives a rule.")
        update.require_unchanged(item_view(latest).etag)
        rule = found(RULES.get(body.rule.upper()), "rule")
        if not rule.waivable:
            detail = f"{rule.id} ({rule.title}) is about being right, not style. Edit the item."
            raise Problem(409, "rule-not-waivable", detail)
        if rule.id in latest.waived or all(finding.rule != rule.id for finding in latest.findings):
            detail = f"This version has no open finding of {rule.id}."
            raise Problem(409, "nothing-to-waive", detail)
        person = UUID(ctx.caller.sub)
        now = datetime.now(UTC)
        waiver = Waiver(rule=rule.id, reason=body.reason, waived_by=person, waived_at=now)
        detail = f"{rule.id} in version {latest.version}: {body.reason}"
        lifecycle.audit(work, "rule_waived", latest, detail)
        waivers = (*latest.waivers, waiver)
        return item_view(await lifecycle.update_version(work, latest, waivers=waivers))

    return await ctx.idempotent(body, create)


@routes.put("/v1/items/{item}/retirement", STAFF)
async def retire_item(item: UUID, body: schemas.Retirement, ctx: ConditionalContext) -> Item:
    """Takes every version out of use. It can be restored, or edited into a new draft."""
    async with ctx.work() as work:
        versions = await _locked_if_unchanged(work, ctx, item)
        await retirement.retire(work, versions, body.reason)
        return item_view((await store.versions_of(work, item))[-1])


@routes.delete("/v1/items/{item}/retirement", STAFF)
async def restore_item(item: UUID, ctx: ConditionalContext) -> Item:
    """Puts a retired question back as it was: an approved version is in use again."""
    async with ctx.work() as work:
        versions = await _locked_if_unchanged(work, ctx, item)
        await retirement.restore(work, versions)
        return item_view((await store.versions_of(work, item))[-1])


@routes.post("/v1/courses/{course}/items", STAFF, status=201)
async def submit_item(course: UUID, body: schemas.NewItem, ctx: IdempotentContext[Deps]) -> Item:
    """It is checked and placed like an imported one, and waits for review."""
    await require_course(ctx, course)
    content = content_of(_BLANK.model_copy(update=changes_of(body, _BLANK)))
    chosen = await read_choice(ctx, course, body)
    notes = [f"{WRITTEN_BY_A_MODEL} {body.model}, and cites no passage."] if body.model else []

    async def create(work: Work[Deps]) -> Item:
        await store.lock_bank(work)
        await require_images(work, course, content)
        first = Version(
            item=ctx.new_id(),
            course=course,
            requested_by=work.actor,
            content=content,
            provider="submitted",
            appraisal=Appraisal(),
            provenance=Provenance(notes=tuple(notes)),
            use=body.use,
        )
        placed = await shared_cases.place_in_case(work, first, content, body, UUID(ctx.caller.sub))
        appraisal = await asyncio.to_thread(check_item, placed.content, ctx.deps.vocabulary)
        first = first.model_copy(update={"content": placed.content, "appraisal": appraisal})
        lifecycle.audit(work, "submitted", first)
        first = await lifecycle.add_item(work, first)
        if chosen.differs_from(first):
            first = await align(work, first.item, chosen)
        return item_view(first)

    return await ctx.idempotent(body, create)


@routes.post("/v1/items/{item}/key", STAFF, status=201)
async def mark_key(
    item: UUID, body: schemas.MarkedKey, ctx: IdempotentContext[Deps], update: ConditionalContext
) -> Item:
    """For a draft that needs a key. It makes a new version, which waits for review."""

    async def create(work: Work[Deps]) -> Item:
        await store.lock_bank(work)
        latest = (await visible_versions(work, ctx, item))[-1]
        if latest.version != body.version:
            detail = f"The latest version is {latest.version}. Read that one first."
            raise Problem(409, "item-has-changed", detail)
        update.require_unchanged(item_view(latest).etag)
        if not isinstance(latest.content, UnkeyedContent):
            raise Problem(409, "has-a-key", "It has a key already. Edit the question to change it.")
        place = LETTERS.index(body.letter)
        if place >= len(latest.content.options):
            raise Problem(422, "no-such-option", f"The question has no option {body.letter}.")
        content = latest.content.with_key(place)
        return item_view(await lifecycle.save_edit(work, latest, content, UUID(ctx.caller.sub)))

    return await ctx.idempotent(body, create)


@routes.post("/v1/courses/{course}/text-readings", STAFF, largest_body=_MOST_PASTED_BYTES)
async def read_text(course: UUID, body: schemas.TextToRead, ctx: Context) -> schemas.TextReading:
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
    in_course = {image for home, image in named if home == course and image in stored}
    new_images = [image for image in pasted.images if image.id not in in_course]
    async with ctx.work() as work:
        await keep_images(work, course, new_images)
    return schemas.TextReading(
        text=plain_text(pasted.blocks),
        rich_text=pasted.blocks,
        images=with_placed((), [pasted.blocks]),
        question=pasted.question,
        remarks=pasted.remarks,
    )


async def _locked_if_unchanged(
    work: Work, ctx: ConditionalRequestContext, item: UUID
) -> list[Version]:
    await store.lock_bank(work)
    versions = await visible_versions(work, ctx, item)
    ctx.require_unchanged(item_view(versions[-1]).etag)
    return versions
