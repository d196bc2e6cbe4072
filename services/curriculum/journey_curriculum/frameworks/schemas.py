from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_curriculum.plans.records import EntryMapping


class Framework(StrEnum):
    USMLE = "usmle"
    LCME = "lcme"
    ACGME = "acgme"
    AAMC = "aamc"
    UME = "ume"
    EPA = "epa"
    BLOOM = "bloom"
    MILLER = "miller"
    OUTCOMES = "outcomes"


class EditionInForce(Model):
    framework: str
    name: str
    edition: str
    source: str
    entries: int
    imported: bool


class StrandedMapping(Model):
    course: UUID
    course_code: str
    ilo: UUID
    ilo_code: str
    mapping: EntryMapping
