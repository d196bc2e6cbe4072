"""The terms of a document that no statement is about, each with the sentences that say most.

As with statements, the numbers rank. They are not measured probabilities.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from uuid import UUID

from more_itertools import map_reduce, unique_everseen

from journey_contracts.concepts import Coverage
from journey_contracts.documents import Chunk, DocumentKind
from journey_extract.reading.builtin import introduced_terms
from journey_extract.reading.builtin.announced_terms import (
    objective_terms,
    title_terms,
    title_topics,
)
from journey_extract.reading.builtin.confidence import TaughtTerm, is_commonplace
from journey_extract.reading.builtin.glossary import DocumentConcept, DocumentGlossary
from journey_extract.reading.builtin.introduced_terms import Introduction, TermSign, could_be_term
from journey_extract.reading.proposal import SET_APART
from journey_extract.syllabi.reader import read_syllabus
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, has_name, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import defined_abbreviations
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.passages import LONGEST_SENTENCE, asserts, teaching_lines
from journey_terminology.prose.phrases import is_technical, words
from journey_terminology.prose.stems import stems
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.sentences import sentences

_INTRODUCED = 0.72  # below a statement that defines its subject
_NAMED = 0.3
_WEAK_SIGNS = {TermSign.LISTED, TermSign.RECURRING}
_CITATION = re.compile(
    r"\bet al\b|\((?:19|20)\d\d\)|\b(?:19|20)\d\d[;:] ?\d|://|\bwww\.|\.(?:gov|org|com|edu)\b"
)
_ABBREVIATION_LIKE = re.compile(r"[^\W_][\w-]{2,}")
_WORD_IN_PROSE = re.compile(r"""[("“]?[^\W\d_](?:[^\W_]|['’/–-])*[.,;:)"”]*""")
_RECURS = 3
_SENTENCES_OF_A_LECTURE = 400
_STEM = 6
_FEWEST_WORDS = 5
_MOST_PASSAGES = 3


def mentioned_terms(
    chunks: Sequence[Chunk], glossary: DocumentGlossary, vocabulary: Vocabulary
) -> list[TaughtTerm]:
    """Each concept's best passage, and a few more that dwell on it."""
    chunk_sentences = [(chunk, sentence) for chunk in chunks for sentence in _sentences(chunk)]
    objectives = read_syllabus(chunks, DocumentKind.LECTURE).objectives
    aims = {fold(name): name for aim in objectives for name in objective_terms(aim.text)}
    titles = {chunk.heading: title_terms(chunk.heading) for chunk in chunks}
    noun_runs = [list(introduced_terms.whole_phrases(sentence)) for _, sentence in chunk_sentences]
    phrases = [
        [*filter(could_be_term, introduced_terms.with_endings(runs)), *_abbreviations(sentence)]
        for runs, (_, sentence) in zip(noun_runs, chunk_sentences, strict=True)
    ]
    uses = Counter(key for in_sentence in phrases for key in set(map(fold, in_sentence)))
    # An ending counts only where it also stands alone: "aureus" never does.
    alone = {fold(run) for runs in noun_runs for run in runs}
    # Twice is more than chance in a lecture, but not in a chapter.
    recurs = 2 if len(chunk_sentences) <= _SENTENCES_OF_A_LECTURE else 4
    found: list[TaughtTerm] = []
    for (chunk, sentence), candidates in zip(chunk_sentences, phrases, strict=True):
        signs: dict[str, set[TermSign]] = defaultdict(set)
        spellings: dict[str, str] = {}
        named = list(_signs(chunk, sentence, titles[chunk.heading], vocabulary))
        for phrase in candidates:
            if uses[fold(phrase)] >= recurs and (fold(phrase) in alone or is_abbreviation(phrase)):
                named.append(Introduction(phrase, TermSign.RECURRING))
            if fold(phrase) in aims:
                named.append(Introduction(phrase, TermSign.ANNOUNCED))
        for name, sign in named:
            signs[fold(name)].add(sign)
            spellings.setdefault(fold(name), name)
        for key, name in spellings.items():
            if is_facet(name) and signs[key].isdisjoint((TermSign.COINED, TermSign.GLOSSED)):
                continue
            concept = glossary.named(name)
            if _is_a_term(concept, signs[key], uses[key]):
                found.append(_mentioned_term(chunk, concept, sentence, signs[key]))
    found += _topics(chunk_sentences, aims, glossary)
    by_concept = map_reduce(found, lambda term: term.concept.key)
    return [term for terms in by_concept.values() for term in _best_passages(terms)]


def _sentences(chunk: Chunk) -> Iterator[str]:
    for line in teaching_lines(chunk.text, chunk.heading):
        for sentence in [line] if CELL_BREAK in line else sentences(line):
            aside = sentence.endswith("?") or _CITATION.search(sentence)
            if len(sentence) <= LONGEST_SENTENCE and not aside and _is_wording(sentence):
                yield sentence


def _is_wording(sentence: str) -> bool:
    """False of code, a program's output and a row of figures."""
    tokens = sentence.replace(CELL_BREAK, " ").split()
    return 2 * sum(bool(_WORD_IN_PROSE.fullmatch(token)) for token in tokens) >= len(tokens)


def _abbreviations(sentence: str) -> Iterator[str]:
    for word in _ABBREVIATION_LIKE.findall(sentence):
        if is_abbreviation(word) and not english.is_everyday(word):
            yield word


def _signs(
    chunk: Chunk, sentence: str, titles: Sequence[str], vocabulary: Vocabulary
) -> Iterator[Introduction]:
    named = [Introduction(name, TermSign.LISTED) for name, _ in mentions(sentence, vocabulary)]
    named += introduced_terms.introductions(sentence)
    for name in defined_abbreviations([sentence]).values():
        named.append(Introduction(name, TermSign.ABBREVIATED))
    for name in chunk.emphasis:
        if name in sentence and english.can_be_noun(name.split()[-1]):
            named.append(Introduction(name, TermSign.EMPHASISED))
    if not sentence.endswith((".", ":")) and CELL_BREAK not in sentence and asserts(sentence):
        bullet = sentence.rpartition(": ")[2]
        opening = next(introduced_terms.noun_phrases(bullet, at_start=True), "")
        first, _, rest = opening.partition(" ")
        # "Find tree" and "test signal" tell what to do.
        may_be_a_step = english.verb_base(first) and not vocabulary.find(opening)
        if rest and english.can_be_noun(opening.split()[-1]) and not may_be_a_step:
            named.append(Introduction(opening, TermSign.LEADING))
    for title in titles:
        stem = re.escape(title.removesuffix("s"))
        if written := re.search(rf"(?<![\w-]){stem}s?(?![\w-])", sentence, re.IGNORECASE):
            named.append(Introduction(written[0], TermSign.ANNOUNCED))
    return (introduction for introduction in named if could_be_term(introduction.name))


def _topics(
    chunk_sentences: Sequence[tuple[Chunk, str]],
    aims: Mapping[str, str],
    glossary: DocumentGlossary,
) -> Iterator[TaughtTerm]:
    """A section teaches what its title names, although its text may never use those words."""
    used = {word for _, sentence in chunk_sentences for word in words(sentence)}
    for chunk, own in map_reduce(chunk_sentences, itemgetter(0), itemgetter(1)).items():
        telling = [sentence for sentence in own if asserts(sentence)]
        for topic in title_topics(chunk.heading, aims):
            shared = {sentence: _words_shared(topic, sentence) for sentence in telling}
            quote = max(shared, key=shared.__getitem__, default="")
            if shared.get(quote) or (quote and is_technical(topic)):
                concept = glossary.named(_as_in_prose(topic, used))
                yield TaughtTerm(chunk, concept, quote, Coverage.EXAMPLE, SET_APART)


def _as_in_prose(title: str, used: set[str]) -> str:
    """Without a title's capitals, but with those of an abbreviation or an eponym."""
    return " ".join(
        word.lower()
        if word.istitle() and (word.lower() in used or english.is_everyday(word))
        else word
        for word in title.split()
    )


def _words_shared(title: str, sentence: str) -> int:
    """Or their beginnings, so that "hormonal" is found in a sentence on hormones."""
    titled, said = ({word[:_STEM] for word in stems(text)} for text in (title, sentence))
    return len(titled & said)


def _is_a_term(concept: DocumentConcept, signs: set[TermSign], uses: int) -> bool:
    technical = is_technical(concept.name)
    compound = len(words(concept.name)) > 1
    if TermSign.COINED in signs or TermSign.ABBREVIATED in signs:
        return True
    if is_commonplace(concept.name, concept.term):
        return TermSign.ANNOUNCED in signs
    if signs - _WEAK_SIGNS:
        return technical or uses >= (1 if concept.term or compound else _RECURS)
    if concept.term:
        return uses > 1 or (technical and concept.kind is not Kind.SUBSTANCE)
    return technical or compound


def _mentioned_term(
    chunk: Chunk, concept: DocumentConcept, sentence: str, signs: set[TermSign]
) -> TaughtTerm:
    further_words = len(words(sentence)) - len(words(concept.name))
    says_something = asserts(sentence) and further_words >= _FEWEST_WORDS
    is_glossed = TermSign.GLOSSED in signs and len(signs) > 1
    if says_something and (TermSign.COINED in signs or is_glossed):
        return TaughtTerm(chunk, concept, sentence, Coverage.DEFINITION, _INTRODUCED)
    score = SET_APART if signs - _WEAK_SIGNS else _NAMED
    return TaughtTerm(
        chunk, concept, sentence, Coverage.EXAMPLE, round(score + 0.05 * says_something, 2)
    )


def _best_passages(terms: Sequence[TaughtTerm]) -> list[TaughtTerm]:
    """Takes each sentence that names one concept."""
    in_chunk: Counter[UUID] = Counter(term.chunk.id for term in terms)
    ranked = sorted(terms, key=lambda term: (-term.confidence, -in_chunk[term.chunk.id]))
    best, *others = unique_everseen(ranked, lambda term: term.chunk.id)
    dwelling = [
        term
        for term in others
        if in_chunk[term.chunk.id] > 1 or has_name(term.chunk.heading, term.concept.name)
    ]
    return [best, *dwelling][:_MOST_PASSAGES]
