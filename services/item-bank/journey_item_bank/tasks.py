"""What people are asked about a version: to approve it, and to keep it once it is flagged."""

from collections.abc import Sequence

from journey_contracts.items import ItemStatus, Source
from journey_contracts.reviews import FLAGGED_ITEM, ITEM, Evidence, Excerpt, TaskStated
from journey_item_bank.versions import Version, part_of

# Above every concept link, whose priority is its confidence. An item in use comes first.
_DRAFT_PRIORITY = 2
_FLAGGED_PRIORITY = 3


def approval_task(version: Version) -> TaskStated:
    return TaskStated(
        task=version.task,
        version=version.task_version,
        owner="item-bank",
        kind=ITEM,
        course=version.course,
        subject=version.item,
        parts=(str(version.version),),
        title=f"Question on {version.concept_name}",
        evidence=_evidence(version, version.content.stem, version.content.sources),
        priority=_DRAFT_PRIORITY,
        closed=version.standing is ItemStatus.RETIRED,
    )


def flag_task(version: Version) -> TaskStated | None:
    """None for a version that has never been flagged while in use."""
    in_question = version.standing is ItemStatus.APPROVED and bool(version.flags)
    if not in_question and version.flag_task_version is None:
        return None
    # Whatever becomes of its sources, a version that was taken out stays so until that is undone.
    parts = () if version.is_taken_out else tuple(map(part_of, version.flags))
    reasons = " ".join(dict.fromkeys(flag.reason for flag in version.flags))
    advice = "Approve to keep the question in use, or reject to take it out of use."
    summary = f"{reasons or 'Its sources support it again.'} {advice}\n\n{version.content.stem}"
    flagged = {flag.chunk for flag in version.flags}
    sources = [source for source in version.content.sources if source.chunk in flagged]
    return TaskStated(
        task=version.flag_task,
        version=version.flag_task_version or 1,
        owner="item-bank",
        kind=FLAGGED_ITEM,
        course=version.course,
        subject=version.item,
        parts=parts,
        title=f"Changed source of a question on {version.concept_name}",
        evidence=_evidence(version, summary, sources),
        priority=_FLAGGED_PRIORITY,
        closed=not in_question and not version.is_taken_out,
    )


def _evidence(version: Version, summary: str, sources: Sequence[Source]) -> Evidence:
    return Evidence(
        summary=summary,
        provider=version.provider,
        excerpts=tuple(Excerpt(**dict(source)) for source in sources),
        options=version.content.options,
    )
