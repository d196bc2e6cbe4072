"""Questions as people type them: a stem, lettered options and a marked key. Aiken is one form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from journey_contracts.items import LETTERS
from journey_item_bank.formats.entries import Draft, ItemFile

_NUMBER = re.compile(r"(?:(?:question|q)\s*)?(\d{1,5})\s?[.):](?!\d)\s*", re.IGNORECASE)
_OPTION = re.compile(r"(\*\s*)?\(?([A-Za-z])[.)](?:\s+|$|(?=[^\s.a-z]))")
_ANSWER = re.compile(
    r"(?:correct\s)?(?:answer|ans|key|correct)(?:\sis\s|\s*[:=.-])\s*(.*)",
    re.IGNORECASE | re.DOTALL,
)
_KEYS_BELOW = re.compile(r"(?:answers|answer key|key)\s*:?", re.IGNORECASE)
_LISTED_KEY = re.compile(r"(\d{1,5})\s?[.):|-]?\s*([A-Za-z](?:\s?[,&]\s?[A-Za-z]\b)*)\b")
_LETTERS = re.compile(r"\(?([A-Za-z](?:\s*(?:,|&|and)\s*[A-Za-z])*)(?:[.)]\s*|\s+[-–]\s|$)")
_RATIONALE = re.compile(r"(?:~|(?:rationale|explanation|feedback)\s*:)\s*", re.IGNORECASE)
_FIELD = r"(?:title|folder|category|type)"
_FIELDS = re.compile(
    rf"({_FIELD})\s*:\s*(.*?)\s*(?=\b{_FIELD}\s*:|(?<=\s)\d{{1,5}}[.)]\s|\n|$)\s*", re.IGNORECASE
)
_OTHER_TYPES = {"e": "essay", "f": "fill in the blank", "ma": "multiple answers", "mt": "matching"}
_OTHER_TYPES |= {"dd": "drag and drop", "ordering": "ordering", "matrix": "matrix"}
_OTHER_TYPES |= {"mr": "multiple answers", "s": "short answer", "fmb": "fill in the blanks"}


class Picture(NamedTuple):
    name: str
    data: bytes | None
    alt: str


class Paragraph(NamedTuple):
    text: str
    pictures: tuple[Picture, ...] = ()


@dataclass
class _Part:
    lines: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    starred: bool = False

    def take(self, text: str, paragraph: Paragraph) -> None:
        self.lines.append(text)
        self.pictures += paragraph.pictures

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


@dataclass
class _Question:
    number: int | None
    fields: dict[str, str]
    stem: _Part = field(default_factory=_Part)
    options: list[_Part] = field(default_factory=list)
    rationale: _Part = field(default_factory=_Part)
    answers: list[str] = field(default_factory=list)
    statements: int = 0
    """How many numbered statements its stem lists."""
    is_tangled: bool = False


class _Reader:
    def __init__(self, is_numbered: bool) -> None:
        self.questions: list[_Question] = []
        self._is_numbered = is_numbered
        self._fields: dict[str, str] = {}
        self._part: _Part | None = None

    def take(self, paragraph: Paragraph, following: str) -> None:
        text = paragraph.text.strip()
        if _FIELDS.match(text) and _NUMBER.match(following) and "?" not in text:
            text = without_numbering(text)
        while self._is_numbered and (stated := _FIELDS.match(text)):
            self._fields[stated[1].lower()] = stated[2]
            text, self._part = text[stated.end() :], None
        question = self.questions[-1] if self.questions else None
        number = _NUMBER.match(text)
        if not text and not paragraph.pictures:
            if question and not question.options:
                question.stem.take("", paragraph)
            elif question and self._part is not question.rationale:
                self._part = None
        elif number and self._opens(question, int(number[1])):
            self._open(int(number[1])).take(text[number.end() :], paragraph)
        elif question and self._continues(question, text, paragraph, following):
            return
        elif not self._is_numbered and self._part is None and text:
            self._open(None).take(text, paragraph)
        elif part := self._part or (question and not text and question.stem):
            part.take(text, paragraph)

    def _opens(self, question: _Question | None, number: int) -> bool:
        if question is None or self._fields or question.answers:
            return True
        if not question.options and number == question.statements + 1:
            question.statements += 1
            return False
        return self._is_numbered

    def _open(self, number: int | None) -> _Part:
        self.questions.append(_Question(number, self._fields))
        self._fields, self._part = {}, self.questions[-1].stem
        return self._part

    def _continues(
        self, question: _Question, text: str, paragraph: Paragraph, following: str
    ) -> bool:
        option, count = _OPTION.match(text), len(question.options)
        if option and not question.answers:
            place, after = LETTERS.index(option[2].upper()), _OPTION.match(following)
            if place == count:
                self._part = _Part(starred=bool(option[1]))
                self._part.take(text[option.end() :], paragraph)
                question.options.append(self._part)
                return True
            # Letters that skip or start again leave it unclear which option the key names.
            question.is_tangled |= count > 0 and (
                self._part is not question.rationale or bool(after)
            )
        if (answer := _ANSWER.match(text)) and question.options:
            question.answers.append(answer[1].strip())
            self._part = None
            return True
        if opening := _RATIONALE.match(text):
            self._part = question.rationale
            self._part.take(text[opening.end() :], paragraph)
            return True
        return False


def without_numbering(title: str) -> str:
    """In a title, "Unit 1. The heart" would be taken for the start of question 1."""
    return re.sub(r"((?:^|\s)\d{1,5})[.)](?=\s|$)", r"\1", title)


def read(paragraphs: Iterable[Paragraph], file: ItemFile) -> None:
    body, listed = _without_key_list(list(_split(list(paragraphs))))
    texts = [paragraph.text.strip() for paragraph in body]
    numbered = sum(bool(_NUMBER.match(text) or _FIELDS.match(text)) for text in texts)
    firsts = sum(bool((it := _OPTION.match(text)) and it[2] in "aA") for text in texts)
    reader = _Reader(is_numbered=numbered >= firsts * 0.75)
    for paragraph, following in zip(body, [*texts[1:], ""], strict=True):
        reader.take(paragraph, following)
    numbers = [question.number for question in reader.questions]
    is_unambiguous = len(set(numbers)) == len(numbers)
    for place, question in enumerate(reader.questions, 1):
        if question.number in listed and is_unambiguous:
            question.answers.append(listed[question.number])
        _finish(question, Draft(file, f"question {place}"))


def _split(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """Some people type a whole question, with its options, as the lines of one paragraph."""
    for paragraph, after in zip(paragraphs, [*paragraphs[1:], Paragraph("")], strict=True):
        first, *lines = paragraph.text.split("\n")
        letters = "".join(it[2].lower() for it in map(_OPTION.match, [first, *lines]) if it)
        options_follow = (it := _OPTION.match(after.text)) and it[2] in "aA"
        if "ab" in letters and not (options_follow or _RATIONALE.match(after.text)):
            yield Paragraph(first, paragraph.pictures)
            yield from map(Paragraph, lines)
        else:
            yield paragraph


def _without_key_list(body: list[Paragraph]) -> tuple[list[Paragraph], dict[int, str]]:
    starts = [at for at, each in enumerate(body) if _KEYS_BELOW.fullmatch(each.text.strip())]
    tail = "\n".join(each.text for each in body[starts[-1] + 1 :]) if starts else ""
    lines = [line for line in tail.splitlines() if line.strip()]
    pairs = _LISTED_KEY.findall(tail)
    if not pairs or len(_LISTED_KEY.sub("", tail).split()) > len(lines):
        return body, {}
    listed: dict[int, str] = {}
    for number, letters in pairs:
        listed[int(number)] = ",".join(filter(None, (listed.get(int(number)), letters)))
    return body[: starts[-1]], listed


def _finish(question: _Question, draft: Draft) -> None:
    draft.entitle(question.fields.get("title", ""))
    kind = _OTHER_TYPES.get(question.fields.get("type", "").lower())
    if kind or not question.options:
        draft.file.skip_type(draft.id, draft.place, kind or "text with no lettered options")
        return
    if question.is_tangled:
        draft.file.skip(draft.id, draft.place, "Its options' letters don't run in order.")
        return
    draft.stem, draft.rationale = question.stem.text, question.rationale.text
    draft.category = question.fields.get("folder", "")
    draft.tags = question.fields.get("category", "").split(",")
    draft.images = [it for each in question.stem.pictures for it in draft.attach(*each)]
    for option in question.options:
        images = [it for each in option.pictures for it in draft.attach(*each)]
        draft.add_option(option.text, images=images)
    marks = [[at for at, option in enumerate(question.options) if option.starred]]
    marks += [keyed(answer, draft) for answer in question.answers]
    given = {tuple(each) for each in marks if each}
    if len(given) > 1:
        draft.key_doubt = "The file gives it two different keys."
    elif given and not draft.key_doubt:
        draft.mark_key(*given.pop())
    draft.finish()


def keyed(answer: str, draft: Draft) -> list[int]:
    """The places of the options that an answer names, by their letters or by their text."""
    texts = [option.text.casefold() for option in draft.options]
    found = _LETTERS.match(answer)
    by_text = [at for at, text in enumerate(texts) if text == answer.casefold()]
    if len(by_text) == 1 and len(answer) > 1:
        return by_text
    if found:
        places = [LETTERS.index(it.upper()) for it in re.findall(r"\b[A-Za-z]\b", found[1])]
        said = answer[found.end() :].strip().casefold()
        # "B. Aspirin" must not stand if aspirin is option C.
        if max(places) < len(texts) and (said not in texts or texts.index(said) in places):
            return sorted(set(places))
    if answer:
        draft.key_doubt = f"Its answer “{answer[:40]}” is not the letter of one of its options."
    return []
