"""A textbook's passages as one run of lines, and what the form of a line says about it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from journey_contracts.documents import Chunk
from journey_extract.chunk_graph.textbook import cues
from journey_text.sentences import sentence_spans, sentences

_LINE = regex.compile(r"\S[^\n]*")
_NUMBER = regex.compile(r"\(?\d{1,3}(?:\.\d{1,3})*(?P<style>[.)])\s+")
_LETTER = regex.compile(r"\(?[A-Ha-hА-Еа-е][.)]\s+(?!coli\b)")
_NEXT_NUMBER = regex.compile(r"(?<=[?.]) (?=\d{1,2}[.)] \p{Lu})")
_QUESTION_MARK = regex.compile(r"[?？؟][\"”»)]?$")
_CAPTION = regex.compile(r"\p{Lu}\w+\.? \d+(?:\.\d+)*\.?$")
_MOST_HEADING_WORDS = 12


class PassageLine(NamedTuple):
    passage: int
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def numbering(self) -> str | None:
        """The mark after its list number, which tells the levels of a list apart."""
        number = _NUMBER.match(self.text)
        return number["style"] if number else None

    @property
    def is_lettered(self) -> bool:
        return bool(_LETTER.match(self.text))

    @property
    def is_caption(self) -> bool:
        return bool(_CAPTION.match(self.text))

    @property
    def is_of_table(self) -> bool:
        return "|" in self.text or self.is_caption

    @property
    def is_fragment(self) -> bool:
        """Short and with no closing stop, as a heading or an option is."""
        return self.text[-1].isalnum() and len(self.text.split()) <= _MOST_HEADING_WORDS

    @property
    def is_question(self) -> bool:
        return bool(_QUESTION_MARK.search(self.text)) or "___" in self.text

    @property
    def asks(self) -> bool:
        """Whether it asks a question or sets a task, if it stands where exercises do."""
        number = _NUMBER.match(self.text)
        parts = sentences(self.text[number.end() :] if number else self.text)
        return (
            self.is_question
            or any(_QUESTION_MARK.search(sentence) for sentence in parts[-2:])
            or any(cues.TASK.match(sentence) for sentence in (*parts[:1], *parts[-2:]))
            or any(cues.LATER_TASK.search(sentence) for sentence in parts[-1:])
        )


def lines_of(chunks: Sequence[Chunk]) -> list[PassageLine]:
    lines = []
    for passage, chunk in enumerate(chunks):
        for paragraph in _LINE.finditer(chunk.text):
            cuts = sorted({0, *_run_in_starts(paragraph[0]), len(paragraph[0])})
            for start, end in pairwise(cuts):
                text = paragraph[0][start:end].rstrip()
                lines.append(PassageLine(passage, paragraph.start() + start, text))
    return lines


def _run_in_starts(line: str) -> Iterator[int]:
    """Plain text often runs exercises, their heading and their answers into one paragraph."""
    listing = bool(_NUMBER.match(line))
    for start, _ in sentence_spans(line):
        rest = line[start : start + 200]
        if heading := cues.EXERCISES_FOLLOW.match(rest):
            listing = True
            yield from (start, start + heading.end())
        elif cues.EXERCISE_LABEL.match(rest) or cues.ANSWER_LABEL.match(rest):
            yield start
    if listing:
        yield from (gap.end() for gap in _NEXT_NUMBER.finditer(line))
