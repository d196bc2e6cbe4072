from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.items import ItemDrafted, ItemStatus
from journey_item_bank.alignment.placement import Placement
from journey_item_bank.approval.handlers import on_task_decided
from journey_item_bank.approval.store import take_early_decisions
from journey_item_bank.deps import Deps
from journey_item_bank.editing import shared_cases
from journey_item_bank.images.store import require_images
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.version import Version
from journey_item_bank.sources import citations
from journey_runtime import Work

_OVERTAKEN = "Someone else has edited the item meanwhile. Read it, and edit the latest version."


async def on_item_drafted(draft: ItemDrafted, work: Work[Deps]) -> None:
    await store.lock_bank(work)
    versions = await store.versions_of(work, draft.item)
    run = Subject(kind="run", id=draft.run)
    if draft.revises is None and not versions:
        placement = Placement(written_for=draft.objective, suggestions=draft.suggestions)
        first = Version(
            **dict(draft), original_concept=draft.concept, placement=placement, examined=True
        )
        await lifecycle.check_doubtful_sources(work, [await lifecycle.add_item(work, first)])
    elif draft.revises is not None and await store.is_new_revision(work, draft.run):
        if not versions or versions[-1].version != draft.revises:
            await store.forget_revision(work, draft.run)
            work.publish(ProgressReported.failed(run, "item-bank", _OVERTAKEN))
            return
        await _take_revision(work, draft, versions[-1])
    for decision in await take_early_decisions(work, draft.item):
        await on_task_decided(decision, work)
    work.publish(ProgressReported(subject=run, stage="item-bank", state=Progress.DONE))


async def _take_revision(work: Work[Deps], draft: ItemDrafted, latest: Version) -> None:
    # With no change, a revision is worth a version only for the critic's scores.
    is_idle = draft.content == latest.current_content and draft.appraisal.scores is None
    if is_idle and latest.status is not ItemStatus.RETIRED:
        return
    await require_images(work, draft.course, draft.content)
    editor = UUID(draft.requested_by)
    await shared_cases.place_in_case(work, latest, draft.content, shared_cases.CaseChange(), editor)
    changes = {name: getattr(draft, name) for name in ("appraisal", "provenance", "repeats")}
    recited = citations.offered_changes(latest)
    await lifecycle.add_version(
        work, latest, recited, content=draft.content, edited_by=editor, **changes
    )
