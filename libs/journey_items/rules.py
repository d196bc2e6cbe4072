"""The catalogue, and where an item stands on each rule."""

import tomllib
from collections.abc import Collection, Sequence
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


def judged_by(judge: Judge | None) -> list[Rule]:
    return [rule for rule in RULES.values() if rule.judged_by == judge]


def blocks(rule: str, message: str) -> Finding:
    return Finding(rule=rule, severity=Severity.BLOCKS, message=message)


def warns(rule: str, message: str) -> Finding:
    return Finding(rule=rule, severity=Severity.WARNS, message=message)


def status_of(
    rule: str, findings: Sequence[Finding], checked: Collection[str], waived: Collection[str] = ()
) -> RuleStatus:
    if its := [finding for finding in findings if finding.rule == rule]:
        if rule in waived:
            return RuleStatus.WAIVED
        return RuleStatus.BLOCKS if any(each.blocks for each in its) else RuleStatus.WARNS
    return RuleStatus.PASSED if rule in checked else RuleStatus.NOT_CHECKED


def in_words(findings: Sequence[Finding]) -> str:
    return " ".join(f"{finding.rule}: {finding.message}" for finding in findings)
