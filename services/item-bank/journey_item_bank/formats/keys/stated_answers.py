"""Each way in which a stated answer, such as "B", "2" or "C. difficile", may name an option."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from journey_files.text.characters import tidy

Places = tuple[int, ...]

_LETTER = r"[^\W\d_]"
_INTRODUCTION = re.compile(r"(?:option|choice|answer|letter|opt)[\s_]*(?=\(?\w(?!\w))", re.I)
_NUMBERS = re.compile(r"[(\[]?(\d{1,2}(?: ?[,;&|] ?\d{1,2})*)(?:\.0+|[.)\]])?")
_LETTERED = re.compile(
    rf"[(\[]?(?P<letters>{_LETTER}(?:[.)]?\s*(?:,\s*(?:and|or)\b|[,;&/+|]|\b(?:and|or)\b)\s*\(?"
    rf"{_LETTER}(?![\w'’-]))*)(?!\w)"
    r"(?P<gap>[.)\]:,;]+\s*(?:[-–—:]\s+)?|\s+[-–—:=]\s*|[–—]|\s*)(?P<rest>.*)",
    re.DOTALL,
)
_AFTER_A_LETTER = re.compile(r"\(|(?:because|since|is (?:the )?(?:correct|right|best))\b")
_VERDICT = re.compile(r"^is (?:the )?(?:correct|right|best)(?: answer)?[.:,]?\s*")
_SECOND_THOUGHT = re.compile(
    r"\(?(?:\?+\)?$|(?i:(?:or|and|also|accept\w*|maybe|possibly|now|changed to)\s+)+"
    r"\(?[A-Za-z](?![\w ]))"
)
_OTHER_KEY = re.compile(
    r"(?i:\b(?:(?:changed|corrected|revised|amended|updated|re-?keyed) to|should (?:be|read)"
    r"|(?<!wrong )(?<!incorrect )(?:answer|key) is(?: now)?|accept(?:ed)?|(?:key|now)\s*[:=]):?"
    r"\s+(?:option )?)\(?(?P<after>[A-Z])(?=\s*$|[),;]|\.(?! [a-z])|\s+[-–—(]"
    r"|\s+(?:after|because|as|too|on|in|by|following|per|since|instead|not)\b)"
    r"|(?<![\w-])(?P<before>[A-Z]) (?:(?:is|was) )?also (?:accepted|correct|right|credited)",
    re.MULTILINE,
)
_LONGEST_NAME = 3
_CLAUSE_END = re.compile(r"[.;:,](?:\s+|$)|\s+[-–—]\s+|[–—]|\s+(?=\()|\n")
_TRUTHS = {"t": "true", "f": "false", "true": "true", "false": "false"}
# Cyrillic and Greek lists begin with a letter that looks like the Latin one.
_FIRST_LETTERS = str.maketrans("\u0430\u03b1", "aa")


class KeyReading(Enum):
    LETTER = auto()
    TEXT = auto()
    FROM_ONE = auto()
    FROM_ZERO = auto()
    CERTAIN = auto()
    """It has one meaning, and shows nothing about the file's other answers."""


@dataclass(frozen=True)
class StatedAnswer:
    stated: str
    readings: dict[KeyReading, Places] = field(default_factory=dict)
    explanation: str = ""
    """What follows the letter and the option's own words."""
    fault: str | None = None
    """Why it has no reading."""


def read_answer(stated: str, options: Sequence[str], labels: Sequence[str]) -> StatedAnswer:
    stated = stated.strip()
    texts = [_comparable(option) for option in options]
    by_text = _named_by_text(stated, options, texts)
    truth = _TRUTHS.get(_comparable(stated))
    if truth and sorted(texts) == ["false", "true"]:
        return StatedAnswer(stated, {KeyReading.CERTAIN: (texts.index(truth),)})
    introduction = _INTRODUCTION.match(stated)
    bare = stated[introduction.end() :] if introduction else stated
    readings: dict[KeyReading, Places] = {KeyReading.TEXT: by_text} if len(by_text) == 1 else {}
    if numbers := _NUMBERS.fullmatch(bare):
        readings |= _counted([int(number) for number in re.findall(r"\d+", numbers[1])], len(texts))
    elif lettered := _lettered(stated, bare, texts, labels):
        is_one_letter = len(_words(bare)) == 1 and len(_words(bare)[0]) == 1
        if not by_text:
            return lettered
        if is_one_letter:
            readings |= lettered.readings
        elif readings:
            return StatedAnswer(stated, {KeyReading.CERTAIN: by_text})
    if len(by_text) > 1:
        return StatedAnswer(stated, fault="is the text of several of its options")
    if not readings and (explained := _explained_text(stated, texts)):
        return explained
    return StatedAnswer(stated, readings, fault=None if readings else _NO_OPTION)


_NO_OPTION = "is not the letter or the text of one of its options"


def other_key_in(text: str, letters: Collection[str]) -> str | None:
    """Words such as "changed to B" that make one of these letters the key."""
    found = _OTHER_KEY.finditer(text)
    return next((hit[0] for hit in found if (hit["after"] or hit["before"]) in letters), None)


