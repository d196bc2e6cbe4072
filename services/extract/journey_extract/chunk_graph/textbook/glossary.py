"""Builds a dictionary from a textbook's own words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk
from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.book import Book, BookPassage, Slice
from journey_extract.chunk_graph.textbook.dictionary import (
    Dictionary,
    DictionaryEntry,
    DictionaryTerm,
    is_findable,
)
from journey_text import definition_cues
from journey_text.sentences import sentences
from journey_text.words import folded, words

_ENGLISH = frozenset(("the", "of", "and", "is", "are", "that", "with", "to"))
_ENGLISH_SHARE = 0.06
_MOST_TERM_WORDS = 4
_SUBJECT = regex.compile(r"[\w+#'’ -]{2,60}")
_LAST_WORDS = regex.compile(r"(?<= )\w[\w -]{1,60}(?=[.,;]|$)")


class FoundTerm(NamedTuple):
    name: str
    aliases: Sequence[str]
    definition: str


def is_english(chunks: Sequence[Chunk]) -> bool:
    found = [word for chunk in chunks for word in words(chunk.text)]
    return sum(word in _ENGLISH for word in found) > _ENGLISH_SHARE * len(found)


def marked_terms(part: Slice) -> list[FoundTerm]:
    """Terms that the form of the text gives away, with no grammar or vocabulary."""
    passages = Book(part, Dictionary(concepts=())).passages
    defined = [term for passage in passages for term in _defined(passage)]
    emphasised = [term for passage in passages for term in _emphasised(passage)]
    return [term for term in (*defined, *emphasised) if _could_be_term(term.name)]


def extended(known: Sequence[DictionaryEntry], slug: str, found: Iterable[FoundTerm]) -> Dictionary:
    """An id comes from the slug and the term alone, so every run and slice gives the same one."""
    entries = {entry.concept_id: entry for entry in known}
    taken = {_key(name) for entry in known for name in entry.names}
    for name, aliases, definition in found:
        if _key(name) not in taken and is_findable(name):
            term = DictionaryTerm(primary=name, aliases=tuple(filter(is_findable, aliases)))
            concept = _concept_id(slug, name)
            entry = DictionaryEntry(concept_id=concept, term=term, definition=definition)
            entries.setdefault(entry.concept_id, entry)
            taken |= {_key(spelling) for spelling in entry.names}
    return Dictionary(concepts=tuple(entries.values()))


def _key(name: str) -> str:
    return " ".join(folded(name).split())


def _concept_id(slug: str, name: str) -> str:
    readable = "-".join(words(name))
    # C and C++ have the same words.
    if readable != _key(name).replace(" ", "-"):
        readable += f"-{derived_id(_key(name)).hex[:6]}"
    return f"{slug}:p:{readable}"


def _defined(passage: BookPassage) -> Iterator[FoundTerm]:
    for sentence in sentences(passage.prose):
        if sentence.endswith("?"):
            continue
        article = definition_cues.ARTICLE.match(sentence)
        start = article.end() if article else 0
        means = definition_cues.MEANS.search(sentence, start)
        subject = sentence[start : means.start()].strip() if means else ""
        if means and _SUBJECT.fullmatch(subject) and _could_be_term(subject):
            alias = means["alias"]
            yield FoundTerm(subject, [alias] if alias and _could_be_term(alias) else [], sentence)
            continue
        called = definition_cues.CALLED.search(sentence)
        if called and (name := _LAST_WORDS.match(sentence, called.end() + 1)):
            yield FoundTerm(name[0].strip(), [], sentence)


def _emphasised(passage: BookPassage) -> Iterator[FoundTerm]:
    prose_sentences = sentences(passage.prose)
    for phrase in passage.chunk.emphasis:
        name = phrase.strip(" .,:;")
        holders = (text for text in prose_sentences if name in text and len(text) > 2 * len(name))
        if sentence := next(holders, None):
            yield FoundTerm(name, [], sentence)


def _could_be_term(name: str) -> bool:
    found = words(name)
    if not 0 < len(found) <= _MOST_TERM_WORDS or len(name) < 2 or found[-1][0].isdigit():
        return False
    signposts = (cues.EXAMPLE, cues.WORKED_EXAMPLE, cues.EXERCISE_LABEL, cues.BACK, cues.FORWARD)
    if any(cue.match(name) for cue in signposts):
        return False
    return not any(cues.EMPTY_WORD.fullmatch(word) for word in (found[0], found[-1]))
