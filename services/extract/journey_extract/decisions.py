"""Applies what people decide in the review queue."""

from collections.abc import Sequence

from journey_contracts.reviews import (
    CONCEPT_LINK,
    DOUBTFUL_CONCEPT_LINK,
    Outcome,
    TaskDecided,
    Verdict,
)
from journey_extract.concepts import register, store
from journey_extract.concepts.links import grouped
from journey_extract.concepts.tags import USMLE_TAGS
from journey_extract.editing.store import unsign_moves
from journey_extract.features import Change, Decide
from journey_extract.following import FEATURES, follow
from journey_runtime import Work

_LINK_KINDS = (CONCEPT_LINK, DOUBTFUL_CONCEPT_LINK)


async def on_tasks_decided(decisions: list[TaskDecided], work: Work) -> None:
    if ours := [decision for decision in decisions if decision.owner == "extract"]:
        # Their first answer may have been lost, which is why they were sent again.
        for repeated in await apply(work, ours):
            work.publish(repeated.answer(Outcome.APPLIED), cause=repeated)


async def apply(work: Work, decisions: Sequence[TaskDecided]) -> list[TaskDecided]:
    """Returns those that it had applied before."""
    await store.lock_register(work)
    query = "SELECT task, sequence FROM verdicts WHERE task = ANY($1)"
    rows = await work.db.fetch(query, [each.task for each in decisions])
    standing = {row["task"]: row["sequence"] for row in rows}
    fresh, repeated = [], []
    for decision in decisions:
        if decision.sequence > standing.get(decision.task, 0):
            standing[decision.task] = decision.sequence
            fresh.append(decision)
        elif decision.sequence == standing[decision.task]:
            repeated.append(decision)
        else:
            work.publish(decision.answer(Outcome.SUPERSEDED), cause=decision)
    await _save_verdicts(work, fresh)
    if on_links := [each for each in fresh if each.kind in _LINK_KINDS]:
        await _apply_to_links(work, on_links)
    for decision in fresh:
        if decision.kind not in _LINK_KINDS:
            if change := await _decider(decision.kind)(work, [decision]):
                await follow(work, change)
            _answer(work, decision)
    return repeated


async def _apply_to_links(work: Work, decisions: Sequence[TaskDecided]) -> None:
    await unsign_moves(work, decisions)
    links = await store.links_decided(work, decisions)
    patches = await register.announce_chunks(work, {link.chunk for link in links})
    decided_on = grouped(links, lambda link: f"{link.document}/{link.proposed}")
    changed = []
    for decision in decisions:
        # Each decision is in the graph once its own chunks are.
        own = decided_on.get(f"{decision.document}/{decision.subject}", [])
        for link in own:
            work.project(patches[link.chunk], cause=decision)
        _answer(work, decision)
        if decision.verdict is not Verdict.APPROVE or decision.kind == DOUBTFUL_CONCEPT_LINK:
            changed += own
    await register.restate_concepts(work, {link.concept for link in links}, watched=False)
    if changed:
        concepts = frozenset(link.concept for link in changed)
        await follow(work, Change(concepts, frozenset(link.document for link in changed)))


async def _apply_to_tags(work: Work, decisions: Sequence[TaskDecided]) -> None:
    await register.restate_concepts(work, {each.subject for each in decisions})


def _decider(kind: str) -> Decide:
    if kind == USMLE_TAGS:
        return _apply_to_tags
    return next(feature.decides[kind] for feature in FEATURES if kind in feature.decides)


def _answer(work: Work, decision: TaskDecided) -> None:
    work.report_when_in_graph(decision.watched)
    work.publish(decision.answer(Outcome.APPLIED), cause=decision)


async def _save_verdicts(work: Work, decisions: Sequence[TaskDecided]) -> None:
    await work.db.executemany(
        """
        INSERT INTO verdicts
            (task, sequence, kind, document, subject, parts, verdict, decided_by, decided_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (institution, task) DO UPDATE
        SET sequence = $2, parts = $6, verdict = $7, decided_by = $8, decided_at = $9
        """,
        [
            (
                *(each.task, each.sequence, each.kind, each.document, each.subject, each.parts),
                *(each.verdict, each.decided_by, each.decided_at),
            )
            for each in decisions
        ],
    )
