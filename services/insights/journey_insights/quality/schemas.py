from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID

from pydantic import field_validator

from journey_contracts.base import Model
from journey_runtime import Job


class LintRule(StrEnum):
    CUT_OFF = "cut_off"
    UNMAPPED_ILO = "unmapped_ilo"
    ORPHAN_SLO = "orphan_slo"
    UNFULFILLED_ILO = "unfulfilled_ilo"
    BARE_CONCEPT = "bare_concept"
    DUPLICATE_CONCEPTS = "duplicate_concepts"
    PREREQUISITE_CYCLE = "prerequisite_cycle"
    UNSUPPORTED_ITEM = "unsupported_item"
    DRIFT = "drift"


class Fix(Model):
    advice: str
    method: str
    path: str


class LintFinding(Model):
    id: UUID
    """It stays the same from scan to scan."""
    rule: LintRule
    course: UUID | None
    subject: str
    """The id of what it is about, or a service's name."""
    message: str
    fix: Fix


class Scan(Model):
    id: UUID
    status: Literal["running", "done", "failed"]
    status_url: str
    requested_at: datetime
    finished_at: datetime | None
    problem: str | None
    counts: dict[LintRule, int]
    """Its findings, by rule."""

    @field_validator("counts")
    @classmethod
    def _in_order(cls, counts: dict[LintRule, int]) -> dict[LintRule, int]:
        return {rule: counts[rule] for rule in LintRule if rule in counts}


class ScanSchool(Job):
    scan: UUID
