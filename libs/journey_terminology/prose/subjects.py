"""Finds the name that a clause begins with, and the other names given for it."""

import re
from dataclasses import dataclass

from journey_terminology.names import is_abbreviation
from journey_terminology.prose import english
from journey_text.definition_cues import DEFINING_VERB, OTHER_NAME

_MOST_WORDS = 6
_OPENS_A_CLAUSE = english.word_set("that which who whose when where while as if it how what")
_OBJECTS = english.ARTICLES
_WORD = re.compile(r"[^\W_][\w'’+⁺⁻/–-]*(?:[.,]\d[\w-]*)*(?:(?<=\b[A-Z])\.(?= [a-z]))?")
_ARTICLE = re.compile(r"(?:the term|the|an?)\s+(?=\S)", re.IGNORECASE)
_BRACKETS = re.compile(r"\s*\((?P<inside>[^()]*)\)")
_OR_NAME = re.compile(r" or (?P<name>[\w-]+(?: [\w-]+)??)(?= is | refers )")
_OF_ANY = re.compile(r" (?:of|for) an? [\w-]+")
_ASIDE = re.compile(r"(?:,\s|\s?—\s?)(?P<inside>[^,—]+)(?:,\s|\s?—\s?)")


@dataclass(frozen=True, slots=True)
class Opening:
    """A clause, split at its main verb."""

    subject: str
    aliases: tuple[str, ...]
    aside: str
    """What stands between commas after the subject."""
    predicate: str


def without_article(phrase: str) -> str:
    article = _ARTICLE.match(phrase)
    return phrase[article.end() :] if article else phrase


def opening(clause: str) -> Opening | None:
    """Splits "The mitral valve (MV), a thin flap, closes in systole"."""
    clause = without_article(clause)
    for end in _name_ends(clause):
        name, aliases, rest = _with_brackets(clause, end)
        aside = ""
        if (second := _OR_NAME.match(rest)) and DEFINING_VERB.match(rest, second.end()):
            aliases = (*aliases, second["name"])
            rest = rest[second.end() :]
        elif (owner := _OF_ANY.match(rest)) and DEFINING_VERB.match(rest, owner.end()):
            rest = rest[owner.end() :]
        if between := _ASIDE.match(rest):
            aside = between["inside"]
            rest = rest[between.end() :]
            aliases += other_names(aside)
        if not rest.startswith((",", "—")) and starts_with_verb(rest, english.is_plural(name)):
            return Opening(name, aliases, aside, rest.strip())
    return None


def leading_name(phrase: str) -> tuple[str, tuple[str, ...], str] | None:
    """The name at the start of a phrase, its aliases, and the rest of the phrase."""
    phrase = without_article(phrase).lstrip('“"')
    found = None
    for end in _name_ends(phrase):
        if found and _ends_the_name(found[2]):
            break
        found = _with_brackets(phrase, end)
        if starts_with_verb(found[2], english.is_plural(found[0])):
            break
    return found


def _ends_the_name(rest: str) -> bool:
    """In "called the lumen found in ..." the name stops before "found in"."""
    word, following, *_ = [*rest.split(), "", ""]
    trailing = english.is_participle(word) or english.is_adjective(word) or word.endswith("ing")
    trailing = trailing or (english.can_be_adjective(word) and following in ("to", "for"))
    return english.is_adverb(word) or (trailing and following in english.FUNCTION_WORDS)


def whole_name(phrase: str) -> tuple[str, tuple[str, ...]] | None:
    """The name and its aliases, if the phrase is nothing more: a label, a title or a cell."""
    phrase = without_article(phrase.strip())
    for end in _name_ends(phrase):
        name, aliases, rest = _with_brackets(phrase, end)
        if not rest.strip():
            return None if has_main_verb(name) else (name, aliases)
    return None


def starts_with_verb(phrase: str, plural: bool | None = None) -> bool:
    words = [word.strip(",") for word in phrase.split()[:5]]
    while words and english.is_adverb(words[0]):
        del words[0]
    if len(words) < 2:
        return False
    verb = words[0].lower()
    following = words[1].lower()
    if verb in english.AUXILIARIES:
        return True
    # In "insulin stores are low" and "insulin stores of the cell", "stores" is a noun.
    noun = following in english.AUXILIARIES or following == "of"
    noun = noun and verb.removesuffix("s") != "consist"
    return not noun and english.is_present_verb(verb, plural)


def has_main_verb(phrase: str) -> bool:
    """Tells the sentence "the nurse checks the dose" from the phrase "the dose that is checked"."""
    words = _BRACKETS.sub("", phrase).lower().replace(",", "").split()
    for number, word in enumerate(words[1:], start=1):
        if word in _OPENS_A_CLAUSE:
            return False
        before = words[number - 1]
        after_a_noun = english.can_be_noun(before) or english.is_adverb(before)
        takes_object = english.verb_base(word) and set(words[number + 1 : number + 2]) & _OBJECTS
        agrees = starts_with_verb(" ".join(words[number:]), english.is_plural(before))
        if after_a_noun and (word in english.AUXILIARIES or agrees or takes_object):
            return True
    return False


def other_names(phrase: str) -> tuple[str, ...]:
    """From "also called the bicuspid valve"."""
    named = OTHER_NAME.fullmatch(phrase)
    if not named:
        return ()
    parts = filter(None, map(whole_name, named["name"].split(" or ")))
    return tuple(other for name, aliases in parts for other in (name, *aliases))


def _name_ends(phrase: str) -> list[int]:
    """Where a name that starts the phrase could end, shortest first."""
    ends: list[int] = []
    position = 0
    for count in range(_MOST_WORDS):
        word = _WORD.match(phrase, position)
        if not word:
            break
        label = count > 0 and word[0] in ("A", "I")
        if word[0] in ("called", "known", "named", "termed"):
            break
        if word[0].lower() in english.FUNCTION_WORDS and not label:
            if word[0] != "of" or count == 0:
                break
        else:
            ends.append(word.end())
        position = word.end()
        # An abbreviation can stand inside a name: "atrioventricular (AV) node".
        brackets = _BRACKETS.match(phrase, position)
        if brackets and is_abbreviation(brackets["inside"]):
            position = brackets.end()
        if not phrase.startswith(" ", position):
            break
        position += 1
    return ends


def _with_brackets(phrase: str, end: int) -> tuple[str, tuple[str, ...], str]:
    name = phrase[:end]
    rest = phrase[end:].lstrip('”"')
    aliases: tuple[str, ...] = ()
    if inner := _BRACKETS.search(name):
        aliases += (inner["inside"] + name[inner.end() :],)
        name = _BRACKETS.sub("", name)
    if brackets := _BRACKETS.match(rest):
        inside = brackets["inside"]
        aliases += (inside,) if abbreviates(inside, name) else other_names(inside)
        rest = rest[brackets.end() :]
    return name, aliases, rest


def abbreviates(short: str, name: str) -> bool:
    """Whether the short form's letters come in order in the name, starting with its first."""
    letters = [letter for letter in short.removesuffix("s").lower() if letter.isalpha()]
    if not is_abbreviation(short) or not letters or letters[0] != name[:1].lower():
        return False
    remaining = iter(name.lower())
    return all(letter in remaining for letter in letters)
