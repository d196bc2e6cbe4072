"""An item as clients see it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query

from journey_contracts.appraisals import Finding, Route, Scores
from journey_contracts.base import Model, Name
from journey_contracts.courses import SuggestedObjective
from journey_contracts.items import (
    Argument,
    Assessed,
    Difficulty,
    Image,
    ItemStatus,
    ItemStyle,
    ItemUse,
    Option,
    Profile,
    Provenance,
    SharedCase,
    Source,
    SourceChange,
    SourceFlag,
    Target,
)
from journey_contracts.rich_text import RichText
from journey_contracts.usmle import Axis
from journey_item_bank.approval.review_tasks import flag_task
from journey_item_bank.items.version import Version, Waiver
from journey_items.rules import DUPLICATE_RULE, RULES, RuleStatus, status_of
from journey_runtime.http import etag_of


class Item(Model):
    id: UUID
    version: int
    status: ItemStatus
    replaced_by: int | None = None
    """For a retired version, the later one whose approval took it out of use."""
    task: UUID
    """Approve or reject it through this review task, which opens once it is examined."""
    examined: bool
    """Whether it has been tagged, placed and compared with the bank."""
    course: UUID
    use: ItemUse
    category: str
    tags: tuple[str, ...]
    system: str | None
    """Its USMLE system's code: a person's choice, or else its concept's, or else from its words."""
    discipline: str | None
    outside_id: str | None
    """Its id in the file that it was imported from."""
    concept: UUID | None
    """The first of its targets."""
    concept_name: str | None
    targets: tuple[Target, ...]
    """After every merge and split."""
    original_concept: UUID | None
    """The one that it was drafted on."""
    suggestions: tuple[SuggestedObjective, ...]
    objectives: list[UUID]
    """Those that it assesses or, for a draft, that an approval would confirm."""
    assesses: tuple[Assessed, ...]
    flags: tuple[SourceFlag, ...]
    """The sources that no longer support it, each with the reason."""
    recited: tuple[SourceChange, ...]
    """What it quotes in the place of words that had changed."""
    flag_task: UUID | None
    """Keep a flagged item in use (approve) or take it out (reject) through this review task."""
    provider: str
    run: UUID | None
    author: UUID | None = None
    """Who edited this version, or else who added it or asked for it."""
    edited_by: UUID | None
    decided_by: UUID | None
    decided_at: datetime | None
    style: ItemStyle
    stem: str
    """The vignette and the lead-in together."""
    vignette: str
    lead_in: str
    options: tuple[Option, ...]
    rationale: str
    images: tuple[Image, ...]
    rich_vignette: RichText | None
    rich_lead_in: RichText | None
    rich_rationale: RichText | None
    option_columns: tuple[str, ...]
    case: SharedCase | None
    key_doubt: str | None
    """Why it has no key, if it has none. No option is `correct` until a person marks one."""
    remarks: tuple[str, ...]
    """What could not be read faithfully of its file. With any, it is never approved in bulk."""
    sources: tuple[Source, ...]
    """In their present places."""
    argument: Argument | None
    profile: Profile | None
    findings: list[Finding]
    rules: dict[str, RuleStatus]
    waivers: tuple[Waiver, ...]
    scores: Scores | None
    """Null if no critic has read this version."""
    route: Route
    provenance: Provenance
    link_tasks: list[UUID]
    """Through these review tasks, confirm its links to objectives that have been reworded."""
    etag: str
    alignment_etag: str
    """For setting its objectives and concepts."""


def item_view(version: Version) -> Item:
    content = version.current_content
    task = flag_task(version)
    findings = version.findings
    checked = {*version.appraisal.checked, *([DUPLICATE_RULE] if version.examined else [])}
    derived = {
        "id": version.item,
        "status": version.status,
        "task": version.task,
        "author": version.author,
        "concept": version.concept,
        "concept_name": version.tested[0].name if version.tested else None,
        "targets": version.tested,
        "system": version.usmle.get(Axis.SYSTEM),
        "discipline": version.usmle.get(Axis.DISCIPLINE),
        "suggestions": version.placement.suggestions,
        "objectives": version.objectives,
        "flags": version.weighed_flags,
        "flag_task": task.task if task and not task.closed else None,
        "stem": content.stem,
        "key_doubt": version.key_doubt,
        "findings": findings,
        "rules": {rule: status_of(rule, findings, checked, version.waived) for rule in RULES},
        "scores": version.appraisal.scores,
        "route": version.route,
        "link_tasks": [version.link_task(link) for link in version.lapsed if link.waits],
        "etag": etag_of(
            version.version,
            version.status,
            version.use,
            version.category,
            version.tags,
            *sorted(version.stated_usmle.items()),
        ),
        "alignment_etag": etag_of(
            version.version,
            version.status,
            sorted(version.objectives),
            sorted(target.concept for target in version.tested),
        ),
    }
    return Item(**dict(version) | dict(content) | derived)


@dataclass(frozen=True)
class ItemFilter:
    course: UUID | None = None
    status: Annotated[
        ItemStatus | None, Query(description="`approved` gives the version that is in use.")
    ] = None
    use: ItemUse | None = None
    q: Annotated[Name | None, Query(description="Words of the stem, options or outside id.")] = None
    concept: UUID | None = None
    objective: Annotated[UUID | None, Query(description="One that it is confirmed to assess.")] = (
        None
    )
    tag: Name | None = None
    category: Annotated[Name | None, Query(description="It, or one below it.")] = None
    bloom: Annotated[int | None, Query(ge=1, le=6)] = None
    difficulty: Difficulty | None = None
    imported: bool | None = None
    imported_in: Annotated[UUID | None, Query(description="Those that it added or changed.")] = None
    case: Annotated[UUID | None, Query(description="The questions that share it.")] = None
    needs_key: bool | None = None
    needs_concept: Annotated[bool | None, Query(description="Whether it has no concept.")] = None
    remarked: Annotated[bool | None, Query(description="Whether it has `remarks`.")] = None
    flagged: Annotated[bool | None, Query(description="Whether a source has changed.")] = None


Filtering = Annotated[ItemFilter, Depends()]
