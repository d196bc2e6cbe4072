"""The nine lint rules. Each finding names the request that mends it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.formatting import counted, natural_order
from journey_contracts.graph import OwnerSync
from journey_contracts.items import FlagCause
from journey_contracts.reviews import OpenTask
from journey_graph.centrality import cycles
from journey_insights.coverage.tally import prerequisite_pairs
from journey_insights.graph.memory import View
from journey_insights.graph.records import CONCEPTS, COURSES, ILOS, ITEMS, SECTIONS, SLOS, Ilo
from journey_insights.graph.school_year import above

_MOST_NAMED = 8
_FLAGS = {
    FlagCause.PASSAGE_CHANGED: "a passage that has changed",
    FlagCause.DOCUMENT_WITHDRAWN: "a document that is withdrawn",
    FlagCause.LINK_UNVERIFIED: "a passage that is no longer verified",
}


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


RULE_TITLES = {
    LintRule.CUT_OFF: "Courses or sections cut off from the hierarchy",
    LintRule.UNMAPPED_ILO: "ILOs with no framework mapping",
    LintRule.ORPHAN_SLO: "Objectives with no verified ILO",
    LintRule.UNFULFILLED_ILO: "ILOs with no verified objective",
    LintRule.BARE_CONCEPT: "Verified concepts that lack a USMLE tag or a standard term",
    LintRule.DUPLICATE_CONCEPTS: "Probable duplicate concepts",
    LintRule.PREREQUISITE_CYCLE: "Cycles of prerequisites",
    LintRule.UNSUPPORTED_ITEM: "Approved items that have lost their source",
    LintRule.DRIFT: "Differences between the records and the graph",
}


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


@dataclass(frozen=True)
class Observed:
    view: View
    merge_tasks: Sequence[OpenTask]
    sync: Sequence[OwnerSync]
    hetionet_triggers: Mapping[str, int]
    """How many Hetionet nodes each concept has brought in."""

    @property
    def offerings(self) -> set[str]:
        """Past ones can't be changed, so nothing in them could be mended."""
        return {each.offering for each in self.view[COURSES].values()}


Findings = Iterator[LintFinding]


def lint(observed: Observed) -> list[LintFinding]:
    checks = (_cut_off, _ilos, _orphans, _bare, _duplicates, _cycles, _unsupported, _drift)
    found = {each.id: each for check in checks for each in check(observed)}
    order = list(LintRule).index
    return sorted(found.values(), key=lambda it: (order(it.rule), natural_order(it.message), it.id))


def _finding(
    rule: LintRule, course: UUID | str | None, subject: str, message: str, advice: str, request: str
) -> LintFinding:
    method, path = request.split()
    return LintFinding(
        id=derived_id(rule, subject, request),
        rule=rule,
        course=None if course is None else UUID(str(course)),
        subject=subject,
        message=message,
        fix=Fix(advice=advice, method=method, path=path),
    )


def _cut_off(observed: Observed) -> Findings:
    view, rule = observed.view, LintRule.CUT_OFF
    for course in view[COURSES].values():
        if all(each.label != "Institution" for each in above(view, course)):
            fault = "is in a block that leads up to no school" if course.block else "is in no block"
            request = f"PUT /v1/courses/{course.id}"
            message = f"{course.code} {fault}."
            yield _finding(rule, course.id, course.id, message, "Put it in a block.", request)
    for section in view[SECTIONS].values():
        if not (section.is_attached and section.course in view[COURSES]):
            request = f"PUT /v1/courses/{section.course}/sections/{section.id}"
            message = f"The section “{section.name}” hangs from no course."
            advice = "Rename it, which writes it again, or have the graph rebuilt."
            yield _finding(rule, section.course, section.id, message, advice, request)


def _ilos(observed: Observed) -> Findings:
    view, offerings = observed.view, observed.offerings
    fulfilled = {ilo for slo in view[SLOS].values() for ilo, *_ in slo.fulfills}
    waiting = {ilo for slo in view[SLOS].values() for ilo in slo.drafts}

    def about(ilo: Ilo, rule: LintRule, fault: str, advice: str, request: str) -> LintFinding:
        message = f"{view[COURSES][ilo.course].code} {ilo.code} {fault}."
        return _finding(rule, ilo.course, ilo.id, message, advice, request)

    for ilo in (each for each in view[ILOS].values() if each.offering in offerings):
        if not ilo.mappings:
            request = f"PUT /v1/courses/{ilo.course}/ilos/{ilo.id}/mappings"
            advice = "Map it, or accept a suggestion."
            yield about(ilo, LintRule.UNMAPPED_ILO, "is mapped to no framework", advice, request)
        if ilo.id not in fulfilled:
            advice, request = "Map an objective to it.", f"GET /v1/courses/{ilo.course}/unmapped"
            if ilo.id in waiting:
                advice = "Verify the mappings that wait."
                request = f"GET /v1/review/tasks?course={ilo.course}&kind=mapping_verification"
            fault = "has no verified objective"
            yield about(ilo, LintRule.UNFULFILLED_ILO, fault, advice, request)


