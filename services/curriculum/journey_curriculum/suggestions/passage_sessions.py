"""Which session a chunk belongs to, by the words that it shares with each and few others have."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import nlargest
from math import hypot, log, sqrt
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
# The least cosine between a session and the text that is put in it. See the page on evaluation.
_LEAST_FIT = 0.13
# A session is not a lecture's if it fits that lecture much less well than it fits another.
_LEAST_SHARE_OF_BEST_FIT = 0.75
# Below this, a lecture's best session must also lead the next by the factor.
_CLEAR_FIT = 0.18
_LEAD = 1.3
# A passage's words are listed by frequency, and the tenth counts half as much as the first.
_HALVING_RANK = 10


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

    A session must fit the whole document, or the passage and perhaps its neighbours. A lecture that
    has no session as a whole is left out, as a stray slide may mention anything.
    """
    words = {session: stems(text) for session, text in sessions.items()}
    used = Counter(word for session_words in words.values() for word in session_words)
    common = Counter(word for passage in passages for word in passage.words)

    def rarity(word: str) -> float:
        return log(2 + len(passages) / (1 + common[word]))

    index: dict[str, dict[UUID, float]] = defaultdict(dict)
    for session, session_words in words.items():
        weights = [log(1 + len(words) / used[word]) * rarity(word) for word in session_words]
        length = hypot(*weights)
        for word, weight in zip(session_words, weights, strict=True):
            index[word][session] = weight / length

    def scores(passage: Sequence[str]) -> dict[UUID, float]:
        return _summed((index.get(word, {}) for word in passage), 1 / sqrt(len(passage) or 1))

    def fits(chunks: Sequence[PassageWords]) -> dict[UUID, float]:
        subject = {word: weight * rarity(word) for word, weight in _prominence(chunks).items()}
        return _summed(
            (_summed([index[word]], subject[word]) for word in subject.keys() & index.keys()),
            1 / (hypot(*subject.values()) or 1),
        )

    documents = map_reduce(passages, lambda passage: passage.document)
    wholes = {document: fits(chunks) for document, chunks in documents.items()}
    lectures = {key for key, chunks in documents.items() if chunks[0].kind is DocumentKind.LECTURE}
    open_to = _open_sessions({lecture: wholes[lecture] for lecture in lectures})
    for document, chunks in documents.items():
        if not (allowed := open_to.get(document, sessions.keys())):
            continue
        by_chunk = [scores(chunk.words) for chunk in chunks]
        mean = _summed(by_chunk, 1 / len(by_chunk))
        weight = _DOCUMENT_WEIGHT.get(chunks[0].kind, _OTHER_DOCUMENT_WEIGHT)
        of_document = _summed([mean, scores(_title_words(chunks[0]))], weight)
        for position, chunk in enumerate(chunks):
            around = slice(max(position - 1, 0), position + 2)
            near = _summed(by_chunk[around], _NEIGHBOUR_WEIGHT)
            total = _summed([by_chunk[position], near, of_document])
            fitting = {
                session
                for cosines in (wholes[document], fits(chunks[around]), fits([chunk]))
                for session, cosine in cosines.items()
                if cosine >= _LEAST_FIT and session in allowed
            }
            best = max(sorted(fitting), key=total.__getitem__, default=None)
            if best and total[best] >= _LEAST_SCORE:
                yield chunk, best, as_confidence(total[best] / sum(total.values()))


def _open_sessions(fits: Mapping[UUID, Mapping[UUID, float]]) -> dict[UUID, set[UUID]]:
    """Takes each lecture's fit to each session, and gives the sessions that its slides may be in.

    Sessions of one course share many words, so a fit means little until it is set against others.
    """
    best: dict[UUID, float] = defaultdict(float)
    for cosines in fits.values():
        for session, cosine in cosines.items():
            best[session] = max(best[session], cosine)
    allowed = {}
    for lecture, cosines in fits.items():
        free = {
            session: cosine
            for session, cosine in cosines.items()
            if cosine >= _LEAST_SHARE_OF_BEST_FIT * best[session]
        }
        first, second = nlargest(2, [*free.values(), 0, 0])
        is_clear = first >= _CLEAR_FIT or first >= max(_LEAST_FIT, _LEAD * second)
        allowed[lecture] = set(free) if is_clear else set()
    return allowed


def _prominence(chunks: Sequence[PassageWords]) -> dict[str, float]:
    """How much these passages are about each word."""
    prominence: dict[str, float] = defaultdict(float)
    for chunk in chunks:
        for rank, word in enumerate(chunk.words):
            prominence[word] += 1 / (1 + rank / _HALVING_RANK)
    most = max(prominence.values(), default=1)
    return prominence | dict.fromkeys(_title_words(chunks[0]), most)


def _title_words(passage: PassageWords) -> list[str]:
    """A title is often a file's name, such as "4-heart-failure.pdf"."""
    return stems(passage.title.replace("-", " "))


def _summed(parts: Iterable[Mapping[UUID, float]], factor: float = 1) -> dict[UUID, float]:
    total: dict[UUID, float] = defaultdict(float)
    for scores in parts:
        for session, score in scores.items():
            total[session] += score * factor
    return total
