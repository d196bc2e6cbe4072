"""Asks Claude about each batch of a slice, and has faulty replies repaired."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from journey_extract.chunk_graph.book import Book
from journey_extract.chunk_graph.claude.batches import batches
from journey_extract.chunk_graph.claude.digests import Batch, Digest, Handle, digest, instructions
from journey_extract.chunk_graph.claude.replies import Checked, ChunkGraphReply, check
from journey_extract.chunk_graph.graph import Link
from journey_extract.chunk_graph.judgement import Judgement
from journey_llm.errors import BadReply, Refused
from journey_llm.requests import Llm, LlmRequest

REPAIRS = 2
_REPLY_TOKENS = 24_000
_MOST_EARLIER = 6
_MOST_FAULTS = 20


@dataclass(frozen=True)
class _Job:
    title: str
    digest: Digest
    handles: Mapping[int, Handle]
    fallback: Sequence[Link]
    """The built-in provider's edges for the batch."""


async def judge_with_claude(
    book: Book,
    builtin: Judgement,
    ask: Llm,
    model: str,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Judgement:
    """The built-in judgement picks the earlier passages to show, and fills in for a bad reply."""
    jobs = await asyncio.to_thread(_jobs, book, builtin)
    judgement = Judgement(model, dict(builtin.difficulties))
    for done, job in enumerate(jobs):
        progress(done, len(jobs))
        checked, cause = await _repaired(job, ask, model)
        if checked is None:
            judgement.links += job.fallback
            judgement.warnings.append(
                f"The built-in provider made the chunk graph of {job.title}. {cause}"
            )
            continue
        judgement.difficulties |= checked.difficulties
        judgement.links += checked.links
        if checked.faults:
            judgement.warnings.append(
                f"Claude's chunk graph of {job.title} still had faults after {REPAIRS} repairs, "
                f"and only its sound parts are used. The first of {len(checked.faults)}: "
                f"{checked.faults[0]}"
            )
    return judgement


async def _repaired(job: _Job, ask: Llm, model: str) -> tuple[Checked | None, str]:
    """The last reply that could be read, or else why there is none."""
    checked, faults = None, list[str]()
    for repair in range(REPAIRS + 1):
        message = job.digest.message(faults[:_MOST_FAULTS], repair)
        question = LlmRequest(instructions(), message, ChunkGraphReply, _REPLY_TOKENS, model, "low")
        try:
            checked = check(await ask(question), job.handles, model)
            faults = checked.faults
        except Refused as refusal:
            return checked, str(refusal)
        except BadReply as fault:
            faults = [str(fault)]
        if not faults:
            break
    return checked, " ".join(faults)


def _jobs(book: Book, builtin: Judgement) -> list[_Job]:
    positions = {passage.id: passage.position for passage in book.passages}
    positions |= {exercise.id: exercise.position for exercise in book.exercises}
    exercises_at, links_at = defaultdict(list), defaultdict(list)
    for exercise in book.exercises:
        exercises_at[exercise.position].append(exercise)
    for link in builtin.links:
        links_at[max(positions[link.source], positions.get(link.target, 0))].append(link)

    jobs = []
    for passages in batches(book.own):
        first, last = passages[0].position, passages[-1].position
        links = [link for at in range(first, last + 1) for link in links_at[at]]
        exercises = [each for at in range(first, last + 1) for each in exercises_at[at]]
        ends = [positions.get(end, first) for link in links for end in (link.source, link.target)]
        earlier = [book.passages[at] for at in _most_reached([at for at in ends if at < first])]
        title = f"passages {first - book.first + 1} to {last - book.first + 1}"
        if passages[0].title:
            title += f' (from "{passages[0].title}")'
        jobs.append(_Job(title, *digest(book, Batch(earlier, passages, exercises)), links))
    return jobs


def _most_reached(positions: Sequence[int]) -> list[int]:
    """By count and nearness, as weights shift a little with any edit anywhere in the book."""
    counts = Counter(positions)
    ranked = sorted(counts, key=lambda at: (counts[at], at), reverse=True)
    return sorted(ranked[:_MOST_EARLIER])
