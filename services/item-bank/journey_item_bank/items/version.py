"""A version of an item, all that follows from its state, and its event."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from uuid import UUID

from pydantic import Field

from journey_contracts.appraisals import Appraisal, Finding, Route
from journey_contracts.base import Model, derived_id
from journey_contracts.calls.embed import Repeat
from journey_contracts.concepts import TeachingLink
from journey_contracts.formatting import shortened
from journey_contracts.items import (
    Assessed,
    FlagCause,
    ItemChanged,
    ItemStatus,
    ItemUse,
    Profile,
    Provenance,
    Source,
    SourceChange,
    SourceFlag,
    Target,
)
from journey_contracts.reviews import TaskDecided, Verdict
from journey_contracts.usmle import CELL_AXES, Axis
from journey_item_bank.alignment.placement import Placement
from journey_item_bank.items.content import Content, UnkeyedContent, with_sources
from journey_items.duplicates import repeat_findings
from journey_items.flaws.design import NO_OBJECTIVE, UNPLACED
from journey_items.rules import DUPLICATE_RULE, for_own_question

WRITTEN_BY_A_MODEL = "Written elsewhere by"


class SourceStatus(Model):
    """An item's concepts as they are now, after merges, splits and revoked links."""

    linked_concept: UUID | None = None
    """The concept that its sources teach, before `merged_into` is followed."""
    concept_name: str = ""
    targets: tuple[Target, ...] = ()
    version_targets: dict[int, tuple[Target, ...]] = Field(default_factory=dict)
    """By version number, for the versions that tested concepts other than `targets`."""
    concept_usmle: dict[Axis, str] = Field(default_factory=dict)
    """The tags that it takes from its first concept."""
    unverified: tuple[UUID, ...] = ()
    """The chunks whose links extract has confirmed to be unverified."""


class ItemState(SourceStatus):
    """What can change of an item, for all its versions at once."""

    use: ItemUse = ItemUse.SECURE
    category: str = ""
    tags: tuple[str, ...] = ()
    own_usmle: dict[Axis, str] = Field(default_factory=dict)
    """The tags of its words."""
    stated_usmle: dict[Axis, str] = Field(default_factory=dict)
    """The tags that a person has given it."""
    placement: Placement = Placement()
    import_digest: UUID | None = None


class Waiver(Model):
    rule: str
    reason: str
    waived_by: UUID
    waived_at: datetime


class LapsedLink(Model):
    """A confirmed link whose objective has been reworded. It counts once it is confirmed again."""

    earlier: Assessed
    wording: str
    since: datetime
    sequence: int = 0
    verdict: Verdict = Verdict.UNDO
    settled: bool = False
    """Whether something other than a decision on its task has closed it."""

    @property
    def objective(self) -> UUID:
        return self.earlier.objective

    @property
    def waits(self) -> bool:
        return self.verdict is Verdict.UNDO and not self.settled


class FormerStanding(Model):
    standing: ItemStatus = ItemStatus.DRAFT
    decided_by: UUID | None = None
    decided_at: datetime | None = None


class VersionState(Model):
    """What can change of one version."""

    revision: int = 1
    standing: ItemStatus = ItemStatus.DRAFT
    """Its status by the decisions on its approval task. `status` also counts its flags."""
    task_version: int = 1
    sequence: int = 0
    decided_by: UUID | None = None
    decided_at: datetime | None = None
    retired_from: FormerStanding | None = None
    """Where it stood when a person retired its item."""
    replaced_by: int | None = None
    """The version whose approval took it out of use."""
    cited: tuple[Source, ...] | None = None
    """Its sources in their present places, if they have moved."""
    recited: tuple[SourceChange, ...] = ()
    """What it quotes in the place of words that had changed."""
    flags: tuple[SourceFlag, ...] = ()
    flag_task_version: int | None = None
    flag_decision: TaskDecided | None = None
    examined: bool = False
    profile: Profile | None = None
    repeats: tuple[Repeat, ...] = ()
    waivers: tuple[Waiver, ...] = ()
    assesses: tuple[Assessed, ...] = ()
    lapsed: tuple[LapsedLink, ...] = ()


