from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.courses import ObjectivesChanged
from journey_contracts.items import ItemDrafted, ItemStatus
from journey_contracts.reviews import TaskDecided
from journey_item_bank import approval, bank, cases, links, store
from journey_item_bank.images import require_images
from journey_item_bank.placement import Placement
from journey_item_bank.sources import citing
from journey_item_bank.versions import Version
from journey_runtime import Work

_OVERTAKEN = "Someone else has edited the item meanwhile. Read it, and edit the latest version."


async def on_item_drafted(draft: ItemDrafted, work: Work) -> None:
    await store.lock_bank(work)
    versions, run = await store.versions_of(work, draft.item), Subject(kind="run", id=draft.run)
    if draft.revises is None and not versions:
        placement = Placement(written_for=draft.objective, suggestions=draft.suggestions)
        first = Version(
            **dict(draft), original_concept=draft.concept, placement=placement, examined=True
        )
        await bank.check_if_in_doubt(work, [await bank.add(work, first)])
    elif draft.revises is not None and await store.is_new_revision(work, draft.run):
        if not versions or versions[-1].version != draft.revises:
            await work.db.execute("DELETE FROM revisions WHERE run = $1", draft.run)
            work.publish(ProgressReported.failed(run, "item-bank", _OVERTAKEN))
            return
        await _take_revision(work, draft, versions[-1])
    for decision in await store.take_early_decisions(work, draft.item):
        await on_task_decided(decision, work)
    work.publish(ProgressReported(subject=run, stage="item-bank", state=Progress.DONE))


async def _take_revision(work: Work, draft: ItemDrafted, latest: Version) -> None:
    # With no change, a revision is worth a version only for the critic's scores.
    is_idle = draft.content == latest.current_content and draft.appraisal.scores is None
    if is_idle and latest.status is not ItemStatus.RETIRED:
        return
    await require_images(work, draft.course, draft.content)
    editor = UUID(draft.requested_by)
    await cases.place(work, latest, draft.content, cases.CaseChange(), editor)
    changes = {name: getattr(draft, name) for name in ("appraisal", "provenance", "repeats")}
    recited = citing.offered(latest)
    await bank.edit(work, latest, recited, content=draft.content, edited_by=editor, **changes)


async def on_task_decided(decision: TaskDecided, work: Work) -> None:
    if decision.owner != "item-bank":
        return
    await store.lock_bank(work)
    version = await store.decided_version(work, decision)
    if version is None:
        await store.keep_early_decision(work, decision)
    elif decision.task == version.flag_task:
        await approval.take_flag_decision(work, decision, version)
    elif decision.task == version.task:
        await approval.take_decision(work, decision, version)
    else:
        await links.take_link_decision(work, decision, version)


async def on_objectives_changed(change: ObjectivesChanged, work: Work) -> None:
    await store.lock_bank(work)
    if change.successors:
        await _roll_over(work, change)
    await work.queue_unless_waiting(bank.CheckLinks(course=change.course))
    query = """
        SELECT DISTINCT item FROM versions JOIN items ON id = item
        WHERE course = $1 AND (status = 'draft' OR status = 'approved' AND assesses = '[]')
    """
    await bank.examine_again(work, *(row[0] for row in await work.db.fetch(query, change.course)))


async def _roll_over(work: Work, change: ObjectivesChanged) -> None:
    """What assessed last term's objective assesses its copy too, on the same person's word.

    So does a retired version, which students may have sat earlier in the same school year.
    """
    rows = await work.db.fetch("SELECT id FROM items WHERE course = $1", change.course)
    for versions in await store.histories(work, [row["id"] for row in rows]):
        for place, version in enumerate(versions):
            held = {each.objective: each for each in version.assesses}
            carried = {
                new: each.model_copy(update={"objective": new})
                for each in version.assesses
                if (new := change.successors.get(each.objective)) and new not in held
            }
            assesses = tuple(
                link
                for link in (held | carried).values()
                if not (change.undone and link.objective in change.successors)
            )
            lapsed = links.rolled_over(version, change.successors)
            if (assesses, lapsed) != (version.assesses, version.lapsed):
                versions[place] = await bank.restand(
                    work, version, assesses=assesses, lapsed=lapsed
                )
        await bank.change(
            work, versions, placement=versions[-1].placement.rolled_over(change.successors)
        )
