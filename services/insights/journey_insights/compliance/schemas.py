from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import MappedFramework
from journey_insights.assessments.schemas import OtherAssessment
from journey_insights.compliance.colours import CAVEAT, Colour, EntryCoverage
from journey_insights.graph.scope import ScopeShown


class GroupCoverage(Model):
    code: str
    title: str
    colours: dict[Colour, int]


class FrameworkCoverage(Model):
    scope: ScopeShown
    framework: MappedFramework
    name: str
    edition: str
    caveat: str = CAVEAT
    colours: dict[Colour, int]
    groups: list[GroupCoverage]
    entries: list[EntryCoverage]
    in_other_editions: int
    """Mappings that are left out, as this edition lacks their entry."""
    editions: list[str]
    """Those that can be asked for: the newest, and any other that a mapping was made in."""


class Approver(Model):
    id: UUID
    name: str
    at: datetime


class ItemEvidence(Model):
    id: UUID
    version: int
    approved: Approver
    is_sat: bool
    """In any of its versions."""
    sat_version: int | None = None
    """The one that students sat: `version` if they did, or else the latest that they did."""
    is_retired: bool = False
    """It counts because students sat this version while it was in use."""


class ObjectiveEvidence(Model):
    id: UUID
    text: str
    verified: Approver
    items: list[ItemEvidence]
    other_assessments: list[OtherAssessment]


class IloEvidence(Model):
    id: UUID
    course: UUID
    label: str
    """Its course's code and its own."""
    text: str
    approved: Approver
    objectives: list[ObjectiveEvidence]
    unverified_objectives: int
    """Those whose mapping to it waits to be verified. They count for nothing."""
    offering: UUID


class EntryEvidence(Model):
    edition: str
    caveat: str = CAVEAT
    entry: EntryCoverage
    ilos: list[IloEvidence]
    scope: ScopeShown
    other_editions: list[str]
    """Those in which this code means something else, and has mappings of its own."""
