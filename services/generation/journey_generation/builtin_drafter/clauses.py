"""Cuts a statement down to a thought that reads well with no text around it."""

import re
from collections.abc import Iterator

from journey_terminology.prose import english
from journey_terminology.prose.phrases import is_hedged, points_elsewhere
from journey_terminology.prose.subjects import opening, starts_with_verb

_MOST_WORDS = 34
_NEW_THOUGHT = re.compile(
    r"""
    ; | : \s | \s? — | \s – \s
    | ,? \s (?: but | because | whereas | although | though | so (?! \s that ) | since ) \s
    | , \s (?: which | while | where | as | with | thus | hence | yet | meaning | making | for ) \s
    | ,? \s and \s (?: it | they | this | these | there | so | thus | hence | therefore ) \s
    | , \s and \s (?: when | if | in | as | its | their ) \s
    """,
    re.VERBOSE,
)
_ASIDE = re.compile(r" \([^()]*\)")
_CONSEQUENCE = re.compile(r",? (?:thus|thereby) \w+ing |, \w+ing ")
_AND = re.compile(r",? and ")
_SUBORDINATE = re.compile(r"\b(?:when|that|which|where|if|as|until|after|before)\b")
_LEADING_CONNECTIVE = re.compile(r"^((?:is |are |has |have )?)(?:also|then|thus|therefore) ")
_UNFIT = re.compile(
    r"""
    \b (?:
        not | no | never | neither | nor | cannot | except | least | unlike   # negatives mislead
      | (?<! and \s ) also | however | then | now | today | currently | recently | still
      | important | essential | crucial | critical | vital (?! \s (?: sign | capacity ) ) | key
      | role | new | novel | leading \s cause | worldwide | emergency | first [\s-] line | preferred
      | some | many | various | variety | several | numerous | certain | along \s with
      | one \s of (?! \s a \s pair )
      | more | less | named | name | word | called | known \s as | termed | discovered | approved
      | should | must | would | will | was | were | had | thought | believed
    ) \b
    | n[’']t | [?!“”"\[\]|→←↑↓=<>] | \.\s | https?:
    """,
    re.VERBOSE | re.IGNORECASE,
)


def standalone(body: str) -> list[str]:
    """The openings of the phrase that are whole thoughts and lean on nothing, longest first."""
    return list(filter(_stands_alone, openings_of(body)))


def openings_of(body: str) -> list[str]:
    """Longest first."""
    thought = _first_thought(body)
    texts = (*_openings(thought), *_openings(_ASIDE.sub("", thought)))
    return sorted(filter(None, dict.fromkeys(texts)), key=len, reverse=True)


def _first_thought(body: str) -> str:
    masked = re.sub(r"\([^()]*\)", lambda brackets: "#" * len(brackets[0]), body)
    cut = _NEW_THOUGHT.search(masked)
    text = body[: cut.start()] if cut else body
    for joint in _AND.finditer(masked[: len(text)]):
        if _is_a_clause(text[joint.end() :]) and not _SUBORDINATE.search(text[: joint.start()]):
            text = text[: joint.start()]
            break
    return _LEADING_CONNECTIVE.sub(r"\1", text).strip(" ,")


def _is_a_clause(phrase: str) -> bool:
    """True of "LH signals the testes", but not of "lipid deposits on the face"."""
    start = None if starts_with_verb(phrase) else opening(phrase)
    if start is None:
        return False
    verb, following, *_ = start.predicate.split()
    plural_noun = english.can_be_noun(verb) and english.is_plural(verb)
    return not (plural_noun and following in english.PREPOSITIONS)


def _openings(text: str) -> Iterator[str]:
    yield text
    consequence = _CONSEQUENCE.search(text)
    # With a second comma it may be one entry of a list.
    if consequence and text.count(",") <= 1:
        yield text[: consequence.start()]
    for joint in reversed(list(_AND.finditer(text))):
        before = text[: joint.start()]
        if starts_with_verb(text[joint.end() :]) and "," not in before:
            yield before


def _stands_alone(text: str) -> bool:
    parts = text.split()
    if not 2 < len(parts) <= _MOST_WORDS or text.count("(") != text.count(")"):
        return False
    # A comparison holds only against the thing that the source had in mind.
    compares = any(english.is_comparative(word) and word.endswith("er") for word in parts)
    if compares or parts[-1] in english.FUNCTION_WORDS or is_hedged(" ".join(parts[:3])):
        return False
    return not (points_elsewhere(text) or _UNFIT.search(text))