def _orphans(observed: Observed) -> Findings:
    offerings = observed.offerings
    for slo in observed.view[SLOS].values():
        if slo.offering in offerings and not slo.fulfills:
            code = observed.view[COURSES][slo.course].code
            message = f"{code}: “{slo.name}” has no verified ILO."
            advice = "Map it to one of the ILOs that are suggested."
            request = f"GET /v1/courses/{slo.course}/objectives/{slo.id}"
            if slo.drafts:
                advice, request = "Verify its mapping.", f"GET /v1/review/tasks?subject={slo.id}"
            yield _finding(LintRule.ORPHAN_SLO, slo.course, slo.id, message, advice, request)


def _bare(observed: Observed) -> Findings:
    view, rule = observed.view, LintRule.BARE_CONCEPT
    for each in (it for it in view[CONCEPTS].values() if it.courses):
        course, path = min(each.courses), f"/v1/concepts/{each.id}"
        tags = {"system": each.systems, "discipline": each.disciplines}
        if lacking := [axis for axis, codes in tags.items() if not codes]:
            message = f"“{each.name}” has no USMLE {' or '.join(lacking)}."
            yield _finding(rule, course, each.id, message, "Give it tags.", f"PATCH {path}")
        if not each.is_grounded:
            message, advice = f"“{each.name}” has no standard term.", "Choose one, if there is one."
            yield _finding(rule, course, each.id, message, advice, f"PUT {path}/term")


def _duplicates(observed: Observed) -> Findings:
    rule = LintRule.DUPLICATE_CONCEPTS
    for task in observed.merge_tasks:
        advice, request = "Merge them, or keep them apart.", f"GET /v1/review/tasks/{task.id}"
        yield _finding(rule, task.course, str(task.id), task.title, advice, request)
    alike = defaultdict(list)
    for each in observed.view[CONCEPTS].values():
        if each.courses:
            # Word order stays: a left-to-right shunt is no right-to-left one. So do signs: CD4+.
            alike[re.sub(r"[\s'’.,]|-(?=\w)", "", each.name.casefold())].append(each)
    for kept, *others in map(sorted, alike.values()):
        for each in others:
            message = f"“{each.name}” and “{kept.name}” are two concepts with one name."
            advice = f"Merge it into the other, “{kept.name}”, or rename one of them."
            request = f"POST /v1/concepts/{each.id}/merge"
            yield _finding(rule, min(each.courses), each.id, message, advice, request)


def _cycles(observed: Observed) -> Findings:
    concepts = observed.view[CONCEPTS]
    for cycle in cycles(prerequisite_pairs(observed.view)):
        last = concepts[min(cycle)]
        before = concepts[min(set(last.prerequisites).intersection(cycle))]
        names = sorted(f"“{concepts[each].name}”" for each in cycle)
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        yield _finding(
            LintRule.PREREQUISITE_CYCLE,
            min(last.courses, default=None),
            last.id,
            f"These are prerequisites of each other: {', '.join(names[:_MOST_NAMED])}{more}.",
            f"Remove one of the links, such as that from “{before.name}” to “{last.name}”.",
            f"DELETE /v1/concepts/{last.id}/prerequisites/{before.id}",
        )


def _unsupported(observed: Observed) -> Findings:
    for each in observed.view[ITEMS].values():
        if each.is_approved and each.flags:
            causes = " and ".join(_FLAGS[FlagCause(flag)] for flag in each.flags)
            yield _finding(
                LintRule.UNSUPPORTED_ITEM,
                each.course,
                each.item,
                f"The approved question {each.item[:8]} cites {causes}.",
                "Keep it in use, or take it out.",
                f"GET /v1/review/tasks?kind=flagged_item&subject={each.item}",
            )


def _drift(observed: Observed) -> Findings:
    rule = LintRule.DRIFT
    advice = "Ask whoever runs your installation to check the graph and rebuild it."
    for each in observed.sync:
        faults = ["differs from its records"] if each.differs else []
        if lost := each.overdue + each.failed:
            faults.append(f"lacks {counted(lost, 'change')}")
        if faults:
            message = f"What the graph holds from {each.owner} {' and '.join(faults)}."
            yield _finding(rule, None, each.owner, message, advice, "GET /v1/graph/sync")
    live, triggers = observed.view[CONCEPTS], observed.hetionet_triggers
    if stranded := sum(count for concept, count in triggers.items() if concept not in live):
        nodes = counted(stranded, "Hetionet node was", "Hetionet nodes were")
        message = f"{nodes} brought in for a concept that has gone."
        advice = "Import the neighbourhoods again."
        yield _finding(rule, None, "hetionet-importer", message, advice, "PUT /v1/hetionet/import")
