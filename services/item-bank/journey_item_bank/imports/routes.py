import asyncio
from collections import Counter
from hashlib import sha256
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Form, UploadFile

from journey_contracts.appraisals import Appraisal, Finding
from journey_contracts.base import Model, Name, derived_id, storable
from journey_contracts.items import ItemUse, Provenance
from journey_contracts.phrasing import counted
from journey_contracts.reports import ActionAudited
from journey_files.imports import store as records
from journey_files.imports.changes import Changes
from journey_files.imports.consent import ConsentForm, preview_of
from journey_files.imports.history import history_routes
from journey_files.imports.recognising import refuse_unread_kind
from journey_files.imports.reports import Preview
from journey_files.imports.reversals import question_reversals
from journey_files.imports.undoing import ImportKind
from journey_item_bank import bank, store
from journey_item_bank.editing import appraised
from journey_item_bank.formats.entries import ItemFile, Skipped, UnreadableItems
from journey_item_bank.formats.files import MOST_FILE_BYTES, read_items
from journey_item_bank.images import keep_images
from journey_item_bank.imports.matching import match
from journey_item_bank.imports.planning import QUESTIONS, Change, Planned, plan
from journey_item_bank.imports.undoing import undo_questions
from journey_item_bank.versions import Version
from journey_items.checking import check_item
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.problems import not_found
from journey_runtime.http.rules import STAFF
from journey_runtime.jobs import job_trouble
from journey_runtime.work import Work
from journey_terminology.shared import open_vocabulary

routes = history_routes(
    "items", [ImportKind("items", store.lock_bank, undo_questions, STAFF)], STAFF
)

IMPORTED = "import"


class ImportedItem(Model):
    id: str | None
    """As the file has it."""
    place: str
    item: UUID | None
    """Null for what a dry run would add."""
    change: Change
    """`outdated` is an export of an older version, which is left alone."""
    findings: tuple[Finding, ...]
    """Duplicates are looked for afterwards."""
    remarks: tuple[str, ...]


class ItemImport(Preview):
    id: UUID | None
    status_url: str | None
    status: Literal["dry_run", "examining", "queued", "failed"]
    """Once `queued`, its review tasks have this import's id as their `document`."""
    waiting: int = 0
    """The items that are still to be examined."""
    problem: str | None = None
    filename: str
    counts: dict[Change, int]
    items: list[ImportedItem]
    skipped: list[Skipped]
    remarks: list[str]


@routes.post(
    "/v1/courses/{course}/item-imports", STAFF, status=202, largest_body=MOST_FILE_BYTES + 2**20
)
async def import_items(
    course: UUID,
    file: UploadFile,
    call: CreatingCall,
    consent: ConsentForm,
    use: Annotated[ItemUse, Form(description="For the items that are new.")] = ItemUse.SECURE,
    sheet: Annotated[Name | None, Form(description="Where several have the columns.")] = None,
) -> ItemImport:
    """CSV, XLSX, Word, QTI 1.2 or 2.1, Moodle XML, GIFT or Aiken. Each item waits for review."""
    await call.require_course(course)
    data, filename = await file.read(), storable(file.filename or "")[-255:]
    read = await asyncio.to_thread(_read, data, sheet)
    apply = consent.apply
    vocabulary = call.runtime.use(open_vocabulary)
    appraisals = await asyncio.to_thread(
        lambda: [check_item(entry.item, vocabulary) for entry in read.entries]
    )
    digest, key = sha256(data).hexdigest(), call.new_id() if apply else None

    async def create(work: Work) -> ItemImport:
        await store.lock_bank(work)
        changes = Changes()
        changes.import_id = key or changes.import_id
        changes.courses.add(course)
        matched = match(read.entries, await store.latest_in_course(work, course))
        undone = await records.undone_additions(work, course)
        plans = [
            plan(entry, held, derived_id(changes.import_id, entry.place), use, undone)
            for entry, held in zip(read.entries, matched, strict=True)
        ]
        for planned in plans:
            planned.record(changes)
        await question_reversals(work, changes, edited=[QUESTIONS])
        appraised_plans = list(zip(plans, appraisals, strict=True))
        report = ItemImport(
            **dict(preview_of(changes, consent, [digest, course, use, sheet])),
            id=key,
            status_url=key and f"/v1/item-imports/{key}",
            status="examining" if apply else "dry_run",
            filename=filename,
            counts=Counter(planned.change for planned in plans),
            items=[_reported(*pair, apply) for pair in appraised_plans],
            skipped=read.skipped,
            remarks=read.remarks,
        )
        if key is None:
            return report
        for planned, appraisal in appraised_plans:
            await _carry_out(work, course, key, planned, appraisal)
        await keep_images(work, course, read.images.values())
        query = "INSERT INTO imports (id, course, report) VALUES ($1, $2, $3)"
        await work.db.execute(query, key, course, report)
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

    return await call.once([digest, apply, use, sheet], create)


def _read(data: bytes, sheet: str | None) -> ItemFile:
    try:
        read = read_items(data, sheet)
    except UnreadableItems:
        refuse_unread_kind("items", data)
        raise
    read.skip_unfit()
    if not read.entries:
        refuse_unread_kind("items", data)
    return read


@routes.get("/v1/item-imports/{import_id}", STAFF)
async def get_item_import(import_id: UUID, call: Call) -> ItemImport:
    async with call.work() as work:
        row = await work.db.fetchrow("SELECT course, report FROM imports WHERE id = $1", import_id)
        if row is None or not call.caller.may_see(row["course"]):
            raise not_found("import")
        report = await _as_now(work, ItemImport.model_validate(row["report"]))
        is_examining, problem = await job_trouble(work, bank.ExamineItems)
        if not is_examining:
            # The job may have finished since they were counted.
            report = await _as_now(work, report)
    if report.waiting and not is_examining:
        cause = problem or "Checking its questions has stopped."
        cure = f"{cause} Once that is mended, import the file again."
        return report.model_copy(update={"status": "failed", "problem": cure})
    return report


async def _as_now(work: Work, report: ItemImport) -> ItemImport:
    query = (
        "SELECT count(*) FROM versions WHERE item = ANY($1) AND NOT examined AND status = 'draft'"
    )
    waiting = await work.db.fetchval(query, [each.item for each in report.items])
    return report.model_copy(
        update={"waiting": waiting, "status": "examining" if waiting else "queued"}
    )


def _reported(planned: Planned, appraisal: Appraisal, apply: bool) -> ImportedItem:
    return ImportedItem(
        id=planned.entry.id,
        place=planned.entry.place,
        item=planned.after.item if apply or planned.change != "added" else None,
        change=planned.change,
        findings=appraisal.findings,
        remarks=planned.entry.remarks,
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
            provenance=Provenance(notes=entry.remarks),
            **filing,
        )
        await bank.add(work, first)
        return
    held = await bank.change(work, await store.versions_of(work, after.item), (), **filing)
    if after.version != held.version:
        await bank.edit(
            work,
            held,
            content=after.content,
            appraisal=appraised(held, after.content, work.runtime.use(open_vocabulary)),
            provenance=held.provenance.model_copy(update={"notes": entry.remarks}),
            imported_in=import_id,
            edited_by=UUID(work.actor),
        )
