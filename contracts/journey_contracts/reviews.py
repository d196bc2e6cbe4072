"""A task goes from its owner to review, a decision comes back, and the owner answers it."""

from enum import StrEnum
from uuid import UUID

from pydantic import AwareDatetime, Field

from journey_contracts.base import Event, Model, StateEvent, derived_id
from journey_contracts.common_events import Subject
from journey_contracts.documents import Excerpt
from journey_contracts.items import Option, SourceChange
from journey_contracts.roles import Rights, Role

# Kinds are plain strings, so that review needs no change when an owner brings a new one.
CONCEPT_LINK = "concept_link"
DOUBTFUL_CONCEPT_LINK = "doubtful_concept_link"
ITEM = "item"
FLAGGED_ITEM = "flagged_item"
ITEM_STATISTICS = "item_statistics"
ITEM_LINK = "item_link"
CLASS_SESSION = "class_session"
OBJECTIVE = "objective"
OBJECTIVE_MAPPING = "objective_mapping"
MAPPING_VERIFICATION = "mapping_verification"
FRAMEWORK_MAPPING = "framework_mapping"
STANDARD_TERM = "standard_term"
SAME_CONCEPT = "same_concept"
DIVERGING_DEFINITION = "diverging_definition"
CONCEPT_GROUP = "concept_group"
USMLE_TAGS = "usmle_tags"

# Their parts are passages, which may go and come back. The last decision on each part stands.
LINK_KINDS = (CONCEPT_LINK, DOUBTFUL_CONCEPT_LINK)

# The labels of details that the queue shows beside an imported question.
NEEDS_KEY = "Needs a key"
MISREAD = "Check it against its file"

# The optional choice by which an objective's approval says that no ILO fits it.
NO_ILO = "none"

_TASK_OWNERS = ("curriculum", "extract", "item-bank", "lod-enricher", "mastery")


class Detail(Model):
    label: str
    text: str


class Choice(Model):
    id: str
    label: str
    confidence: float | None = None


class Audience(StrEnum):
    """Who decides a task. Each takes in those after it."""

    TEACHERS = "teachers"
    DIRECTORS = "directors"
    ADMINS = "admins"

    def includes(self, rights: Rights, course: UUID) -> bool:
        if self is Audience.TEACHERS:
            return rights.role in (Role.ADMIN, Role.FACULTY) and rights.may_see(course)
        return rights.manages(course) if self is Audience.DIRECTORS else rights.role is Role.ADMIN


class Evidence(Model):
    """What a person needs in order to decide."""

    summary: str
    """A concept's definition, or an item's stem."""
    provider: str
    confidence: float | None = None
    excerpts: tuple[Excerpt, ...] = ()
    options: tuple[Option, ...] = ()
    details: tuple[Detail, ...] = ()
    choices: tuple[Choice, ...] = ()
    """An approval takes the first, unless it names another as its `choice`."""
    needs_choice: bool = False
    """None of the choices fits well enough to be preselected, so an approval must name one."""
    optional_choices: tuple[Choice, ...] = ()
    """The likeliest first. An approval that names one settles a later task's question as well."""
    not_in_bulk: str | None = None
    """Why it can be approved only on its own, if so."""
    obstacle: str | None = None
    """Why it can't be approved as it is, if so."""
    source_changes: tuple[SourceChange, ...] = ()
    wording: str | None = None
    """Text that an approval may replace with a `wording` of its own."""
    proposed_by: UUID | None = None
    """The person whose work it checks."""
    proposed_at: AwareDatetime | None = None

    def label_of(self, choice: str | None) -> str | None:
        offered = (*self.choices, *self.optional_choices)
        return next((option.label for option in offered if option.id == choice), None)

    def digest(self, choice: str | None) -> UUID:
        """Of the words that an approval with this choice stands behind."""
        return derived_id(self.summary, self.wording, self.label_of(choice))


class TaskFlag(Model):
    """Something that people had settled is in question, so they are told at once."""

    reason: str
    """It is mailed, so it never quotes a question."""
    raised_by: UUID | None = None
    assignee: UUID | None = None
    """Who must act. Without one, it is for the task's whole audience."""
    author: UUID | None = None
    """Whose work it is, who is told as well."""


class TaskEvent(Event):
    """Names a task and what it is about. A decision repeats this, so its owner needs no look-up."""

    keyed_by = "task"

    task: UUID
    owner: str
    kind: str
    course: UUID
    document: UUID | None = None
    subject: UUID
    """Such as the concept, the objective or the item."""
    parts: tuple[str, ...] = ()
    """What a decision covers, such as the chunks shown. A new part opens the task again."""


class TaskStated(TaskEvent, StateEvent):
    """The whole state of a task, as its owner sees it."""

    event_type = "journey.task.stated.v1"
    senders = _TASK_OWNERS

    version: int = Field(ge=1)
    title: str
    evidence: Evidence
    priority: float = 0
    """Higher comes first. A link's is its confidence, and an item's is 2 or more."""
    closed: bool = False
    """Its subject has gone, or was settled in another way."""
    audience: Audience = Audience.TEACHERS
    barred: tuple[UUID, ...] = ()
    """Those who may not decide it, because it checks their own work."""
    flag: TaskFlag | None = None


class Verdict(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    UNDO = "undo"


class Outcome(StrEnum):
    APPLIED = "applied"
    REFUSED = "refused"
    SUPERSEDED = "superseded"


class DecisionAnswered(Event):
    """What the owner did with a decision."""

    event_type = "journey.decision.answered.v1"
    keyed_by = "decision"
    senders = _TASK_OWNERS

    decision: UUID
    outcome: Outcome
    reason: str | None = None


class TaskDecided(TaskEvent):
    """A person's decision. The one with a task's highest sequence stands."""

    event_type = "journey.task.decided.v1"
    senders = ("review",)

    decision: UUID
    sequence: int = Field(ge=1)
    verdict: Verdict
    reason: str | None = None
    choice: str | None = None
    wording: str | None = None
    shown: UUID | None = None
    """For an approval, the digest of the evidence that the task had."""
    decided_by: UUID
    decided_at: AwareDatetime

    def approves_other_words(self, evidence: Evidence) -> bool:
        """Whether the task's owner now asks something else than the person was shown."""
        return self.shown not in (None, evidence.digest(self.choice))

    @property
    def watched(self) -> Subject:
        return Subject(kind="decision", id=self.decision)

    def answer(self, outcome: Outcome, reason: str | None = None) -> DecisionAnswered:
        return DecisionAnswered(decision=self.decision, outcome=outcome, reason=reason)

    def refusal(self, service: str, cause: str) -> Event | None:
        return self.answer(Outcome.REFUSED, cause) if service == self.owner else None


class MergeTaskChanged(StateEvent):
    """Whether a task that asks if two concepts are the same still waits for a decision."""

    event_type = "journey.merge-task.changed.v1"
    keyed_by = "task"
    senders = ("review",)
    read_your_writes = True

    task: UUID
    course: UUID
    title: str
    is_open: bool
