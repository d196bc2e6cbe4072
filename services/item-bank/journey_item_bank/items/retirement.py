"""Taking versions out of use, and bringing them back as they were. Callers hold the bank's lock."""

from collections.abc import Sequence
from datetime import UTC, datetime

from journey_contracts.items import ItemStatus
from journey_contracts.reviews import Verdict
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.version import FormerStanding, Version
from journey_runtime import Work


def is_retired(versions: Sequence[Version]) -> bool:
    return all(version.standing is ItemStatus.RETIRED for version in versions)


async def retire(work: Work, versions: Sequence[Version], reason: str) -> None:
    if is_retired(versions):
        return
    for version in versions:
        if version.standing is not ItemStatus.RETIRED:
            former = FormerStanding(**dict(version))
            await lifecycle.update_version(
                work, version, standing=ItemStatus.RETIRED, retired_from=former
            )
            lifecycle.audit(work, "retired", version, reason)
        elif version.retired_from is not None:
            # An earlier retirement, which an edit has ended.
            await lifecycle.update_version(work, version, retired_from=None)


async def restore(work: Work, versions: Sequence[Version]) -> None:
    """A draft that was retired by undoing its import comes back as a draft."""
    latest = versions[-1]
    if latest.status is not ItemStatus.RETIRED:
        return
    if latest.is_taken_out:
        await _ask_again(work, latest)
    else:
        for version in versions:
            if former := version.retired_from or (FormerStanding() if version is latest else None):
                await lifecycle.update_version(work, version, retired_from=None, **dict(former))
    lifecycle.audit(work, "restored", latest)
    await work.queue_unless_waiting(lifecycle.CheckLinks(course=latest.course))


async def _ask_again(work: Work, version: Version) -> None:
    """It was taken out over its flags, which are raised afresh so that their task opens."""
    assert version.flag_decision is not None
    undone = version.flag_decision.model_copy(update={"verdict": Verdict.UNDO})
    flags = tuple(flag.model_copy(update={"since": datetime.now(UTC)}) for flag in version.flags)
    await lifecycle.update_version(work, version, flag_decision=undone, flags=flags)


async def replace_earlier(work: Work, approved: Version) -> None:
    for other in await store.versions_of(work, approved.item) if approved.version > 1 else ():
        if other.version < approved.version and other.standing is not ItemStatus.RETIRED:
            successor = approved.version if other.standing is ItemStatus.APPROVED else None
            await lifecycle.update_version(
                work, other, standing=ItemStatus.RETIRED, replaced_by=successor
            )


async def reinstate_earlier(work: Work, undone: Version) -> None:
    """Once a version's approval is undone, the one that it replaced is in use again."""
    for other in await store.versions_of(work, undone.item):
        if other.replaced_by == undone.version:
            await lifecycle.update_version(
                work, other, standing=ItemStatus.APPROVED, replaced_by=None
            )
            await work.queue_unless_waiting(lifecycle.CheckLinks(course=other.course))