def _comparable(text: str) -> str:
    return tidy(text).casefold().strip("“”\"'").removesuffix(".").strip()


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _named_by_text(stated: str, options: Sequence[str], texts: Sequence[str]) -> Places:
    """Letter case decides only where it has to, as between "CO" and "Co"."""
    wanted = _comparable(stated)
    places = tuple(place for place, text in enumerate(texts) if text == wanted)
    exact = tuple(place for place in places if tidy(options[place]) == tidy(stated))
    return exact or places


def _counted(numbers: Sequence[int], count: int) -> dict[KeyReading, Places]:
    return {
        reading: tuple(sorted({number - first for number in numbers}))
        for reading, first in ((KeyReading.FROM_ONE, 1), (KeyReading.FROM_ZERO, 0))
        if all(first <= number < count + first for number in numbers)
    }


def _lettered(
    stated: str, bare: str, texts: Sequence[str], labels: Sequence[str]
) -> StatedAnswer | None:
    known = [label.casefold().translate(_FIRST_LETTERS) for label in labels]

    def places_of(letters: Sequence[str]) -> Places:
        wanted = {letter.casefold().translate(_FIRST_LETTERS) for letter in letters}
        return tuple(sorted(map(known.index, wanted))) if wanted <= set(known) else ()

    if bare.casefold().strip("().") in known:
        return StatedAnswer(stated, {KeyReading.LETTER: places_of([bare.strip("().")])})
    if bare.isalpha() and bare.isupper() and list(bare) == sorted(set(bare)) and places_of(bare):
        return StatedAnswer(stated, {KeyReading.CERTAIN: places_of(bare)})
    found = _LETTERED.fullmatch(bare)
    if not found:
        return None
    letters = re.findall(rf"(?<!\w){_LETTER}(?!\w)", found["letters"])
    places = places_of(letters)
    rest = found["rest"].strip()
    if len(letters) > 1 or not rest:
        return StatedAnswer(stated, {KeyReading.LETTER: places}, rest) if places else None
    others = {label.upper() for label in labels} - {letters[0].upper()}
    if places and (_SECOND_THOUGHT.match(rest) or other_key_in(rest, others)):
        return StatedAnswer(stated, fault="does not settle on one option")
    if places and (after := _after_option(rest, texts[places[0]])) is not None:
        return StatedAnswer(stated, {KeyReading.LETTER: places}, after)
    if species := _species(letters[0], rest, texts):
        return StatedAnswer(stated, {KeyReading.CERTAIN: species})
    is_set_off = found["gap"] not in ("", " ") or _AFTER_A_LETTER.match(rest)
    if not places or not is_set_off:
        return None
    if fault := _contradiction(rest, places[0], texts):
        return StatedAnswer(stated, fault=fault)
    # "B. Mitral valve" only names the option again.
    is_name = texts[places[0]] in rest.casefold() and len(rest.split()) <= _LONGEST_NAME
    explanation = "" if is_name and not rest.endswith(".") else _VERDICT.sub("", rest)
    return StatedAnswer(stated, {KeyReading.LETTER: places}, explanation)


def _after_option(answer: str, text: str) -> str | None:
    """What is left of "Furosemide. It blocks…", if it begins with that option as a clause."""
    if _comparable(answer.strip("().")) == text or _comparable(answer) == text:
        return ""
    for end in _CLAUSE_END.finditer(answer, 0, 2 * len(text) + 10):
        if _comparable(answer[: end.start()].strip("()")) == text:
            return answer[end.end() :].strip()
    return None


def _species(initial: str, rest: str, texts: Sequence[str]) -> Places:
    """The one option that "C. difficile" is short for."""
    name = _words(rest) if rest[0].islower() else []
    places = tuple(
        place
        for place, text in enumerate(texts)
        if name and text.startswith(initial.casefold()) and _words(text)[1:] == name
    )
    return places if len(places) == 1 else ()


def _contradiction(rest: str, place: int, texts: Sequence[str]) -> str | None:
    """“B. Aspirin” must not stand if aspirin is option C, nor “B. cereus” if B is a virus."""
    option = f" {' '.join(_words(texts[place]))} "
    others = [f" {' '.join(_words(text))} " for text in (*texts[:place], *texts[place + 1 :])]
    answer = f" {' '.join(_words(rest))} "
    clause = _words(_CLAUSE_END.split(rest, maxsplit=1)[0])
    opening = f" {' '.join(clause)}"
    names_another = any(
        _after_option(rest, text) is not None for text in texts if text and text != texts[place]
    )
    if not names_another and (not clause or option in answer or opening in option):
        return None
    if names_another or any(
        answer.startswith(other) or f"{opening} " in other for other in others if other.strip()
    ):
        return "has the letter of one option and the words of another"
    if rest[0].islower() and not _AFTER_A_LETTER.match(rest):
        is_in_another = any(f" {clause[0]}" in other for other in others)
        if len(clause) <= 2 or (is_in_another and len(clause[0]) > 3):
            return "may be a letter or a shortened name"
    return None


def _explained_text(stated: str, texts: Sequence[str]) -> StatedAnswer | None:
    """“Furosemide. It blocks the transporter.”"""
    named = {
        place: after
        for place, text in enumerate(texts)
        if len(text) > 1 and (after := _after_option(stated, text)) is not None
    }
    if len(named) != 1:
        return None
    ((place, after),) = named.items()
    if not after[:1].isupper() or any(_after_option(after, text) is not None for text in texts):
        return None
    return StatedAnswer(stated, {KeyReading.TEXT: (place,)}, after)
