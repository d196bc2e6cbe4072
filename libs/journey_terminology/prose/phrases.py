"""What can be told about a phrase from its words alone."""

import re

from journey_terminology.names import is_abbreviation
from journey_terminology.prose import english

_WORD = re.compile(r"[^\W_]+")
_POINTS_ELSEWHERE = re.compile(
    r"""
    \b (?: this | these | those | here | there | such (?! \s as ) | others? | another | former
         | latter | same | similar(?:ly)? (?! \s to \s an? \s ) | again | previous(?:ly)?
         | (?: above | below ) (?! \s the \s ) | earlier
         | respectively | likewise | too | instead | additional | further | remaining | either
         | a \s different | opposite | later | next (?! \s to \s ) | following | in \s turn
         | as \s well (?! \s as )
         | fig(?:ure)?s? | tables? | chapters? | sections? | slides? | lectures? | examples?
         | shown | discussed | described | mentioned | listed | we | you | your | our | us ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HEDGED = re.compile(
    r"\b(?:may|might|can|could|should|must|would|will|sometimes|possibly|probably|was|were|had|thought)\b"
)
_GROUPING = re.compile(
    r"(?:type|kind|class|classification|group|family|form|set|series|category)\sof\s"
)
# Words that fit any subject, and so say nothing of one.
EMPTY_WORDS = english.word_set("""
    ability able action activity addition amount approach area aspect associated available body case
    category certain characterized characterised common commonly component concern considered
    critical crucial different difference effect effective essential example fact factor feature
    function general goal good great group help idea impact important include involve involved issue
    key kind known large level main major majority many matter member multiple necessary need normal
    number numerous occur option overview part particular piece play point possible present primary
    primarily principal problem process provide purpose question range reason related responsible
    result role serve several significant simple situation specific step substance summary term
    thing time topic type typical typically unique use used useful usually variety various vital way
    well wide widely work
""")


def words(phrase: str) -> list[str]:
    return _WORD.findall(phrase)


def is_technical(phrase: str) -> bool:
    """Whether it has a word that a general dictionary lacks."""
    return not all(map(english.is_everyday, words(phrase)))


def points_elsewhere(phrase: str) -> bool:
    """Whether it leans on something outside itself: "this process", "the figure", "other"."""
    return bool(_POINTS_ELSEWHERE.search(phrase))


def is_hedged(phrase: str) -> bool:
    """Whether it tells what may be, should be or once was, and not what is."""
    return bool(_HEDGED.search(phrase))


def genus(definition: str) -> str:
    """What a definition opens with: "peptide hormone" in "a peptide hormone that ..."."""
    run: list[str] = []
    for word in _GROUPING.sub("", definition.lower(), count=1).replace(",", "").split():
        if word in english.ARTICLES and not run:
            continue
        after_noun = run and english.can_be_noun(run[-1])
        if word in english.FUNCTION_WORDS or (after_noun and english.is_participle(word)):
            break
        run.append(word)
    return " ".join(run)


def sentence_case(name: str) -> str:
    """ "Loop Diuretics" and "loop diuretics" both become "Loop diuretics". "cAMP" is left alone."""
    parts = name.split()
    if all(part[0].isupper() for part in parts if part.isalpha() and part != "of"):
        for number, part in enumerate(parts):
            eponym = parts[number - 1] in ("of", "von", "Von") and not english.is_everyday(part)
            if number > 0 and not eponym:
                parts[number] = "-".join(map(_lowered, part.split("-")))
        parts[0] = re.sub(r"(?<=-)\w+", lambda word: _lowered(word[0], True), parts[0])
    name = " ".join(parts)
    keeps_case = not name[:1].isascii() or any(letter.isupper() for letter in name[1:3])
    return name if keeps_case else name[:1].upper() + name[1:]


def _lowered(word: str, only_everyday: bool = False) -> str:
    if is_abbreviation(word) or word.isupper() or (only_everyday and not english.is_everyday(word)):
        return word
    return word.lower()
