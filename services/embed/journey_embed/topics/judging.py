"""Decides which passages teach a topic: those that name it, or that mean much the same.

Each passage is judged alone, and always by MiniLM. So the verdict depends neither on the size of
the school nor on the model that ranks the passages.
"""

import asyncio
import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

from journey_contracts.documents import innermost_heading
from journey_contracts.formatting import shortened
from journey_contracts.topics import MOST_TOPIC_PASSAGES, FoundTopic, TopicPassage
from journey_embed.deps import Deps
from journey_embed.search.fusion import Way
from journey_embed.search.hybrid import StoredPassage, hybrid_search
from journey_embed.search.store import Courses
from journey_embed.topics import store
from journey_embed.topics.wording import TopicWording, wording_of
from journey_runtime import Hopeless, ServiceContext, Unavailable

# Of a search's passages, the first few decide whether a topic is taught in other words.
DECIDING = 3
_LISTED_BY_MEANING = 20
# Of those with a name's stems, this many are checked for the name itself to reach a verdict.
_CHECKED = 20
_LEAST_COSINE = 0.48
_FEWEST_INITIALS = 3
_JUDGING_SECONDS = 10
_STILL_EMBEDDING = (
    "Some files are not ready for a search by meaning, so other wordings may have been missed."
)
# A cited paper's title teaches nothing.
_READING_LISTS = frozenset({"references", "bibliography", "further reading", "works cited"})


class Verdict(NamedTuple):
    is_taught: bool
    warnings: list[str]


async def verdict_on(
    ctx: ServiceContext[Deps], topic: str, courses: Courses, best: Sequence[StoredPassage]
) -> Verdict:
    """`best` are a search's first passages. The cheapest evidence is tried first."""
    wording = wording_of(topic, ctx.deps.vocabulary)
    deciding = best[:DECIDING]
    if any(_names(wording, passage) for passage in deciding):
        return Verdict(True, [])
    async with ctx.work() as work:
        candidates = await store.passages_with(work, wording.names, courses, _CHECKED)
    if any(_names(wording, passage) for passage in candidates):
        return Verdict(True, [])
    alike, warnings = await _alike(ctx, wording, deciding, most=1)
    return Verdict(bool(alike), warnings if alike else [*warnings, *await _unready(ctx, courses)])


async def find_topic(ctx: ServiceContext[Deps], topic: str, courses: Courses) -> FoundTopic:
    wording = wording_of(topic, ctx.deps.vocabulary)
    unready = await _unready(ctx, courses)
    best, warnings = await hybrid_search(ctx, topic, courses, set(Way), _LISTED_BY_MEANING)
    async with ctx.work() as work:
        others = await store.passages_with(work, wording.names, courses, MOST_TOPIC_PASSAGES + 1)
    candidates = {passage.chunk: passage for passage in (*best, *others)}.values()
    naming = await asyncio.to_thread(lambda: [one for one in candidates if _names(wording, one)])
    naming += await _abbreviating(ctx, wording, naming)
    passages = [_cited(passage, names_topic=True) for passage in naming]
    # Where a term is named, passages that merely read like it are about its neighbours.
    if not (naming and wording.is_term):
        named = {passage.chunk for passage in naming}
        rest = [passage for passage in best if passage.chunk not in named]
        alike, trouble = await _alike(ctx, wording, rest, most=len(rest))
        warnings += trouble
        if naming or any(passage in best[:DECIDING] for passage in alike):
            passages += [_cited(passage, names_topic=False) for passage in alike]
    return FoundTopic(
        topic=topic,
        names=wording.names,
        passages=tuple(passages[:MOST_TOPIC_PASSAGES]),
        has_more=max(len(passages), len(others)) > MOST_TOPIC_PASSAGES,
        warnings=(*warnings, *unready),
    )


async def _abbreviating(
    ctx: ServiceContext[Deps], wording: TopicWording, naming: Sequence[StoredPassage]
) -> list[StoredPassage]:
    """Initials mean many things, so they count only in a course that also spells the topic out."""
    shorts = await asyncio.to_thread(ctx.deps.vocabulary.short_forms, wording.names)
    shorts = [short for short in shorts if len(short) >= _FEWEST_INITIALS]
    if not (naming and shorts):
        return []
    courses = list({passage.course for passage in naming})
    async with ctx.work() as work:
        candidates = await store.passages_with(work, shorts, courses, MOST_TOPIC_PASSAGES)
    written = re.compile(rf"\b(?:{'|'.join(map(re.escape, shorts))})s?\b")
    known = {passage.chunk for passage in naming}
    return [
        passage
        for passage in candidates
        if passage.chunk not in known
        and _is_teaching(passage)
        and written.search(f"{passage.heading}\n{passage.text}")
    ]


async def _unready(ctx: ServiceContext[Deps], courses: Courses) -> list[str]:
    async with ctx.work() as work:
        return [_STILL_EMBEDDING] if await store.is_embedding(work, courses) else []


def _is_teaching(passage: StoredPassage) -> bool:
    return innermost_heading(passage.heading).casefold() not in _READING_LISTS


def _names(wording: TopicWording, passage: StoredPassage) -> bool:
    return _is_teaching(passage) and wording.is_named_in(f"{passage.heading}\n{passage.text}")


async def _alike(
    ctx: ServiceContext[Deps], wording: TopicWording, passages: Sequence[StoredPassage], most: int
) -> tuple[list[StoredPassage], list[str]]:
    """Those that mean much the same as the topic, and a warning if the model could not say."""
    alike: list[StoredPassage] = []
    asked = None
    try:
        async with asyncio.timeout(_JUDGING_SECONDS):
            for passage in filter(_is_teaching, passages):
                if len(alike) < most and wording.could_be_in(f"{passage.heading}\n{passage.text}"):
                    asked = asked or await _vector(ctx, wording.topic)
                    heading = innermost_heading(passage.heading)
                    excerpt = f"{heading}. {wording.excerpt_of(passage.text)}"
                    if sum(map(operator.mul, asked, await _vector(ctx, excerpt))) >= _LEAST_COSINE:
                        alike.append(passage)
    except (Unavailable, Hopeless, TimeoutError) as failure:
        cause = str(failure) or "The model took too long."
        return alike, [f"Passages that teach it in other words may have been missed. {cause}"]
    return alike, []


async def _vector(ctx: ServiceContext[Deps], text: str) -> list[float]:
    return (await ctx.deps.minilm.embed_query(text)).per_text[0]


def _cited(passage: StoredPassage, *, names_topic: bool) -> TopicPassage:
    short = {
        "heading": shortened(innermost_heading(passage.heading)),
        "document_title": shortened(passage.document_title),
    }
    return TopicPassage.model_validate(dict(passage) | short | {"names_topic": names_topic})
