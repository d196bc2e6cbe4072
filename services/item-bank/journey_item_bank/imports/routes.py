import asyncio
from collections import Counter
from hashlib import sha256
from typing import Annotated, Literal
from uuid import UUID

from fastapi import Form, UploadFile

from journey_contracts.appraisals import Appraisal, Finding
from journey_contracts.base import Model, Name, derived_id, storable
from journey_contracts.items import ItemUse, Provenance
from journey_contracts.reports import ActionAudited
from journey_item_bank import bank, store
from journey_item_bank.editing import appraised
from journey_item_bank.formats.entries import Entry, Skipped
from journey_item_bank.formats.files import MOST_FILE_BYTES, read_items
from journey_item_bank.images import keep_images
from journey_item_bank.imports.matching import content_of, digest_of, match
from journey_item_bank.versions import Version
from journey_items.checking import check_item
from journey_runtime.http.calls import Call, CreatingCall
from journey_runtime.http.problems import not_found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.jobs import job_trouble
from journey_runtime.work import Work
from journey_terminology.shared import open_vocabulary

routes = Routes("items")

IMPORTED = "import"
Change = Literal["added", "changed", "unchanged", "outdated"]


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


class ItemImport(Model):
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
    apply: Annotated[bool, Form(description="Without it, this is a dry run.")] = False,
    use: Annotated[ItemUse, Form(description="For the items that are new.")] = ItemUse.SECURE,
    sheet: Annotated[Name | None, Form(description="Where several have the columns.")] = None,
) -> ItemImport:
    """CSV, XLSX, Word, QTI 1.2 or 2.1, Moodle XML, GIFT or Aiken. Each item waits for review."""
    await call.require_course(course)
    data, filename = await file.read(), storable(file.filename or "")[-255:]
    read = await asyncio.to_thread(read_items, data, sheet)
    read.skip_unfit()
    vocabulary = call.runtime.use(open_vocabulary)
    appraisals = await asyncio.to_thread(
        lambda: [check_item(entry.item, vocabulary) for entry in read.entries]
    )
    digest, key = sha256(data).hexdigest(), call.new_id() if apply else None

    async def create(work: Work) -> ItemImport:
        await store.lock_bank(work)
        taker = _Taker(work, course, key, use)
        matched = match(read.entries, await store.latest_in_course(work, course))
        items = [
            await taker.take(*it) for it in zip(read.entries, matched, appraisals, strict=True)
        ]
        report = ItemImport(
            id=key,
            status_url=key and f"/v1/item-imports/{key}",
            status="examining" if apply else "dry_run",
            filename=filename,
            counts=Counter(each.change for each in items),
            items=items,
            skipped=read.skipped,
            remarks=read.remarks,
        )
        if key is None:
            return report
        await keep_images(work, course, read.images.values())
        query = "INSERT INTO imports (id, course, report) VALUES ($1, $2, $3)"
        await work.db.execute(query, key, course, report)
        # The same file again takes up what a failed examination has left.
        await work.queue_unless_waiting(bank.ExamineItems())
        detail = f"{filename}: {len(items)} items, SHA-256 {digest}"
        work.publish(
            ActionAudited(action="items.imported", target=key, course=course, detail=detail)
        )
        return await _as_now(work, report)

    return await call.once([digest, apply, use, sheet], create)


@routes.get("/v1/item-imports/{import_id}", STAFF)
async def get_item_import(import_id: UUID, call: Call) -> ItemImport:
    async with call.work() as work:
        row = await work.db.fetchrow("SELECT course, report FROM imports WHERE id = $1", import_id)
        if row is None or not call.caller.may_see(row["course"]):
            raise not_found("import")
        report = await _as_now(work, ItemImport.model_validate(row["report"]))
        _, problem = await job_trouble(work, bank.ExamineItems)
    if report.waiting and problem:
        cure = f"{problem} Once that is mended, import the file again."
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


class _Taker:
    """With no import id, it only says what would happen."""

    def __init__(self, work: Work, course: UUID, import_id: UUID | None, use: ItemUse) -> None:
        self._work, self._course, self._id, self._use = work, course, import_id, use

    async def take(self, entry: Entry, held: Version | None, appraisal: Appraisal) -> ImportedItem:
        change: Change = "added"
        item = held.item if held else self._id and derived_id(self._id, entry.place)
        if held is not None:
            change = await self._update(entry, held)
        elif item is not None:
            first = Version(
                item=item,
                course=self._course,
                requested_by=self._work.actor,
                outside_id=entry.id,
                content=content_of(entry.item),
                provider=IMPORTED,
                imported_in=self._id,
                appraisal=appraisal,
                provenance=Provenance(notes=entry.remarks),
                use=self._use,
                category=entry.category,
                tags=entry.tags,
                import_digest=digest_of(entry),
            )
            await bank.add(self._work, first)
        return ImportedItem(
            id=entry.id,
            place=entry.place,
            item=item,
            change=change,
            findings=appraisal.findings,
            remarks=entry.remarks,
        )

    async def _update(self, entry: Entry, held: Version) -> Change:
        if held.import_digest == digest_of(entry):
            return "unchanged"
        if entry.id == str(held.item) and (entry.version or held.version) < held.version:
            return "outdated"
        content = content_of(entry.item, held.content)
        filing = {
            "category": entry.category or held.category,
            "tags": tuple(dict.fromkeys((*held.tags, *entry.tags))),
        }
        if content == held.content and held.model_copy(update=filing) == held:
            return "unchanged"
        if self._id is not None:
            versions = await store.versions_of(self._work, held.item)
            held = await bank.change(
                self._work, versions, (), **filing, import_digest=digest_of(entry)
            )
        if self._id is not None and content != held.content:
            await bank.edit(
                self._work,
                held,
                content=content,
                appraisal=appraised(held, content, self._work.runtime.use(open_vocabulary)),
                provenance=held.provenance.model_copy(update={"notes": entry.remarks}),
                imported_in=self._id,
                edited_by=UUID(self._work.actor),
            )
        return "changed"
