"""What neighbouring pieces of text mean together, whichever format they came from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from journey_contracts.rich_text import Formula
from journey_files.documents.model import Inline, Style, Text
from journey_files.text.symbols import as_underlined

_STARTS_WITH_FRACTION = re.compile(r"\d+/\d")
_ENDS_WITH_FRACTION = re.compile(r"\d/\d+$")
_SLASHES = ("/", "⁄", "∕")


def as_seen(content: Iterable[Inline]) -> list[Inline]:
    """A paragraph's content with runs of one style joined, and typists' signs as they are meant."""
    return joined(_with_fractions_apart(joined(with_underlined_signs(content))))


def joined(content: Iterable[Inline]) -> list[Inline]:
    runs: list[Inline] = []
    for style, group in groupby(content, _style):
        if style is None:
            runs += group
        else:
            runs.append(Text("".join(map(_text, group)), style))
    return runs


def with_underlined_signs(content: Iterable[Inline]) -> Iterator[Inline]:
    shown = (inline for inline in content if not isinstance(inline, Text) or inline.text)
    for is_underlined, group in groupby(shown, _is_underlined):
        runs = list(group)
        stretch = "".join(map(_text, runs))
        is_sign = is_underlined and as_underlined(stretch) != stretch
        for run in runs:
            if is_sign and isinstance(run, Text):
                yield Text(as_underlined(run.text), replace(run.style, underline=False))
            else:
                yield run


def _with_fractions_apart(content: list[Inline]) -> Iterator[Inline]:
    """On one line a fraction needs spaces, so that 1½ never reads as 11/2."""
    for index, inline in enumerate(content):
        yield inline
        following = content[index + 1 : index + 4]
        style = _style(inline) or Style()
        is_whole_number = _text(inline)[-1:].isdecimal() and style.script is None
        if is_whole_number and _starts_with_fraction(following):
            yield Text(" ", style)
        elif _ends_with_fraction(inline) and following and _text(following[0])[:1].isdecimal():
            yield Text(" ")


def _ends_with_fraction(inline: Inline) -> bool:
    return isinstance(inline, Formula) and bool(_ENDS_WITH_FRACTION.search(inline.text))


def _starts_with_fraction(content: list[Inline]) -> bool:
    match content:
        case [Formula(text=text), *_]:
            return bool(_STARTS_WITH_FRACTION.match(text))
        case [
            Text(above, Style(script="superscript")),
            Text(bar),
            Text(below, Style(script="subscript")),
        ]:
            return above.isdecimal() and bar in _SLASHES and below.isdecimal()
    return False


def _style(inline: Inline) -> Style | None:
    return inline.style if isinstance(inline, Text) else None


def _text(inline: Inline) -> str:
    return inline.text if isinstance(inline, Text | Formula) else ""


def _is_underlined(inline: Inline) -> bool:
    return isinstance(inline, Text) and inline.style.underline
