"""When two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

_POSSESSIVE = re.compile(r"(?<=\w)['’]s\b")
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii")
_ARABIC = {numeral: str(number) for number, numeral in enumerate(_NUMERALS, start=1)}
_ROMAN = {number: numeral for numeral, number in _ARABIC.items()}
# A number is folded only after these words, as the I of troponin I is a letter.
_GRADE = re.compile(r"\b(type|class|stage|grade|phase)[\s-]+(iv|v|i{1,3})(?=[abc]?\b)")
_SERIES = re.compile(
    r"\b(factor|angiotensin|complex|nerve|mhc|polymerase|topoisomerase|meiosis|mobitz)"
    r"[\s-]+(1[0-3]|[1-9])\b"
)
_MINUS = re.compile(
    r"""
    (?<=\w) − (?![^\W\d])          # a true minus, unless it joins two words
    | (?<=\w) - (?= $ | [\s),/] )  # a hyphen with nothing after it: Rh-, CD8-
    | (?<=\() [-−] (?=\))
    """,
    re.VERBOSE,
)
_MINUS_MARK = "⊖"
_SIGNS = "+±<>↑↓" + _MINUS_MARK
_PIECE = re.compile(rf"\d+(?:\.\d+)?|[{_SIGNS}]|[^\s\d.{_SIGNS}]+")
# The s of AIDS or CNS is no plural.
_INITIALS = re.compile(r"\b[A-Z]{2,3}S\b")

_PLURALS = tuple(
    (re.compile(pattern), ending)
    for pattern, ending in (
        (r"(?<=..)ies$", "y"),
        (r"(?<=..[^aof]us)es$|(?:(?<=ss|sh)|(?<=x)|(?<=[^a]ch))es$", ""),
        (r"(?<=..[^siu])s$", ""),
        (r"(?<=..)ae$", "a"),
        (r"(?<=...[^aiou])i$", "us"),
        (r"(?<=tr|er|il|el)ia$", "ium"),
    )
)
_BRITISH = tuple(
    (re.compile(pattern), american)
    for pattern, american in (
        (r"[ao]e(?=..)|(?<=...)oe(?=a)", "e"),
        (r"(?<=...)our(?=$|al$|ed$)", "or"),
        (r"(?<=..[bt])re$", "er"),
        (r"(?<=...)is(?=e[dr]?$|ing$|ation)", "iz"),
        (r"(?<=l)ys(?=e[dr]?$|ing$)", "yz"),
        (r"^leuc(?=o|em)", "leuk"),
        (r"sulph", "sulf"),
    )
)
_IRREGULAR = {
    "cortices": "cortex",
    "foramina": "foramen",
    "flagella": "flagellum",
    "ganglia": "ganglion",
    "grey": "gray",
    "haem": "heme",
    "indices": "index",
    "mitochondria": "mitochondrion",
    "ova": "ovum",
    "septa": "septum",
    "testes": "testis",
}
_ABBREVIATION = re.compile(r"[^\sA-Z]{0,2}(?:[A-Z][^\sA-Z]{0,2}){2,}|[A-Z]\d{0,2}[a-z]?")
_LABEL = re.compile(r"[a-z]|[ivx]+a?|[\d.]+|[-+±]")


@lru_cache(maxsize=20_000)
def fold(name: str) -> str:
    """A key that ignores case, punctuation, British spelling and plurals.

    Numbers and signs stay, so type 1 and type 2, or Rh+ and Rh-, have different keys.
    """
    text = unicodedata.normalize("NFKC", name).strip()
    initials = {word.casefold() for word in _INITIALS.findall(text)}
    text = _POSSESSIVE.sub("", text.casefold())
    text = _GRADE.sub(lambda grade: f"{grade[1]} {_ARABIC[grade[2]]}", text)
    text = _SERIES.sub(lambda series: f"{series[1]} {_ROMAN[series[2]]}", text)
    text = _MINUS.sub(_MINUS_MARK, text)
    pieces = _PIECE.findall("".join(map(_plain, text)))
    folded = " ".join(piece if piece in initials else _fold_word(piece) for piece in pieces)
    return folded.replace(_MINUS_MARK, "-") or text


def has_name(text: str, *names: str) -> bool:
    """Whether one of the names stands in the text as whole words, in any spelling."""
    padded = f" {fold(text)} "
    return any(f" {fold(name)} " in padded for name in names)


def is_abbreviation(name: str) -> bool:
    """True of ADH, cAMP, ARBs and T3."""
    shouted_word = name.isalpha() and name.isupper() and len(name) > 6
    return bool(_ABBREVIATION.fullmatch(name)) and not shouted_word


def shortens(name: str, longer: str) -> bool:
    """Whether it is an abbreviation with the longer name's own noun, as "TCA cycle" is."""
    first, _, noun = name.partition(" ")
    return is_abbreviation(first) and " " in longer and fold(noun) == head_word(longer)


def head_word(name: str) -> str:
    """The folded noun that a name is built on: "loop" of Henle, "factor" VIII, mitral "valve"."""
    words = fold(name).split(" of ")[0].split()
    nouns = [word for word in words if not _LABEL.fullmatch(word)]
    return (nouns or words or [""])[-1]


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    title = unicodedata.name(character, "")
    if title.startswith("LATIN"):
        return unicodedata.normalize("NFD", character)[0]
    if character in _SIGNS or character == ".":
        return character
    if title.startswith("GREEK SMALL LETTER") and len(title.split()) == 4:
        return f" {title.split()[-1].lower()} "
    # Other scripts keep their marks, which tell words apart.
    return character if unicodedata.category(character)[0] in "LMN" else " "


@lru_cache(maxsize=50_000)
def _fold_word(word: str) -> str:
    if not word.isascii():
        return word
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    for plural, ending in _PLURALS:
        word, changed = plural.subn(ending, word)
        if changed:
            break
    for british, american in _BRITISH:
        word = british.sub(american, word)
    return word
