"""What Claude is shown of a batch: a digest of each passage, and a number for every node."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from importlib.resources import files
from typing import Literal, NamedTuple

from pydantic import Field

from journey_contracts.base import Model
from journey_extract.chunk_graph.builtin.difficulty import count_formulas
from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.book import Book, BookPassage, Exercise
from journey_text.sentences import sentences

# The whole prompt's share of a document's budget: about half a token for each word of the batch.
CHARACTERS_PER_WORD = 2.1
# The lengths of an opening to try. The last is used even if it doesn't fit.
_WIDTHS = (900, 600, 450, 360, 300, 250, 210, 180, 150, 120, 100, 80)
_MOST_CONCEPTS = 4
_MOST_SIGNPOSTS = 2
_SIGNPOSTS = (cues.BACK, cues.FORWARD, cues.SECTION_NUMBER, cues.REVISION, cues.WORKED_EXAMPLE)


class NumberedNode(NamedTuple):
    id: str
    kind: Literal["earlier", "passage", "exercise", "concept"]


@dataclass(frozen=True)
class PassageBatch:
    earlier: Sequence[BookPassage]
    passages: Sequence[BookPassage]
    exercises: Sequence[Exercise]


class _PassageDigest(Model):
    n: int
    heading: str | None = None
    text: str
    defines: dict[int, str] = Field(default_factory=dict)
    formulas: int = 0


class _ExerciseDigest(Model):
    n: int
    passage: int = Field(serialization_alias="in")
    text: str


class Digest(Model):
    """It holds no id and no position, so the same text asks the same question anywhere."""

    earlier: tuple[_PassageDigest, ...]
    passages: tuple[_PassageDigest, ...]
    exercises: tuple[_ExerciseDigest, ...]

    def message(self, faults: Sequence[str] = (), repair: int = 0) -> str:
        fields = self.model_dump(exclude_defaults=True, by_alias=True)
        if repair:
            # The count makes each try a new question, which no cache answers with the last reply.
            fields |= {"repair": repair, "faults": faults}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":"))


@cache
def instructions() -> str:
    return files(__package__).joinpath("prompt.md").read_text("utf-8")


def digest(book: Book, batch: PassageBatch) -> tuple[Digest, dict[int, NumberedNode]]:
    """The fullest digest that the batch's share of the budget pays for, and its numbers."""
    shown = (*batch.earlier, *batch.passages)
    numbered = [
        *(NumberedNode(passage.id, "earlier") for passage in batch.earlier),
        *(NumberedNode(passage.id, "passage") for passage in batch.passages),
        *(NumberedNode(exercise.id, "exercise") for exercise in batch.exercises),
        *dict.fromkeys(
            NumberedNode(concept, "concept") for passage in shown for concept in _defined(passage)
        ),
    ]
    numbers = {node.id: number for number, node in enumerate(numbered, start=1)}
    size = sum(_size(passage.chunk.text) for passage in batch.passages)
    room = CHARACTERS_PER_WORD * size - len(instructions())
    for width in _WIDTHS:
        made = Digest(
            earlier=_passage_digests(book, batch.earlier, numbers, width // 2),
            passages=_passage_digests(book, batch.passages, numbers, width),
            exercises=tuple(
                _ExerciseDigest(
                    n=numbers[exercise.id],
                    passage=numbers[book.passages[exercise.position].id],
                    text=_clipped(exercise.stem, width * 2 // 3),
                )
                for exercise in batch.exercises
            ),
        )
        # A short text can't pay for the instructions at any width, and costs little at the widest.
        if room <= 0 or len(made.message()) <= room:
            break
    return made, dict(enumerate(numbered, start=1))


def _size(text: str) -> int:
    """In words, also for a script that has no spaces to count."""
    return max(len(text.split()), len(text) // 10)


def _defined(passage: BookPassage) -> list[str]:
    in_order = [concept for concept in passage.uses if concept in passage.defines]
    return nlargest(_MOST_CONCEPTS, in_order, key=passage.defines.__getitem__)


def _passage_digests(
    book: Book, passages: Sequence[BookPassage], numbers: dict[str, int], width: int
) -> tuple[_PassageDigest, ...]:
    digests = []
    title = ""
    for passage in passages:
        names = {
            numbers[concept]: book.entries[concept].term.primary for concept in _defined(passage)
        }
        digests.append(
            _PassageDigest(
                n=numbers[passage.id],
                heading=None if passage.title == title else _clipped(passage.title, 60),
                text=_gist(passage.prose, width),
                defines=names,
                formulas=count_formulas(passage.prose),
            )
        )
        title = passage.title
    return tuple(digests)


def _gist(prose: str, width: int) -> str:
    rest = sentences(prose[width:])[1:]
    pointing = [sentence for sentence in rest if any(cue.search(sentence) for cue in _SIGNPOSTS)]
    parts = (prose, *pointing[:_MOST_SIGNPOSTS])
    return " ".join(_clipped(part, width) for part in parts)


def _clipped(text: str, width: int) -> str:
    if len(text) > width:
        text = (text[:width].rpartition(" ")[0] or text[:width]) + "…"
    return text.replace("\n", " ")
