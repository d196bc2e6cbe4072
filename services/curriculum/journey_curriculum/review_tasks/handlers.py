"""Applies what people decide in the review queue."""

from collections.abc import Sequence
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts import reviews
from journey_contracts.reviews import Outcome, TaskDecided, Verdict
from journey_curriculum.ilos import rules as ilo_rules
from journey_curriculum.objectives import ilo_mapping
from journey_curriculum.objectives.rules import reworded, with_verdict
from journey_curriculum.plans import patches
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Signature, changed
from journey_curriculum.plans.store import edit_plan
from journey_curriculum.review_tasks import store, tasks
from journey_curriculum.store import lock_curriculum
from journey_runtime import Problem, Work, found

_LONGEST_TITLE = 255
_OF_SUBJECT = {
    reviews.CLASS_SESSION: (tasks.session_tasks, patches.session_patch),
    reviews.FRAMEWORK_MAPPING: (tasks.ilo_tasks, patches.ilo_patch),
}
_OF_OBJECTIVE = tasks.slo_tasks, patches.slo_patch


async def on_tasks_decided(decisions: list[TaskDecided], work: Work) -> None:
    in_order = sorted(decisions, key=lambda decision: decision.sequence)
    ours = (decision for decision in in_order if decision.owner == tasks.OWNER)
    for course, course_decisions in map_reduce(ours, lambda decision: decision.course).items():
        await _apply_in_course(work, course, course_decisions)


async def _apply_in_course(work: Work, course: UUID, decisions: Sequence[TaskDecided]) -> None:
    await lock_curriculum(work)
    sequences = await store.applied_sequences(work, decisions)
    applied = []
    async with edit_plan(work, course) as plan:
        for decision in decisions:
            last = sequences.get(decision.task, 0)
            if decision.sequence <= last:
                # One that is sent again may have lost its first answer.
                outcome = Outcome.APPLIED if decision.sequence == last else Outcome.SUPERSEDED
                work.publish(decision.answer(outcome), cause=decision)
                continue
            try:
                apply_decision(plan, decision)
            except Problem as problem:
                work.publish(decision.answer(Outcome.REFUSED, problem.detail), cause=decision)
            else:
                sequences[decision.task] = decision.sequence
                applied.append(decision)
    for decision in applied:
        _, patch_of = _OF_SUBJECT.get(decision.kind, _OF_OBJECTIVE)
        work.project(patch_of(plan, decision.subject), cause=decision)
        work.report_when_in_graph(decision.watched)
        work.publish(decision.answer(Outcome.APPLIED), cause=decision)
    await store.save_applied(work, applied)


def apply_decision(plan: Plan, decision: TaskDecided) -> None:
    """Raises a Problem, and changes nothing, if the plan no longer asks what was decided."""
    tasks_of, _ = _OF_SUBJECT.get(decision.kind, _OF_OBJECTIVE)
    task = {task.task: task for task in tasks_of(plan, decision.subject)}.get(decision.task)
    if not task or task.parts != decision.parts or decision.approves_other_words(task.evidence):
        raise Problem(409, "changed", "Its subject was changed or removed before this arrived.")
    signature = Signature(by=str(decision.decided_by), at=decision.decided_at)
    if decision.kind == reviews.CLASS_SESSION:
        _on_session(plan, decision, signature)
    elif decision.kind == reviews.FRAMEWORK_MAPPING:
        _on_ilo(plan, decision, signature)
    else:
        _on_objective(plan, decision, signature)


def _on_session(plan: Plan, decision: TaskDecided, signature: Signature) -> None:
    session = plan.sessions[decision.subject]
    if len(decision.wording or "") > _LONGEST_TITLE:
        raise Problem(422, "too-long", f"A title has at most {_LONGEST_TITLE} characters.")
    title = decision.wording or found(session.origin, "proposal").wording
    plan.put(changed(with_verdict(session, decision.verdict, signature), title=title))


def _on_ilo(plan: Plan, decision: TaskDecided, signature: Signature) -> None:
    ilo = plan.ilos[decision.subject]
    framework, code, _ = decision.parts
    mapping = found(ilo_rules.mapping_of(ilo, framework, code), "mapping")
    edition = plan.frameworks[framework]
    plan.put(ilo_rules.decide(ilo, edition, mapping, decision.verdict, decision.choice, signature))


def _on_objective(plan: Plan, decision: TaskDecided, signature: Signature) -> None:
    slo = plan.slos[decision.subject]
    verdict = decision.verdict
    choice = None if decision.choice in (None, reviews.NO_ILO) else UUID(decision.choice)
    if decision.kind == reviews.OBJECTIVE:
        text = decision.wording or found(slo.origin, "proposal").wording
        if slo.asking.with_approval:
            slo = ilo_mapping.apply_choice(plan, slo, Verdict.UNDO, None, signature)
            slo = changed(slo, asking=slo.asking.again(signature.at))
        slo = with_verdict(reworded(slo, text, signature.at), verdict, signature)
        if decision.choice:
            answer = Verdict.APPROVE if choice else Verdict.REJECT
            slo = ilo_mapping.apply_choice(plan, slo, answer, choice, signature)
            slo = changed(slo, asking=changed(slo.asking, with_approval=True))
        plan.put(slo)
    elif decision.kind == reviews.OBJECTIVE_MAPPING:
        plan.put(ilo_mapping.apply_choice(plan, slo, verdict, choice, signature))
    else:
        ilo = UUID(decision.parts[0])
        slo = ilo_mapping.unjudge(slo, found(slo.link_to(ilo), "mapping"))
        if verdict is not Verdict.UNDO:
            target = (choice or ilo) if verdict is Verdict.APPROVE else None
            link = found(slo.link_to(ilo), "mapping")
            slo = ilo_mapping.judge(plan, slo, link, target, signature, decision.reason)
        plan.put(slo)
