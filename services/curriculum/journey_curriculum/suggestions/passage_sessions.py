"""Which session a chunk belongs to, by the words that it shares with each and few others have."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log, sqrt
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.documents import DocumentKind
from journey_curriculum.plans.plan import Plan
from journey_curriculum.teaching.schemas import PassageWords
from journey_school.vectors import as_confidence
from journey_terminology.prose.stems import stems

# A slide that says only "Summary" goes with the rest of its lecture.
_DOCUMENT_WEIGHT = {DocumentKind.LECTURE: 1.0}
_OTHER_DOCUMENT_WEIGHT = 0.2
_NEIGHBOUR_WEIGHT = 0.5
_LEAST_SCORE = 0.05


def session_texts(plan: Plan) -> dict[UUID, str]:
    """An approved session's title, its line of the syllabus, and its approved objectives."""
    texts = {
        session.id: [session.title, session.origin.excerpt.quote if session.origin else ""]
        for session in plan.ordered_sessions
        if session.is_approved
    }
    for slo in plan.slos.values():
        if slo.is_approved and slo.session in texts:
            texts[slo.session].append(slo.full_text)
    return {session: " ".join(parts) for session, parts in texts.items()}


def place_passages(
    passages: Sequence[PassageWords], sessions: Mapping[UUID, str]
) -> Iterator[tuple[PassageWords, UUID, float]]:
    """Takes them in reading order, and gives each with its session and its share of the scores.

    One that is like no session is left out.
    """
    words = {session: stems(text) for session, text in sessions.items()}
    used = Counter(word for session_words in words.values() for word in session_words)
    common = Counter(word for passage in passages for word in passage.words)
    index: dict[str, dict[UUID, float]] = defaultdict(dict)
    for session, session_words in words.items():
        weights = [
            log(1 + len(words) / used[word]) * log(2 + len(passages) / (1 + common[word]))
            for word in session_words
        ]
        length = sqrt(sum(weight**2 for weight in weights))
        for word, weight in zip(session_words, weights, strict=True):
            index[word][session] = weight / length

    def scores(passage: Sequence[str]) -> dict[UUID, float]:
        return _summed((index.get(word, {}) for word in passage), 1 / sqrt(len(passage) or 1))

    for chunks in map_reduce(passages, lambda passage: passage.document).values():
        by_chunk = [scores(chunk.words) for chunk in chunks]
        mean = _summed(by_chunk, 1 / len(by_chunk))
        weight = _DOCUMENT_WEIGHT.get(chunks[0].kind, _OTHER_DOCUMENT_WEIGHT)
        of_document = _summed([mean, scores(stems(chunks[0].title))], weight)
        for position, chunk in enumerate(chunks):
            near = _summed(by_chunk[max(position - 1, 0) : position + 2], _NEIGHBOUR_WEIGHT)
            total = _summed([by_chunk[position], near, of_document])
            if total and (score := max(total.values())) >= _LEAST_SCORE:
                share = as_confidence(score / sum(total.values()))
                yield chunk, max(total, key=total.__getitem__), share


def _summed(parts: Iterable[Mapping[UUID, float]], factor: float = 1) -> dict[UUID, float]:
    total: dict[UUID, float] = defaultdict(float)
    for scores in parts:
        for session, score in scores.items():
            total[session] += score * factor
    return total
