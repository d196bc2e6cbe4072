"""The exam item, and the events that carry it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from string import ascii_uppercase
from typing import Annotated, Any, Self, TypeGuard
from uuid import UUID

from pydantic import AwareDatetime, Field, StringConstraints, model_validator

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import Event, Model, Name, Remark, Storable
from journey_contracts.calls.embed import Repeat
from journey_contracts.common_events import ProgressReported, Subject
from journey_contracts.concepts import TeachingLink
from journey_contracts.courses import SuggestedObjective
from journey_contracts.documents import Place
from journey_contracts.rewording import reworded, with_only
from journey_contracts.rich_text import RichText, omitted, placed_images, plain_text, unless_plain
from journey_contracts.usmle import Axis

LETTERS = ascii_uppercase
MOST_IMAGES = 20
MOST_OPTION_COLUMNS = 8
MOST_ITEM_BYTES = 64 * 1024
LONGEST_STEM = 12_000
MOST_CONCEPTS_IN_A_BATCH = 50
# A batch of more items takes a course director.
MOST_FOR_ANY_TEACHER = 5
# The choice that approves an item, and links it to no objective.
NO_OBJECTIVE_CHOICE = "none"

StemPart = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=LONGEST_STEM), Storable
]


class ItemStyle(StrEnum):
    VIGNETTE = "vignette"
    RECALL = "recall"


class ItemStatus(StrEnum):
    DRAFT = "draft"
    APPROVED = "approved"
    REJECTED = "rejected"
    RETIRED = "retired"


class ItemUse(StrEnum):
    SECURE = "secure"
    """For exams. It never appears in practice."""
    PRACTICE = "practice"


class Difficulty(StrEnum):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


class Image(Model):
    id: UUID
    """It comes from the file's bytes."""
    alt: Remark = ""


def with_placed(
    images: Iterable[Image],
    texts: Iterable[RichText | None],
    before: Iterable[RichText | None] = (),
) -> tuple[Image, ...]:
    """The images placed in these texts, then the others, less those that were placed `before`."""
    placed = {
        image.id: Image(id=image.id, alt=image.alt)
        for text in texts
        for image in placed_images(text)
    }
    removed = {image.id for text in before for image in placed_images(text)}
    attached = [image for image in images if image.id not in placed and image.id not in removed]
    return (*placed.values(), *attached)


def only_attached(images: Iterable[Image], *texts: RichText | None) -> list[Image]:
    """The images that have no place in these texts."""
    placed = {image.id for text in texts for image in placed_images(text)}
    return [image for image in images if image.id not in placed]


def row_text(columns: Sequence[str], cells: Sequence[str]) -> str:
    """An option that is set out in columns, as plain text."""
    return "; ".join(f"{column}: {cell}" for column, cell in zip(columns, cells, strict=True))


class SharedCase(Model):
    """Questions with the same id share their vignette, and stay together in an exam."""

    id: UUID
    position: int = Field(ge=1)
    """This question's place among them."""


class Option(Model):
    text: str
    correct: bool
    reason: str = ""
    """Why this option is right, or why it is wrong."""
    misconception: str | None = None
    """The category of the mistake that leads to a distractor."""
    evidence_rule: str = ""
    """What choosing it shows about the student."""
    images: tuple[Image, ...] = ()
    """Those placed in its rich text, and those only attached."""
    rich_text: RichText | None = omitted(None)
    rich_reason: RichText | None = omitted(None)
    cells: tuple[str, ...] = omitted(())
    """Its entry in each of the item's option columns."""


class Argument(Model):
    """Why an answer says something about the student, in Toulmin's six parts."""

    claim: str
    data: str
    warrant: str
    backing: str
    rebuttal: str
    qualifier: str


class Source(Place):
    chunk: UUID
    document: UUID
    document_title: str
    quote: str
    """Letter for letter from the chunk."""


class FlagCause(StrEnum):
    PASSAGE_CHANGED = "passage_changed"
    DOCUMENT_WITHDRAWN = "document_withdrawn"
    LINK_UNVERIFIED = "link_unverified"


class SourceChange(Model):
    """Quoted words, and the nearest to them in what is taught now."""

    before: Source
    after: Source | None = None


