"""The names that a topic goes by, and whether a passage uses them."""

from dataclasses import dataclass

from journey_embed.concepts.phrases import longest, phrases_of
from journey_embed.words import words_of
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.vocabulary_store import Term, Vocabulary

_MOST_SYNONYMS = 40
# A longer query is a case or a quotation, and a passage on it need not name all that it does.
_LONGEST_TOPIC = 8
# Such things read much like their neighbours: Graves disease like any thyroid disease.
_TAUGHT_BY_NAME = frozenset({Kind.DISEASE, Kind.DRUG, Kind.DRUG_CLASS, Kind.ORGANISM})
# As a mere part of a topic, these are too often general words, such as "treatment".
_ALSO_AS_A_WHOLE = frozenset(
    {Kind.PROCEDURE, Kind.TEST, Kind.METHOD, Kind.HORMONE, Kind.ENZYME, Kind.NERVE, Kind.ARTERY}
)
_EXCERPT_WORDS = 40
_EXCERPT_STEP = 5
# Enough of a word to match its other forms.
_WORD_START = 5


@dataclass(frozen=True)
class TopicWording:
    topic: str
    synonyms: tuple[str, ...]
    """Folded."""
    is_term: bool
    """The vocabulary knows it as a whole."""
    required: tuple[tuple[str, ...], ...]
    """The names of each thing that a passage has to name in order to be about the topic."""

    @property
    def names(self) -> tuple[str, ...]:
        if not (words_of(self.topic) or is_abbreviation(self.topic)):
            return ()
        # People type "cns", whose s is no plural.
        spellings = dict.fromkeys([fold(self.topic), fold(self.topic.upper())])
        return *spellings, *self.synonyms

    def is_named_in(self, text: str) -> bool:
        # "MEN" is not "men".
        if is_abbreviation(self.topic) and self.topic.removesuffix("s") not in text:
            return _has_any(_folded(text), self.synonyms)
        return _has_any(_folded(text), self.names)

    def could_be_in(self, text: str) -> bool:
        # The model reads no meaning into initials, or into grammar alone.
        if is_abbreviation(self.topic) or not self.names:
            return False
        folded = _folded(text) if self.required else ""
        return all(_has_any(folded, names) for names in self.required)

    def excerpt_of(self, text: str) -> str:
        """The stretch with the most of the topic's words. A whole page would blur its meaning."""
        wanted = _starts(self.topic)
        words = text.split()
        steps = range(0, len(words), _EXCERPT_STEP)
        shared = [_starts(" ".join(words[at : at + _EXCERPT_STEP])) & wanted for at in steps]
        length = _EXCERPT_WORDS // _EXCERPT_STEP

        def richness(first: int) -> tuple[int, int]:
            within = shared[first : first + length]
            return len(set[str]().union(*within)), sum(map(len, within))

        start = _EXCERPT_STEP * max(range(max(1, len(shared) - length + 1)), key=richness)
        return " ".join(words[start : start + _EXCERPT_WORDS])


def wording_of(topic: str, vocabulary: Vocabulary) -> TopicWording:
    if not 0 < len(words_of(topic)) <= _LONGEST_TOPIC:
        return TopicWording(topic, (), is_term=False, required=())
    long_forms = vocabulary.long_forms(topic) if is_abbreviation(topic) else []
    terms = [term for name in long_forms or [topic] if (term := vocabulary.find(name))]
    synonyms = [*map(fold, long_forms)]
    for term in terms:
        synonyms += _names_of(term, vocabulary)
    synonyms = [name for name in synonyms if name != fold(topic)]
    phrases = phrases_of(topic)
    parts = {phrase.key: term for phrase in phrases if (term := vocabulary.find(phrase.key))}
    required = []
    for phrase in longest(phrases, parts):
        term = parts[phrase.key]
        if term.kind in _TAUGHT_BY_NAME or (phrase.share == 1 and term.kind in _ALSO_AS_A_WHOLE):
            required.append((phrase.key, *_names_of(term, vocabulary)))
    return TopicWording(topic, tuple(dict.fromkeys(synonyms)), bool(terms), tuple(required))


def _names_of(term: Term, vocabulary: Vocabulary) -> list[str]:
    """Ontologies list related things as synonyms too, so each must lead back to the term."""
    names = vocabulary.names_of(term.id)[:_MOST_SYNONYMS]
    return [name for name in names if vocabulary.find(name) == term]


def _folded(text: str) -> str:
    # Past fold's cache, which is meant for names and would fill with whole passages.
    return f" {fold.__wrapped__(text)} "


def _has_any(folded: str, names: tuple[str, ...]) -> bool:
    return any(f" {name} " in folded for name in names)


def _starts(text: str) -> set[str]:
    return {word[:_WORD_START] for word in words_of(text)}
