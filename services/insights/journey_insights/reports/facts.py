"""All that a report says, gathered before a word of it is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.courses import MappableEdition
from journey_contracts.graph import OwnerSync
from journey_contracts.topics import TopicTeaching
from journey_insights.compliance.colours import FrameworkAlignment
from journey_insights.compliance.evidence import ChainEvidence
from journey_insights.compliance.names import CitedNames
from journey_insights.coverage.heatmap import Heatmap
from journey_insights.hours.schemas import TeachingHours
from journey_insights.reports.schemas import Issue, NewReport
from journey_runtime import Problem


@dataclass(frozen=True)
class ReportFacts:
    id: UUID
    request: NewReport
    school: str
    zone: ZoneInfo
    requested_by: str
    issue: Issue
    hours: TeachingHours
    sync: Sequence[OwnerSync]
    heatmap: Heatmap
    alignments: Sequence[FrameworkAlignment]
    evidence: ChainEvidence
    names: CitedNames
    topics: Sequence[TopicTeaching]

    def in_zone(self, moment: datetime | str) -> datetime:
        parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        return parsed.astimezone(self.zone)


def require_standards(standards: Sequence[str], editions: Sequence[MappableEdition]) -> None:
    entries = (entry for edition in editions for entry in edition.entries)
    known = {(code or "").casefold() for entry in entries for code in (entry.code, entry.parent)}
    if unknown := [code for code in standards if code.casefold() not in known]:
        detail = f"The framework has no {', '.join(unknown)}. Use the codes that Compliance shows."
        raise Problem(422, "invalid-request", detail)


def narrowed(aligned: FrameworkAlignment, standards: Sequence[str]) -> FrameworkAlignment:
    if not standards:
        return aligned
    require_standards(standards, [aligned.edition])
    wanted = {code.casefold() for code in standards}
    chosen = [
        entry
        for entry in aligned.entries
        if wanted & {entry.coverage.code.casefold(), (entry.coverage.group or "").casefold()}
    ]
    return replace(aligned, entries=chosen)
