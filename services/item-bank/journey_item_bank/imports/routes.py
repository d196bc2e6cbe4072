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
from journey_contracts.common_events import ActionAudited
from journey_contracts.formatting import counted
from journey_contracts.items import ItemText, ItemUse, Provenance
from journey_files.imports import store as records
from journey_files.imports.changes import Changes
from journey_files.imports.consent import ConsentForm, preview_of
from journey_files.imports.file_kinds import refuse_unread_kind
from journey_files.imports.reversals import flag_reversals
from journey_files.imports.routes import history_routes
from journey_files.imports.undo import ImportKind
from journey_item_bank import bank, store
from journey_item_bank.bank import appraised
from journey_item_bank.contents import UnkeyedContent, with_keys
from journey_item_bank.formats.entries import ItemFile, UnreadableItems
from journey_item_bank.formats.files import MOST_FILE_BYTES, read_items
from journey_item_bank.formats.images import ImageFile
from journey_item_bank.images import keep_images
from journey_item_bank.imports import store as imports
from journey_item_bank.imports.cases import case_ids
from journey_item_bank.imports.matching import lookalikes, match
from journey_item_bank.imports.planning import QUESTIONS, Planned, Planner
from journey_item_bank.imports.reports import ImportedItem, ItemImport
from journey_item_bank.imports.undoing import undo_questions
from journey_item_bank.versions import Version
from journey_items.checks import check_item
from journey_items.rules import for_own_question
from journey_runtime import Work, not_found
from journey_runtime.http import STAFF, Context, IdempotentContext
from journey_runtime.jobs.status import job_status
from journey_school.courses import require_course

routes = history_routes(
    "items", [ImportKind("items", store.lock_bank, undo_questions, STAFF)], STAFF
)

IMPORTED = "import"


@routes.post(
    "/v1/courses/{course}/item-imports", STAFF, status=202, largest_body=MOST_FILE_BYTES + 2**20
)
async def import_items(
    course: UUID,
    file: UploadFile,
    ctx: IdempotentContext,
    consent: ConsentForm,
    use: Annotated[ItemUse, Form(description="For the items that are new.")] = ItemUse.SECURE,
    sheet: Annotated[Name | None, Form(description="Where several have the columns.")] = None,
) -> ItemImport:
    """CSV, XLSX, Word, QTI 1.2 or 2.1, Moodle XML, GIFT or Aiken. Each item waits for review."""
    await require_course(ctx, course)
    data, filename = await file.read(), storable(file.filename or "")[-255:]
    read = await asyncio.to_thread(_read, data, sheet)
    apply = consent.apply
    digest, key = sha256(data).hexdigest(), ctx.new_id() if apply else None
    vocabulary = ctx.deps.vocabulary
    # Checked before the lock is taken. Only what differs in the bank is checked again.
    appraise = cache(partial(check_item, vocabulary=vocabulary))
    await asyncio.to_thread(lambda: [appraise(_checked(entry.item)) for entry in read.entries])

    async def create(work: Work) -> ItemImport:
        await store.lock_bank(work)
        changes = Changes()
        changes.import_id = key or changes.import_id
        changes.courses.add(course)
        held = await store.latest_in_course(work, course)
        matched = match(read.entries, held, await imports.places_in_file(work, course, digest))
        planner = Planner(
            import_id=changes.import_id,
            use=use,
            undone=await records.undone_additions(work, course),
            case_ids=case_ids(read.entries, matched, held, derived_id(course, digest)),
            holds_rich_text=read.holds_rich_text,
        )
        plans = list(map(planner.plan, read.entries, matched))
        plans = list(map(Planned.beside, plans, lookalikes(read.entries, matched, held)))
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
            id=key,
            status_url=key and f"/v1/item-imports/{key}",
            status="examining" if apply else "dry_run",
            course=course,
            use=use,
            filename=filename,
            counts=Counter(planned.change for planned in plans),
            items=items,
            skipped=read.skipped,
            remarks=read.remarks,
        )
        if key is None:
            await imports.keep_previewed_images(work, course, _images_shown(items, read))
            return report
        for planned, appraisal in appraised_plans:
            await _carry_out(work, course, key, planned, appraisal)
        await keep_images(work, course, read.images.values())
        await imports.add_report(work, key, course, report)
        await records.add_import(work, "items", filename, digest, changes)
        # The same file again takes up what a failed examination has left.
        await work.queue_unless_waiting(bank.ExamineItems())
        work.publish(
            ActionAudited(
                action="items.imported",
                target=key,
                target_name=filename,
                course=course,
                detail=counted(report.total_changes, "change"),
            )
        )
        return await _as_now(work, report)

    return await ctx.idempotent([digest, apply, use, sheet], create)


def _read(data: bytes, sheet: str | None) -> ItemFile:
    try:
        read = read_items(data, sheet)
    except UnreadableItems:
        refuse_unread_kind("items", data)
        raise
    if all(entry.unfit for entry in read.entries):
        refuse_unread_kind("items", data)
    read.skip_unfit(keep_unkeyed=True)
    return read


def _checked(item: ItemText) -> ItemText:
    """Only what the rules read, so that equal questions are checked once."""
    text = ItemText(**dict(item) | {"case": None})
    return with_keys(text) if len(text.keyed) > 1 else text


def _appraisal(planned: Planned, appraise: Callable[[ItemText], Appraisal]) -> Appraisal:
    if planned.held and planned.held.version == planned.after.version:
        return planned.held.appraisal
    return appraise(_checked(planned.after.content))


def _images_shown(items: Sequence[ImportedItem], read: ItemFile) -> list[ImageFile]:
    shown = {image.id for item in items if item.question for image in item.question.all_images}
    return [read.images[image] for image in shown & read.images.keys()]


@routes.get("/v1/item-imports/{import_id}", STAFF)
async def get_item_import(import_id: UUID, ctx: Context) -> ItemImport:
    async with ctx.work() as work:
        row = await imports.course_and_report(work, import_id)
        if row is None or not ctx.caller.may_see(row["course"]):
            raise not_found("import")
        report = await _as_now(work, ItemImport.model_validate(row["report"]))
        is_examining, problem = await job_status(work, bank.ExamineItems)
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
    planned: Planned, appraisal: Appraisal, apply: bool, shown: Collection[UUID]
) -> ImportedItem:
    entry, after = planned.entry, planned.after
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
    work: Work, course: UUID, import_id: UUID, planned: Planned, appraisal: Appraisal
) -> None:
    if planned.change in ("unchanged", "outdated"):
        return
    entry, after = planned.entry, planned.after
    filing = {name: getattr(after, name) for name in ("use", "category", "tags", "import_digest")}
    if planned.held is None:
        first = Version(
            item=after.item,
            course=course,
            requested_by=work.actor,
            outside_id=entry.id,
            content=after.content,
            provider=IMPORTED,
            imported_in=import_id,
            appraisal=appraisal,
            remarks=after.remarks,
            provenance=Provenance(notes=entry.notes),
            **filing,
        )
        await bank.add(work, first)
        return
    held = await bank.change(work, await store.versions_of(work, after.item), (), **filing)
    if after.version != held.version:
        vocabulary = work.deps.vocabulary
        # A note that a model wrote it must outlast a trip through a file.
        notes = entry.notes if held.is_own else held.provenance.notes
        await bank.edit(
            work,
            held,
            content=after.content,
            remarks=after.remarks,
            appraisal=appraisal if held.is_imported else appraised(held, after.content, vocabulary),
            provenance=held.provenance.model_copy(update={"notes": notes}),
            imported_in=import_id,
            edited_by=UUID(work.actor),
        )
