"""Guards against joining two ideas whose names look alike.

An embedding scores left-sided and right-sided heart failure as nearly the same. So the words in
which two names differ decide.
"""

import re
from difflib import SequenceMatcher
from itertools import product, takewhile
from operator import eq

from journey_terminology.names import fold
from journey_terminology.prose.english import word_set

# Any of these, in one name and not in the other, picks out another idea.
_MARKED = word_set(
    fold("""
    left right upper lower anterior posterior superior inferior medial lateral proximal distal
    dorsal ventral internal external inner outer central peripheral superficial deep ascending
    descending afferent efferent acute subacute chronic primary secondary tertiary first second
    third fourth early late high low long short large small major minor greater lesser positive
    negative active passive direct indirect absolute relative partial complete open closed benign
    malignant congenital acquired innate adaptive male female maternal fetal adult juvenile
    systolic diastolic systole diastole atrial ventricular arterial venous artery vein sensory
    motor dominant recessive agonist antagonist inhibitor activator preserved reduced increased
    decreased broad narrow fast slow red white brown true false non not no without anti
    alpha beta gamma delta epsilon kappa lambda mu
    """)
)
_LABEL = re.compile(r"[a-z]|[ivx]+[ab]?|[\d.]+|[-+±<>↑↓]")
_PREFIXES = word_set("""
    a ab ad an ante anti bi brady contra de di dis dys ecto en endo epi eu ex exo extra hemi
    hetero homo hyper hypo im in infra inter intra ir macro mal micro mono multi n non oligo para
    peri poly post pre pro pseudo re retro semi sub super supra tachy trans tri un uni
""")
_SUFFIXES = word_set("""
    cidal static penia cytosis philia phobia philic phobic genesis lysis blast clast cyte itis
    osis oma otomy ostomy ectomy emia uria tropic trophic
""")
_LONGEST_INITIALS = 4
_FILLERS = word_set("a an the of in for to and s")
# "Cushing syndrome" is not "Cushing disease", so these may be added but not exchanged.
_GENERIC = word_set("agent drug medication system process mechanism test gland molecule")
_PLAIN = {
    "renal": "kidney",
    "cardiac": "heart",
    "hepatic": "liver",
    "pulmonary": "lung",
    "gastric": "stomach",
    "cutaneous": "skin",
    "medication": "drug",
    "agent": "drug",
}
_INFLECTION = re.compile(r"(?:e|al|ar|ic|ical|ed|ing|ion|ation|y|ory|ary|ous|um|us|a|ia|ial)?")


def contrast(first: str, second: str) -> bool:
    """Whether the names differ by an opposition: left and right, type 1 and 2, hyper and hypo."""
    only_first, only_second = _differences(first, second)
    if any(word in _MARKED or _LABEL.fullmatch(word) for word in (*only_first, *only_second)):
        return True
    return any(_opposed(*pair) for pair in product(only_first, only_second))


def opposites(first: str, second: str) -> bool:
    """A contrast in which neither name is just a kind of the other, as "left atrium" is."""
    only_first, only_second = _differences(first, second)
    is_denial = "non" in (*only_first, *only_second)
    return bool(is_denial or (only_first and only_second)) and contrast(first, second)


def shared_core(name: str) -> str:
    """What is left without the words and prefixes that contrast. Opposites have the same."""
    words = [word for word in _words(name) if word not in _MARKED and not _LABEL.fullmatch(word)]
    return " ".join(_core(word) for word in words)


def _core(word: str) -> str:
    """A prefix comes off first, or else hyperkalemia and hypokalemia would lose different ends."""
    return min(
        _roots(word), key=lambda root: (root == word, not word.endswith(root), len(root), root)
    )


def reworded(first: str, second: str) -> bool:
    """Whether the names differ only in order, spacing, endings or a word such as "drug"."""
    only_first, only_second = _differences(first, second)
    return not (only_first and only_second) and {*only_first, *only_second} <= _GENERIC


def _differences(first: str, second: str) -> tuple[list[str], list[str]]:
    """The words of each name that the other lacks."""
    ours = _words(first)
    theirs = _words(second)
    if "".join(ours) == "".join(theirs):
        return [], []
    unmatched = []
    for word in ours:
        twin = next((candidate for candidate in theirs if _same_word(word, candidate)), None)
        if twin is None:
            unmatched.append(word)
        else:
            theirs.remove(twin)
    return unmatched, theirs


def _words(name: str) -> list[str]:
    words = fold(name).split()
    # The last "a" is a label, as in vitamin A.
    meaningful = [word for word in words[:-1] if word not in _FILLERS - {"a"}] + words[-1:]
    return [_PLAIN.get(word, word) for word in meaningful]


def _same_word(first: str, second: str) -> bool:
    stem = sum(1 for _ in takewhile(bool, map(eq, first, second)))
    endings = first[stem:], second[stem:]
    return first == second or (stem >= 5 and all(map(_INFLECTION.fullmatch, endings)))


def _opposed(first: str, second: str) -> bool:
    """True of hyperkalemia and hypokalemia, STEMI and NSTEMI, and IgG and IgM."""
    if max(len(first), len(second)) <= _LONGEST_INITIALS:
        return SequenceMatcher(None, first, second).ratio() >= 0.5
    return not _roots(first).isdisjoint(_roots(second))


def _roots(word: str) -> set[str]:
    rests = [word.removeprefix(prefix) for prefix in _PREFIXES]
    rests += [
        word.removesuffix(suffix).rstrip("io") for suffix in _SUFFIXES if word.endswith(suffix)
    ]
    return {word} | {rest for rest in rests if len(rest) >= 4}
