"""Groups chunks into calls, and keeps one bad reply from costing more than one chunk."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from more_itertools import constrained_batches

from journey_contracts.documents import Chunk
from journey_extract.reading.llm import checks, prompt
from journey_extract.reading.llm.prompt import CourseContext
from journey_extract.reading.llm.replies import Reading
from journey_extract.reading.proposal import GroupReading, Plans
from journey_llm.client import LlmClient
from journey_llm.errors import BadReply
from journey_llm.requests import Llm, LlmRequest

# A job meters the client's calls, and a command retries them.
WrapClient = Callable[[LlmClient], Llm]

# Large enough that the fixed prompt is a small part of each call.
GROUP_CHUNKS = 80
GROUP_TOKENS = 12_000
# The room for each try at a lone chunk. More of it cures a cut-off, and it also makes each try
# a new question, which a cache can't answer with the reply that has just failed.
_REPLY_TOKENS = (32_000, 48_000, 64_000)


def groups(chunks: Sequence[Chunk]) -> list[Sequence[Chunk]]:
    """Runs of neighbouring chunks, each small enough for one call."""
    tokens = attrgetter("tokens")
    return list(constrained_batches(chunks, GROUP_TOKENS, GROUP_CHUNKS, tokens, strict=False))


@dataclass(frozen=True)
class PassageReader:
    ask: Llm
    model: str
    course: CourseContext

    async def read(self, chunks: Sequence[Chunk]) -> GroupReading:
        """Halves what fails until the chunk at fault is alone, so its neighbours are still read."""
        if not chunks:
            return GroupReading()
        if len(chunks) == 1:
            return await self._read_alone(chunks[0])
        reading = await self._read_once(chunks, _REPLY_TOKENS[0])
        left = [chunk for chunk in chunks if chunk.id in reading.unread]
        reading.unread.clear()
        middle = len(left) // 2
        for half in (left[:middle], left[middle:]):
            reading.add(await self.read(half))
        return reading

    async def _read_alone(self, chunk: Chunk) -> GroupReading:
        for max_tokens in _REPLY_TOKENS:
            reading = await self._read_once([chunk], max_tokens)
            if not reading.unread:
                break
        return reading

    async def _read_once(self, chunks: Sequence[Chunk], max_tokens: int) -> GroupReading:
        question = LlmRequest(
            prompt.instructions(),
            prompt.passages(chunks),
            Reading,
            max_tokens,
            self.model,
            "medium",
            hints=prompt.hints(self.course, chunks),
        )
        try:
            reply = await self.ask(question)
        except BadReply as error:
            return GroupReading(unread={chunk.id: str(error) for chunk in chunks})
        reading = GroupReading()
        for number, chunk in enumerate(chunks, start=1):
            entries = [entry for entry in reply.passages if entry.number == number]
            if not entries:
                reading.unread[chunk.id] = "Claude left this passage out of its reply."
                continue
            findings = [finding for entry in entries for finding in entry.concepts]
            taught = checks.proposals(chunk, findings)
            claims = [claim for entry in entries for claim in entry.relations]
            reading.proposals += taught
            reading.relations += checks.relations(chunk, claims, taught)
            reading.plans[chunk.id] = Plans(
                objectives=tuple(objective for entry in entries for objective in entry.objectives),
                sessions=tuple(session for entry in entries for session in entry.sessions),
            )
        return reading
