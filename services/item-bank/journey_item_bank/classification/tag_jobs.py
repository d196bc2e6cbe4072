"""The USMLE tags of items' own words."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_contracts.usmle import Axis
from journey_item_bank.classification.store import untagged_items
from journey_item_bank.deps import Deps
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.lifecycle import TagItems
from journey_item_bank.items.version import Version
from journey_items.subject import question_clues
from journey_runtime import JobRun, Problem
from journey_runtime.read_models import latest_of_all
from journey_terminology.usmle.tagger import scored_by_embed, tag_all

_TAGGED_AT_ONCE = 64
_WAIT_FOR_THE_MODEL = timedelta(hours=1)


async def tag_items(job: TagItems, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        items = await untagged_items(work, job.after, _TAGGED_AT_ONCE)
        histories = await store.histories(work, items)
    if not items:
        return
    tags = await tags_of_words(run, [versions[-1] for versions in histories])
    async with run.finish() as work:
        if not tags:
            await work.queue_unless_waiting(TagItems(), delay=_WAIT_FOR_THE_MODEL)
            return
        await store.lock_bank(work)
        for versions in await store.histories(work, items):
            if versions[-1].is_untagged:
                await lifecycle.update_item(work, versions, own_usmle=tags[versions[-1].item])
        await work.queue_unless_waiting(TagItems(after=items[-1]))


async def tags_of_words(
    run: JobRun[Deps], versions: Sequence[Version]
) -> dict[UUID, dict[Axis, str]]:
    """By item. It is empty if embed has no model to tag with."""
    async with run.work() as work:
        courses = await latest_of_all(work, CourseChanged, {version.course for version in versions})
    titles = {state.course: state.title for state in courses}
    clues = [question_clues(item.content, titles.get(item.course, "")) for item in versions]
    try:
        tagged = await tag_all(clues, scored_by_embed(run), run.deps.vocabulary)
    except Problem:
        return {}
    return {
        version.item: {tag.axis: tag.code for tag in tags}
        for version, tags in zip(versions, tagged, strict=True)
    }
