"""Takes back an import of questions. No version is ever deleted, so its drafts are retired."""

from uuid import UUID

from journey_contracts.items import ItemStatus
from journey_files.imports.undo import Undo
from journey_item_bank.imports.plan import FiledQuestion
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.version import Version
from journey_runtime import Work

_APPROVED_SINCE = "It has been approved since. Retire it or edit it in the bank."


async def undo_questions(work: Work, undo: Undo) -> None:
    histories = await store.histories(work, [UUID(change.key) for change in undo.changes])
    by_item = {versions[0].item: versions for versions in histories}
    for change in undo.changes:
        before, after = change.states(FiledQuestion)
        assert after is not None
        versions = by_item[after.item]
        if obstacle := _obstacle(versions, before, after):
            undo.keep(change, obstacle)
        elif before is None:
            undo.remark(change, await _withdraw(work, versions[-1]))
        elif remark := await _restore(work, versions, before, after):
            undo.remark(change, remark)


def _obstacle(
    versions: list[Version], before: FiledQuestion | None, after: FiledQuestion
) -> str | None:
    latest = versions[-1]
    if before is None or before.version != after.version:
        # By its words, as undoing a later import brings them back under a higher number.
        if latest.content != after.content:
            return "It has been edited since."
        since = (version for version in versions if version.version >= after.version)
        if any(version.status is ItemStatus.APPROVED for version in since):
            return _APPROVED_SINCE
    if before is not None and (latest.category, latest.tags) != (after.category, after.tags):
        return "Its category or its tags have been changed since."
    return None


async def _withdraw(work: Work, latest: Version) -> str:
    if not latest.is_live:
        return f"It has been {latest.status} already."
    await lifecycle.update_version(work, latest, standing=ItemStatus.RETIRED)
    return (
        "It is retired, and leaves the review queue. Results that were linked to it still count, "
        "until you unlink them on their exam's analysis page."
    )


async def _restore(
    work: Work, versions: list[Version], before: FiledQuestion, after: FiledQuestion
) -> str | None:
    latest = await lifecycle.update_item(
        work,
        versions,
        category=before.category,
        tags=before.tags,
        import_digest=before.import_digest,
    )
    earlier = next(version for version in versions if version.version == before.version)
    is_as_before = (latest.content, latest.remarks) == (earlier.content, earlier.remarks)
    if before.version == after.version or is_as_before:
        return None
    restored = await lifecycle.add_version(
        work,
        latest,
        content=earlier.content,
        remarks=earlier.remarks,
        appraisal=earlier.appraisal,
        provenance=earlier.provenance,
        edited_by=earlier.edited_by,
        imported_in=earlier.imported_in,
    )
    was_out_of_use = before.status in (ItemStatus.RETIRED, ItemStatus.REJECTED)
    if was_out_of_use or latest.status is ItemStatus.RETIRED:
        await lifecycle.update_version(work, restored, standing=ItemStatus.RETIRED)
        return "Its earlier words return, as a retired version."
    if earlier.status is ItemStatus.APPROVED:
        return "The approved version has stayed in use. Its words return as the latest draft too."
    if earlier.needs_key:
        return "It is a draft that needs a key again."
    return "Its earlier words return, as a new draft."
