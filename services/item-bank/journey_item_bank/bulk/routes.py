from collections.abc import Sequence
from uuid import UUID

from fastapi import Response

from journey_contracts.calls.review import DECIDE_TASKS, NewDecisions
from journey_contracts.formatting import counted
from journey_contracts.items import NO_OBJECTIVE_CHOICE, ItemUse
from journey_contracts.reviews import Verdict
from journey_item_bank.alignment.choices import ask_for_concepts
from journey_item_bank.alignment.placement import STATED
from journey_item_bank.bulk.eligibility import (
    BulkItem,
    approval_note,
    concepts_note,
    tags_after,
    why_left,
)
from journey_item_bank.bulk.schemas import (
    BulkAction,
    BulkReport,
    BulkRequest,
    ItemSelection,
    SelectedItem,
    SelectionExport,
    TakenItem,
)
from journey_item_bank.bulk.store import secure_by_case
from journey_item_bank.editing.shared_cases import differs_from_case
from journey_item_bank.exports.routes import EXPORTED_FILE, download, preview_of
from journey_item_bank.formats.entries import MOST_ITEMS
from journey_item_bank.formats.export_formats import ExportFormat
from journey_item_bank.items import retirement, search_store, store
from journey_item_bank.items.lifecycle import refile
from journey_item_bank.items.schemas import Filtering
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import STAFF, Context, RequestContext, Routes
from journey_school.courses import visible_courses

routes = Routes("items")

_NO_KEY = "It needs a key, so no file could hold it as a question."
_CASE_SHOWN = "Students will see its case, which {} will still use."
_CASE_EDITED = "Its case has been edited since. Open it afterwards, and take the new words."


@routes.get("/v1/item-selection", STAFF)
async def select_items(ctx: Context, wanted: Filtering) -> list[SelectedItem]:
    """The id and version of all that the list finds with these filters, for a bulk action."""
    courses = await visible_courses(ctx, wanted.course)
    async with ctx.work() as work:
        items = await search_store.version_numbers(work, wanted, courses, MOST_ITEMS + 1)
    if len(items) > MOST_ITEMS:
        detail = f"Over {MOST_ITEMS:,} questions match. Narrow it by course, status or tag."
        raise Problem(422, "too-many", detail)
    return [SelectedItem(item=item, version=version) for item, version in items.items()]


@routes.post("/v1/item-actions", STAFF)
async def act_on_items(body: BulkRequest, ctx: Context) -> BulkReport:
    """A dry run takes up to 5,000 items. Apply it to what it has `taken`, 500 at a time.

    Each item needs the rights, and leaves the audit entries, that it would on its own.
    """
    # An approval changes nothing here until its decision has come back from review.
    is_written = body.apply and body.action is not BulkAction.APPROVE
    async with ctx.work() as work:
        if is_written:
            await store.lock_bank(work)
        taken = []
        left = []
        for candidate in await _candidates(work, ctx, body):
            if reason := why_left(candidate, body, ctx.caller):
                left.append(candidate.left(reason))
            else:
                taken.append(candidate)
        report = BulkReport(taken=await _with_notes(work, body.action, taken), left=left)
        if is_written:
            for candidate in taken:
                await _carry_out(work, body, candidate)
    if body.apply and body.action is BulkAction.APPROVE and taken:
        return await _approve(ctx, body, taken, report)
    return report


@routes.post("/v1/item-exports", STAFF)
async def preview_selection_export(body: ItemSelection, ctx: Context) -> SelectionExport:
    """What each format loses of these versions."""
    async with ctx.work() as work:
        candidates = await _candidates(work, ctx, body)
    keyed = [candidate.shown for candidate in candidates if not candidate.shown.needs_key]
    left = [candidate.left(_NO_KEY) for candidate in candidates if candidate.shown.needs_key]
    return SelectionExport(**dict(await preview_of(ctx, keyed)), left=left)


@routes.post("/v1/item-exports/{format}", STAFF, json=False, openapi=EXPORTED_FILE)
async def export_selection(format: ExportFormat, body: ItemSelection, ctx: Context) -> Response:
    """Exactly these versions, less those that need a key."""
    async with ctx.work() as work:
        candidates = await _candidates(work, ctx, body)
    keyed = [candidate.shown for candidate in candidates if not candidate.shown.needs_key]
    if not keyed:
        raise Problem(422, "needs-key", "None of these questions has a key yet.")
    courses = {version.course for version in keyed}
    return await download(ctx, format, keyed, courses.pop() if len(courses) == 1 else None)


