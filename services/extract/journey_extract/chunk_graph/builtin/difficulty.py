"""A passage's difficulty, on the ontology's scale."""

import regex

from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.book import BookPassage
from journey_text.sentences import sentences
from journey_text.words import words

_FORMULA = regex.compile(r"[=≈≤≥∑∫√⇌]|\\(?:frac|sum|int)\b")
_STEP = regex.compile(r"^\d{1,2}[.)] ", regex.MULTILINE)
_BRIEF_WORDS = 250
_LONG_WORD = 10
_DENSE_SHARE = 0.18


def difficulty(passage: BookPassage) -> int:
    prose = passage.prose
    # A passing mention makes a passage no harder.
    repeated = {concept for concept, times in passage.uses.items() if times > 1}
    concepts = len(repeated | passage.defines.keys())
    formulas = count_formulas(prose)
    steps = len(cues.PROCESS.findall(prose)) + len(_STEP.findall(prose))
    research = len(cues.RESEARCH.findall(prose))

    is_dense = concepts > 5 and (concepts > 10 or _long_word_share(prose) >= _DENSE_SHARE)
    is_hard = is_dense or formulas > 3 or bool(cues.PROOF.search(prose))
    if research >= (2 if is_hard else 4):
        return 5
    if is_hard:
        return 4
    if concepts > 2 or steps > 2 or formulas > 1:
        return 3
    has_example = cues.EXAMPLE.search(prose) or cues.WORKED_EXAMPLE.match(passage.title)
    is_brief = len(words(prose)) <= _BRIEF_WORDS
    return 1 if is_brief and not (has_example or formulas) else 2


def count_formulas(prose: str) -> int:
    return sum(bool(_FORMULA.search(sentence)) for sentence in sentences(prose))


def _long_word_share(prose: str) -> float:
    found = words(prose)
    return sum(len(word) >= _LONG_WORD for word in found) / max(len(found), 1)
