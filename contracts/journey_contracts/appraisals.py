"""What the item-writing rules and the critic make of an item."""

from enum import StrEnum
from statistics import fmean

from journey_contracts.base import Confidence, Model


class Severity(StrEnum):
    BLOCKS = "blocks"
    WARNS = "warns"


class Finding(Model):
    rule: str
    severity: Severity
    message: str

    @property
    def blocks(self) -> bool:
        return self.severity is Severity.BLOCKS


class Scores(Model):
    """The critic's. The first two are null for an item that cites no passage."""

    provider: str
    faithfulness: Confidence | None
    contextual_recall: Confidence | None
    answer_relevancy: Confidence
    distractor_plausibility: tuple[Confidence, ...]
    """In the order of the distractors."""
    bloom_alignment: bool
    clinical_accuracy: Confidence
    remarks: str

    @property
    def by_name(self) -> dict[str, float]:
        """Those that were given, taking the weakest distractor, and yes as 1."""
        six = {
            "faithfulness": self.faithfulness,
            "contextual_recall": self.contextual_recall,
            "answer_relevancy": self.answer_relevancy,
            "distractor_plausibility": min(self.distractor_plausibility),
            "bloom_alignment": float(self.bloom_alignment),
            "clinical_accuracy": self.clinical_accuracy,
        }
        return {name: score for name, score in six.items() if score is not None}

    @property
    def in_words(self) -> str:
        listed = (f"{name.replace('_', ' ')} {score:.2f}" for name, score in self.by_name.items())
        return f"{', '.join(listed)}. {self.remarks}".strip()

    @property
    def composite(self) -> float:
        return fmean(self.by_name.values())


class Route(StrEnum):
    CONFIRM = "confirm"
    """Every score passes, so one click approves it."""
    REVIEW = "review"
    """It needs a full review."""


class Appraisal(Model):
    findings: tuple[Finding, ...] = ()
    checked: tuple[str, ...] = ()
    """The rules that were checked in full. Any other without a finding reads "not checked"."""
    scores: Scores | None = None
    """Null if no critic has read this version."""
    route: Route = Route.REVIEW
