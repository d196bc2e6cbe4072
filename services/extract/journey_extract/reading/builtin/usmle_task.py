"""The USMLE task that a passage prepares for. Its other tags come from `tagging`."""

from journey_contracts.concepts import Coverage
from journey_contracts.usmle import Axis, UsmleTag
from journey_terminology.kinds import Kind


def task_tags(kind: Kind, coverage: Coverage) -> tuple[UsmleTag, ...]:
    if (task := _task(kind, coverage)) is None:
        return ()
    code, confidence = task
    return (UsmleTag(axis=Axis.TASK, code=code, confidence=confidence),)


def _task(kind: Kind, coverage: Coverage) -> tuple[str, float] | None:
    clinical = coverage is Coverage.CLINICAL_APPLICATION
    if kind in (Kind.DRUG, Kind.DRUG_CLASS, Kind.ROUTE, Kind.PROCEDURE):
        return "MGT", 0.8 if clinical else 0.6
    if kind in (Kind.TEST, Kind.FINDING):
        return "DX", 0.7
    if kind in (Kind.DISEASE, Kind.ORGANISM):
        return ("DX", 0.55) if clinical else ("MK_DISEASE", 0.8)
    if kind in (Kind.OTHER, Kind.METHOD):
        return None
    return "MK_NORMAL", 0.55 if clinical else 0.8