class SourceFlag(Model):
    """A source that no longer supports its item."""

    chunk: UUID
    document: UUID
    cause: FlagCause
    reason: str
    since: AwareDatetime
    kept_by: UUID | None = None
    """Who has decided to keep the item in use all the same."""
    changes: tuple[SourceChange, ...] = omitted(())
    concept_name: str | None = omitted(None)
    """What the passage must be confirmed as teaching, if that is the cause."""


class ItemText(Model):
    """A question with options as someone wrote it, which may lack a key or have several.

    Every text is there as plain text. Its `rich_` twin is left out where that says it all.
    """

    vignette: str = ""
    """The case or statement that comes before the question."""
    lead_in: str
    options: tuple[Option, ...]
    rationale: str = ""
    """An explanation of the whole item."""
    images: tuple[Image, ...] = ()
    """The stem's: those placed in its rich text, and those only attached."""
    rich_vignette: RichText | None = omitted(None)
    rich_lead_in: RichText | None = omitted(None)
    rich_rationale: RichText | None = omitted(None)
    option_columns: tuple[str, ...] = omitted(())
    """The headings, if its options are set out in columns."""
    case: SharedCase | None = omitted(None)

    @property
    def stem(self) -> str:
        return f"{self.vignette}\n\n{self.lead_in}".strip()

    @property
    def keyed(self) -> list[Option]:
        return [option for option in self.options if option.correct]

    @property
    def distractors(self) -> list[Option]:
        return [option for option in self.options if not option.correct]

    @property
    def exhibits(self) -> list[Image]:
        """The images that a student sees before answering."""
        return [*self.images, *(image for option in self.options for image in option.images)]

    @property
    def all_images(self) -> list[Image]:
        explanations = [self.rich_rationale, *(option.rich_reason for option in self.options)]
        return [*self.exhibits, *with_placed((), explanations)]


class ItemContent(ItemText):
    """A single-best-answer question."""

    style: ItemStyle
    lead_in: str = Field(min_length=1)
    options: tuple[Option, ...] = Field(min_length=2, max_length=len(LETTERS))
    sources: tuple[Source, ...] = ()
    argument: Argument | None = None

    @property
    def key(self) -> Option:
        return self.keyed[0]

    @property
    def key_letter(self) -> str:
        return LETTERS[self.options.index(self.key)]

    def mentions(self, name: str) -> bool:
        texts = [self.stem, *(f"{option.text}\n{option.reason}" for option in self.options)]
        return name.casefold() in "\n".join(texts).casefold()

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if len(self.keyed) != 1:
            raise ValueError(f"an item has exactly one key, and this one has {len(self.keyed)}")
        return self


class EditedOption(Model):
    text: Remark
    """It may be empty beside `rich_text` or `cells`."""
    correct: bool
    reason: Remark = ""
    misconception: Name | None = None
    evidence_rule: Remark = ""
    images: tuple[Image, ...] = Field(default=(), max_length=MOST_IMAGES)
    rich_text: RichText | None = omitted(None)
    rich_reason: RichText | None = omitted(None)
    cells: tuple[Remark, ...] = omitted((), max_length=MOST_OPTION_COLUMNS)

    def applied_to(self, before: Sequence[Option], columns: Sequence[str]) -> Option:
        """An option that is sent as plain text, with the same words, keeps its formatting."""
        same = next((option for option in before if self.text and option.text == self.text), None)
        known = [rich for option in before for rich in (option.rich_text, option.rich_reason)]
        text = self.text
        reason = self.reason
        cells = self.cells or (same.cells if same else ())
        if _is_rich_edit(self.rich_text, text, known):
            text = plain_text(self.rich_text)
            rich_text = unless_plain(self.rich_text)
            images = with_placed(self.images, [rich_text], known)
        else:
            rich_text = with_only(
                same.rich_text if same else None, {image.id for image in self.images}
            )
            images = self.images
        if _is_rich_edit(self.rich_reason, reason, known):
            reason = plain_text(self.rich_reason)
            rich_reason = unless_plain(self.rich_reason)
        else:
            rich_reason = reworded(same.rich_reason if same else None, reason)
        if columns:
            text = row_text(columns, cells)
            rich_text = None
        return Option(
            text=text,
            correct=self.correct,
            reason=reason,
            misconception=self.misconception,
            evidence_rule=self.evidence_rule,
            images=images,
            rich_text=rich_text,
            rich_reason=rich_reason,
            cells=cells if columns else (),
        )


