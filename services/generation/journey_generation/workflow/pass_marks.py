"""From the critic's scores to findings, and to where an item goes."""

from journey_contracts.appraisals import Appraisal, Finding, Route, Scores
from journey_items.rules import DUPLICATE_RULE, blocks, warns

PASS_MARKS = {
    "faithfulness": 0.9,
    "contextual_recall": 0.8,
    "answer_relevancy": 0.95,
    "distractor_plausibility": 0.6,
    "bloom_alignment": 1,
    "clinical_accuracy": 0.95,
}
# A score that is short by no more than this is left to a reviewer.
MARGIN = 0.05
_RULES = {
    "faithfulness": "X01",
    "answer_relevancy": "X03",
    "distractor_plausibility": "N21",
    "bloom_alignment": "X04",
    "clinical_accuracy": "X02",
}
_BLOCKING = ("faithfulness", "clinical_accuracy")


def shortfalls(scores: Scores) -> dict[str, float]:
    # 0.9 - 0.85 is a little over 0.05 in floating point.
    short = {name: round(PASS_MARKS[name] - score, 6) for name, score in scores.by_name.items()}
    return {name: by for name, by in short.items() if by > 0}


def _in_words(name: str, scores: Scores) -> str:
    if name == "bloom_alignment":
        return "The thinking that it demands is not at the level wanted."
    score = scores.by_name[name]
    return f"Its {name.replace('_', ' ')} is {score:.2f}, and passes at {PASS_MARKS[name]}."


def findings_of(scores: Scores) -> list[Finding]:
    findings = []
    for name, by in shortfalls(scores).items():
        if name in _RULES:
            finding = blocks if name in _BLOCKING and by > MARGIN else warns
            findings.append(finding(_RULES[name], _in_words(name, scores)))
    return findings


def faults_of(appraisal: Appraisal) -> tuple[str, ...]:
    """Why the item should be written again, if it should."""
    faults = [finding.message for finding in appraisal.findings if finding.blocks]
    if scores := appraisal.scores:
        faults += [
            _in_words(name, scores) for name, by in shortfalls(scores).items() if by > MARGIN
        ]
        faults += [scores.remarks] if faults else []
    return tuple(dict.fromkeys(faults))


def route_of(appraisal: Appraisal) -> Route:
    needs_a_look = any(
        finding.blocks or finding.rule == DUPLICATE_RULE for finding in appraisal.findings
    )
    passes = appraisal.scores is not None and not shortfalls(appraisal.scores)
    return Route.CONFIRM if passes and not needs_a_look else Route.REVIEW
