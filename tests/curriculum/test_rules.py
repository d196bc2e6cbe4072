import datetime
from contextlib import suppress
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journey_contracts.frameworks import FrameworkEntry
from journey_contracts.graph import PatchIssued
from journey_contracts.reviews import (
    FRAMEWORK_MAPPING,
    MAPPING_VERIFICATION,
    OBJECTIVE,
    OBJECTIVE_MAPPING,
)
from journey_contracts.syllabi import StatedObjective, SyllabusRead
from journey_curriculum.frameworks.editions import FrameworkEdition
from journey_curriculum.ilos import rules as outcomes
from journey_curriculum.objectives import ilo_mapping, rules
from journey_curriculum.plans.patches import ilo_patch, slo_patch
from journey_curriculum.plans.records import Suggestion, changed
from journey_curriculum.proposals.merge import propose
from journey_curriculum.rollover.plan_copy import rolled_over
from journey_graph_writer.validation import validate_patch
from journey_runtime import Problem
from tests.curriculum.plans import ADMIN, DIRECTOR, TEACHER, all_tasks, decide, empty_plan, signed


def suggested(*targets):
    return tuple(Suggestion(target=str(it), confidence=0.5, provider="builtin") for it in targets)


def with_one_objective():
    plan = empty_plan("Explain the heart.", "Explain the kidney.")
    slo = rules.new_slo(plan, uuid4(), "Describe the valves.", signed(TEACHER))
    plan.put(changed(slo, suggestions=suggested(*plan.ilos)))
    return plan


@pytest.fixture
def plan():
    return with_one_objective()


def task_of(plan, kind, title=""):
    (task,) = [it for it in all_tasks(plan) if it.kind == kind and it.title.startswith(title)]
    return task


def fulfills(plan):
    """By ILO, who has verified the edge that the graph gets."""
    codes = {str(ilo.id): ilo.code for ilo in plan.ilos.values()}
    edges = [edge for key in plan.slos for edge in slo_patch(plan, key).edges]
    return {codes[e.end.id]: e.properties.get("verified_by") for e in edges if e.type == "FULFILLS"}


def verified(plan):
    decide(plan, task_of(plan, OBJECTIVE_MAPPING), "approve", TEACHER)
    decide(plan, task_of(plan, MAPPING_VERIFICATION), "approve", DIRECTOR)
    assert fulfills(plan) == {"ILO-1": DIRECTOR}
    return plan


def test_reading_a_syllabus_again_leaves_an_approved_objective_unchanged():
    plan = empty_plan()
    text = "Describe the valves."
    stated = StatedObjective(id=uuid4(), text=text, bloom=2, chunk=uuid4(), place={}, quote=text)
    read = SyllabusRead(
        document=uuid4(),
        version=1,
        document_version=1,
        course=plan.course.id,
        title="Syllabus",
        kind="syllabus",
        provider="builtin",
        batch=1,
        batches=1,
        objectives=[stated],
    )
    propose(plan, [read])
    decide(plan, task_of(plan, OBJECTIVE), "approve", TEACHER)
    approved = dict(plan.slos)
    propose(plan, [read])
    assert plan.slos == approved


def test_a_suggestion_makes_no_edge_and_a_mapping_only_a_draft(plan):
    assert fulfills(plan) == {}
    decide(plan, task_of(plan, OBJECTIVE_MAPPING), "approve", TEACHER)
    assert fulfills(plan) == {"ILO-1": None}


def test_the_mapper_verifies_only_where_the_school_allows_it(plan):
    decide(plan, task_of(plan, OBJECTIVE_MAPPING), "approve", DIRECTOR)
    with pytest.raises(Problem, match="may not verify"):
        decide(plan, task_of(plan, MAPPING_VERIFICATION), "approve", DIRECTOR)
    plan.second_person = False
    decide(plan, task_of(plan, MAPPING_VERIFICATION), "approve", DIRECTOR)
    assert fulfills(plan) == {"ILO-1": DIRECTOR}


def test_a_reassigned_mapping_needs_its_own_second_person_and_can_be_undone(plan):
    decide(plan, task_of(plan, OBJECTIVE_MAPPING), "approve", TEACHER)
    first = task_of(plan, MAPPING_VERIFICATION)
    decide(plan, first, "approve", DIRECTOR, choice=plan.ordered_ilos[1].id)
    assert fulfills(plan) == {"ILO-2": None}
    assert [str(it) for it in task_of(plan, MAPPING_VERIFICATION, "ILO-2").barred] == [DIRECTOR]
    decide(plan, first, "undo", DIRECTOR)
    assert fulfills(plan) == {"ILO-1": None}


