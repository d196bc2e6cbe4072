"""Finds a verb of the lexicon in any of its spellings and forms."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

_BRITISH = re.compile(r"(?<=[a-z]{2}[iy])s(?=e$)")
_RESPELT = {"practize": "practice", "instil": "instill", "enquire": "inquire"}


class Verb(NamedTuple):
    base: str
    level: int
    firm: bool
    """It names one cognitive process, and not several."""


class _Lexicon(NamedTuple):
    verbs: dict[str, Verb]
    nouns: dict[str, int]


@cache
def _lexicon() -> _Lexicon:
    text = files("journey_terminology.bloom").joinpath("verbs.toml").read_text("utf-8")
    lexicon = _Lexicon({}, {})
    for process in tomllib.loads(text).values():
        for strength in ("firm", "loose"):
            for base in process[strength].split():
                lexicon.verbs[base] = Verb(base, process["level"], strength == "firm")
        lexicon.nouns.update(dict.fromkeys(process["nouns"].split(), process["level"]))
    return lexicon


def verb(word: str) -> Verb | None:
    """For a lower-case word in its base form, such as "analyse"."""
    verbs = _lexicon().verbs
    american = _BRITISH.sub("z", word)
    return verbs.get(word) or verbs.get(_RESPELT.get(american, american))


def inflected_verb(word: str) -> Verb | None:
    """Also for "analysing", "analysed" and "analyses"."""
    return next(filter(None, map(verb, _bases(word))), None)


def noun_level(word: str) -> int | None:
    return _lexicon().nouns.get(word.replace("viour", "vior"))


def _bases(word: str) -> Iterator[str]:
    yield word
    if word.endswith(("ing", "ed")):
        stem = word.removesuffix("ing").removesuffix("ed")
        yield from (stem, f"{stem}e", stem[:-1], stem.removesuffix("i") + "y")
    elif word.endswith("s"):
        yield from (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y")
