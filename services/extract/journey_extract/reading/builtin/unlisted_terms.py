"""Tells a technical term that no vocabulary lists from an ordinary subject of a sentence."""

from journey_extract.reading.builtin.introduced_terms import NEVER_FIRST
from journey_terminology.names import fold, head_word
from journey_terminology.prose import english
from journey_terminology.prose.phrases import EMPTY_WORDS, is_technical
from journey_terminology.prose.statement import Form, Statement


def is_a_term(name: str, statement: Statement) -> bool:
    """It has a technical word, or the statement defines it or gives it another name."""
    if set(fold(name).split()) <= EMPTY_WORDS or not _ends_with_a_noun(name):
        return False
    if statement.coined or statement.aliases:
        return name.lower().split()[0] not in NEVER_FIRST
    if _is_a_description(name):
        return False
    is_defined = statement.form is Form.DEFINITION and not statement.contextual
    if " of " in name and name.split()[-1].islower():
        return is_defined and not is_technical(name)
    return is_defined or is_technical(name)


def _ends_with_a_noun(name: str) -> bool:
    last = name.split()[-1]
    latin = " " in name and not english.is_everyday(last)
    return latin or not (english.is_adjective(last) or english.is_participle(last))


def _is_a_description(name: str) -> bool:
    """True of "two layers", "larger doses", "damaged cells" and "the body’s defences"."""
    first, *rest = name.lower().split()
    if first in NEVER_FIRST | EMPTY_WORDS or head_word(name) in EMPTY_WORDS:
        return True
    if english.is_comparative(first) or english.is_adverb(first):
        return True
    return (bool(rest) and english.is_participle(first)) or ("’s " in name and name.islower())
