"""Text that stands before questions in a quiz. It may be their case, or only instructions."""

import re
from enum import Enum, auto

from journey_contracts.formatting import shortened
from journey_files.documents.model import Block, TableBlock, paragraphs
from journey_item_bank.formats.blocks import has_objects
from journey_item_bank.formats.entries import EntryDraft, ItemFile, SharedText
from journey_item_bank.formats.lines.wording import NUMBER_WORDS, number_in

# More questions than this rarely share a case, unless the file ties them to it.
_USUAL_MOST = 6
_LONGEST_HEADING = 8
_COUNT = re.compile(
    rf"\b(?:next|following)\s(?:(?P<count>\d{{1,2}}|{'|'.join(NUMBER_WORDS)})\s(?:question|item)s?"
    r"|(?:question|item))\b",
    re.IGNORECASE,
)
_RANGE = re.compile(
    r"\b(?:question|item)s\s#?(?P<first>\d{1,3})\s?"
    r"(?:(?:[-–—]|to|through)\s?#?(?P<last>\d{1,3})|(?P<more>(?:(?:,|and|&|\s)+#?\d{1,3}\b){1,20}))",
    re.IGNORECASE,
)
_INSTRUCTIONS = re.compile(
    r"\b(?:instructions?|directions|answer (?:all|each|every)|you (?:will )?have \d+|good luck"
    r"|(?:choose|select|pick) the (?:one |single )?(?:best|correct)|honou?r (?:code|pledge)"
    r"|(?:this|the) (?:quiz|exam|section)|this test|(?:closed|open).book|calculators?)\b",
    re.IGNORECASE,
)
_CLINICAL = re.compile(
    r"(?i)year.old|\b(?:an?|this) (?:\S+ )?(?:patient|woman|man|boy|girl|infant)\b"
)


class _PassageKind(Enum):
    CASE = auto()
    """It has a patient or an exhibit, or says which questions it is for."""
    PROSE = auto()
    MIXED = auto()
    """Instructions, and more."""
    INSTRUCTIONS = auto()
    """Or a heading."""


class QuizPassage:
    def __init__(self, file: ItemFile, blocks: list[Block]) -> None:
        self._file = file
        self._blocks = blocks
        self._words = " ".join(" ".join(part.text for part in paragraphs(blocks)).split())
        self._quoted = f"“{shortened(self._words, 60)}”"
        self._stated = _stated_count(self._words)
        self._kind = _PassageKind.CASE if self._stated else _kind_of(blocks, self._words)
        self._case: SharedText | None = None
        self._followers = 0

    def head(self, draft: EntryDraft) -> None:
        """For a question that the file ties to it."""
        if draft.case:
            self._mention(draft)
        else:
            draft.case = self._case = self._case or SharedText(self._file, self._blocks)

    def head_section(self, draft: EntryDraft) -> None:
        """For each question of the section that it opens."""
        self._followers += 1
        if self._kind in (_PassageKind.CASE, _PassageKind.PROSE):
            self.head(draft)
        elif self._kind is _PassageKind.MIXED and self._followers <= _USUAL_MOST:
            self._mention(draft)

    def head_quiz(self, draft: EntryDraft) -> None:
        """For each question of the quiz that it describes."""
        if self._kind is _PassageKind.CASE:
            self._guess(draft)

    def head_next(self, draft: EntryDraft, followers: int) -> None:
        """For each of the `followers` that come after it, in order, where nothing ties them."""
        self._followers += 1
        most = self._stated or _USUAL_MOST
        if self._kind is _PassageKind.INSTRUCTIONS or self._followers > most:
            return
        if self._stated:
            self.head(draft)
        elif self._kind is not _PassageKind.MIXED and (
            followers <= _USUAL_MOST or self._followers == 1
        ):
            self._guess(draft)
        else:
            self._mention(draft)

    def name_if_unused(self) -> None:
        if self._case is None and self._words:
            self._file.remark(f"The text {self._quoted} was not added to any question.")

    def _guess(self, draft: EntryDraft) -> None:
        if draft.case is None:
            draft.remarks.append(
                f"The text {self._quoted} was taken as its case. Check that it is."
            )
        self.head(draft)

    def _mention(self, draft: EntryDraft) -> None:
        draft.remarks.append(f"The text {self._quoted} may be its case. It was not added.")


def _kind_of(blocks: list[Block], words: str) -> _PassageKind:
    has_exhibit = has_objects(blocks) or any(isinstance(block, TableBlock) for block in blocks)
    if has_exhibit or _CLINICAL.search(words):
        return _PassageKind.CASE
    sentences = re.split(r"(?<=[.!?]) ", words)
    others = [sentence for sentence in sentences if not _INSTRUCTIONS.search(sentence)]
    is_short = len(" ".join(others).split()) <= _LONGEST_HEADING
    if len(others) < len(sentences):
        return _PassageKind.INSTRUCTIONS if is_short else _PassageKind.MIXED
    return _PassageKind.INSTRUCTIONS if is_short and not words.endswith(".") else _PassageKind.PROSE


def _stated_count(words: str) -> int | None:
    """How many questions it says that it is for."""
    if found := _RANGE.search(words):
        if found["last"]:
            return max(0, int(found["last"]) - int(found["first"]) + 1) or None
        return 1 + len(re.findall(r"\d+", found["more"]))
    if found := _COUNT.search(words):
        return number_in(found["count"] or "one")
    return None
