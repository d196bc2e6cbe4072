from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name
from journey_contracts.items import SharedCase
from journey_exams.exams.exam import Exam, ExamItem, ExamStatus, Publication, Release
from journey_exams.exams.outdated_keys import OtherKey


class QuestionView(ExamItem):
    number: int
    stem: str
    lead_in: str = ""
    key: str
    """The item's own."""
    case: SharedCase | None = None
    case_differs_from: int | None = None
    """The number of a question that has other words for the same case."""
    bloom: int | None
    miller: int | None
    objectives: list[UUID]
    is_approved: bool
    """False once the bank has retired or replaced this version."""
    replaced_by: int | None = None
    """The version that is approved in its place."""
    bank_key: OtherKey | None = None
    """That version's key, if the exam gives no mark for it."""
    etag: str
    """For its pin, its swap and its ruling."""


class ExamView(Exam):
    status: ExamStatus
    questions: tuple[QuestionView, ...]
    objectives_covered: int
    expected_minutes: int
    departures: tuple[str, ...] = ()
    """After a swap, the blueprint's requirements that it no longer meets."""
    etag: str
    """For its title, its publication and its release."""


class ExamSummary(Model):
    id: UUID
    course: UUID
    title: str
    publication: Publication | None
    release: Release


class Retitling(Model):
    title: Name


class ExamUse(Model):
    exam: UUID
    title: str
    status: ExamStatus
    number: int
    item: UUID
    version: int
    latest_key: OtherKey | None
    """The key of the item's latest version, approved or not, if this exam gives no mark for it."""


class ExtraTime(Model):
    minutes: int = Field(ge=0, le=1440)
