from journey_contracts.concepts import ConceptChanged, ConceptTeachingChanged
from journey_contracts.reviews import Outcome, TaskDecided, Verdict
from journey_lod_enricher.concepts import publish, store
from journey_lod_enricher.concepts.concept import StoredConcept, TermChoice
from journey_lod_enricher.concepts.jobs import is_sure, queue_grounding
from journey_lod_enricher.deps import Deps
from journey_runtime import Work


async def on_concepts_changed(changes: list[ConceptChanged], work: Work) -> None:
    await store.lock_concepts(work)
    await store.save_changes(work, changes)
    await queue_grounding(work)


async def on_teaching_changed(changes: list[ConceptTeachingChanged], work: Work[Deps]) -> None:
    """A passage may make a concept sure, or bring the context that settles its meaning."""
    settings = work.deps.settings
    sure = [teaching.concept for teaching in changes if is_sure(teaching, settings)]
    unsure = [teaching.concept for teaching in changes if not is_sure(teaching, settings)]
    await store.lock_concepts(work)
    if await store.mark_due_for_teaching(work, sure, unsure):
        await queue_grounding(work)


async def on_tasks_decided(decisions: list[TaskDecided], work: Work) -> None:
    """A person has picked among an ambiguous concept's candidates."""
    for decision in decisions:
        if decision.owner == publish.OWNER:
            await store.lock_concepts(work)
            work.publish(decision.answer(*await _apply(work, decision)), cause=decision)


async def _apply(work: Work, decision: TaskDecided) -> tuple[Outcome, str | None]:
    last = await store.last_decision(work, decision.task)
    if decision.sequence <= last:
        return Outcome.APPLIED if decision.sequence == last else Outcome.SUPERSEDED, None
    concept = await store.get(work, decision.subject)
    choice = _choice_of(concept, decision) if concept else None
    approves_nothing = decision.verdict is Verdict.APPROVE and not (choice and choice.term)
    if concept is None or not publish.tasks_of(concept) or approves_nothing:
        return Outcome.REFUSED, "The concept or its candidates changed before this arrived."
    await store.save_choice(work, concept.id, choice)
    await store.save_decision(work, decision.task, decision.sequence)
    await queue_grounding(work)
    await publish.publish_groundings(work, [concept.id])
    work.project(
        publish.grounding_patch(concept.model_copy(update={"stated": choice})), cause=decision
    )
    work.report_when_in_graph(decision.watched)
    return Outcome.APPLIED, None


def _choice_of(concept: StoredConcept, decision: TaskDecided) -> TermChoice | None:
    if decision.verdict is Verdict.UNDO or concept.grounding is None:
        return None
    chosen = (term for term in concept.grounding.candidates if term.id == decision.choice)
    return TermChoice(term=next(chosen, None), by=decision.decided_by, in_queue=True)
