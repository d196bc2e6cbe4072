"""The number, letter or bullet before a line, whether typed or drawn by Word."""

import re
import unicodedata
from dataclasses import dataclass, replace
from enum import Enum, auto
from string import ascii_lowercase
from typing import NamedTuple

from journey_files.documents.model import Paragraph, Style, Text
from journey_files.text.list_numbers import list_number
from journey_item_bank.formats.blocks import cut, typed, without

_SCHEMES = (
    *("russian", "greek", "arabicabjad", "arabicalpha", "hebrew2", "thailetters", "ganada"),
    *("chosung", "aiueo", "iroha", "hindivowels", "hindiconsonants", "ideographtraditional"),
)
_ALPHABETS = (
    tuple(ascii_lowercase),
    *(tuple(list_number(number, scheme) for number in range(1, 11)) for scheme in _SCHEMES),
    # Ukrainian, Serbian, Greek numerals, Turkish, Persian, and Latin on a Cyrillic keyboard.
    *(tuple("абвгґдеє"), tuple("абвгдђеж"), (*"αβγδε", "στ", "ζ"), tuple("abcçdef")),
    *(("ا", "ب", "ج", "د", "هـ"), ("الف",), tuple("авсdе")),
)
_PLACES = {
    letter: tuple(dict.fromkeys(other.index(letter) for other in _ALPHABETS if letter in other))
    for alphabet in _ALPHABETS
    for letter in alphabet
}
_ROMAN = {list_number(number, "roman"): number for number in range(1, 21)}
_QUESTION = r"(?:question|ques|qn|q|item|mcq|no|вопрос|pregunta|frage|questão)\.?\s?[#№]?\s?"
_NUMBER = re.compile(
    rf"\s*(?:_+\s*(?:(?P<blank>[A-Za-z])\s*_+\s*)?)?(?P<star>\*\s?)?(?P<shown>"
    rf"(?P<word>{_QUESTION}|#)?(?P<open>[(\[（])?(?P<name>\d{{1,5}})"
    r"(?P<close>\s?(?:\.\)|\.-|[.):\]．）、])(?!\d)|\s?[-–](?=\s+\D)|(?=\t)"
    r"|(?(word)(?=\s*$|\s+[(\[]|\s+(?-i:[A-Z]))|(?!))))\s*",
    re.IGNORECASE,
)
_PART_NUMBER = re.compile(
    r"\s*(?P<shown>(?P<parent>\d{1,3})(?:\.(?P<name>\d{1,3})\.?(?=\t|\s+[A-Z][a-z])"
    r"|(?P<part>[a-h])[.)](?=\s)))\s*"
)
_CIRCLED = re.compile(r"\s*(?P<star>\*\s?)?(?P<shown>(?P<name>[①-⑳]))\s*")
LETTER = (
    r"(?P<star>\*\s?)?(?P<shown>(?:[✓✔☑✅☒☐□○]\ufe0f?\s?)?(?:[Oo]ption )?(?P<open>[(\[（])?"
    r"(?P<name>[^\W\d_]|στ|هـ|الف|[ivx]{2,5}|[IVX]{2,5})"
    r"(?P<close>\.\)|\.-|\s?[)\]）．、]|\.(?![a-z.]|[A-Z]\.)|:(?=\s)|\s?[-–](?=\s)|(?=\t)))"
)
_LETTER = re.compile(rf"\s*{LETTER}\s*")
_BULLET = re.compile(r"\s*(?P<shown>[•●○◦▪■□☐☒☑·]|[-–*](?=\s))\s*")


class LabelKind(Enum):
    NUMBER = auto()
    OPTION = auto()
    ROMAN = auto()
    BULLET = auto()


class LabelShape(NamedTuple):
    """What the labels of one list have in common."""

    kind: LabelKind
    punctuation: str
    is_upper: bool
    level: int


@dataclass(frozen=True, slots=True)
class LineLabel:
    shown: Text
    name: str
    """Without its punctuation."""
    shape: LabelShape
    number: int = 0
    """Its value, if it is a number or a roman numeral."""
    places: tuple[int, ...] = ()
    """Where its letter stands in each alphabet that has it, from 0."""
    is_starred: bool = False
    answer: str = ""
    """What is written on the blank before a question's number."""
    parent: int | None = None
    """The 2 of "2.1" or "2a"."""

    @property
    def kind(self) -> LabelKind:
        return self.shape.kind


def labelled(paragraph: Paragraph) -> tuple[LineLabel | None, Paragraph]:
    """Its label, and the rest of it."""
    text = typed(paragraph)
    bare = replace(paragraph, label=None, level=0) if paragraph.label else paragraph
    drawn = _drawn(paragraph.label, paragraph.level) if paragraph.label else None
    if drawn and drawn.kind is not LabelKind.BULLET:
        star = re.match(r"\s*\*\s*(?=[^*]*$)", text) if drawn.kind is LabelKind.OPTION else None
        if star:
            return replace(drawn, is_starred=True), without(bare, *star.span())
        return drawn, bare
    bullet = None if drawn else _BULLET.match(text)
    start = bullet.end() if bullet and "*" not in bullet[0] else 0
    if found := _match(text, start):
        style = style_at(paragraph, max(found.start("name"), found.start("shown")))
        if label := label_of(found, style, 0):
            return label, without(bare, 0, found.end())
    if bullet:
        return _bullet(Text(bullet["shown"]), 0), without(bare, 0, bullet.end())
    return drawn, bare


def _match(text: str, start: int = 0) -> re.Match[str] | None:
    patterns = (_PART_NUMBER, _NUMBER, _CIRCLED, _LETTER)
    return next(filter(None, (pattern.match(text, start) for pattern in patterns)), None)


def _drawn(shown: Text, level: int) -> LineLabel:
    found = _match(shown.text.strip() + "\t")
    return (found and label_of(found, shown.style, level)) or _bullet(shown, level)


def _bullet(shown: Text, level: int) -> LineLabel:
    return LineLabel(shown, "", LabelShape(LabelKind.BULLET, "", is_upper=False, level=level))


def label_of(found: re.Match[str], style: Style, level: int) -> LineLabel | None:
    groups = found.groupdict()
    name = unicodedata.normalize("NFKC", found["name"] or str(_PLACES[found["part"]][0] + 1))
    punctuation = "".join(groups.get(part) or "" for part in ("word", "open", "close"))
    places = _PLACES.get(name.lower(), ())
    number = int(name) if name.isdecimal() else _ROMAN.get(name.lower(), 0)
    if not (places or number or name.isdecimal()):
        return None
    kind = LabelKind.NUMBER if name.isdecimal() else LabelKind.OPTION if places else LabelKind.ROMAN
    return LineLabel(
        shown=Text(found["shown"].strip(), style),
        name=name,
        shape=LabelShape(kind, "".join(punctuation.lower().split()), name.isupper(), level),
        number=number,
        places=places,
        is_starred=bool(groups.get("star")),
        answer=groups.get("blank") or "",
        parent=int(found["parent"]) if "parent" in groups else None,
    )


def style_at(paragraph: Paragraph, offset: int) -> Style:
    _, rest = cut(paragraph, [(0, offset)])
    return next(inline.style for inline in rest.content if isinstance(inline, Text))
