import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from hashlib import sha256
from typing import Annotated
from uuid import UUID

from fastapi import Form, UploadFile

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import Name, derived_id, storable
from journey_contracts.formatting import counted
from journey_contracts.items import ItemText, ItemUse, Provenance
from journey_files.imports import store as records
from journey_files.imports.changes import Changes
from journey_files.imports.consent import ConsentForm, preview_of
from journey_files.imports.file_kinds import refuse_unread_kind
from journey_files.imports.reversals import flag_reversals
from journey_files.imports.routes import history_routes
from journey_files.imports.undo import ImportKind
from journey_item_bank.deps import Deps
from journey_item_bank.formats.detection import MOST_FILE_BYTES, read_items
from journey_item_bank.formats.entries import ItemFile, UnreadableItems
from journey_item_bank.formats.images import ImageFile
from journey_item_bank.images.store import keep_images, keep_previewed_images
from journey_item_bank.imports import store as imports
from journey_item_bank.imports.matching import lookalikes, match
from journey_item_bank.imports.plan import QUESTIONS, ImportPlanner, QuestionPlan
from journey_item_bank.imports.schemas import ImportedItem, ItemImport
from journey_item_bank.imports.shared_cases import case_ids
from journey_item_bank.imports.undo import undo_questions
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.content import UnkeyedContent, with_keys
from journey_item_bank.items.version import Version
from journey_items.checks import check_item
from journey_items.rules import for_own_question
from journey_runtime import Work, found
from journey_runtime.http import STAFF, Context, IdempotentContext
from journey_runtime.jobs.store import job_status
from journey_school.courses import require_course

routes = history_routes(
    "items", [ImportKind("items", store.lock_bank, undo_questions, STAFF)], STAFF
)


@routes.post(
    "/v1/courses/{course}/item-imports", STAFF, status=202, largest_body=MOST_FILE_BYTES + 2**20
)
async def import_items(
    course: UUID,
    file: UploadFile,
    ctx: IdempotentContext[Deps],
    consent: ConsentForm,
    use: Annotated[ItemUse, Form(description="For the items that are new.")] = ItemUse.SECURE,
    sheet: Annotated[Name | None, Form(description="Where several have the columns.")] = None,
) -> ItemImport:
    """CSV, XLSX, Word, QTI 1.2 or 2.1, Moodle XML, GIFT or Aiken. Each item waits for review."""
    await require_course(ctx, course)
    data = await file.read()
    filename = storable(file.filename or "")[-255:]
    parsed = await asyncio.to_thread(_read, data, sheet)
    apply = consent.apply
    digest = sha256(data).hexdigest()
    import_id = ctx.new_id() if apply else None
    # Checked before the lock is taken. Only what differs in the bank is checked again.
    appraise = cache(partial(check_item, vocabulary=ctx.deps.vocabulary))
    await asyncio.to_thread(lambda: [appraise(_checked(entry.item)) for entry in parsed.entries])

    async def create(work: Work[Deps]) -> ItemImport:
        await store.lock_bank(work)
        changes = Changes()
        changes.import_id = import_id or changes.import_id
        changes.courses.add(course)
        bank = await store.latest_in_course(work, course)
        matched = match(parsed.entries, bank, await imports.places_in_file(work, course, digest))
        planner = ImportPlanner(
            import_id=changes.import_id,
            use=use,
            undone=await records.undone_additions(work, course),
            case_ids=case_ids(parsed.entries, matched, bank, derived_id(course, digest)),
            holds_rich_text=parsed.holds_rich_text,
        )
        plans = list(map(planner.plan, parsed.entries, matched))
        plans = list(map(QuestionPlan.beside, plans, lookalikes(parsed.entries, matched, bank)))
        for planned in plans:
            planned.record(changes)
        await flag_reversals(work, changes, edited=[QUESTIONS])
        preview = preview_of(changes, consent, [digest, course, use, sheet])
        listed = changes.in_order()[preview.offset :][: len(preview.changes)]
        shown = set() if apply else {UUID(change.key) for change in listed}
        appraised_plans = [(planned, _appraisal(planned, appraise)) for planned in plans]
        items = [_reported(*pair, apply, shown) for pair in appraised_plans]
        report = ItemImport(
            **dict(preview),
            id=import_id,
            status_url=import_id and f"/v1/item-imports/{import_id}",
            status="examining" if apply else "dry_run",
            course=course,
            use=use,
            filename=filename,
            counts=Counter(planned.change for planned in plans),
            items=items,
            skipped=parsed.skipped,
            remarks=parsed.remarks,
        )
        if import_id is None:
            await keep_previewed_images(work, course, _images_shown(items, parsed))
            return report
        for planned, appraisal in appraised_plans:
            await _carry_out(work, course, import_id, planned, appraisal)
        await keep_images(work, course, parsed.images.values())
        await imports.add_report(work, import_id, course, report)
        await records.add_import(work, "items", filename, digest, changes)
        # The same file again takes up what a failed examination has left.
        await work.queue_unless_waiting(lifecycle.ExamineItems())
        detail = counted(report.total_changes, "change")
        work.audit("items.imported", import_id, filename, course=course, detail=detail)
        return await _as_now(work, report)

    return await ctx.idempotent([digest, apply, use, sheet], create)


