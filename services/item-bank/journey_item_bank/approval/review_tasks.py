"""What people are asked about a version: to approve it, and to keep it once it is flagged."""

from collections.abc import Iterator, Sequence

from journey_contracts.appraisals import Route
from journey_contracts.documents import Excerpt
from journey_contracts.frameworks import shipped
from journey_contracts.items import ItemStatus, Source
from journey_contracts.reviews import (
    FLAGGED_ITEM,
    ITEM,
    ITEM_LINK,
    MISREAD,
    NEEDS_KEY,
    Detail,
    Evidence,
    TaskFlag,
    TaskStated,
)
from journey_item_bank.items.version import LapsedLink, Version, flag_id

# Above every concept link, whose priority is its confidence. An item in use comes first.
_IMPORTED_PRIORITY = 2
_DRAFT_PRIORITY = 2.5
_FLAGGED_PRIORITY = 3
_LAPSED_PRIORITY = 2.9
_ROUTES = {Route.CONFIRM: "Every score passes. Confirm it.", Route.REVIEW: "Review it in full."}


def approval_task(version: Version) -> TaskStated | None:
    """None until the version has been examined."""
    if not version.examined:
        return None
    evidence = _evidence(version, version.content.stem, version.sources)
    lost_source = version.lost_source if version.standing is ItemStatus.DRAFT else None
    return TaskStated(
        task=version.task,
        version=version.task_version,
        owner="item-bank",
        kind=ITEM,
        course=version.course,
        document=version.imported_in,
        subject=version.item,
        parts=(str(version.version),),
        title=title_of(version),
        evidence=evidence.model_copy(
            update={
                "details": tuple(_details(version)),
                "choices": version.placement.choices,
                "not_in_bulk": version.not_in_bulk,
                "obstacle": version.missing_key or lost_source,
                "source_changes": (*version.recited, *version.source_changes),
            }
        ),
        priority=_IMPORTED_PRIORITY if version.imported_in else _DRAFT_PRIORITY,
        closed=version.standing is ItemStatus.RETIRED,
        flag=TaskFlag(reason=lost_source, author=version.author) if lost_source else None,
    )


def title_of(version: Version) -> str:
    if version.is_imported:
        return " ".join(filter(None, ("Imported question", version.outside_id)))
    return f"Question on {version.concept_name}"


def _details(version: Version) -> Iterator[Detail]:
    if version.key_doubt:
        yield Detail(label=NEEDS_KEY, text=version.key_doubt)
    yield from (Detail(label=MISREAD, text=remark) for remark in version.remarks)
    yield Detail(label="Route", text=_ROUTES[version.route])
    if scores := version.appraisal.scores:
        yield Detail(label="Critic", text=scores.in_words)
    for finding in version.findings:
        standing = "waived" if finding.rule in version.waived else finding.severity
        yield Detail(label=f"{finding.rule} {standing}", text=finding.message)
    if version.tested:
        yield Detail(label="Targets", text=", ".join(target.name for target in version.tested))
    yield from _tags(version)
    for suggestion in version.placement.suggestions:
        if suggestion.objective == version.placement.written_for:
            yield Detail(label="Asked for under", text=suggestion.text)
    notes = (note for note in version.provenance.notes if note not in version.remarks)
    yield from (Detail(label="Note", text=note) for note in notes)


def _tags(version: Version) -> Iterator[Detail]:
    """The approver sees the tags, since an approval writes them to the graph."""
    for framework in ("Bloom", "Miller"):
        if level := version.profile and getattr(version.profile, framework.lower()):
            entry = shipped(framework.lower()).labelled(f"{framework}Level")[str(level)]
            yield Detail(label=f"{framework} level", text=entry.title)
    categories = filter(None, (option.misconception for option in version.content.options))
    if misconceptions := ", ".join(dict.fromkeys(categories)):
        yield Detail(label="Misconceptions", text=misconceptions.replace("_", " "))


def link_task(version: Version, link: LapsedLink) -> TaskStated:
    advice = "Approve if the question assesses it in its new words, or reject to leave it unlinked."
    reason = f"Its objective was reworded, so it no longer counts for it. {advice}"
    details = (
        Detail(label="The objective now", text=link.wording),
        Detail(label="As it was confirmed", text=link.earlier.wording or ""),
    )
    evidence = Evidence(
        summary=version.content.stem,
        provider="person",
        excerpts=tuple(Excerpt(**dict(source)) for source in version.sources),
        options=version.content.options,
        details=details,
        proposed_by=link.earlier.verified_by,
        proposed_at=link.earlier.verified_at,
    )
    return TaskStated(
        task=version.link_task(link),
        version=version.revision,
        owner="item-bank",
        kind=ITEM_LINK,
        course=version.course,
        subject=version.item,
        parts=(link.since.isoformat(),),
        title=title_of(version),
        evidence=evidence,
        priority=_LAPSED_PRIORITY,
        closed=link.settled or version.status is not ItemStatus.APPROVED,
        flag=TaskFlag(reason=reason),
    )


def flag_task(version: Version) -> TaskStated | None:
    """None for a version that has never been flagged while in use."""
    in_question = version.standing is ItemStatus.APPROVED and bool(version.flags)
    if not in_question and version.flag_task_version is None:
        return None
    # Whatever becomes of its sources, a version that was taken out stays so until that is undone.
    parts = () if version.is_taken_out else tuple(map(flag_id, version.flags))
    reasons = " ".join(dict.fromkeys(flag.reason for flag in version.flags))
    advice = "Approve to keep the question in use, or reject to take it out of use."
    summary = f"{reasons or 'Its sources support it again.'} {advice}\n\n{version.content.stem}"
    flagged = {flag.chunk for flag in version.flags}
    sources = [source for source in version.sources if source.chunk in flagged]
    return TaskStated(
        task=version.flag_task,
        version=version.flag_task_version or 1,
        owner="item-bank",
        kind=FLAGGED_ITEM,
        course=version.course,
        subject=version.item,
        parts=parts,
        title=f"Changed source of a question on {version.concept_name}",
        evidence=_evidence(version, summary, sources).model_copy(
            update={"source_changes": version.source_changes}
        ),
        priority=_FLAGGED_PRIORITY,
        closed=not in_question and not version.is_taken_out,
        flag=TaskFlag(reason=reasons, author=version.author) if reasons else None,
    )


def _evidence(version: Version, summary: str, sources: Sequence[Source]) -> Evidence:
    return Evidence(
        summary=summary,
        provider=version.provider,
        excerpts=tuple(Excerpt(**dict(source)) for source in sources),
        options=version.content.options,
    )
