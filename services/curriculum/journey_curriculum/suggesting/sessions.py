"""Which session a chunk belongs to, by the words that it shares with each and few others have."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log, sqrt
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.documents import DocumentKind
from journey_curriculum.plans.plan import Plan
from journey_school.vectors import as_confidence
from journey_terminology.prose.stems import stems

# A slide that says only "Summary" goes with the rest of its lecture.
_DOCUMENT_WEIGHT = {DocumentKind.LECTURE: 1.0}
_OTHER_DOCUMENT_WEIGHT = 0.2
_NEIGHBOUR_WEIGHT = 0.5
_LEAST_SCORE = 0.05


class PassageWords(Model):
    id: UUID
    document: UUID
    kind: DocumentKind
    title: str
    words: list[str]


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
    return {session: " ".join(each) for session, each in texts.items()}


def place(
    passages: Sequence[PassageWords], sessions: Mapping[UUID, str]
) -> Iterator[tuple[PassageWords, UUID, float]]:
    """Takes them in reading order, and gives each with its session and its share of the scores.

    One that is like no session is left out.
    """
    words = {session: stems(text) for session, text in sessions.items()}
    used = Counter(word for each in words.values() for word in each)
    common = Counter(word for passage in passages for word in passage.words)
    index: dict[str, list[tuple[UUID, float]]] = defaultdict(list)
    for session, each in words.items():
        weights = [
            log(1 + len(words) / used[word]) * log(2 + len(passages) / (1 + common[word]))
            for word in each
        ]
        length = sqrt(sum(weight**2 for weight in weights))
        for word, weight in zip(each, weights, strict=True):
            index[word].append((session, weight / length))

    def scores(passage: Sequence[str]) -> dict[UUID, float]:
        found = (pair for word in passage for pair in index.get(word, ()))
        return _summed(found, 1 / sqrt(len(passage) or 1))

    documents: dict[UUID, list[PassageWords]] = defaultdict(list)
    for passage in passages:
        documents[passage.document].append(passage)
    for chunks in documents.values():
        own = [scores(chunk.words) for chunk in chunks]
        mean = _summed((pair for each in own for pair in each.items()), 1 / len(own))
        weight = _DOCUMENT_WEIGHT.get(chunks[0].kind, _OTHER_DOCUMENT_WEIGHT)
        whole = _summed([*mean.items(), *scores(stems(chunks[0].title)).items()], weight)
        for at, chunk in enumerate(chunks):
            beside = (pair for each in own[max(at - 1, 0) : at + 2] for pair in each.items())
            near = _summed(beside, _NEIGHBOUR_WEIGHT)
            total = _summed([*own[at].items(), *near.items(), *whole.items()])
            if total and (score := max(total.values())) >= _LEAST_SCORE:
                share = as_confidence(score / sum(total.values()))
                yield chunk, max(total, key=total.__getitem__), share


def _summed(scores: Iterable[tuple[UUID, float]], factor: float = 1) -> dict[UUID, float]:
    total: dict[UUID, float] = defaultdict(float)
    for session, score in scores:
        total[session] += score * factor
    return total