class Edit(Model):
    """A person's change to an item. What is left out stays as it is.

    Send a part as plain text or as rich text. Plain text keeps the formatting of what it leaves.
    """

    vignette: StemPart | None = None
    lead_in: StemPart | None = None
    options: tuple[EditedOption, ...] | None = Field(
        default=None, min_length=2, max_length=len(LETTERS)
    )
    rationale: Remark | None = None
    images: tuple[Image, ...] | None = Field(default=None, max_length=MOST_IMAGES)
    rich_vignette: RichText | None = omitted(None)
    rich_lead_in: RichText | None = omitted(None)
    rich_rationale: RichText | None = omitted(None)
    option_columns: tuple[Name, ...] | None = omitted(None, max_length=MOST_OPTION_COLUMNS)
    keep_reasons: bool | None = omitted(None)
    """The reasons and the rationale still hold, though an option or the key has changed."""

    def changes_to(self, item: ItemText) -> dict[str, Any]:
        """The item's fields that this edit sets, with their new values."""
        changes: dict[str, Any] = {}
        replaced = []
        for part in ("vignette", "lead_in", "rationale"):
            plain = getattr(self, part)
            rich = getattr(self, f"rich_{part}")
            before = getattr(item, f"rich_{part}")
            if _is_rich_edit(rich, plain, [before]):
                replaced.append(before)
                changes[part] = plain_text(rich)
                changes[f"rich_{part}"] = unless_plain(rich)
                continue
            if plain is not None:
                changes[part] = plain
                before = reworded(before, plain)
            if self.images is not None and part != "rationale":
                before = with_only(before, {image.id for image in self.images})
            changes[f"rich_{part}"] = before
        changes["images"] = with_placed(
            item.images if self.images is None else self.images,
            [changes["rich_vignette"], changes["rich_lead_in"]],
            replaced,
        )
        if self.options is not None:
            columns = self.option_columns
            if columns is None:
                rows = {option.text for option in item.options}
                is_kept = all(option.text in rows for option in self.options)
                columns = item.option_columns if is_kept else ()
            changes["option_columns"] = columns
            changes["options"] = tuple(
                option.applied_to(item.options, columns) for option in self.options
            )
        return changes

    def applied_to(self, content: ItemText) -> ItemContent:
        return ItemContent.model_validate(dict(content) | self.changes_to(content))

    @model_validator(mode="after")
    def _has_one_key_and_fits(self) -> Self:
        is_rich = self.rich_lead_in is not None
        if (plain_text(self.rich_lead_in or ()) if is_rich else self.lead_in) == "":
            raise ValueError("the lead-in can't be empty")
        if self.options and (keys := sum(option.correct for option in self.options)) != 1:
            raise ValueError(f"an item has exactly one key, and this one has {keys}")
        if self.option_columns is not None and self.options is None:
            raise ValueError("send the options with their columns")
        width = len(self.option_columns or ())
        if width and any(len(option.cells) != width for option in self.options or ()):
            raise ValueError(f"each option needs an entry in all {width} columns")
        if len(self.model_dump_json(include=set(Edit.model_fields)).encode()) > MOST_ITEM_BYTES:
            raise ValueError(f"an item holds at most {MOST_ITEM_BYTES // 1024} KiB of text")
        return self


def _is_rich_edit(
    rich: RichText | None, plain: str | None, before: Sequence[RichText | None]
) -> TypeGuard[RichText]:
    """A client that knows only plain text may send the old rich text back beside its change."""
    return rich is not None and (not plain or rich not in before or plain == plain_text(rich))


class Profile(Model):
    """The kind of thinking that an item asks for. What is null was not judged."""

    provider: str
    bloom: int | None = Field(default=None, ge=1, le=6)
    miller: int | None = Field(default=None, ge=1, le=4)
    difficulty: Difficulty | None = None
    """An estimate from the wording, not from students' answers."""
    acgme: str | None = None
    epa: str | None = None


