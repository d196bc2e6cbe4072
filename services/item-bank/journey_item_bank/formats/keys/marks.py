"""Finds the marks that set an option apart from the others, and removes them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from journey_files.documents.model import Block, Paragraph, Style, Text, paragraphs
from journey_item_bank.formats.blocks import inlines_in, typed, without
from journey_item_bank.formats.keys.inference import Mark, Marking

# A selection often misses a letter, or a unit.
_MOST_OF_IT = 0.7
_TICKS = "✓✔☑✅☒🗸"
_RIGHT = r"(?:(?:the )?(?:correct|right)(?: answer| option)?|answer|key)"
_SIGNS = {
    Mark.STAR: re.compile(r"(?<![\s*∗])\s*(?:[*∗]{1,3}|[(\[]\*[)\]])\s*$|^\s*\*{1,3}(?=[^*]*$)"),
    Mark.TICK: re.compile(
        rf"(?<!\s)\s*[(\[]?[{_TICKS}√]\ufe0f?[)\]]?\s*$|^\s*[{_TICKS}]\ufe0f?\s*(?=\S)"
    ),
}
_NO_TICK = r"(?:[☐□⬜✗✘❌]\ufe0f?|\[ \])"
_UNTICKED = re.compile(rf"(?<=\S)\s*{_NO_TICK}\s*$|^\s*{_NO_TICK}\s*(?=\S)")
_DECLARED = re.compile(
    rf"(?<=\S)(?:\s*[(\[](?!right[)\]]){_RIGHT}!?[)\]]|\s*(?:<[-=]+|[←⇐])\s*{_RIGHT}"
    r"|(?:\s+[-–—]+|\t)\s*correct(?: answer)?)[.!]?\s*$",
    re.IGNORECASE,
)
_DENIED = re.compile(r"(?<=\S)(?:\s*[(\[](?:incorrect|wrong)[)\]]|\t\s*incorrect)\s*$", re.I)
_EMPHASES = {Mark.BOLD: "bold", Mark.UNDERLINE: "underline", Mark.ITALIC: "italic"}
_COLOURS = {Mark.HIGHLIGHT: "highlight", Mark.COLOUR: "colour"}


class MarkedOptions:
    """One question's options. `labels` are their letters, which may carry the mark instead."""

    def __init__(
        self,
        options: Sequence[Sequence[Block]],
        labels: Sequence[Text] = (),
        is_verbatim: bool = False,
    ) -> None:
        """In verbatim options, as those of our exports, no word or sign is a mark."""
        self.declared = () if is_verbatim else _places_with(_DECLARED, options)
        self._options = [
            list(option) if is_verbatim else _unsigned(_unsigned(option, _DECLARED), _DENIED)
            for option in options
        ]
        self.markings = [
            marking
            for marking in _markings(self._options, labels)
            if not (is_verbatim and marking.mark in _SIGNS)
        ]

    @property
    def has_mark(self) -> bool:
        marks = (marking.mark for marking in self.markings if marking.is_whole)
        return bool(self.declared) or any(mark is not Mark.ITALIC for mark in marks)

    @property
    def texts(self) -> list[str]:
        bare = self.cleaned({marking.mark for marking in self.markings} & _SIGNS.keys())
        return [" ".join(paragraph.text for paragraph in paragraphs(option)) for option in bare]

    def cleaned(self, marks: Collection[Mark]) -> list[list[Block]]:
        options = self._options
        for mark in _SIGNS.keys() & marks:
            options = [_unsigned(option, _SIGNS[mark]) for option in options]
        if Mark.TICK in marks:
            options = [_unsigned(option, _UNTICKED) for option in options]
        emphases = [emphasis for mark, emphasis in _EMPHASES.items() if mark in marks]
        return [[_unstyled(block, emphases) for block in option] for option in options]