async def _candidates(work: Work, ctx: RequestContext, selection: ItemSelection) -> list[BulkItem]:
    by_item = {chosen.item: chosen for chosen in selection.items}
    histories = await store.histories(work, by_item)
    candidates = [
        BulkItem(by_item[versions[0].item], versions)
        for versions in histories
        if ctx.caller.may_see(versions[0].course)
    ]
    if len(candidates) < len(by_item):
        raise not_found("item")
    if not all(1 <= chosen.version <= len(versions) for chosen, versions in candidates):
        raise not_found("version")
    return candidates


async def _with_notes(work: Work, action: BulkAction, taken: Sequence[BulkItem]) -> list[TakenItem]:
    notes: dict[UUID, str | None] = {}
    if action is BulkAction.APPROVE:
        notes = {candidate.latest.item: approval_note(candidate) for candidate in taken}
    elif action is BulkAction.RELEASE:
        notes = await _cases_shown(work, taken)
    elif action is BulkAction.FIND_CONCEPTS:
        notes = {candidate.latest.item: concepts_note(candidate) for candidate in taken}
    elif action is BulkAction.RESTORE:
        for candidate in taken:
            if await differs_from_case(work, candidate.latest):
                notes[candidate.latest.item] = _CASE_EDITED
    return [candidate.taken(notes.get(candidate.latest.item)) for candidate in taken]


async def _cases_shown(work: Work, released: Sequence[BulkItem]) -> dict[UUID, str | None]:
    live = [version for candidate in released for version in candidate.versions if version.is_live]
    cases = {version.item: version.content.case.id for version in live if version.content.case}
    if not cases:
        return {}
    secure = await secure_by_case(work, {version.course for version in live}, cases)
    return {
        item: _CASE_SHOWN.format(counted(secure[case], "exam question"))
        for item, case in cases.items()
        if secure[case]
    }


async def _carry_out(work: Work, request: BulkRequest, candidate: BulkItem) -> None:
    versions = candidate.versions
    match request.action:
        case BulkAction.TAG | BulkAction.UNTAG:
            await refile(work, versions, tags=tags_after(candidate.latest.tags, request))
        case BulkAction.RELEASE:
            await refile(work, versions, use=ItemUse.PRACTICE)
        case BulkAction.SECURE:
            await refile(work, versions, use=ItemUse.SECURE)
        case BulkAction.RETIRE:
            await retirement.retire(work, versions, request.reason or "")
        case BulkAction.RESTORE:
            await retirement.restore(work, versions)
        case BulkAction.FIND_CONCEPTS:
            await ask_for_concepts(work, versions)


async def _approve(
    ctx: RequestContext, request: BulkRequest, taken: Sequence[BulkItem], planned: BulkReport
) -> BulkReport:
    """Review records each decision, in the caller's name. No unread objective is confirmed."""
    drafts = [candidate.latest for candidate in taken]
    decisions = NewDecisions(
        verdict=Verdict.APPROVE,
        reason=request.reason,
        tasks=[draft.task for draft in drafts],
        versions={draft.task: draft.task_version for draft in drafts},
        choices={
            draft.task: STATED if draft.placement.stated else NO_OBJECTIVE_CHOICE
            for draft in drafts
            if draft.placement.choices
        },
    )
    try:
        outcome = await ctx.call_as_user(DECIDE_TASKS, decisions)
    except Problem as problem:
        if problem.status != 404:
            raise
        detail = "Some of these have not reached the review queue yet. Try again in a moment."
        raise Problem(409, "not-queued-yet", detail) from None
    reasons = outcome.undecided
    undecided = [
        candidate.left(reasons[candidate.latest.task])
        for candidate in taken
        if candidate.latest.task in reasons
    ]
    return BulkReport(
        taken=[approved for approved in planned.taken if approved.task not in reasons],
        left=[*planned.left, *undecided],
        status_url=outcome.status_url,
    )
