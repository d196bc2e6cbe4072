"""Words that tie questions to a case, a figure or one another."""

import re
from dataclasses import dataclass

from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.line import PaperLine
from journey_item_bank.formats.lines.wording import NUMBER_WORDS, number_in

_I = re.IGNORECASE
_QUESTIONS = r"(?:questions?|items?|qs?|qns?|mcqs|вопрос\w*|preguntas|fragen)"
_NUMBER = r"(?:#|q)?\d{1,5}"
_JOINT = r"\s*(?:,\s*(?:and|&)?|and|&|и|y|und|[-–—]|to|through|thru)\s*"
_NAMED = re.compile(rf"\b{_QUESTIONS}\.?\s*(?P<numbers>{_NUMBER}(?:{_JOINT}{_NUMBER})+)\b", _I)
_ONE = re.compile(
    rf"\b(?:for|to answer) {_QUESTIONS}\s*(?P<numbers>\d{{1,5}})\b|^\s*question "
    r"(?P<number>\d{1,5}) (?:refers|relates|is based)",
    _I,
)
_COUNTED = re.compile(
    rf"\b(?:(?:next|following) (?:(?P<count>\d{{1,2}}|{'|'.join(NUMBER_WORDS)})(?: \(\d+\))? )?"
    r"(?:questions|items)\b|(?:questions|items) (?:that follow|below)\b)",
    _I,
)
_CASE_HEADING = re.compile(
    r"\s*(?:clinical )?(?:case(?: study| scenario| history)?|caso clínico|scenario|vignette"
    r"|passage)(?: #?(?:\d+|[A-Z]|[IVX]+)\b)?\s*(?:[:.–—-]\s*|$|(?=\())",
    _I,
)
_POINTER = re.compile(r"\b(?:following|this|these|below|above|next|same|follows?)\b", _I)
_SENTENCE_END = re.compile(r"[.:!?](?:\s+|$)|\n")
_LONGEST_POINTER = 25
_MOST_IN_A_CASE = 50

STORY = re.compile(
    r"\s*(?:an?|two|\d+) (?:\w+ ){0,3}(?:patient|man|woman|male|female|child|boy|girl|infant"
    r"|newborn|student|researcher|investigator|scientist|volunteer|study|trial|experiment)s?\b",
    _I,
)
LOOKS_BACK = re.compile(
    r"\b(?:(?:this|these|the|that)(?: same)? (?:patient|man|woman|child|boy|girl|infant|case|study"
    r"|scenario|experiment|passage|vignette|data|results|findings|trial|investigator|researcher)"
    r"|above|he|she|his|her|him|most likely diagnosis|next step)\b",
    _I,
)
_FIGURE = (
    r"(?:figure|fig\.|image|picture|photo\w*|diagram|graph|chart|table|tracing|strip|curve|slide"
    r"|\w*graph|x-ray|scan|smear|ecg|ekg|pedigree|arrow)s?"
)
WANTS_FIGURE = re.compile(rf"\b(?:{_FIGURE}|shown|pictured|depicted|labell?ed|above|below)\b", _I)
OTHER_QUESTION = re.compile(
    r"\b(?:(?:previous|preceding|last|prior|above) (?:question|item|patient|case)"
    r"|(?:in|from|of) (?:question|q)\.? ?#?\d+|same patient)\b",
    _I,
)


@dataclass(frozen=True)
class CaseNotice:
    """Words such as "Questions 2 and 3 refer to the following case."."""

    span: tuple[int, int]
    """What to leave out of the case, as a question has no number in the bank."""
    numbers: frozenset[int] = frozenset()
    count: int | None = None


def case_notice(line: PaperLine) -> CaseNotice | None:
    text = line.text
    if line.role or line.places or not text.strip():
        return None
    if line.parts:
        return CaseNotice((0, 0), count=line.parts)
    heading = _CASE_HEADING.match(text)
    found = _NAMED.search(text) or _COUNTED.search(text) or _ONE.search(text)
    if not found:
        return CaseNotice(heading.span()) if heading else None
    groups = found.groupdict()
    count = groups.get("count")
    start, end = _sentence(text, found)
    return CaseNotice(
        span=(0 if heading and start <= heading.end() + 1 <= end else start, end),
        numbers=_numbers(groups.get("numbers") or groups.get("number") or ""),
        count=number_in(count) if count else None,
    )


def _numbers(listed: str) -> frozenset[int]:
    numbers = {int(number) for number in re.findall(r"\d+", listed)}
    for first, last in re.findall(r"(?i)(\d+)\s*(?:[-–—]|to|through|thru)\s*[#q]?(\d+)", listed):
        numbers.update(range(int(first), min(int(last), int(first) + _MOST_IN_A_CASE) + 1))
    return frozenset(numbers)


def _sentence(text: str, found: re.Match[str]) -> tuple[int, int]:
    """The sentence around these words, unless it tells a part of the case too."""
    if text[: found.start()].endswith(("(", "[")) and text[found.end() :].startswith((")", "]")):
        closing = re.compile(r".[\s:.]*" if found.start() < 30 else ".").match(text, found.end())
        return found.start() - 1, closing.end() if closing else found.end()
    start = max((end.end() for end in _SENTENCE_END.finditer(text, 0, found.start())), default=0)
    stop = _SENTENCE_END.search(text, found.end())
    end = stop.end() if stop else len(text)
    others = text[start : found.start()] + text[found.end() : end]
    is_pointer = _POINTER.search(text[start:end]) or len(others.split()) <= 4
    is_bare = len(others.split()) <= _LONGEST_POINTER and not re.search(
        r"\d|\b(?:who|with an?)\b", others
    )
    is_instruction = wording.INSTRUCTION.search(text[start:end])
    return (start, end) if (is_pointer and is_bare) or is_instruction else (0, 0)


def ends_stem(line: PaperLine) -> bool:
    is_field = line.opens_with(wording.FIELD)
    return bool(line.is_answer or is_field or line.is_section_heading or case_notice(line))