def is_marked(options: Sequence[Sequence[Block]]) -> bool:
    """Whether anything in these options may be the mark of a key."""
    return MarkedOptions(options).has_mark


def _last_words(option: Sequence[Block]) -> Paragraph | None:
    worded = (block for block in reversed(option) if isinstance(block, Paragraph))
    return next((paragraph for paragraph in worded if paragraph.text.strip()), None)


def _places_with(sign: re.Pattern[str], options: Sequence[Sequence[Block]]) -> tuple[int, ...]:
    return tuple(
        place
        for place, last in enumerate(map(_last_words, options))
        if last and sign.search(typed(last))
    )


def _unsigned(option: Sequence[Block], sign: re.Pattern[str]) -> list[Block]:
    last = _last_words(option)
    found = sign.search(typed(last)) if last else None
    if not last or not found:
        return list(option)
    return [without(last, *found.span()) if block is last else block for block in option]


def _unstyled(block: Block, emphases: Collection[str]) -> Block:
    if not emphases or not isinstance(block, Paragraph):
        return block

    off: dict[str, Any] = dict.fromkeys(emphases, False)
    content = [
        Text(inline.text, replace(inline.style, **off)) if isinstance(inline, Text) else inline
        for inline in block.content
    ]
    return replace(block, content=content)


def _markings(options: Sequence[Sequence[Block]], labels: Sequence[Text]) -> Iterator[Marking]:
    for mark, sign in _SIGNS.items():
        places = _places_with(sign, options)
        # A tick that is all of an option, or a cell of it, is that option's content.
        if 0 < len(places) < len(options) and not _are_content(sign, options, places):
            yield Marking(mark, places)
    ticked = tuple(place for place, label in enumerate(labels) if set(label.text) & set(_TICKS))
    if 0 < len(ticked) < len(options):
        yield Marking(Mark.TICK, ticked)
    texts = [[run for run in inlines_in(option, Text) if run.text.strip()] for option in options]
    if all(text.style == Style() for text in chain(labels, *texts)):
        return
    for mark, attribute in (_EMPHASES | _COLOURS).items():
        shares = _shares(texts, attribute)
        on_labels = _shares([[label] for label in labels], attribute)
        least = 0 if mark is Mark.HIGHLIGHT else _MOST_OF_IT
        tiers = (
            ([share > least for share in shares], True),
            ([share > 0 for share in on_labels], True),
            ([share > 0 for share in shares], False),
        )
        for is_marked, is_whole in tiers:
            if any(is_marked) and not all(is_marked):
                places = tuple(place for place, marked in enumerate(is_marked) if marked)
                yield Marking(mark, places, is_whole)
                break


def _are_content(
    sign: re.Pattern[str], options: Sequence[Sequence[Block]], places: Sequence[int]
) -> bool:
    rows = [typed(last) if (last := _last_words(option)) else "" for option in options]
    is_grid = len({row.strip().count("\t") for row in rows}) == 1 and "\t" in rows[0].strip()
    signs = {rows[place]: found[0] for place in places if (found := sign.search(rows[place]))}
    return any(found == row or (is_grid and "\t" in found) for row, found in signs.items())


def _shares(options: Sequence[Sequence[Text]], attribute: str) -> list[float]:
    """How much of each option has it. A colour that most options have does not count."""
    counts: list[Counter[object]] = [Counter() for _ in options]
    for count, texts in zip(counts, options, strict=True):
        for text in texts:
            count[getattr(text.style, attribute)] += len("".join(text.text.split()))
    unmarked: set[object] = {None, False}
    if attribute in _COLOURS.values():
        main = Counter(count.most_common(1)[0][0] for count in counts if count.total())
        # Three red options and a black one may as well be three marks.
        if None not in main:
            unmarked |= {colour for colour, times in main.items() if times > len(options) / 2}
    return [
        sum(size for value, size in count.items() if value not in unmarked) / (count.total() or 1)
        for count in counts
    ]
