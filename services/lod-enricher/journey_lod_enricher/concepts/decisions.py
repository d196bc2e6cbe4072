"""A person's pick among an ambiguous concept's candidates."""

from journey_contracts.reviews import Outcome, TaskDecided, Verdict
from journey_lod_enricher.concepts import store
from journey_lod_enricher.concepts.concept import Concept, Stated
from journey_lod_enricher.concepts.restating import OWNER, grounding_patch, restate, tasks_of
from journey_runtime import Work


async def on_tasks_decided(decisions: list[TaskDecided], work: Work) -> None:
    for decision in decisions:
        if decision.owner == OWNER:
            await store.lock_concepts(work)
            work.publish(decision.answer(*await _apply(work, decision)), cause=decision)


async def _apply(work: Work, decision: TaskDecided) -> tuple[Outcome, str | None]:
    last = await work.db.fetchval("SELECT sequence FROM verdicts WHERE task = $1", decision.task)
    if decision.sequence <= (last or 0):
        return Outcome.APPLIED if decision.sequence == last else Outcome.SUPERSEDED, None
    asked = [it for it in await store.concepts(work, [decision.subject]) if any(tasks_of(it))]
    stated = _stated(asked[0], decision) if asked else None
    if not asked or (decision.verdict is Verdict.APPROVE and not (stated and stated.term)):
        return Outcome.REFUSED, "The concept or its candidates changed before this arrived."
    query = "UPDATE concepts SET stated = $2 WHERE id = $1"
    await work.db.execute(query, decision.subject, stated)
    await work.db.execute(
        """
        INSERT INTO verdicts (task, sequence) VALUES ($1, $2)
        ON CONFLICT (institution, task) DO UPDATE SET sequence = $2
        """,
        *(decision.task, decision.sequence),
    )
    # The candidates were described without UMLS.
    await store.make_due(work, "id = $1", decision.subject)
    await restate(work, [decision.subject])
    work.project(grounding_patch(asked[0].model_copy(update={"stated": stated})), cause=decision)
    work.report_when_in_graph(decision.watched)
    return Outcome.APPLIED, None


def _stated(concept: Concept, decision: TaskDecided) -> Stated | None:
    if decision.verdict is Verdict.UNDO or concept.grounding is None:
        return None
    chosen = (term for term in concept.grounding.candidates if term.id == decision.choice)
    return Stated(term=next(chosen, None), by=decision.decided_by, in_queue=True)
