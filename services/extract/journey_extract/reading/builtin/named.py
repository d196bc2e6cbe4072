"""The terms of a document that no statement is about, each with the sentence that says most.

As with statements, the numbers rank. They are not measured probabilities.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from journey_contracts.concepts import Coverage
from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.confidence import is_commonplace
from journey_extract.reading.builtin.glossary import Concept, Glossary
from journey_extract.reading.builtin.introductions import (
    Introduction,
    Sign,
    could_be_term,
    introductions,
    title_terms,
    whole_phrases,
    with_endings,
)
from journey_extract.reading.builtin.teaching import Teaching
from journey_terminology.kinds import Kind
from journey_terminology.names import fold
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import defined_abbreviations
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.passages import LONGEST_SENTENCE, asserts, teaching_lines
from journey_terminology.prose.phrases import is_technical, words
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary import Vocabulary
from journey_text.sentences import sentences

_WEIGHTS = {
    Sign.COINED: 0.72,
    Sign.GLOSSED: 0.6,
    Sign.EMPHASISED: 0.55,
    Sign.TITLED: 0.45,
    Sign.ABBREVIATED: 0.45,
    Sign.LISTED: 0.3,
    Sign.RECURRING: 0.25,
}
_WEAK_SIGNS = {Sign.LISTED, Sign.RECURRING}
_EXPLAINING = {Sign.COINED, Sign.GLOSSED}
_CITATION = re.compile(r"\bet al\b|\((?:19|20)\d\d\)|\b(?:19|20)\d\d[;:] ?\d")
_EACH_FURTHER_SIGN = 0.12
_MOST = 0.78  # below a statement that defines its subject
_RECURS = 4
_FEWEST_WORDS = 5


def namings(chunks: Sequence[Chunk], glossary: Glossary, vocabulary: Vocabulary) -> list[Teaching]:
    """One for each concept."""
    said = [(chunk, sentence) for chunk in chunks for sentence in _sentences(chunk)]
    titles = {chunk.heading: title_terms(chunk.heading) for chunk in chunks}
    whole = [list(whole_phrases(sentence)) for _, sentence in said]
    phrases = [list(filter(could_be_term, with_endings(runs))) for runs in whole]
    uses = Counter(key for each in phrases for key in set(map(fold, each)))
    # An ending counts only where it also stands alone: "aureus" never does.
    alone = Counter(fold(run) for runs in whole for run in runs)
    recurs = {key for key, count in uses.items() if count >= _RECURS and alone[key] > 1}
    best: dict[str, Teaching] = {}
    for (chunk, sentence), own in zip(said, phrases, strict=True):
        signs: dict[str, set[Sign]] = defaultdict(set)
        spellings: dict[str, str] = {}
        recurring = (Introduction(each, Sign.RECURRING) for each in own if fold(each) in recurs)
        for name, sign in (*_signs(chunk, sentence, titles[chunk.heading], vocabulary), *recurring):
            if could_be_term(name) and (sign in _EXPLAINING or not is_facet(name)):
                signs[fold(name)].add(sign)
                spellings.setdefault(fold(name), name)
        for key, name in spellings.items():
            concept = glossary.named(name)
            if not _is_a_term(concept, signs[key], uses[key]):
                continue
            naming = _naming(chunk, concept, sentence, signs[key])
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
    yield from (Introduction(name, Sign.LISTED) for name, _ in mentions(sentence, vocabulary))
    yield from introductions(sentence)
    for name in defined_abbreviations([sentence]).values():
        yield Introduction(name, Sign.ABBREVIATED)
    for name in chunk.emphasis:
        if name in sentence and english.can_be_noun(name.split()[-1]):
            yield Introduction(name, Sign.EMPHASISED)
    for title in titles:
        stem = re.escape(title.removesuffix("s"))
        if written := re.search(rf"(?<![\w-]){stem}s?(?![\w-])", sentence, re.IGNORECASE):
            yield Introduction(written[0], Sign.TITLED)


def _is_a_term(concept: Concept, signs: set[Sign], uses: int) -> bool:
    technical = is_technical(concept.name)
    compound = len(words(concept.name)) > 1
    if Sign.COINED in signs or Sign.ABBREVIATED in signs:
        return True
    if is_commonplace(concept):
        return Sign.TITLED in signs
    if signs - _WEAK_SIGNS:
        return technical or uses >= (1 if concept.term or compound else _RECURS)
    if concept.term:
        return uses > 1 or (technical and concept.kind is not Kind.SUBSTANCE)
    return technical or (compound and (concept.kind is not Kind.OTHER or " of " in concept.name))


def _naming(chunk: Chunk, concept: Concept, sentence: str, signs: set[Sign]) -> Teaching:
    strong = signs - _WEAK_SIGNS
    further = len(strong) - 1 + bool(concept.term and is_technical(concept.name)) if strong else 0
    score = max(_WEIGHTS[sign] for sign in signs) + _EACH_FURTHER_SIGN * further
    says_something = (
        asserts(sentence) and len(words(sentence)) - len(words(concept.name)) >= _FEWEST_WORDS
    )
    explains = says_something and bool(signs & _EXPLAINING)
    if not explains:
        # However many signs there are, only a person can tell whether it is taught.
        score = min(score, _WEIGHTS[Sign.GLOSSED] if says_something else _WEIGHTS[Sign.TITLED])
    how = Coverage.DEFINITION if explains else Coverage.EXAMPLE
    return Teaching(chunk, concept, sentence, how, round(min(score, _MOST), 2))
