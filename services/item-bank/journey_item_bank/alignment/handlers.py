from datetime import UTC, datetime, timedelta

from journey_contracts.courses import ObjectivesChanged
from journey_contracts.outlines import OutlineChanged
from journey_item_bank.alignment import reworded_objectives
from journey_item_bank.alignment.jobs import AwaitRollover, follow_outline
from journey_item_bank.alignment.store import items_of_course
from journey_item_bank.items import lifecycle, store
from journey_runtime import Work

_ROLLOVER_PATIENCE = timedelta(minutes=10)


async def on_objectives_changed(change: ObjectivesChanged, work: Work) -> None:
    await store.lock_bank(work)
    if change.successors:
        await _roll_over(work, change)
        objectives = frozenset(change.successors.values())
        until = datetime.now(UTC) + _ROLLOVER_PATIENCE
        work.queue(AwaitRollover(course=change.course, objectives=objectives, until=until))
    else:
        await follow_outline(work, change.course)


async def on_outline_changed(outline: OutlineChanged, work: Work) -> None:
    """It may arrive after its ObjectivesChanged. A first or emptied one is a rollover's."""
    if outline.version > 1 and outline.objectives:
        await store.lock_bank(work)
        await follow_outline(work, outline.course)


async def _roll_over(work: Work, change: ObjectivesChanged) -> None:
    """What assessed last term's objective assesses its copy too, on the same person's word.

    So does a retired version, which students may have sat earlier in the same school year.
    """
    for versions in await store.histories(work, await items_of_course(work, change.course)):
        for place, version in enumerate(versions):
            current = {link.objective: link for link in version.assesses}
            carried = {
                new: link.model_copy(update={"objective": new})
                for link in version.assesses
                if (new := change.successors.get(link.objective)) and new not in current
            }
            assesses = tuple(
                link
                for link in (current | carried).values()
                if not (change.undone and link.objective in change.successors)
            )
            lapsed = reworded_objectives.rolled_over(version, change.successors)
            if (assesses, lapsed) != (version.assesses, version.lapsed):
                versions[place] = await lifecycle.update_version(
                    work, version, assesses=assesses, lapsed=lapsed
                )
        placement = versions[-1].placement.rolled_over(change.successors)
        await lifecycle.update_item(work, versions, placement=placement)
