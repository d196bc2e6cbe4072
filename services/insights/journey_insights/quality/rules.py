"""The nine lint rules. Each finding names the request that mends it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.formatting import counted, natural_order
from journey_contracts.graph import OwnerSync
from journey_contracts.items import FlagCause
from journey_contracts.reviews import MergeTaskChanged
from journey_graph.centrality import cycles
from journey_insights.coverage.tally import prerequisite_pairs
from journey_insights.graph.cache import GraphView
from journey_insights.graph.school_year import units_above
from journey_insights.graph.store import CONCEPTS, COURSES, ILOS, ITEMS, SECTIONS, SLOS, IloNode
from journey_insights.quality.schemas import Fix, LintFinding, LintRule

_MOST_NAMED = 8
_FLAGS = {
    FlagCause.PASSAGE_CHANGED: "a passage that has changed",
    FlagCause.DOCUMENT_WITHDRAWN: "a document that is withdrawn",
    FlagCause.LINK_UNVERIFIED: "a passage that is no longer verified",
}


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


@dataclass(frozen=True)
class LintInputs:
    view: GraphView
    merge_tasks: Sequence[MergeTaskChanged]
    sync: Sequence[OwnerSync]
    hetionet_triggers: Mapping[str, int]
    """How many Hetionet nodes each concept has brought in."""

    @property
    def offerings(self) -> set[str]:
        """Past ones can't be changed, so nothing in them could be mended."""
        return {course.offering for course in self.view[COURSES].values()}


Findings = Iterator[LintFinding]


def lint(inputs: LintInputs) -> list[LintFinding]:
    of_curriculum = _cut_off, _ilo_faults, _orphan_objectives
    checks = *of_curriculum, _bare_concepts, _duplicates, _cycles, _unsupported_items, _drift
    found = {finding.id: finding for check in checks for finding in check(inputs)}
    order = list(LintRule).index
    return sorted(
        found.values(),
        key=lambda finding: (order(finding.rule), natural_order(finding.message), finding.id),
    )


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


def _cut_off(inputs: LintInputs) -> Findings:
    view = inputs.view
    rule = LintRule.CUT_OFF
    for course in view[COURSES].values():
        if all(unit.label != "Institution" for unit in units_above(view, course)):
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


def _ilo_faults(inputs: LintInputs) -> Findings:
    view = inputs.view
    offerings = inputs.offerings
    fulfilled = {ilo for slo in view[SLOS].values() for ilo, *_ in slo.fulfills}
    waiting = {ilo for slo in view[SLOS].values() for ilo in slo.drafts}

    def about(ilo: IloNode, rule: LintRule, fault: str, advice: str, request: str) -> LintFinding:
        message = f"{view[COURSES][ilo.course].code} {ilo.code} {fault}."
        return _finding(rule, ilo.course, ilo.id, message, advice, request)

    for ilo in (ilo for ilo in view[ILOS].values() if ilo.offering in offerings):
        if not ilo.mappings:
            request = f"PUT /v1/courses/{ilo.course}/ilos/{ilo.id}/mappings"
            advice = "Map it, or accept a suggestion."
            yield about(ilo, LintRule.UNMAPPED_ILO, "is mapped to no framework", advice, request)
        if ilo.id not in fulfilled:
            advice = "Map an objective to it."
            request = f"GET /v1/courses/{ilo.course}/unmapped"
            if ilo.id in waiting:
                advice = "Verify the mappings that wait."
                request = f"GET /v1/review/tasks?course={ilo.course}&kind=mapping_verification"
            fault = "has no verified objective"
            yield about(ilo, LintRule.UNFULFILLED_ILO, fault, advice, request)


def _orphan_objectives(inputs: LintInputs) -> Findings:
    offerings = inputs.offerings
    for slo in inputs.view[SLOS].values():
        if slo.offering in offerings and not slo.fulfills:
            code = inputs.view[COURSES][slo.course].code
            message = f"{code}: “{slo.name}” has no verified ILO."
            advice = "Map it to one of the ILOs that are suggested."
            request = f"GET /v1/courses/{slo.course}/objectives/{slo.id}"
            if slo.drafts:
                advice = "Verify its mapping."
                request = f"GET /v1/review/tasks?subject={slo.id}"
            yield _finding(LintRule.ORPHAN_SLO, slo.course, slo.id, message, advice, request)


