"""Platforms have more kinds of feedback than a question's rationale and its options' reasons."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from journey_contracts.items import LETTERS
from journey_files.documents.model import Block, Text
from journey_item_bank.formats.blocks import has_objects, inlines_in
from journey_item_bank.formats.entries import EntryDraft

_MOST_TEXTS = 200
# What a platform fills in by itself.
_STOCK = re.compile(
    r"(?:your answer is )?(?:in)?correct[.!]?|die antwort ist (?:richtig|falsch)\."
    r"|votre réponse est (?:in)?correcte\.|respuesta (?:in)?correcta\.?",
    re.IGNORECASE,
)


@dataclass
class UntiedFeedback:
    """What is not tied to one option."""

    general: list[list[Block]] = field(default_factory=list)
    if_right: list[list[Block]] = field(default_factory=list)
    if_wrong: list[list[Block]] = field(default_factory=list)

    @property
    def rationale(self) -> list[Block]:
        return _joined([*self.general, *filter(_says_more, self.if_right)])

    def reason(self, texts: Iterable[list[Block]], is_key: bool) -> list[Block]:
        """What every wrong answer is told follows each wrong option's own feedback."""
        shared = [] if is_key else filter(_says_more, self.if_wrong)
        in_rationale = (*self.general, *self.if_right)
        return _joined([*texts, *(text for text in shared if text not in in_rationale)])


def skip_if_vast(draft: EntryDraft, options: int, texts: int) -> bool:
    """Each option is matched with each text of feedback, so they are counted first."""
    limits = ((options, len(LETTERS), "options"), (texts, _MOST_TEXTS, "texts of feedback"))
    excess = next((f"{most} {what}" for count, most, what in limits if count > most), None)
    if excess:
        draft.file.skip(draft.id, draft.place, f"It has more than {excess}.")
    return excess is not None


def _joined(texts: Sequence[list[Block]]) -> list[Block]:
    different = (text for place, text in enumerate(texts) if text not in texts[:place])
    return [block for text in different for block in text]


def _says_more(text: list[Block]) -> bool:
    words = "".join(run.text for run in inlines_in(text, Text))
    return has_objects(text) or not _STOCK.fullmatch(words.strip())
