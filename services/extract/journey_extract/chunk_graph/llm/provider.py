"""Asks Claude about each batch of a slice, and has faulty replies repaired."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from journey_extract.chunk_graph.assembly import GraphJudgement
from journey_extract.chunk_graph.llm import digests
from journey_extract.chunk_graph.llm.batches import batches
from journey_extract.chunk_graph.llm.digests import Digest, NumberedNode, PassageBatch
from journey_extract.chunk_graph.llm.replies import CheckedReply, ChunkGraphReply, check
from journey_extract.chunk_graph.schemas import Link
from journey_extract.chunk_graph.textbook.book import Book
from journey_llm.errors import BadReply, Refused
from journey_llm.requests import Llm, LlmRequest

# It is told how many batches are done, and how many there are.
OnBatchDone = Callable[[int, int], None]

REPAIRS = 2
_REPLY_TOKENS = 24_000
_MOST_EARLIER = 6
_MOST_FAULTS = 20


@dataclass(frozen=True)
class _BatchRequest:
    title: str
    digest: Digest
    numbered: Mapping[int, NumberedNode]
    fallback: Sequence[Link]
    """The built-in provider's edges for the batch."""


async def judge_with_llm(
    book: Book, builtin: GraphJudgement, ask: Llm, model: str, progress: OnBatchDone
) -> GraphJudgement:
    """The built-in judgement picks the earlier passages to show, and fills in for a bad reply."""
    requests = await asyncio.to_thread(_requests, book, builtin)
    judgement = GraphJudgement(model, dict(builtin.difficulties))
    for done, batch_request in enumerate(requests):
        progress(done, len(requests))
        checked, cause = await _repaired(batch_request, ask, model)
        if checked is None:
            judgement.links += batch_request.fallback
            judgement.warnings.append(
                f"The built-in provider made the chunk graph of {batch_request.title}. {cause}"
            )
            continue
        judgement.difficulties |= checked.difficulties
        judgement.links += checked.links
        if checked.faults:
            judgement.warnings.append(
                f"Claude's chunk graph of {batch_request.title} still had faults after {REPAIRS} "
                "repairs, and only its sound parts are used. "
                f"The first of {len(checked.faults)}: {checked.faults[0]}"
            )
    return judgement


async def _repaired(
    batch_request: _BatchRequest, ask: Llm, model: str
) -> tuple[CheckedReply | None, str]:
    """The last reply that could be read, or else why there is none."""
    checked = None
    faults = list[str]()
    for repair in range(REPAIRS + 1):
        message = batch_request.digest.message(faults[:_MOST_FAULTS], repair)
        system = digests.instructions()
        question = LlmRequest(system, message, ChunkGraphReply, _REPLY_TOKENS, model, "low")
        try:
            checked = check(await ask(question), batch_request.numbered, model)
            faults = checked.faults
        except Refused as refusal:
            return checked, str(refusal)
        except BadReply as fault:
            faults = [str(fault)]
        if not faults:
            break
    return checked, " ".join(faults)


def _requests(book: Book, builtin: GraphJudgement) -> list[_BatchRequest]:
    positions = {passage.id: passage.position for passage in book.passages}
    positions |= {exercise.id: exercise.position for exercise in book.exercises}
    exercises_at = defaultdict(list)
    links_at = defaultdict(list)
    for exercise in book.exercises:
        exercises_at[exercise.position].append(exercise)
    for link in builtin.links:
        links_at[max(positions[link.source], positions.get(link.target, 0))].append(link)

    requests = []
    for passages in batches(book.own):
        first = passages[0].position
        last = passages[-1].position
        links = [link for at in range(first, last + 1) for link in links_at[at]]
        exercises = [exercise for at in range(first, last + 1) for exercise in exercises_at[at]]
        ends = [positions.get(end, first) for link in links for end in (link.source, link.target)]
        earlier = [book.passages[at] for at in _most_reached([at for at in ends if at < first])]
        title = f"passages {first - book.first + 1} to {last - book.first + 1}"
        if passages[0].title:
            title += f' (from "{passages[0].title}")'
        digest, numbered = digests.digest(book, PassageBatch(earlier, passages, exercises))
        requests.append(_BatchRequest(title, digest, numbered, links))
    return requests


def _most_reached(positions: Sequence[int]) -> list[int]:
    """By count and nearness, as weights shift a little with any edit anywhere in the book."""
    counts = Counter(positions)
    ranked = sorted(counts, key=lambda at: (counts[at], at), reverse=True)
    return sorted(ranked[:_MOST_EARLIER])
