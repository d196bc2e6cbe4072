"""The terms of a document that no statement is about, each with the sentence that says most.

As with statements, the numbers rank. They are not measured probabilities.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from journey_contracts.concepts import Coverage
from journey_contracts.documents import Chunk
from journey_extract.reading.builtin import introduced_terms
from journey_extract.reading.builtin.confidence import TaughtTerm, is_commonplace
from journey_extract.reading.builtin.glossary import DocumentConcept, DocumentGlossary
from journey_extract.reading.builtin.introduced_terms import Introduction, TermSign, could_be_term
from journey_terminology.kinds import Kind
from journey_terminology.names import fold
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import defined_abbreviations
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.passages import LONGEST_SENTENCE, asserts, teaching_lines
from journey_terminology.prose.phrases import is_technical, words
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.sentences import sentences

_WEIGHTS = {
    TermSign.COINED: 0.72,
    TermSign.GLOSSED: 0.6,
    TermSign.EMPHASISED: 0.55,
    TermSign.TITLED: 0.45,
    TermSign.ABBREVIATED: 0.45,
    TermSign.LISTED: 0.3,
    TermSign.RECURRING: 0.25,
}
_WEAK_SIGNS = {TermSign.LISTED, TermSign.RECURRING}
_EXPLAINING = {TermSign.COINED, TermSign.GLOSSED}
_CITATION = re.compile(r"\bet al\b|\((?:19|20)\d\d\)|\b(?:19|20)\d\d[;:] ?\d")
_EACH_FURTHER_SIGN = 0.12
_MOST = 0.78  # below a statement that defines its subject
_RECURS = 4
_FEWEST_WORDS = 5


def mentioned_terms(
    chunks: Sequence[Chunk], glossary: DocumentGlossary, vocabulary: Vocabulary
) -> list[TaughtTerm]:
    """One for each concept."""
    chunk_sentences = [(chunk, sentence) for chunk in chunks for sentence in _sentences(chunk)]
    titles = {chunk.heading: introduced_terms.title_terms(chunk.heading) for chunk in chunks}
    noun_runs = [list(introduced_terms.whole_phrases(sentence)) for _, sentence in chunk_sentences]
    phrases = [
        list(filter(could_be_term, introduced_terms.with_endings(runs))) for runs in noun_runs
    ]
    uses = Counter(key for in_sentence in phrases for key in set(map(fold, in_sentence)))
    # An ending counts only where it also stands alone: "aureus" never does.
    alone = Counter(fold(run) for runs in noun_runs for run in runs)
    recurs = {key for key, count in uses.items() if count >= _RECURS and alone[key] > 1}
    best: dict[str, TaughtTerm] = {}
    for (chunk, sentence), candidates in zip(chunk_sentences, phrases, strict=True):
        signs: dict[str, set[TermSign]] = defaultdict(set)
        spellings: dict[str, str] = {}
        recurring = (
            Introduction(phrase, TermSign.RECURRING)
            for phrase in candidates
            if fold(phrase) in recurs
        )
        for name, sign in (*_signs(chunk, sentence, titles[chunk.heading], vocabulary), *recurring):
            if could_be_term(name) and (sign in _EXPLAINING or not is_facet(name)):
                signs[fold(name)].add(sign)
                spellings.setdefault(fold(name), name)
        for key, name in spellings.items():
            concept = glossary.named(name)
            if not _is_a_term(concept, signs[key], uses[key]):
                continue
            naming = _mentioned_term(chunk, concept, sentence, signs[key])
            if concept.key not in best or naming.confidence > best[concept.key].confidence:
                best[concept.key] = naming
    return list(best.values())


def _sentences(chunk: Chunk) -> Iterator[str]:
    for line in teaching_lines(chunk.text, chunk.heading):
        for sentence in [line] if CELL_BREAK in line else sentences(line):
            aside = sentence.endswith("?") or _CITATION.search(sentence)
            if len(sentence) <= LONGEST_SENTENCE and not aside:
                yield sentence


def _signs(
    chunk: Chunk, sentence: str, titles: Sequence[str], vocabulary: Vocabulary
) -> Iterator[Introduction]:
    yield from (Introduction(name, TermSign.LISTED) for name, _ in mentions(sentence, vocabulary))
    yield from introduced_terms.introductions(sentence)
    for name in defined_abbreviations([sentence]).values():
        yield Introduction(name, TermSign.ABBREVIATED)
    for name in chunk.emphasis:
        if name in sentence and english.can_be_noun(name.split()[-1]):
            yield Introduction(name, TermSign.EMPHASISED)
    for title in titles:
        stem = re.escape(title.removesuffix("s"))
        if written := re.search(rf"(?<![\w-]){stem}s?(?![\w-])", sentence, re.IGNORECASE):
            yield Introduction(written[0], TermSign.TITLED)


def _is_a_term(concept: DocumentConcept, signs: set[TermSign], uses: int) -> bool:
    technical = is_technical(concept.name)
    compound = len(words(concept.name)) > 1
    if TermSign.COINED in signs or TermSign.ABBREVIATED in signs:
        return True
    if is_commonplace(concept):
        return TermSign.TITLED in signs
    if signs - _WEAK_SIGNS:
        return technical or uses >= (1 if concept.term or compound else _RECURS)
    if concept.term:
        return uses > 1 or (technical and concept.kind is not Kind.SUBSTANCE)
    return technical or (compound and (concept.kind is not Kind.OTHER or " of " in concept.name))


def _mentioned_term(
    chunk: Chunk, concept: DocumentConcept, sentence: str, signs: set[TermSign]
) -> TaughtTerm:
    strong = signs - _WEAK_SIGNS
    further = len(strong) - 1 + bool(concept.term and is_technical(concept.name)) if strong else 0
    score = max(_WEIGHTS[sign] for sign in signs) + _EACH_FURTHER_SIGN * further
    further_words = len(words(sentence)) - len(words(concept.name))
    says_something = asserts(sentence) and further_words >= _FEWEST_WORDS
    explains = says_something and bool(signs & _EXPLAINING)
    if not explains:
        # However many signs there are, only a person can tell whether it is taught.
        score = min(score, _WEIGHTS[TermSign.GLOSSED if says_something else TermSign.TITLED])
    how = Coverage.DEFINITION if explains else Coverage.EXAMPLE
    return TaughtTerm(chunk, concept, sentence, how, round(min(score, _MOST), 2))