def test_a_rejection_asks_the_teacher_again_without_that_ilo(plan):
    asked = task_of(plan, OBJECTIVE_MAPPING)
    decide(plan, asked, "approve", TEACHER)
    decide(plan, task_of(plan, MAPPING_VERIFICATION), "reject", DIRECTOR, reason="Too broad.")
    again = task_of(plan, OBJECTIVE_MAPPING)
    assert (again.task, again.parts == asked.parts) == (asked.task, False)
    assert [choice.label[:5] for choice in again.evidence.choices] == ["ILO-2"]
    assert "Too broad." in [detail.text for detail in again.evidence.details]


def test_a_teacher_cannot_undo_a_mapping_from_under_its_verifier(plan):
    with pytest.raises(Problem, match="since been verified"):
        decide(verified(plan), task_of(plan, OBJECTIVE_MAPPING), "undo", TEACHER)


@pytest.mark.parametrize("edited", ["objective", "ILO"])
def test_new_words_send_a_mapping_back_and_void_a_decision_on_the_old(plan, edited):
    old = task_of(verified(plan), MAPPING_VERIFICATION)
    (slo,), ilo = plan.slos.values(), plan.ordered_ilos[0]
    if edited == "ILO":
        outcomes.put_ilo(plan, ilo.id, ilo.code, "Explain the lung.", signed(ADMIN))
    else:
        plan.put(rules.reworded(slo, "Describe the bronchi.", signed(TEACHER).at))
    assert fulfills(plan) == {"ILO-1": None}
    with pytest.raises(Problem, match="changed"):
        decide(plan, old, "approve", DIRECTOR)


def test_a_change_of_case_or_of_the_code_sends_nothing_back(plan):
    (slo,), ilo = verified(plan).slos.values(), plan.ordered_ilos[0]
    plan.put(rules.reworded(slo, "describe  the VALVES", signed(TEACHER).at))
    outcomes.put_ilo(plan, ilo.id, "ILO-0", ilo.text, signed(ADMIN))
    assert fulfills(plan) == {"ILO-0": DIRECTOR}


def lcme(plan):
    return [e.end.id for e in ilo_patch(plan, plan.ordered_ilos[0].id).edges if "LCME" in e.type]


def suggest_lcme(plan, *codes):
    ranked, at = {"lcme": suggested(*codes)}, signed(ADMIN).at
    plan.put(outcomes.with_suggestions(plan.ordered_ilos[0], plan.frameworks, ranked, 0.3, at))


def test_a_frameworks_entry_reaches_the_graph_only_while_an_admin_accepts_it(plan):
    suggest_lcme(plan, "7.1", "7.2")
    task = task_of(plan, FRAMEWORK_MAPPING)
    assert lcme(plan) == []
    decide(plan, task, "approve", ADMIN, choice="7.2")
    assert lcme(plan) == ["7.2"]
    decide(plan, task, "undo", ADMIN)
    assert lcme(plan) == []
    decide(plan, task, "reject", ADMIN)
    suggest_lcme(plan, "7.1", "7.2")
    assert task_of(plan, FRAMEWORK_MAPPING).parts == task.parts


def test_a_new_edition_carries_over_only_what_keeps_its_code_and_meaning(plan):
    ilo = plan.ordered_ilos[0]
    for code in ("7.7", "7.8", "7.9"):
        ilo = outcomes.accept(ilo, plan.frameworks["lcme"], code, signed(ADMIN))
    titles = {"7.7": "Ethics in Medical Practice", "7.8": "Nutrition"}
    entries = [FrameworkEntry(label="LCME_Element", code=c, title=t) for c, t in titles.items()]
    new = FrameworkEdition(framework="lcme", name="LCME", edition="new", source="", entries=entries)
    mappings = outcomes.under_edition(ilo, new, signed(ADMIN).at).mappings
    assert [(each.code, each.state, each.doubt) for each in mappings] == [
        ("7.7", "accepted", None),
        ("7.8", "waiting", "entry_retitled"),
        ("7.9", "waiting", "stranded"),
    ]


