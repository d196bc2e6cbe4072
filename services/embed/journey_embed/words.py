"""The words that full text is matched on. Stored passages depend on this staying as it is."""

import re
import unicodedata
from functools import lru_cache

from journey_terminology.names import fold

# Chinese and Japanese have no spaces, so each of their characters is a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")
_POSSESSIVE = re.compile(r"['’]s\b")
# A longer run of letters is a sequence or a hash, which its start tells apart.
_MOST_LETTERS = 64

# Rarity can't weed these out: "which" and "why" are rare in lectures, but not in questions.
# "I", "no" and "all" stay, for angiotensin I, nitric oxide and a leukaemia.
_GRAMMAR = """
    a an the this that these those such some any each both either neither other another
    is are was were be been being am has have had do does did
    can could may might must shall should will would
    what which who whom whose when where why how whether
    it its itself he she him his her they them their we us our you your me my there here
    and or but nor not so yet if then than because although though while also thus however
    of in on at to for from by with as into onto about between among through during within upon
    very more most many much only just too
"""
_STOP_WORDS = frozenset(_GRAMMAR.split())


def words_of(text: str) -> list[str]:
    """Without case, accents, plurals or British spelling. Each is letters and digits only."""
    plain = _POSSESSIVE.sub("", unicodedata.normalize("NFKC", text).casefold())
    return [form for word in _WORD.findall(plain) for form in _forms(word[:_MOST_LETTERS])]


@lru_cache(maxsize=100_000)
def _forms(word: str) -> tuple[str, ...]:
    if word in _STOP_WORDS:
        return ()
    pieces = fold(word).split()
    # IL6 is found as itself and as IL-6, and β1 as beta 1.
    return tuple(pieces) if len(pieces) < 2 else ("".join(pieces), *pieces)
