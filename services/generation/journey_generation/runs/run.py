"""A run, and what its steps have produced so far."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Literal, Self
from uuid import UUID

from journey_contracts.appraisals import Appraisal, Finding, Scores
from journey_contracts.base import Model, derived_id
from journey_contracts.calls.embed import Repeat
from journey_contracts.common_events import Subject
from journey_contracts.concepts import ConceptType, Confirmation, TeachingLink, VerifiedPassage
from journey_contracts.courses import Objective, SuggestedObjective
from journey_contracts.items import (
    Argument,
    BankedItem,
    Edit,
    ItemContent,
    ItemDrafted,
    ItemStyle,
    ItemText,
    Option,
    Profile,
    Provenance,
    Source,
)
from journey_contracts.rewording import reworded
from journey_contracts.standard_terms import ConceptPath
from journey_generation.parameters import Checkpoint, Oversight, Wishes
from journey_runtime import Hopeless, Job

# A single item is written once and regenerated up to three times.
TRIES = 4
MOST_CORRECTIONS = 2
CONFIRMATION: Literal["confirmation"] = "confirmation"


class RunStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    DRAFTED = "drafted"
    SCORED = "scored"
    """It was written for the golden set, and stays out of the bank."""
    DECLINED = "declined"
    """No fair item can be written from the teaching."""
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def is_over(self) -> bool:
        return self not in (RunStatus.QUEUED, RunStatus.RUNNING, RunStatus.PAUSED)


class Step(StrEnum):
    INIT = "init"
    CONTEXT = "context_compiler"
    VIGNETTE = "vignette_builder"
    STEM = "stem_writer"
    OPTIONS = "distractor_generator"
    TAGS = "tagger"
    DUPLICATES = "duplicate_detector"
    VALIDATION = "validator"
    LOAD = "load_item"
    EDIT = "apply_edit"
    REVALIDATION = "revalidate"
    CRITIC = "critic"
    WRITER = "writer"
    ROUTER = "router"


_REVIEW_ONLY = (Step.LOAD, Step.EDIT, Step.REVALIDATION)
DRAFT_STEPS = tuple(step for step in Step if step not in _REVIEW_ONLY)
REVISION_STEPS = (*_REVIEW_ONLY, Step.CRITIC, Step.WRITER, Step.ROUTER)


class Revision(Model):
    item: UUID
    version: int
    edit: Edit | None = None
    instruction: str | None = None


class Specification(Wishes, Oversight):
    """All that it takes to write the item again."""

    concept: UUID | None
    concept_name: str
    objective: Objective | None = None
    variation: int = 0
    """Its place in its batch, which sets its patient apart from the others'."""
    tries: int = TRIES
    revision: Revision | None = None
    golden_item: UUID | None = None


class Belief(Model):
    category: str
    belief: str


class Plan(Model):
    """The evidence that is wanted."""

    shell: str
    task: str = ""
    lead_ins: tuple[str, ...] = ()
    bloom: int
    testing_point: str
    key_facts: tuple[str, ...] = ()
    misconceptions: tuple[Belief, ...] = ()


class Case(Model):
    age: int
    sex: str
    setting: str


class Neighbour(Model):
    """Another confirmed concept of the course."""

    link: TeachingLink
    type: ConceptType
    sentence: str


class Context(Model):
    plan: Plan
    case: Case | None = None
    passages: tuple[VerifiedPassage, ...]
    neighbours: tuple[Neighbour, ...] = ()
    brief: str = ""
    paths: tuple[ConceptPath, ...] = ()
    recall: ItemContent | None = None
    """What the built-in drafter has found that it can ask fairly."""


class Draft(ItemText):
    style: ItemStyle = ItemStyle.VIGNETTE
    lead_in: str = ""
    options: tuple[Option, ...] = ()
    sources: tuple[Source, ...] = ()
    argument: Argument | None = None

    @property
    def content(self) -> ItemContent:
        return ItemContent(**dict(self))

    def reworded(self, vignette: str, lead_in: str, options: Sequence[Option]) -> Self:
        """Writers see and write plain text. What they leave as it was keeps its formatting."""
        earlier = {option.text: option for option in self.options}
        has_columns = all(option.text in earlier for option in options)
        formatted = []
        for option in options:
            same = earlier.get(option.text, option)
            formatting = {
                "images": same.images,
                "rich_text": same.rich_text,
                "rich_reason": reworded(same.rich_reason, option.reason),
                "cells": same.cells if has_columns else (),
            }
            formatted.append(option.model_copy(update=formatting))
        changes = {
            "vignette": vignette,
            "rich_vignette": reworded(self.rich_vignette, vignette),
            "lead_in": lead_in,
            "rich_lead_in": reworded(self.rich_lead_in, lead_in),
            "options": tuple(formatted),
            "option_columns": self.option_columns if has_columns else (),
        }
        return self.model_copy(update=changes)