class Provenance(Model):
    """How a version was written."""

    shell: str | None = None
    paths: tuple[str, ...] = ()
    """The Hetionet paths that informed it."""
    prompts: dict[str, str] = Field(default_factory=dict)
    """The model and the version of each prompt that was sent."""
    dollars: float | None = None
    """For all of its run's tries. Null if a model had no price."""
    notes: tuple[str, ...] = ()
    """What it had to be written without."""


class Target(Model):
    concept: UUID
    name: str
    confidence: float | None = None
    """Set if software matched it to the item's words."""
    term: str | None = omitted(None)
    """Set if the course teaches none that fits: a vocabulary id, or a cell (USMLE:CV/PATH)."""


class Assessed(Model):
    """A person's confirmation that a version assesses an objective."""

    objective: UUID
    verified_by: UUID
    verified_at: AwareDatetime
    wording: str | None = None
    """The objective as that person read it."""


class ItemDrafted(Event):
    """A generation run has written an item, or a new version of one."""

    event_type = "journey.item.drafted.v1"
    keyed_by = "item"
    senders = ("generation",)

    item: UUID
    run: UUID
    course: UUID
    concept: UUID | None
    concept_name: str
    requested_by: str
    provider: str
    """Who wrote it: "builtin", or a model's name."""
    content: ItemContent
    related: tuple[TeachingLink, ...] = ()
    """The links of other concepts that it draws on, as for its distractors."""
    revises: int | None = None
    """The version that was edited, which must still be the latest."""
    use: ItemUse = ItemUse.SECURE
    objective: UUID | None = None
    """The one that it was written for."""
    suggestions: tuple[SuggestedObjective, ...] = ()
    repeats: tuple[Repeat, ...] = ()
    profile: Profile | None = None
    appraisal: Appraisal = Appraisal()
    provenance: Provenance = Provenance()

    def refusal(self, service: str, cause: str) -> Event:
        return ProgressReported.failed(Subject(kind="run", id=self.run), service, cause)


class ItemChanged(Event):
    """The state of one version of an item in the bank."""

    event_type = "journey.item.changed.v1"
    keyed_by = "item"
    senders = ("item-bank",)
    read_your_writes = True

    item: UUID
    item_version: int
    revision: int
    """Rises with each change of this version's status, use, targets, objectives or flags."""
    status: ItemStatus
    use: ItemUse = ItemUse.SECURE
    course: UUID
    concept: UUID | None
    """The first of its targets. An imported item may have none."""
    targets: tuple[Target, ...] = ()
    """After every merge and split."""
    assesses: tuple[Assessed, ...] = ()
    original_concept: UUID | None = None
    """The one that it was drafted on."""
    outside_id: str | None = None
    """Its id in the file that it was imported from."""
    run: UUID | None = None
    content: ItemContent
    profile: Profile | None = None
    category: str = ""
    tags: tuple[str, ...] = ()
    usmle: dict[Axis, str] = Field(default_factory=dict)
    """The codes of its system and its discipline."""
    resembles: tuple[UUID, ...] = ()
    """The earlier items of its course that it is a near-duplicate of."""
    flags: tuple[SourceFlag, ...] = ()
    decided_by: UUID | None = None
    """Who approved or rejected this version."""
    decided_at: AwareDatetime | None = None
    drafted_at: AwareDatetime | None = None
    """When generation drafted the item. Null for one that was imported or typed."""


class ItemCounts(Model):
    approved: int = 0
    drafts: int = 0


class BankCoverage(Model):
    """A course's items. A draft counts for the objective that approving it would confirm."""

    objectives: dict[UUID, ItemCounts]
    concepts: dict[UUID, ItemCounts]


class BankedItem(Model):
    """The latest version of an item, as the bank tells generation of it."""

    id: UUID
    version: int
    course: UUID
    concept: UUID | None
    concept_name: str
    objective: UUID | None
    is_imported: bool
    is_own: bool = False
    """The school imported or typed it, so no rule of style blocks it."""
    content: ItemContent
    profile: Profile | None
    provenance: Provenance
