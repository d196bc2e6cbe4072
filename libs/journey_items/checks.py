"""All that code can check of one item."""

from journey_contracts.appraisals import Appraisal
from journey_contracts.items import ItemText
from journey_items.flaws import clinical, cues, numbers, options, stems
from journey_items.flaws.design import Design, check_design
from journey_items.parsed_item import ParsedItem
from journey_items.rules import DUPLICATE_RULE, judged_by
from journey_terminology.vocabulary_store import Vocabulary

_CHECKS = (*stems.CHECKS, *options.CHECKS, *numbers.CHECKS, *cues.CHECKS, *clinical.CHECKS)


def check_item(item: ItemText, vocabulary: Vocabulary, design: Design | None = None) -> Appraisal:
    """An imported item has no design. Duplicates need other items, and are looked for apart."""
    parsed = ParsedItem(item, vocabulary)
    findings = [finding for check in _CHECKS for finding in check(parsed)]
    if design is not None:
        findings += check_design(parsed, design)
    checked = (
        rule.id
        for rule in judged_by(None)
        if rule.id != DUPLICATE_RULE and (design is not None or not rule.generated_only)
    )
    findings.sort(key=lambda finding: finding.rule)
    return Appraisal(findings=tuple(dict.fromkeys(findings)), checked=tuple(checked))
