"""Platforms have more kinds of feedback than a question's rationale and its options' reasons."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from journey_contracts.items import LETTERS
from journey_files.documents.model import Block, Text, paragraphs
from journey_item_bank.formats.entries import Draft

_MOST_TEXTS = 200
# What a platform fills in by itself.
_STOCK = re.compile(
    r"(?:your answer is )?(?:in)?correct[.!]?|die antwort ist (?:richtig|falsch)\."
    r"|votre réponse est (?:in)?correcte\.|respuesta (?:in)?correcta\.?",
    re.IGNORECASE,
)


@dataclass
class Feedback:
    """What is not tied to one option."""

    general: list[list[Block]] = field(default_factory=list)
    if_right: list[list[Block]] = field(default_factory=list)
    if_wrong: list[list[Block]] = field(default_factory=list)

    @property
    def rationale(self) -> list[Block]:
        return _joined([*self.general, *filter(_says_more, self.if_right)])

    def reason(self, own: Iterable[list[Block]], is_key: bool) -> list[Block]:
        """What every wrong answer is told follows each wrong option's own feedback."""
        shared = [] if is_key else filter(_says_more, self.if_wrong)
        told = (*self.general, *self.if_right)
        return _joined([*own, *(text for text in shared if text not in told)])


def skip_if_vast(draft: Draft, options: int, texts: int) -> bool:
    """Each option is matched with each text of feedback, so they are counted first."""
    limits = ((options, len(LETTERS), "options"), (texts, _MOST_TEXTS, "texts of feedback"))
    excess = next((f"{most} {what}" for count, most, what in limits if count > most), None)
    if excess:
        draft.file.skip(draft.id, draft.place, f"It has more than {excess}.")
    return excess is not None


def _joined(texts: Iterable[list[Block]]) -> list[Block]:
    different: list[list[Block]] = []
    for text in texts:
        if text not in different:
            different.append(text)
    return [block for text in different for block in text]


def _says_more(text: list[Block]) -> bool:
    content = [inline for paragraph in paragraphs(text) for inline in paragraph.content]
    words = [inline.text for inline in content if isinstance(inline, Text)]
    return len(words) < len(content) or not _STOCK.fullmatch("".join(words).strip())
