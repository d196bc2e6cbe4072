"""General English: closed word classes, and what a lexicon knows of the open ones."""

import re
from functools import lru_cache

import lemminflect  # type: ignore[import-untyped]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("a an the")
PREPOSITIONS = word_set("""
    about above across after against along among around as at before behind below beneath between
    beyond by despite during except for from in inside into like near of off on onto out outside
    over per than through throughout to toward towards under unlike until up upon versus via vs
    with within without
""")
AUXILIARIES = word_set(
    "is are was were has have had do does did can could may might must shall should will would"
)
FUNCTION_WORDS = (
    ARTICLES
    | PREPOSITIONS
    | AUXILIARIES
    | word_set("""
        and or but nor so yet if because although though while whereas when where whether once
        since unless that which who whom whose what why how i we you he she it they me us him her
        them my our your his its their this these those there here such some any each every all
        both either neither no not none many much more most few fewer less several other others
        another one ones be been being also then thus only very too just even still itself
        themselves however therefore often always never sometimes together
    """)
)
# Words that are nouns too, but that after a name are nearly always its verb. "Levels" is not one.
_USUALLY_VERBS = word_set("""
    act affect aid anchor arise attack bind block boost branch break bridge cause clear close coat
    combine conduct contract control convert cover cross damage decrease delay divide drain drive
    empty exit extend feed filter flex flow form function guard help hold increase influence join
    keep kill lead lie limit line link lower make mark measure move open pass play present process
    produce project pump raise reach relay release remain repair result return reverse run sense
    separate serve shift signal slow span speed split spread start stop store supply support
    surround take target transfer transport trap travel treat trigger turn use work
    buffer couple cut deposit express fuse insert mimic mix pierce pull push recruit reflect seal
    shuttle sit stain strip switch tag wrap yield
""")
_TECHNICAL_VERB = re.compile(r"\w{3,}(?:(?:yl|ul|rv|in|iv|ug|el)ate|i[sz]e|ify|ly[sz]e)|lyse")
_PLURAL = re.compile(r".*(?:[^siu'’]s|ae|[^aiou]i|(?:tr|er|il|el|dr|gl)ia)")
_SPECIES = re.compile(r"[A-Z](?:\.|[a-z]+(?:us|a|um|as|bacter|io|is)) [a-z]+(?:ae|i|es|ns)")
_SINGULAR_IN_S = re.compile(
    r".*(?:kinetics|omics|dynamics|genetics|statistics|etes|creas|ites|lens|rpes|bies|sles|umps|ickets)"
)


@lru_cache(maxsize=50_000)
def _lemmas(word: str) -> dict[str, tuple[str, ...]]:
    return dict(lemminflect.getAllLemmas(word.lower()))


def without_verb_ending(word: str) -> str:
    """Gives "prescribe" for "prescribing" and for "prescribed"."""
    bases = _lemmas(word).get("VERB", ()) if word.endswith(("ing", "ed")) else ()
    return min(bases, default=word)


def is_everyday(word: str) -> bool:
    """Whether a general dictionary of some 40,000 words has it."""
    return bool(_lemmas(word)) or word.lower() in FUNCTION_WORDS


def is_adverb(word: str) -> bool:
    word = word.lower()
    if word in ("also", "then", "thus", "often", "therefore", "further", "thereby", "sometimes"):
        return True
    return word.endswith("ly") and not _lemmas(word).keys() & {"NOUN", "VERB"}


def can_be_noun(word: str) -> bool:
    known = _lemmas(word)
    return word.lower() not in FUNCTION_WORDS and ("NOUN" in known or not known)


@lru_cache(maxsize=50_000)
def is_plural(name: str) -> bool:
    latin = name.endswith(("ae", "i")) or not is_everyday(name.rpartition(" ")[2])
    if latin and _SPECIES.fullmatch(name):
        return False
    words = [word for word in name.split(" of ")[0].split() if len(word) > 2]
    noun = words[-1] if words else name
    if noun.isupper() and len(noun) < 6:
        return False
    noun = noun.lower().rpartition("-")[2]
    if lemmas := _lemmas(noun).get("NOUN"):
        return lemmas[0] != noun and not _SINGULAR_IN_S.fullmatch(noun)
    return bool(_PLURAL.fullmatch(noun)) and not _SINGULAR_IN_S.fullmatch(noun)


@lru_cache(maxsize=50_000)
def verb_base(word: str) -> str | None:
    """The dictionary form, if the word can be a verb in the present tense."""
    word = word.lower()
    if word in FUNCTION_WORDS:
        return None
    stem = re.sub(r"ies$", "y", word).removesuffix("s")
    for base in _lemmas(word).get("VERB", ()):
        if word in (base, _with_s(base)):
            return base
    unlisted = not _lemmas(word) or word.endswith("lyses")
    return stem if unlisted and _TECHNICAL_VERB.fullmatch(stem) else None


def is_present_verb(word: str, plural: bool | None = None) -> bool:
    """Whether it is likely a verb, and agrees with a subject of that number if one is given."""
    word = word.lower()
    base = verb_base(word)
    if base is None or (plural is not None and plural != (base == word)):
        return False
    if base in _USUALLY_VERBS or _TECHNICAL_VERB.fullmatch(base):
        return True
    return not _lemmas(base).keys() & {"NOUN", "ADJ"}


@lru_cache(maxsize=50_000)
def is_participle(word: str) -> bool:
    """A past participle, such as "secreted" or "found"."""
    word = word.lower()
    if word == "left":
        return False
    if not _lemmas(word):
        return word.endswith("ed")
    forms = (lemminflect.getAllInflections(base, "VERB") for base in _lemmas(word).get("VERB", ()))
    return any(word in form.get("VBN", form.get("VBD", ())) for form in forms) and (
        word not in _USUALLY_VERBS
    )


def is_gerund(word: str) -> bool:
    """An -ing form of a verb, such as "binding" but not "ring" or "sibling"."""
    word = word.lower()
    known = _lemmas(word)
    return word.endswith("ing") and (not known or word not in known.get("VERB", (word,)))


def in_other_number(verb: str) -> str:
    """Gives "blocks" for "block", and "block" for "blocks"."""
    base = verb_base(verb) or verb
    return _with_s(base) if base == verb else base


def is_adjective(word: str) -> bool:
    known = _lemmas(word)
    return "ADJ" in known and "NOUN" not in known if known else word.endswith(("ic", "ous", "ary"))


def can_be_adjective(word: str) -> bool:
    return "ADJ" in _lemmas(word)


def is_comparative(word: str) -> bool:
    """True of "larger" and "fastest"."""
    word = word.lower()
    plain = _lemmas(word).get("ADJ", (word,))
    return word.endswith(("er", "est")) and word not in (*plain, "lower", "greater", "lesser")


def in_number(name: str, plural: bool) -> str:
    """The name with its last word made plural or singular, by the regular rules."""
    if is_plural(name) == plural:
        return name
    if plural:
        return _with_s(name)
    start, space, noun = name.rpartition(" ")
    lemmas = _lemmas(noun).get("NOUN")
    return start + space + (lemmas[0] if lemmas else noun.removesuffix("s"))


def _with_s(word: str) -> str:
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
