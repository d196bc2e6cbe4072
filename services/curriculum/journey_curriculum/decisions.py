"""Applies what people decide in the review queue."""

from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from journey_contracts import reviews
from journey_contracts.reviews import Outcome, TaskDecided, Verdict
from journey_curriculum.objectives import fulfilling
from journey_curriculum.objectives.rules import reworded, ruled
from journey_curriculum.outcomes import rules as outcomes
from journey_curriculum.plans import patches, tasks
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Signature
from journey_curriculum.plans.store import revising
from journey_curriculum.storage import changed, lock_curriculum
from journey_runtime import Problem, Work, found

_LONGEST_TITLE = 255
_OF_SUBJECT = {
    reviews.CLASS_SESSION: (tasks.session_tasks, patches.session_patch),
    reviews.FRAMEWORK_MAPPING: (tasks.ilo_tasks, patches.ilo_patch),
}
_OF_OBJECTIVE = tasks.slo_tasks, patches.slo_patch


async def on_tasks_decided(decisions: list[TaskDecided], work: Work) -> None:
    by_course: dict[UUID, list[TaskDecided]] = defaultdict(list)
    for decision in sorted(decisions, key=lambda each: each.sequence):
        if decision.owner == tasks.OWNER:
            by_course[decision.course].append(decision)
    for course, ours in by_course.items():
        await _apply_in_course(work, course, ours)


async def _apply_in_course(work: Work, course: UUID, decisions: Sequence[TaskDecided]) -> None:
    await lock_curriculum(work)
    query = "SELECT task, sequence FROM verdicts WHERE task = ANY($1)"
    rows = await work.db.fetch(query, [each.task for each in decisions])
    standing = {row["task"]: row["sequence"] for row in rows}
    applied = []
    async with revising(work, course) as plan:
        for decision in decisions:
            last = standing.get(decision.task, 0)
            if decision.sequence <= last:
                # One that is sent again may have lost its first answer.
                outcome = Outcome.APPLIED if decision.sequence == last else Outcome.SUPERSEDED
                work.publish(decision.answer(outcome), cause=decision)
                continue
            try:
                apply(plan, decision)
            except Problem as problem:
                work.publish(decision.answer(Outcome.REFUSED, problem.detail), cause=decision)
            else:
                standing[decision.task] = decision.sequence
                applied.append(decision)
    for decision in applied:
        _, patch_of = _OF_SUBJECT.get(decision.kind, _OF_OBJECTIVE)
        work.project(patch_of(plan, decision.subject), cause=decision)
        work.report_when_in_graph(decision.watched)
        work.publish(decision.answer(Outcome.APPLIED), cause=decision)
    await work.db.executemany(
        """
        INSERT INTO verdicts (task, sequence) VALUES ($1, $2)
        ON CONFLICT (institution, task) DO UPDATE SET sequence = $2
        """,
        [(each.task, each.sequence) for each in applied],
    )


def apply(plan: Plan, decision: TaskDecided) -> None:
    """Raises a Problem, and changes nothing, if the plan no longer asks what was decided."""
    tasks_of, _ = _OF_SUBJECT.get(decision.kind, _OF_OBJECTIVE)
    asked = {task.task: task for task in tasks_of(plan, decision.subject)}.get(decision.task)
    if not asked or asked.parts != decision.parts or decision.approves_other_words(asked.evidence):
        raise Problem(409, "changed", "Its subject was changed or removed before this arrived.")
    signed = Signature(by=str(decision.decided_by), at=decision.decided_at)
    if decision.kind == reviews.CLASS_SESSION:
        _on_session(plan, decision, signed)
    elif decision.kind == reviews.FRAMEWORK_MAPPING:
        _on_ilo(plan, decision, signed)
    else:
        _on_objective(plan, decision, signed)


def _on_session(plan: Plan, decision: TaskDecided, signed: Signature) -> None:
    session = plan.sessions[decision.subject]
    if len(decision.wording or "") > _LONGEST_TITLE:
        raise Problem(422, "too-long", f"A title has at most {_LONGEST_TITLE} characters.")
    title = decision.wording or found(session.origin, "proposal").wording
    plan.put(changed(ruled(session, decision.verdict, signed), title=title))


def _on_ilo(plan: Plan, decision: TaskDecided, signed: Signature) -> None:
    ilo, (framework, code, _) = plan.ilos[decision.subject], decision.parts
    mapping = found(outcomes.mapping_of(ilo, framework, code), "mapping")
    edition = plan.frameworks[framework]
    plan.put(outcomes.decide(ilo, edition, mapping, decision.verdict, decision.choice, signed))


def _on_objective(plan: Plan, decision: TaskDecided, signed: Signature) -> None:
    slo, verdict = plan.slos[decision.subject], decision.verdict
    choice = UUID(decision.choice) if decision.choice else None
    if decision.kind == reviews.OBJECTIVE:
        text = decision.wording or found(slo.origin, "proposal").wording
        plan.put(ruled(reworded(slo, text, signed.at), verdict, signed))
    elif decision.kind == reviews.OBJECTIVE_MAPPING:
        plan.put(fulfilling.answer(plan, slo, verdict, choice, signed))
    else:
        ilo = UUID(decision.parts[0])
        slo = fulfilling.unjudge(slo, found(slo.link_to(ilo), "mapping"))
        if verdict is not Verdict.UNDO:
            target = (choice or ilo) if verdict is Verdict.APPROVE else None
            link = found(slo.link_to(ilo), "mapping")
            slo = fulfilling.judge(plan, slo, link, target, signed, decision.reason)
        plan.put(slo)
