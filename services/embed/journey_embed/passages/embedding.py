"""Keeps a copy of each document's chunks, and gives each of them its vectors."""

from journey_contracts.common_events import Progress, ProgressReported, Subject
from journey_contracts.documents import DocumentChunked
from journey_embed.costs import report_cost
from journey_embed.passages import store, vectors
from journey_runtime import Job, JobRun, Runtime, Work
from journey_runtime.read_models import BatchStatus, register_batch
from journey_school.budgets import require_budget

# One job embeds this many and queues the next, so other schools get their turn in between.
_PASSAGES_PER_JOB = 32


class EmbedDocument(Job):
    document: Subject

    @property
    def watched(self) -> Subject:
        return self.document


async def on_document_chunked(batch: DocumentChunked, work: Work) -> None:
    await store.lock_passages(work)
    arrival = await register_batch(work, batch.document, batch.version, batch.batch, batch.batches)
    if arrival is BatchStatus.STALE:
        return
    earlier_inputs = await store.save_passages(work, batch)
    if arrival is BatchStatus.COMPLETE:
        earlier_inputs += await store.drop_older_passages(work, batch.document, batch.version)
        work.queue(EmbedDocument(document=Subject.document(batch.document, batch.version)))
    await vectors.drop_unused_vectors(work, earlier_inputs)


async def embed_document(job: EmbedDocument, run: JobRun) -> None:
    embedder, document = run.deps.embedder, job.document.id
    async with run.work() as work:
        inputs = await vectors.unembedded(work, document, embedder.model, _PASSAGES_PER_JOB)
    texts = [(each.heading, each.text) for each in inputs]
    if texts and run.deps.settings.voyage_api_key:
        await require_budget(run)
    embedded = await embedder.embed_passages(texts) if texts else None

    async with run.finish() as work:
        if embedded is not None:
            await vectors.save_vectors(work, embedder, inputs, embedded.vectors)
            report_cost(work, embedded.tokens, job.document)
        done, total = await vectors.count_embedded(work, document, embedder.model)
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


async def embed_what_is_missing(runtime: Runtime) -> None:
    """At each start, so that a change of model reaches the documents from before it."""
    model = runtime.deps.embedder.model
    for institution in await runtime.active_institutions():
        async with runtime.work(institution) as work:
            await store.lock_passages(work)
            for document in await vectors.neglected_documents(work, model):
                work.queue(EmbedDocument(document=document))