class Version(ItemState, VersionState):
    item: UUID
    version: int = 1
    course: UUID
    original_concept: UUID | None = None
    run: UUID | None = None
    requested_by: str
    related: tuple[TeachingLink, ...] = ()
    outside_id: str | None = None
    created_at: datetime = Field(default_factory=partial(datetime.now, UTC))
    content: Content
    remarks: tuple[str, ...] = ()
    """What could not be read faithfully of its file. Edits keep them until one is approved."""
    provider: str
    edited_by: UUID | None = None
    imported_in: UUID | None = None
    appraisal: Appraisal
    provenance: Provenance = Provenance()

    @property
    def is_imported(self) -> bool:
        return self.original_concept is None

    @property
    def is_own(self) -> bool:
        """Whether the school imported or typed it, and no model wrote it."""
        notes = self.provenance.notes
        return self.is_imported and not any(note.startswith(WRITTEN_BY_A_MODEL) for note in notes)

    @property
    def key_doubt(self) -> str | None:
        return self.content.key_doubt if isinstance(self.content, UnkeyedContent) else None

    @property
    def needs_key(self) -> bool:
        return self.key_doubt is not None

    @property
    def missing_key(self) -> str | None:
        """Why it can't be approved, if it has no key."""
        return f"It needs a key. {self.key_doubt} Mark one first." if self.needs_key else None

    @property
    def not_in_bulk(self) -> str | None:
        """Why only a person who has opened it may approve it."""
        if self.needs_key:
            return "It needs a key. Mark one first."
        advice = "Open it, and check it against its file."
        return f"Part of it could not be read faithfully. {advice}" if self.remarks else None

    @property
    def is_live(self) -> bool:
        return self.status in (ItemStatus.DRAFT, ItemStatus.APPROVED)

    @property
    def tested(self) -> tuple[Target, ...]:
        """The concepts that this version tests."""
        return self.version_targets.get(self.version, self.targets)

    @property
    def concept(self) -> UUID | None:
        return self.tested[0].concept if self.tested else None

    @property
    def usmle(self) -> dict[Axis, str]:
        return self.own_usmle | self.concept_usmle | self.stated_usmle

    @property
    def is_untagged(self) -> bool:
        return not self.usmle.keys() >= set(CELL_AXES)

    @property
    def objectives(self) -> list[UUID]:
        """Those that it assesses, or that approving it would confirm."""
        if self.standing is ItemStatus.DRAFT:
            return self.placement.preselected
        return [link.objective for link in self.assesses]

    @property
    def findings(self) -> list[Finding]:
        """Duplicates and objectives come and go after the text has been checked."""
        lasting = [
            finding
            for finding in self.appraisal.findings
            if finding.rule != DUPLICATE_RULE and not finding.message.startswith(UNPLACED)
        ]
        if self.is_own:
            # A waiver stays on record beside the finding that it was given for.
            eased = zip(lasting, for_own_question(lasting), strict=True)
            lasting = [strict if strict.rule in self.waived else mild for strict, mild in eased]
        # Whether a draft tests the objective that it was asked for is left to its reviewer.
        is_offered = self.standing is ItemStatus.DRAFT and self.placement.written_for
        unplaced = [] if self.is_imported or self.objectives or is_offered else [NO_OBJECTIVE]
        return [*lasting, *unplaced, *repeat_findings(self.repeats)]

    @property
    def waived(self) -> set[str]:
        return {waiver.rule for waiver in self.waivers}

    @property
    def blocking(self) -> list[Finding]:
        unwaived = (finding for finding in self.findings if finding.rule not in self.waived)
        return [finding for finding in unwaived if finding.blocks]

    @property
    def route(self) -> Route:
        return Route.REVIEW if self.repeats or self.flags or self.blocking else self.appraisal.route

    @property
    def task(self) -> UUID:
        return derived_id(self.item, self.version, "task")

    @property
    def flag_task(self) -> UUID:
        return derived_id(self.item, self.version, "flag task")

    def link_task(self, link: LapsedLink) -> UUID:
        return derived_id(self.item, self.version, link.objective, "link task")

    @property
    def tasks(self) -> set[UUID]:
        return {self.task, self.flag_task, *map(self.link_task, self.lapsed)}

    @property
    def lapses_settled(self) -> tuple[LapsedLink, ...]:
        return tuple(link.model_copy(update={"settled": True}) for link in self.lapsed)

    @property
    def name(self) -> str:
        """The item's name in the audit log."""
        return shortened(self.content.stem, 80)

    @property
    def is_taken_out(self) -> bool:
        """Whether a person took it out of use over its flags, and has not approved it since."""
        decision = self.flag_decision
        if self.standing is not ItemStatus.APPROVED or not decision or not self.decided_at:
            return False
        return decision.verdict is Verdict.REJECT and decision.decided_at > self.decided_at

    @property
    def status(self) -> ItemStatus:
        return ItemStatus.RETIRED if self.is_taken_out else self.standing

    @property
    def weighed_flags(self) -> tuple[SourceFlag, ...]:
        """Its flags, each with the person who has kept this version in use despite it."""
        decision = self.flag_decision
        if decision is None or decision.verdict is not Verdict.APPROVE:
            return self.flags
        keeper = {"kept_by": decision.decided_by}
        return tuple(
            flag.model_copy(update=keeper) if flag_id(flag) in decision.parts else flag
            for flag in self.flags
        )

    @property
    def author(self) -> UUID | None:
        """None if an integration asked for it, which has no inbox."""
        with suppress(ValueError):
            return self.edited_by or UUID(self.requested_by)
        return None

    @property
    def sources(self) -> tuple[Source, ...]:
        return self.cited or self.content.sources

    @property
    def current_content(self) -> Content:
        """Its content, with the citations in their present places."""
        return with_sources(self.content, self.cited) if self.cited else self.content

    @property
    def source_changes(self) -> tuple[SourceChange, ...]:
        return tuple(change for flag in self.flags for change in flag.changes)

    @property
    def lost_source(self) -> str | None:
        """Why it can't be approved, if words that it rests on have changed or gone."""
        for flag in self.flags:
            if flag.cause is not FlagCause.LINK_UNVERIFIED:
                if any(change.after for change in flag.changes):
                    return f"{flag.reason} Edit the question to match, or cite the new words."
                if any(source.chunk == flag.chunk for source in self.sources):
                    return f"{flag.reason} Restore it, or reject the question and draft another."
                return f"{flag.reason} Replace those options, or rewrite their reasons."
        return None

    @property
    def cited_links(self) -> list[TeachingLink]:
        """The links between its cited chunks and the concept that it was drafted on."""
        if self.original_concept is None:
            return []
        return [
            TeachingLink(concept=self.original_concept, concept_name=self.concept_name, chunk=chunk)
            for chunk in dict.fromkeys(source.chunk for source in self.sources)
        ]

    @property
    def option_links(self) -> list[TeachingLink]:
        """The links of those other concepts that this version still mentions."""
        if isinstance(self.content, UnkeyedContent):
            return []
        return [link for link in self.related if self.content.mentions(link.concept_name)]

    @property
    def relies_on(self) -> list[TeachingLink]:
        return self.cited_links + self.option_links


def flag_id(flag: SourceFlag) -> str:
    """What a decision on a flag covers. One that clears and comes again is asked about again."""
    return f"{flag.chunk}@{flag.since.isoformat()}"


def item_changed(version: Version) -> ItemChanged | None:
    """No other service learns of a version without a key."""
    if version.needs_key:
        return None
    derived = {
        "status": version.status,
        "content": version.current_content,
        "flags": version.weighed_flags,
        "concept": version.concept,
        "targets": version.tested,
        "usmle": version.usmle,
        "drafted_at": None if version.is_imported else version.created_at,
    }
    resembles = tuple(UUID(repeat.item) for repeat in version.repeats)
    return ItemChanged(**dict(version) | derived, item_version=version.version, resembles=resembles)