def test_a_rollover_keeps_approvals_and_shares_no_id(plan):
    new = rolled_over(verified(plan), uuid4(), uuid4(), datetime.timedelta(weeks=52))
    assert fulfills(new) == {"ILO-1": DIRECTOR}
    assert not ({*new.ilos, *new.slos, *new.sections} & {*plan.ilos, *plan.slos, *plan.sections})
    assert all_tasks(new) == []


_steps = st.tuples(
    st.sampled_from(["approve", "approve", "reject", "undo", "reword", "map", "remove"]),
    st.sampled_from([TEACHER, DIRECTOR, ADMIN]),
    st.integers(0, 5),
    st.integers(0, 2),
)


@settings(max_examples=150)
@given(st.lists(_steps, max_size=12))
def test_no_order_of_steps_verifies_without_a_second_person_or_breaks_the_ontology(steps):
    plan = with_one_objective()
    for number, (action, person, which, choice) in enumerate(steps):
        (slo,), ilos, tasks = plan.slos.values(), list(plan.ilos), all_tasks(plan)
        with suppress(Problem):
            if action == "reword":
                plan.put(rules.reworded(slo, f"Describe valve {number}.", signed(person).at))
            elif action == "map" and ilos:
                plan.put(ilo_mapping.map_to(plan, slo, ilos[which % len(ilos)], signed(person)))
            elif action == "remove" and ilos:
                outcomes.remove_ilo(plan, ilos[which % len(ilos)], signed(person).at)
            elif tasks and action in ("approve", "reject", "undo"):
                task = tasks[which % len(tasks)]
                choices = [each.id for each in task.evidence.choices] if action == "approve" else []
                chosen = choices[choice % len(choices)] if choices else None
                decide(plan, task, action, person, chosen)
        patch = slo_patch(plan, slo.id)
        validate_patch(PatchIssued(**dict(patch), owner="curriculum", version=1), uuid4())
        for edge in patch.edges:
            if edge.type == "FULFILLS":
                assert edge.properties.get("verified_by") != edge.properties["mapped_by"]


def test_an_approval_of_an_ilo_that_was_reworded_on_its_way_maps_nothing(plan):
    shown = task_of(plan, OBJECTIVE_MAPPING)
    ilo = plan.ordered_ilos[0]
    outcomes.put_ilo(plan, ilo.id, ilo.code, "Detect edges in images.", signed(ADMIN))
    with pytest.raises(Problem, match="changed"):
        decide(plan, shown, "approve", TEACHER)
    assert fulfills(plan) == {}


def test_a_rejected_mapping_goes_back_to_its_mapper_even_with_nothing_left_to_suggest(plan):
    (slo,), (first, second) = plan.slos.values(), plan.ilos
    plan.put(ilo_mapping.map_to(plan, changed(slo, suggestions=()), first, signed(TEACHER)))
    decide(plan, task_of(plan, MAPPING_VERIFICATION), "reject", DIRECTOR, reason="Too broad.")
    flag = task_of(plan, OBJECTIVE_MAPPING).flag
    assert (str(flag.assignee), str(flag.raised_by)) == (TEACHER, DIRECTOR)
    assert "Too broad." in flag.reason
    plan.put(ilo_mapping.map_to(plan, plan.slos[slo.id], second, signed(TEACHER)))
    assert OBJECTIVE_MAPPING not in [task.kind for task in all_tasks(plan)]


def test_new_words_take_a_persons_name_off_the_concepts_that_they_chose(plan):
    def signers(slo):
        plan.put(slo)
        edges = slo_patch(plan, slo.id).edges
        return [edge.properties.get("stated_by") for edge in edges if edge.type == "ADDRESSED_BY"]

    (slo,), concept = plan.slos.values(), [str(uuid4())]
    slo = changed(slo, concepts=rules.with_chosen_tags((), concept, signed(TEACHER)))
    assert signers(slo) == [TEACHER]
    slo = rules.reworded(slo, "Describe the bronchi.", signed(ADMIN).at)
    assert signers(slo) == []
    again = rules.with_chosen_tags(slo.concepts, concept, signed(DIRECTOR))
    assert signers(changed(slo, concepts=again)) == [DIRECTOR]


def test_a_suggested_entry_can_be_turned_down_before_it_has_a_task(plan):
    suggest_lcme(plan, "7.1", "7.2")
    ilo = outcomes.reject(plan.ordered_ilos[0], plan.frameworks["lcme"], "7.2", signed(ADMIN))
    assert [(it.code, it.state) for it in ilo.mappings] == [("7.1", "waiting"), ("7.2", "rejected")]
