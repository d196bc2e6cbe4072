"""The catalogue, and where an item stands on each rule."""

import tomllib
from collections.abc import Collection, Iterable, Sequence
from enum import StrEnum
from importlib.resources import files
from typing import Literal

from journey_contracts.appraisals import Finding, Severity
from journey_contracts.base import Model

Judge = Literal["solver", "critic"]


class Rule(Model):
    id: str
    title: str
    asks: str
    judged_by: Judge | None = None
    """The model call that completes it. Code alone decides the others."""
    waivable: bool = True
    generated_only: bool = False
    """It is about sources and design, which an imported item does not have."""


class RuleStatus(StrEnum):
    PASSED = "passed"
    WARNS = "warns"
    BLOCKS = "blocks"
    WAIVED = "waived"
    NOT_CHECKED = "not checked"


RULES = {
    code: Rule(id=code, **entry)
    for code, entry in tomllib.loads(
        files(__package__).joinpath("rules.toml").read_text("utf-8")
    ).items()
}
DUPLICATE_RULE = "X07"
STYLE_RULES = {rule.id for rule in RULES.values() if rule.waivable} - {DUPLICATE_RULE}
FEWEST_OPTIONS = 3


def judged_by(judge: Judge | None) -> list[Rule]:
    return [rule for rule in RULES.values() if rule.judged_by == judge]


def blocks(rule: str, message: str) -> Finding:
    return Finding(rule=rule, severity=Severity.BLOCKS, message=message)


def warns(rule: str, message: str) -> Finding:
    return Finding(rule=rule, severity=Severity.WARNS, message=message)


def too_few_options(count: int) -> Finding:
    return blocks("N01", f"It has {count} options, and needs {FEWEST_OPTIONS} or more.")


def for_own_question(findings: Iterable[Finding]) -> list[Finding]:
    """Style is a school's own choice, so it never blocks a question that the school wrote."""
    return [_as_warning(finding) if finding.blocks else finding for finding in findings]


def _as_warning(finding: Finding) -> Finding:
    if finding == too_few_options(2):
        return warns("N01", "It has 2 options, so a guess is right half of the time.")
    return warns(finding.rule, finding.message) if finding.rule in STYLE_RULES else finding


def status_of(
    rule: str, findings: Sequence[Finding], checked: Collection[str], waived: Collection[str] = ()
) -> RuleStatus:
    if of_rule := [finding for finding in findings if finding.rule == rule]:
        if rule in waived:
            return RuleStatus.WAIVED
        return RuleStatus.BLOCKS if any(finding.blocks for finding in of_rule) else RuleStatus.WARNS
    return RuleStatus.PASSED if rule in checked else RuleStatus.NOT_CHECKED


def in_words(findings: Sequence[Finding]) -> str:
    return " ".join(f"{finding.rule}: {finding.message}" for finding in findings)