def _read(data: bytes, sheet: str | None) -> ItemFile:
    try:
        parsed = read_items(data, sheet)
    except UnreadableItems:
        refuse_unread_kind("items", data)
        raise
    if all(entry.unfit for entry in parsed.entries):
        refuse_unread_kind("items", data)
    parsed.skip_unfit(keep_unkeyed=True)
    return parsed


def _checked(item: ItemText) -> ItemText:
    """Only what the rules read, so that equal questions are checked once."""
    text = ItemText(**dict(item) | {"case": None})
    return with_keys(text) if len(text.keyed) > 1 else text


def _appraisal(planned: QuestionPlan, appraise: Callable[[ItemText], Appraisal]) -> Appraisal:
    if planned.stored and planned.stored.version == planned.after.version:
        return planned.stored.appraisal
    return appraise(_checked(planned.after.content))


def _images_shown(items: Sequence[ImportedItem], parsed: ItemFile) -> list[ImageFile]:
    shown = {image.id for item in items if item.question for image in item.question.all_images}
    return [parsed.images[image] for image in shown & parsed.images.keys()]


@routes.get("/v1/item-imports/{import_id}", STAFF)
async def get_item_import(import_id: UUID, ctx: Context) -> ItemImport:
    async with ctx.work() as work:
        stored = await imports.report_of(work, import_id, ctx.caller.visible_courses)
        report = await _as_now(work, found(stored, "import"))
        is_examining, problem = await job_status(work, lifecycle.ExamineItems)
        if not is_examining:
            # The job may have finished since they were counted.
            report = await _as_now(work, report)
    if report.waiting and not is_examining:
        cause = problem or "Checking its questions has stopped."
        cure = f"{cause} Once that is mended, import the file again."
        return report.model_copy(update={"status": "failed", "problem": cure})
    return report


async def _as_now(work: Work, report: ItemImport) -> ItemImport:
    waiting = await imports.count_unexamined(work, [question.item for question in report.items])
    return report.model_copy(
        update={"waiting": waiting, "status": "examining" if waiting else "queued"}
    )


def _reported(
    planned: QuestionPlan, appraisal: Appraisal, apply: bool, shown: Collection[UUID]
) -> ImportedItem:
    entry = planned.entry
    after = planned.after
    is_new = planned.change in ("added", "changed")
    return ImportedItem(
        id=entry.id,
        place=entry.place,
        item=after.item if apply or planned.change != "added" else None,
        change=planned.change,
        findings=tuple(for_own_question(appraisal.findings)),
        remarks=tuple(dict.fromkeys((*entry.remarks, *(after.remarks if is_new else ())))),
        notes=(*entry.notes, *planned.notes),
        key_doubt=after.content.key_doubt if isinstance(after.content, UnkeyedContent) else None,
        question=after.content if after.item in shown else None,
        category=after.category,
        tags=after.tags,
    )


async def _carry_out(
    work: Work[Deps], course: UUID, import_id: UUID, planned: QuestionPlan, appraisal: Appraisal
) -> None:
    if planned.change in ("unchanged", "outdated"):
        return
    entry = planned.entry
    after = planned.after
    filing = {name: getattr(after, name) for name in ("use", "category", "tags", "import_digest")}
    if planned.stored is None:
        first = Version(
            item=after.item,
            course=course,
            requested_by=work.actor,
            outside_id=entry.id,
            content=after.content,
            provider="import",
            imported_in=import_id,
            appraisal=appraisal,
            remarks=after.remarks,
            provenance=Provenance(notes=entry.notes),
            **filing,
        )
        await lifecycle.add_item(work, first)
        return
    versions = await store.versions_of(work, after.item)
    latest = await lifecycle.update_item(work, versions, (), **filing)
    if after.version != latest.version:
        if not latest.is_imported:
            appraisal = lifecycle.check_rules(latest, after.content, work.deps.vocabulary)
        # A note that a model wrote it must outlast a trip through a file.
        notes = entry.notes if latest.is_own else latest.provenance.notes
        await lifecycle.add_version(
            work,
            latest,
            content=after.content,
            remarks=after.remarks,
            appraisal=appraisal,
            provenance=latest.provenance.model_copy(update={"notes": notes}),
            imported_in=import_id,
            edited_by=UUID(work.actor),
        )