def _bare_concepts(inputs: LintInputs) -> Findings:
    rule = LintRule.BARE_CONCEPT
    for concept in (concept for concept in inputs.view[CONCEPTS].values() if concept.courses):
        course = min(concept.courses)
        path = f"/v1/concepts/{concept.id}"
        tags = {"system": concept.systems, "discipline": concept.disciplines}
        if lacking := [axis for axis, codes in tags.items() if not codes]:
            message = f"“{concept.name}” has no USMLE {' or '.join(lacking)}."
            yield _finding(rule, course, concept.id, message, "Give it tags.", f"PATCH {path}")
        if not concept.is_grounded:
            message = f"“{concept.name}” has no standard term."
            advice = "Choose one, if there is one."
            yield _finding(rule, course, concept.id, message, advice, f"PUT {path}/term")


def _duplicates(inputs: LintInputs) -> Findings:
    rule = LintRule.DUPLICATE_CONCEPTS
    for task in inputs.merge_tasks:
        advice = "Merge them, or keep them apart."
        request = f"GET /v1/review/tasks/{task.task}"
        yield _finding(rule, task.course, str(task.task), task.title, advice, request)
    alike = defaultdict(list)
    for concept in inputs.view[CONCEPTS].values():
        if concept.courses:
            # Word order stays: a left-to-right shunt is no right-to-left one. So do signs: CD4+.
            alike[re.sub(r"[\s'’.,]|-(?=\w)", "", concept.name.casefold())].append(concept)
    for first, *others in map(sorted, alike.values()):
        for twin in others:
            message = f"“{twin.name}” and “{first.name}” are two concepts with one name."
            advice = f"Merge it into the other, “{first.name}”, or rename one of them."
            request = f"POST /v1/concepts/{twin.id}/merge"
            yield _finding(rule, min(twin.courses), twin.id, message, advice, request)


def _cycles(inputs: LintInputs) -> Findings:
    concepts = inputs.view[CONCEPTS]
    for cycle in cycles(prerequisite_pairs(inputs.view)):
        last = concepts[min(cycle)]
        before = concepts[min(set(last.prerequisites).intersection(cycle))]
        names = sorted(f"“{concepts[key].name}”" for key in cycle)
        more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        yield _finding(
            LintRule.PREREQUISITE_CYCLE,
            min(last.courses, default=None),
            last.id,
            f"These are prerequisites of each other: {', '.join(names[:_MOST_NAMED])}{more}.",
            f"Remove one of the links, such as that from “{before.name}” to “{last.name}”.",
            f"DELETE /v1/concepts/{last.id}/prerequisites/{before.id}",
        )


def _unsupported_items(inputs: LintInputs) -> Findings:
    for item in inputs.view[ITEMS].values():
        if item.is_approved and item.flags:
            causes = " and ".join(_FLAGS[FlagCause(flag)] for flag in item.flags)
            yield _finding(
                LintRule.UNSUPPORTED_ITEM,
                item.course,
                item.item,
                f"The approved question {item.item[:8]} cites {causes}.",
                "Keep it in use, or take it out.",
                f"GET /v1/review/tasks?kind=flagged_item&subject={item.item}",
            )


def _drift(inputs: LintInputs) -> Findings:
    rule = LintRule.DRIFT
    advice = "Ask whoever runs your installation to check the graph and rebuild it."
    for state in inputs.sync:
        faults = ["differs from its records"] if state.differs else []
        if lost := state.overdue + state.failed:
            faults.append(f"lacks {counted(lost, 'change')}")
        if faults:
            message = f"What the graph holds from {state.owner} {' and '.join(faults)}."
            yield _finding(rule, None, state.owner, message, advice, "GET /v1/graph/sync")
    live = inputs.view[CONCEPTS]
    triggers = inputs.hetionet_triggers
    if stranded := sum(count for concept, count in triggers.items() if concept not in live):
        nodes = counted(stranded, "Hetionet node was", "Hetionet nodes were")
        message = f"{nodes} brought in for a concept that has gone."
        advice = "Import the neighbourhoods again."
        yield _finding(rule, None, "hetionet-importer", message, advice, "PUT /v1/hetionet/import")
