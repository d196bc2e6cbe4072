"""How surely, and in what way, a statement teaches its subject.

The numbers rank statements. They are set by rule, and are not measured probabilities.
"""

import re
from dataclasses import dataclass

from journey_contracts.concepts import Coverage
from journey_contracts.documents import Chunk, innermost_heading
from journey_extract.reading.builtin.glossary import DocumentConcept
from journey_terminology.names import fold, has_name
from journey_terminology.prose import english
from journey_terminology.prose.phrases import EMPTY_WORDS, is_hedged, points_elsewhere, words
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.vocabulary_store import Term

_BASE = {Form.DEFINITION: 0.88, Form.PREDICATE: 0.8, Form.NOTE: 0.72}
_MENTION = 0.55
# So many terms are named after "cell" or "blood" that a sentence can start with one in passing.
_COMMONPLACE = 150
_CLINICAL = re.compile(
    r"""
    \b (?: treat\w* | therapy | indicat(?:ed|ions?) | contraindicat\w+ | prescrib\w+ | dos(?:e|ing)
         | diagnos\w+ | adverse | side \s effects? | patients? | symptoms? | presents? \s with
         | first-line | management | uses | used \s (?: for | in ) ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_PAST = re.compile(r"(?:was|were|had|did)\b")
_EXAMPLE = re.compile(r"^(?:an? (?:\w+ )?example|includes?)\b")


def confidence(statement: Statement, concept: DocumentConcept, heading: str) -> float:
    content_words = [
        word
        for word in words(statement.body.lower())
        if word not in english.FUNCTION_WORDS and fold(word) not in EMPTY_WORDS
    ]
    titled = has_name(innermost_heading(heading), concept.name)
    if _PAST.match(statement.body) or len(content_words) < 2:
        return _MENTION
    if is_commonplace(concept.name, concept.term) and not titled and not _defines(statement):
        return _MENTION
    score = _BASE[statement.form]
    if statement.form is Form.NOTE and statement.contextual and not concept.term:
        score -= 0.05
    score += 0.04 * titled + 0.02 * bool(concept.term) + 0.02 * (len(content_words) >= 5)
    score -= 0.08 * statement.contextual + 0.08 * points_elsewhere(statement.body)
    hedged = is_hedged(" ".join(statement.body.split()[:2]))
    score -= 0.15 * hedged + 0.06 * (len(content_words) == 2)
    return round(score, 2)


def coverage(statement: Statement) -> Coverage:
    if _EXAMPLE.match(statement.body) or statement.facet.lower().startswith("example"):
        return Coverage.EXAMPLE
    if statement.form is Form.DEFINITION:
        return Coverage.DEFINITION
    if _CLINICAL.search(f"{statement.facet} {statement.body}"):
        return Coverage.CLINICAL_APPLICATION
    bare_note = statement.form is Form.NOTE and not statement.facet
    return Coverage.DEFINITION if bare_note else Coverage.MECHANISM


def _defines(statement: Statement) -> bool:
    return statement.form is Form.DEFINITION and not statement.contextual


def is_commonplace(name: str, term: Term | None) -> bool:
    if not term or not english.is_everyday(name):
        return False
    top_of_a_tree = any(number.count(".") == 0 for number in term.trees)
    return top_of_a_tree or term.renown > _COMMONPLACE


@dataclass(frozen=True)
class TaughtTerm:
    chunk: Chunk
    concept: DocumentConcept
    quote: str
    coverage: Coverage
    confidence: float