class Try(Model):
    """One draft, as the writer step stored it."""

    testing_point: str
    content: ItemContent
    findings: tuple[Finding, ...]
    scores: Scores | None
    faults: tuple[str, ...]
    """Why it is not good enough for the bank, if it isn't."""


class Change(Model):
    field: str
    before: str
    after: str


class RunState(Model):
    objective: Objective | None = None
    asked_before: tuple[str, ...] = ()
    """The bank's questions on the concept, each with its key."""
    quoted_before: tuple[str, ...] = ()
    context: Context | None = None
    draft: Draft = Draft()
    profile: Profile | None = None
    repeats: tuple[Repeat, ...] = ()
    suggestions: tuple[SuggestedObjective, ...] = ()
    appraisal: Appraisal = Appraisal()
    corrections: int = 0
    tries: tuple[Try, ...] = ()
    guidance: tuple[str, ...] = ()
    """What the teacher has said at pauses. Each redo adds to it, and so gets a new reply."""
    edited: bool = False
    """A person has changed the draft, so nothing rewrites it."""
    provider: str | None = None
    provenance: Provenance = Provenance()
    related: tuple[TeachingLink, ...] = ()
    before: BankedItem | None = None
    diff: tuple[Change, ...] = ()
    handed_in: bool = False

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def drafted(self, **changes: object) -> Self:
        return self.changed(draft=self.draft.model_copy(update=changes))

    @property
    def known_context(self) -> Context:
        assert self.context is not None, "the context compiler has run"
        return self.context


class Pause(Model):
    at: Checkpoint | Literal["confirmation"]
    message: str
    confirmations: tuple[Confirmation, ...] = ()
    """The passages to confirm, for a concept that has none verified."""


class StoredRun(Model):
    id: UUID
    course: UUID
    thread: UUID
    batch: UUID | None = None
    home: UUID
    requested_by: str
    specification: Specification
    status: RunStatus
    step: Step | None
    epoch: int = 0
    state: RunState = RunState()
    pause: Pause | None = None
    error: str | None = None
    waiting: str | None = None
    dollars: float | None = 0
    trace_id: str | None = None
    created_at: datetime

    @property
    def item(self) -> UUID:
        revision = self.specification.revision
        return revision.item if revision else derived_id(self.id, "item")

    @property
    def subject(self) -> Subject:
        return Subject(kind="run", id=self.id)

    @property
    def steps(self) -> tuple[Step, ...]:
        return REVISION_STEPS if self.specification.revision else DRAFT_STEPS

    @property
    def links(self) -> list[TeachingLink]:
        """All that its prompts may show."""
        context = self.state.context
        spec = self.specification
        if context is None or spec.concept is None:
            return []
        links = [
            TeachingLink(concept=spec.concept, concept_name=spec.concept_name, chunk=passage.chunk)
            for passage in context.passages
        ]
        return links + [neighbour.link for neighbour in context.neighbours]

    def changed(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def drafted_event(self) -> ItemDrafted:
        spec = self.specification
        state = self.state
        return ItemDrafted.model_validate(
            dict(spec)
            | dict(state)
            | {"item": self.item, "run": self.id, "course": self.course}
            | {"requested_by": self.requested_by, "content": state.draft.content}
            | {"objective": state.objective and state.objective.id}
            | {"revises": spec.revision and spec.revision.version}
        )


class Declined(Hopeless):
    """No fair item can be written from this teaching."""


class AdvanceRun(Job):
    run: UUID
    epoch: int

    @property
    def watched(self) -> Subject:
        return Subject(kind="run", id=self.run)


class ForgetDraft(Job):
    """A draft that never reached the bank must not make later ones duplicates."""

    run: UUID
