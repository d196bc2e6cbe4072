import datetime
from enum import StrEnum
from typing import Self, TypeVar
from uuid import UUID

from pydantic import AwareDatetime, Field, computed_field

from journey_contracts.base import Model
from journey_contracts.class_sessions import METHODS, SessionDetails
from journey_contracts.courses import Course
from journey_contracts.documents import Excerpt
from journey_files.documents.html.cells import shown_text
from journey_files.text.characters import fold_heading
from journey_runtime.http import etag_of
from journey_terminology.bloom.levels import UNDERSTAND

# Begins who mapped a link that came in a spreadsheet. The importing admin's id follows.
IMPORTED = "import:"


class Record(Model):
    id: UUID


R = TypeVar("R", bound=Record)
M = TypeVar("M", bound=Model)


def changed(model: M, **fields: object) -> M:
    return model.model_copy(update=fields)


def text_key(text: str) -> str:
    """Two statements that differ only in case, spacing, markup or the last full stop are one."""
    return fold_heading(shown_text(text).text).rstrip(".;")


class Signature(Model):
    by: str
    at: AwareDatetime

    @classmethod
    def now(cls, actor: str) -> Self:
        return cls(by=actor, at=datetime.datetime.now(datetime.UTC))

    @property
    def person(self) -> UUID:
        return UUID(self.by.removeprefix(IMPORTED))


class CourseRecord(Record, Course):
    block: UUID | None = None
    track: UUID | None = None
    offering: UUID
    """The one that is being taught. Only it can be changed."""
    stated_by: str


class Offering(Record):
    """A course as it is taught in one term."""

    course: UUID
    term: UUID | None = None
    number: int = 1
    """Rises by one with each rollover."""
    rolled_over_at: AwareDatetime | None = None
    """When the next offering took its place, if that is known."""


class CourseSection(Record):
    offering: UUID
    name: str
    stated_by: str


class Suggestion(Model):
    target: str
    """An ILO's id, or the code of a framework's entry."""
    confidence: float
    """For ranking. It is no measured chance of being right."""
    provider: str
    fits: bool | None = None
    """Whether it is close enough to be preselected. Null until that has been judged."""


class EntryState(StrEnum):
    WAITING = "waiting"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Doubt(StrEnum):
    """Why a mapping to a framework was put before an admin."""

    SUGGESTED = "suggested"
    ILO_REWORDED = "ilo_reworded"
    ENTRY_RETITLED = "entry_retitled"
    STRANDED = "stranded"


class EntryMapping(Model):
    """An ILO's link to an entry of a framework."""

    framework: str
    code: str
    title: str
    edition: str
    node: str
    """The entry's id in the graph."""
    state: EntryState
    doubt: Doubt | None = None
    """Set while it has a task in the review queue, decided or not."""
    since: AwareDatetime
    decided: Signature | None = None
    replaced_by: str | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.framework, self.code

    @property
    def is_stranded(self) -> bool:
        """The edition in force lacks its entry or has retitled it, and no one has ruled since."""
        return self.doubt in (Doubt.STRANDED, Doubt.ENTRY_RETITLED) and not self.decided


class IloRecord(Record):
    offering: UUID
    code: str
    text: str
    stated: Signature
    mappings: tuple[EntryMapping, ...] = ()
    suggestions: dict[str, tuple[Suggestion, ...]] = Field(default_factory=dict)
    """By framework, best first."""
    ranked_for: UUID | None = None
    """A digest of what the suggestions were made from."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.code, self.text)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mappings_etag(self) -> str:
        """For accepting or rejecting an entry of a framework."""
        decided = [(*mapping.key, mapping.state) for mapping in self.mappings if mapping.decided]
        return etag_of(self.text, sorted(decided))

    @property
    def label(self) -> str:
        return f"{self.code}: {self.text}"

    @property
    def accepted(self) -> list[EntryMapping]:
        return [mapping for mapping in self.mappings if mapping.state is EntryState.ACCEPTED]


class Approval(StrEnum):
    PROPOSED = "proposed"
    APPROVED = "approved"
    REJECTED = "rejected"


class Origin(Model):
    """Where a document states a session or an objective."""

    stated: UUID
    """The statement's id in extract."""
    document: UUID
    document_title: str
    excerpt: Excerpt
    wording: str
    provider: str
    points: tuple[str, ...] = ()
    """The topics that are listed under an objective."""
    codes: tuple[str, ...] = ()
    """The competencies that its author gives an objective."""
    remark: str | None = None


class Proposable(Record):
    offering: UUID
    status: Approval
    decided: Signature | None = None
    origin: Origin | None = None
    """Null if a person wrote it or imported it."""
    queued: bool = False
    """Whether it has a task in the review queue, decided or not."""

    @property
    def is_approved(self) -> bool:
        return self.status is Approval.APPROVED


