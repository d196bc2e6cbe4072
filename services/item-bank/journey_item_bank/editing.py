"""What people change of an item: its text, its filing, its place in the course, and its waivers."""

import asyncio
from datetime import UTC, datetime
from uuid import UUID

from pydantic import Field

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import Model, Name, Note, Remark
from journey_contracts.items import Assessed, Edit, ItemStatus, ItemText, ItemUse, Target
from journey_contracts.phrasing import same_words
from journey_contracts.reports import ActionAudited
from journey_item_bank import bank, store
from journey_item_bank.images import require_images
from journey_item_bank.links import outline_of
from journey_item_bank.versions import Version, Waiver
from journey_item_bank.views import Item, described, visible
from journey_items.checking import check_item
from journey_items.design import Design
from journey_items.rules import RULES
from journey_runtime.http.calls import CreatingCall
from journey_runtime.http.problems import Problem, forbidden, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.http.versions import UpdatingCall
from journey_runtime.work import Work
from journey_terminology.shared import open_vocabulary
from journey_terminology.vocabulary import Vocabulary

routes = Routes("items")


class NewVersion(Edit):
    version: int
    """The version that you edited, which must still be the latest."""


class Filing(Model):
    """What is left out stays as it is."""

    use: ItemUse | None = None
    category: Remark | None = Field(default=None, max_length=255)
    tags: tuple[Name, ...] | None = Field(default=None, max_length=50)


class NewAlignment(Model):
    """What is left out stays as it is."""

    objectives: tuple[UUID, ...] | None = Field(default=None, max_length=20)
    concepts: tuple[UUID, ...] | None = Field(default=None, min_length=1, max_length=20)
    latest_only: bool = False
    """The concepts hold from the latest version on, and answers to earlier ones keep theirs."""
    wordings: dict[UUID, str] = Field(default_factory=dict)
    """The objectives as you read them. If one that you name has other words, nothing changes."""


class NewWaiver(Model):
    rule: Name
    reason: Note


class Retirement(Model):
    reason: Note


def appraised(before: Version, content: ItemText, vocabulary: Vocabulary) -> Appraisal:
    """By code alone. What a model said of the old text says nothing of the new."""
    design = Design(before.provenance.shell, before.profile.bloom if before.profile else None, True)
    return check_item(content, vocabulary, None if before.is_imported else design)


def _audit(work: Work, action: str, version: Version, detail: str | None = None) -> None:
    work.publish(
        ActionAudited(
            action=f"item.{action}",
            target=version.item,
            target_name=version.name,
            course=version.course,
            detail=detail,
        )
    )


@routes.post("/v1/items/{item}/versions", STAFF, status=201)
async def edit_item(item: UUID, body: NewVersion, call: CreatingCall, update: UpdatingCall) -> Item:
    """Makes a new draft with the same sources, checked by code. A revision adds the models."""

    async def create(work: Work) -> Item:
        await store.lock_bank(work)
        latest = (await visible(work, call, item))[-1]
        if latest.version != body.version:
            detail = f"The latest version is {latest.version}. Read it, and edit that one."
            raise Problem(409, "item-has-changed", detail)
        update.require_unchanged(described(latest).etag)
        if latest.needs_key and body.options is None:
            raise Problem(422, "needs-key", "It has no key yet. Mark one of its options as right.")
        content = body.applied_to(latest.content)
        await require_images(work, latest.course, content)
        vocabulary = call.runtime.use(open_vocabulary)
        appraisal = await asyncio.to_thread(appraised, latest, content, vocabulary)
        _audit(work, "edited", latest)
        editor = UUID(call.caller.sub)
        return described(
            await bank.edit(work, latest, content=content, appraisal=appraisal, edited_by=editor)
        )

    return await call.once(body, create)


@routes.patch("/v1/items/{item}", STAFF)
async def file_item(item: UUID, body: Filing, call: UpdatingCall) -> Item:
    """For all its versions. Only a course director or an admin releases an item for practice."""
    async with call.work() as work:
        await store.lock_bank(work)
        versions = await visible(work, call, item)
        latest = versions[-1]
        call.require_unchanged(described(latest).etag)
        if body.use not in (None, latest.use):
            is_released = body.use is ItemUse.PRACTICE
            if is_released and not call.caller.manages(latest.course):
                raise forbidden("Only a course director or an admin releases a secure item.")
            _audit(work, "use_changed", latest, "For practice" if is_released else "For exams")
        changes = {name: value for name, value in body if value is not None}
        return described(await bank.change(work, versions, **changes))


