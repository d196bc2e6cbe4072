"""A document's status, from what each service has reported."""

from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from typing import Literal

from journey_contracts.base import Model
from journey_contracts.common_events import Progress, graph_stage

# What users see, and the reports that each stage is made of.
_STAGES = {
    "parsed": ("ingest",),
    "embedded": ("embed",),
    "extracted": ("extract",),
    "in_graph": (graph_stage("ingest"), graph_stage("extract")),
}
REPORTED_STAGES = tuple(part for parts in _STAGES.values() for part in parts)


class DocumentStatus(StrEnum):
    PROCESSING = "processing"
    READY = "ready"
    FAILED = "failed"
    WITHDRAWN = "withdrawn"


class StageReport(Model):
    stage: str
    state: Progress
    done: int | None = None
    total: int | None = None
    provider: str | None = None
    detail: str | None = None
    reported_at: datetime | None = None


class Stage(Model):
    name: str
    state: Literal["waiting", "running", "failed", "done"]
    done: int | None = None
    total: int | None = None
    provider: str | None = None
    detail: str | None = None


def stages_from(reports: Sequence[StageReport]) -> list[Stage]:
    by_stage = {report.stage: report for report in reports}
    stages = [Stage(name="stored", state="done")]
    for name, parts in _STAGES.items():
        received = [by_stage[part] for part in parts if part in by_stage]
        unfinished = [report for report in received if report.state is not Progress.DONE]
        if not received:
            stages.append(Stage(name=name, state="waiting"))
        elif not unfinished and len(received) < len(parts):
            stages.append(Stage(name=name, state="running"))
        else:
            stages.append(Stage(name=name, **(unfinished or received)[0].model_dump()))
    return stages


def status_from(stages: Sequence[Stage], withdrawn: bool) -> DocumentStatus:
    if withdrawn:
        return DocumentStatus.WITHDRAWN
    states = {stage.state for stage in stages}
    if "failed" in states:
        return DocumentStatus.FAILED
    return DocumentStatus.READY if states == {"done"} else DocumentStatus.PROCESSING