class ClassSession(SessionDetails, Proposable):
    section: UUID
    title: str
    week: int | None = None
    date: datetime.date | None = None
    instructors: tuple[UUID, ...] = ()
    """Staff and guests. `/v1/instructors` has their names."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def method_names(self) -> dict[str, str]:
        """The name of each of its methods, by code."""
        codes = (*self.instructional_methods, *self.assessment_methods)
        return {code: METHODS[code] for code in codes}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(*self.stated)

    @property
    def stated(self) -> tuple[object, ...]:
        """All that people can say of it."""
        methods = self.instructional_methods, self.assessment_methods
        details = self.hours, methods, self.instructors, self.keywords
        return self.title, self.week, self.date, self.section, self.status, details

    @property
    def order(self) -> tuple[float, datetime.date, str]:
        week = float("inf") if self.week is None else self.week
        return week, self.date or datetime.date.max, self.title.casefold()


class SloTag(Model):
    """What software says of an objective, unless a person has said otherwise."""

    target: str
    """A Bloom level from 1 to 6, a UME subcompetency's code, or a concept's id."""
    node: str | None = None
    """A subcompetency's id in the graph, under the edition that it was chosen from."""
    provider: str | None = None
    confidence: float | None = None
    stated: Signature | None = None
    removed: bool = False
    """A person took it off, so it does not come back."""
    dormant: bool = False
    """Its concept or entry is not there at present."""
    outdated: bool = False
    """A person chose it before the objective was reworded, and no one has since."""

    @property
    def holds(self) -> bool:
        return not (self.removed or self.dormant or self.outdated)


class LinkState(StrEnum):
    MAPPED = "mapped"
    VERIFIED = "verified"
    REJECTED = "rejected"


class Fulfilment(Model):
    """An SLO's link to an ILO. Only a verified one counts toward compliance."""

    ilo: UUID
    state: LinkState = LinkState.MAPPED
    mapped: Signature
    ai_confidence: float | None = None
    since: AwareDatetime
    """When it was last put up for verifying."""
    remark: str | None = None
    """Why it was sent back, or rejected."""
    decided: Signature | None = None
    reassigned_to: UUID | None = None
    queued: bool = True


class Asking(Model):
    """The queue's question of which ILO an objective fulfills."""

    since: AwareDatetime | None = None
    answered: bool = False
    chosen: UUID | None = None
    with_approval: bool = False
    """The objective's approval answered it, so it has no task of its own."""

    def again(self, at: datetime.datetime) -> Self:
        return type(self)(since=at)


class Slo(Proposable):
    """A session learning objective."""

    session: UUID | None = None
    former_session: str | None = None
    """The title of its session, if that was removed. It joins the next session of that title."""
    code: str | None = None
    text: str
    bloom: SloTag | None = None
    ume: tuple[SloTag, ...] = ()
    concepts: tuple[SloTag, ...] = ()
    fulfills: tuple[Fulfilment, ...] = ()
    suggestions: tuple[Suggestion, ...] = ()
    """ILOs, best first."""
    ranked_for: UUID | None = None
    """A digest of what the suggestions were made from."""
    asking: Asking = Asking()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.text, self.code, self.session, self.status)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def tags_etag(self) -> str:
        existing = sorted(tag.target for tag in (*self.ume, *self.concepts) if tag.holds)
        return etag_of(self.text, self.bloom and self.bloom.target, existing)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mappings_etag(self) -> str:
        """For a mapping, send this, a full stop, and the ILO's `etag`."""
        return etag_of(self.text, sorted((link.ilo, link.state) for link in self.fulfills))

    @property
    def concept_ids(self) -> tuple[UUID, ...]:
        """The concepts that address it at present."""
        return tuple(UUID(tag.target) for tag in self.concepts if tag.holds)

    def link_to(self, ilo: UUID | None) -> Fulfilment | None:
        return next((link for link in self.fulfills if link.ilo == ilo), None)

    @property
    def live_links(self) -> list[Fulfilment]:
        links = [link for link in self.fulfills if link.state is not LinkState.REJECTED]
        return links if self.is_approved else []

    @property
    def awaits_ilo(self) -> bool:
        """No one has mapped it, or said that no ILO fits."""
        return not (self.live_links or self.asking.answered)

    @property
    def rejection(self) -> Fulfilment | None:
        """The mapping whose rejection put the queue's question again, until it is mapped anew."""
        since = self.asking.since
        if since is None or any(link.mapped.at >= since for link in self.live_links):
            return None
        rejected = (link for link in self.fulfills if link.state is LinkState.REJECTED)
        return next((link for link in rejected if link.decided and link.decided.at == since), None)

    @property
    def open_suggestions(self) -> list[Suggestion]:
        """Without those that a verifier has rejected."""
        rejected = {str(link.ilo) for link in self.fulfills if link.state is LinkState.REJECTED}
        return [suggestion for suggestion in self.suggestions if suggestion.target not in rejected]

    @property
    def bloom_level(self) -> int:
        return int(self.bloom.target) if self.bloom else UNDERSTAND

    @property
    def full_text(self) -> str:
        return "; ".join([self.text, *(self.origin.points if self.origin else ())])
