"""What Claude is sent: a fixed prompt, which is cached, then the course and the passages."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from string import Template

from journey_contracts.base import Model
from journey_contracts.documents import Chunk
from journey_contracts.usmle import OUTLINE, Axis, system_of
from journey_terminology.names import fold

_MOST_OUTCOMES = 30
_MOST_CONCEPTS = 60
_LONGEST_OUTCOME = 300
_NEAR = 0.5


class CourseContext(Model):
    title: str
    outcomes: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()
    """The names of all that the course teaches so far."""


@cache
def instructions() -> str:
    prompt = files(__package__).joinpath("prompt.md").read_text("utf-8")
    return Template(prompt).substitute(outline="\n".join(_outline()))


def _outline() -> Iterator[str]:
    """Most topics recur from system to system, so those are spelt out once."""
    for axis in (Axis.DISCIPLINE, Axis.TASK):
        yield f"{axis}: " + "; ".join(f"{code} {title}" for code, title in OUTLINE[axis].items())
    yield "system, then its topics. Write a topic as CV.HF. A bare one means what it did before."
    topics: dict[str, list[str]] = defaultdict(list)
    meanings: dict[str, str] = {}
    for code, title in OUTLINE[Axis.TOPIC].items():
        own = code.partition(".")[2]
        topics[system_of(code)].append(own if meanings.get(own) == title else f"{own} {title}")
        meanings[own] = title
    for code, title in OUTLINE[Axis.SYSTEM].items():
        yield f"{code} {title}: {'; '.join(topics[code])}"


def passages(chunks: Sequence[Chunk]) -> str:
    """As JSON, which no text can break out of, and without ids, so equal text is paid for once."""
    listed = []
    for number, chunk in enumerate(chunks, start=1):
        repeated = number > 1 and chunks[number - 2].heading == chunk.heading
        heading = {} if repeated else {"heading": chunk.heading}
        listed.append({"number": number, **heading, "text": chunk.text})
    return _compact({"passages": listed})


def hints(course: CourseContext, chunks: Sequence[Chunk]) -> str:
    words = {word for chunk in chunks for word in fold(f"{chunk.heading} {chunk.text}").split()}

    def nearness(text: str) -> float:
        own = set(fold(text).split())
        return len(own & words) / max(len(own), 1)

    outcomes = sorted(course.outcomes, key=nearness, reverse=True)[:_MOST_OUTCOMES]
    near = (name for name in course.concepts if nearness(name) >= _NEAR)
    # Among names that the text holds whole, the longer ones are the ones a reader might vary.
    concepts = sorted(near, key=lambda name: (-nearness(name), -len(name)))[:_MOST_CONCEPTS]
    return _compact(
        {
            "course": course.title,
            "outcomes": [outcome[:_LONGEST_OUTCOME] for outcome in outcomes],
            "known_concepts": concepts,
        }
    )


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
