"""Gives each passage its vectors."""

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_embed.costs import report_cost
from journey_embed.deps import Deps
from journey_embed.passages import store
from journey_runtime import Job, JobRun, Runtime
from journey_school.budgets.spending_limit import require_budget

# One job embeds this many and queues the next, so other schools get their turn in between.
_PASSAGES_PER_JOB = 32


class EmbedDocument(Job):
    document: Subject

    @property
    def watched(self) -> Subject:
        return self.document


async def embed_document(job: EmbedDocument, run: JobRun[Deps]) -> None:
    embedder = run.deps.embedder
    document = job.document.id
    async with run.work() as work:
        passages = await store.unembedded(work, document, embedder.model, _PASSAGES_PER_JOB)
    texts = [(passage.heading, passage.text) for passage in passages]
    if texts and embedder.is_paid:
        await require_budget(run)
    embedded = await embedder.embed_passages(texts) if texts else None

    async with run.finish() as work:
        if embedded is not None:
            await store.save_vectors(work, embedder, passages, embedded.vectors)
            report_cost(work, embedded.tokens, job.document)
        done, total = await store.count_embedded(work, document, embedder.model)
        if done < total:
            work.queue(job)
        work.publish(
            ProgressReported(
                subject=job.document,
                stage="embed",
                state=Progress.RUNNING if done < total else Progress.DONE,
                done=done,
                total=total,
                provider=embedder.model,
            )
        )


async def embed_what_is_missing(runtime: Runtime[Deps]) -> None:
    """At each start, so that a change of model reaches the documents from before it."""
    model = runtime.deps.embedder.model
    for institution in await runtime.active_institutions():
        async with runtime.work(institution) as work:
            await store.lock_passages(work)
            for document in await store.neglected_documents(work, model):
                work.queue(EmbedDocument(document=document))