@routes.put("/v1/items/{item}/alignment", STAFF, largest_body=8 * 1024**2)
async def align_item(item: UUID, body: NewAlignment, call: UpdatingCall) -> Item:
    """Sets its objectives and target concepts. If the latest version is approved, it counts now."""
    async with call.work() as work:
        course = (await visible(work, call, item))[0].course
    me = UUID(call.caller.sub)
    outline = await outline_of(call.runtime, call.caller.institution, course)
    texts = {each.id: each.text for each in outline.objectives}
    names = {each.id: each.name for each in outline.concepts}
    changes: dict[str, object] = {}
    chosen = {it: found(texts.get(it), "approved objective") for it in body.objectives or ()}
    if not all(same_words(text, body.wordings.get(it, text)) for it, text in chosen.items()):
        detail = "Nothing was saved, because an objective has been reworded since you opened it."
        raise Problem(412, "changed-since", detail)
    if body.objectives is not None:
        changes["stated"] = chosen
    if body.concepts is not None:
        named = {it: found(names.get(it), "confirmed concept") for it in body.concepts}
        changes["concepts"] = tuple(Target(concept=it, name=name) for it, name in named.items())
        changes["concepts_by"] = me

    async with call.work() as work:
        await store.lock_bank(work)
        versions = await store.versions_of(work, item)
        call.require_unchanged(described(versions[-1]).alignment_etag)
        for place, version in enumerate(versions):
            if body.objectives is None or version.standing is not ItemStatus.APPROVED:
                continue
            # Earlier terms' objectives keep their record, and a link that stays keeps its signer.
            links = {
                link.objective: link
                for link in version.assesses
                if link.objective not in texts or link.objective in chosen
            }
            # The person has read the latest version, so an earlier one can only lose links.
            is_shown = place == len(versions) - 1
            for objective, text in chosen.items() if is_shown else ():
                link = Assessed(
                    objective=objective, verified_by=me, verified_at=datetime.now(UTC), wording=text
                )
                links.setdefault(objective, link)
            lapsed = version.lapses_settled if is_shown else version.lapsed
            versions[place] = await bank.restand(
                work, version, assesses=tuple(links.values()), lapsed=lapsed
            )
        said = [*chosen.values(), *(names[concept] for concept in body.concepts or ())]
        _audit(work, "aligned", versions[-1], "; ".join(said) or "No objective")
        await work.queue_unless_waiting(bank.CheckLinks(course=course))
        await bank.examine_again(work, item)
        if body.concepts is not None:
            kept = versions[:-1] if body.latest_only else []
            changes["version_concepts"] = {version.version: version.tested for version in kept}
        placement = versions[-1].placement.model_copy(update=changes)
        return described(await bank.change(work, versions, placement=placement))


@routes.post("/v1/items/{item}/waivers", STAFF, status=201)
async def waive_rule(item: UUID, body: NewWaiver, call: CreatingCall, update: UpdatingCall) -> Item:
    """A course director or an admin lets the latest version break one rule of style."""

    async def create(work: Work) -> Item:
        await store.lock_bank(work)
        latest = (await visible(work, call, item))[-1]
        if not call.caller.manages(latest.course):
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
        me, now = UUID(call.caller.sub), datetime.now(UTC)
        waiver = Waiver(rule=rule.id, reason=body.reason, waived_by=me, waived_at=now)
        _audit(work, "rule_waived", latest, f"{rule.id} in version {latest.version}: {body.reason}")
        return described(await bank.restand(work, latest, waivers=(*latest.waivers, waiver)))

    return await call.once(body, create)


@routes.put("/v1/items/{item}/retirement", STAFF)
async def retire_item(item: UUID, body: Retirement, call: UpdatingCall) -> Item:
    """Takes every version out of use. An edit brings it back as a new draft."""
    async with call.work() as work:
        await store.lock_bank(work)
        versions = await visible(work, call, item)
        call.require_unchanged(described(versions[-1]).etag)
        for version in versions:
            if version.standing is not ItemStatus.RETIRED:
                await bank.restand(work, version, standing=ItemStatus.RETIRED)
                _audit(work, "retired", version, body.reason)
        return described((await store.versions_of(work, item))[-1])
