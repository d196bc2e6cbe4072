from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, StringConstraints, model_validator

from journey_contracts.base import Model, Name, Note, Remark
from journey_contracts.items import LETTERS, Edit, EditedOption, Image, ItemText, ItemUse, StemPart
from journey_contracts.rich_text import RichText
from journey_contracts.usmle import OUTLINE, Axis
from journey_item_bank.alignment.choices import NewAlignment
from journey_item_bank.editing.shared_cases import CaseChange
from journey_item_bank.items.schemas import Item
from journey_item_bank.sources.citations import Citation


class NewVersion(Edit, NewAlignment, CaseChange):
    version: int
    """The version that you edited, which must still be the latest."""
    cite: tuple[Citation, ...] = Field(default=(), max_length=50)
    """For a flagged question. Without it, an edit takes the new words that its flags offer."""
    alignment_etag: str | None = None
    """The one that you read. With it, objectives and concepts that have changed since give 412."""


class SavedItem(Item):
    message: str
    """What the request did, in words for the teacher."""
    cleared: tuple[str, ...]
    """The explanations that no longer held, such as "the reason for B"."""
    also_edited: tuple[UUID, ...]
    """The other questions of its case that have a new draft."""


class Filing(Model):
    """What is left out stays as it is."""

    use: ItemUse | None = None
    category: Remark | None = Field(default=None, max_length=255)
    tags: tuple[Name, ...] | None = Field(default=None, max_length=50)
    system: Name | None = None
    """A USMLE system's code, such as CV."""
    discipline: Name | None = None
    """A USMLE discipline's code, such as PHAR."""

    @property
    def usmle(self) -> dict[Axis, str]:
        given = {Axis.SYSTEM: self.system, Axis.DISCIPLINE: self.discipline}
        return {axis: code for axis, code in given.items() if code}

    @model_validator(mode="after")
    def _is_in_the_outline(self) -> Self:
        for axis, code in self.usmle.items():
            if code not in OUTLINE[axis]:
                raise ValueError(f"the {axis} must be one of {', '.join(OUTLINE[axis])}")
        return self


class NewWaiver(Model):
    rule: Name
    reason: Note


class Retirement(Model):
    reason: Note


class NewItem(Edit, NewAlignment, CaseChange):
    """A single-best-answer question."""

    lead_in: StemPart
    """It may be empty, or left out, beside `rich_lead_in`."""
    options: tuple[EditedOption, ...] = Field(min_length=2, max_length=len(LETTERS))
    use: ItemUse = ItemUse.SECURE
    model: Name | None = None
    """The one that wrote it, if one did. Its reviewer is told."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_rich(cls, sent: object) -> object:
        if isinstance(sent, dict) and sent.get("rich_lead_in"):
            return {"lead_in": ""} | sent
        return sent


class MarkedKey(Model):
    version: int
    """The version that you read, which must still be the latest."""
    letter: Annotated[str, StringConstraints(pattern="^[A-Za-z]$", to_upper=True)]


class TextToRead(Model):
    html: str = ""
    text: str = Field(default="", max_length=100_000)
    """It is read if there is no HTML."""
    typed: bool = False
    """It means just what it says, so that `$$` begins no formula and an underlined < is no ≤."""
    find_question: bool = False


class TextReading(Model):
    text: str
    rich_text: RichText
    images: tuple[Image, ...]
    """Those that it places. They are now the course's."""
    question: ItemText | None
    """If one was asked for, and the text is one question with lettered options."""
    remarks: list[str]
    """What could not be read faithfully."""
