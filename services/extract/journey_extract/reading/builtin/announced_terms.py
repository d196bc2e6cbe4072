"""The topics that a document announces in its titles and its objectives."""

import re
from collections.abc import Iterator, Mapping

from more_itertools import substrings

from journey_contracts.documents import innermost_heading
from journey_extract.reading.builtin.introduced_terms import could_be_term, noun_phrases
from journey_terminology.names import fold
from journey_terminology.prose import english
from journey_terminology.prose.fragments import TITLE_NUMBER, is_facet
from journey_terminology.prose.passages import is_objectives_heading, is_summary_heading
from journey_terminology.prose.phrases import EMPTY_WORDS, words
from journey_text.sentences import without_asides

_PARTS = re.compile(r",? (?:and|or|&|versus|vs\.?) |[,:;()] ?| [–—-] ")
_ARTICLE = re.compile(r"^(?:the|an?) ", re.IGNORECASE)
_FRAMES = english.word_set("basic concept introduction principle review")
_LONGEST_TOPIC = 6
_LONGEST_TITLE = 30


def title_terms(heading: str) -> list[str]:
    """The title "Onset, Peak, and Duration of Action" has three."""
    parts = _parts(_title(heading))
    phrases = (phrase for part in parts for phrase in noun_phrases(part))
    return list(filter(could_be_term, dict.fromkeys((*parts, *phrases))))


def objective_terms(objective: str) -> Iterator[str]:
    """Its noun phrases, after the verb with which it opens."""
    for part in _parts(objective.partition(" ")[2]):
        for phrase in noun_phrases(part):
            parts = phrase.split()
            # "Negative feedback system" may be "negative feedback" in the text.
            yield from (" ".join(parts[:end]) for end in range(min(2, len(parts)), len(parts) + 1))


def title_topics(heading: str, aims: Mapping[str, str]) -> list[str]:
    """What the innermost title names. `aims` holds the objectives' terms by their folded form."""
    if is_objectives_heading(heading) or is_summary_heading(heading):
        return []
    title = without_asides(_title(heading))
    runs = (" ".join(run) for run in substrings(fold(title).split()[:_LONGEST_TITLE]))
    named = [aims[run] for run in runs if run in aims and _is_a_topic(aims[run])]
    parts = _parts(title)
    # In "Causes of fever and pain", it is unclear how far the "of" reaches.
    whole = [part for part in parts if len(parts) == 1 or " of " not in part]
    topics = [topic for topic in map(_without_frame, whole) if _is_a_topic(topic)]
    # A title that is a claim or a question is about the things that it names.
    return named + (topics or list(filter(_is_a_topic, noun_phrases(title))))


def _without_frame(title: str) -> str:
    """The title "Overview of the Digestive System" is about the digestive system."""
    frame, _, subject = title.partition(" of ")
    is_frame = set(fold(frame).split()) <= EMPTY_WORDS | _FRAMES
    return _ARTICLE.sub("", subject) if subject and is_frame else title


def _is_a_topic(phrase: str) -> bool:
    """True of "Regulation of Hormone Levels", but not of a clause or of "General Principles"."""
    parts = phrase.lower().split()
    if not 1 < len(parts) <= _LONGEST_TOPIC or is_facet(phrase):
        return False
    grammar = {word for word in parts if word in english.FUNCTION_WORDS}
    is_a_clause = any(
        english.is_present_verb(word, plural=False) or english.is_participle(word)
        for word in parts[1:-1]
    )
    if (
        is_a_clause
        or not _opens_a_name(parts[0])
        or grammar - {"of", "the", "in"}
        or not english.can_be_noun(parts[-1])
    ):
        return False
    return phrase[-1].isalpha() and bool(set(words(fold(phrase))) - EMPTY_WORDS - grammar)


def _opens_a_name(word: str) -> bool:
    is_a_noun = english.can_be_noun(word)
    return word not in english.FUNCTION_WORDS and (is_a_noun or not english.verb_base(word))


def _title(heading: str) -> str:
    return TITLE_NUMBER.sub("", innermost_heading(heading).strip())


def _parts(phrase: str) -> list[str]:
    """Adjectives share the noun that follows: "negative and positive feedback" has two kinds."""
    parts = [_ARTICLE.sub("", part.strip()) for part in _PARTS.split(phrase) if part.strip()]
    noun = ""
    for number in reversed(range(len(parts))):
        part = parts[number].split()
        if len(part) == 1 and noun and english.can_be_adjective(part[0]):
            parts[number] = f"{part[0]} {noun}"
        else:
            noun = part[1] if len(part) > 1 and english.can_be_adjective(part[0]) else ""
    return parts
