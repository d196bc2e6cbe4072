"""Finds where a text names concepts.

`Matcher` holds its names in memory, and matches their exact forms in any case and script.
`longest_mentions` is for names that are looked up, as in a vocabulary that folds plurals.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

import regex

from journey_text.words import UNSPACED, folded

T = TypeVar("T")

_PIECE = regex.compile(
    rf"""(?V1)
    (?P<unspaced> {UNSPACED} \p{{M}}* )
    | (?P<word>
        [\p{{L}}--{UNSPACED}--[ʼ]] [[\p{{L}}\p{{M}}\u00ad\u200c\u200d\u2060]--{UNSPACED}--[ʼ]]*
        | [\p{{Nd}}₀-₉]+
        | _
    )
    | (?P<space> [\s\u200b]+ )
    | [⁰¹²³⁴-⁹]+    # A power or a footnote's number, which is no part of the word before it.
    | (?<= \w ) [-‐] \n
    | . \p{{M}}*
    """,
    regex.VERBOSE,
)
# C is not named by C++ or C#.
_NAME_GOES_ON = ("++", "#")


class Mention(NamedTuple, Generic[T]):
    concept: T
    start: int
    end: int


class _Piece(NamedTuple):
    key: str
    kind: str | None
    start: int
    end: int


@dataclass(slots=True)
class _Branch:
    onward: dict[str, "_Branch"] = field(default_factory=dict)
    concepts: dict[str, None] = field(default_factory=dict)


class Matcher:
    """A trie of the terms' pieces, so the dictionary's size adds nothing to a search."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        """Takes each name with its concept."""
        self._root = _Branch()
        for name, concept in names:
            self._add(name, concept)
            # The capital of the Turkish dotless ı is I, which folds to another letter.
            if "ı" in name:
                self._add(name.upper(), concept)
                self._add(name.capitalize(), concept)

    def _add(self, name: str, concept: str) -> None:
        branch = self._root
        for piece in _pieces(name.strip()):
            branch = branch.onward.setdefault(piece.key, _Branch())
        branch.concepts[concept] = None

    def mentions(self, text: str) -> Iterator[Mention[str]]:
        """In order of their start. A term inside a longer one counts too."""
        pieces = _pieces(text)
        for first, opening in enumerate(pieces):
            if opening.key not in self._root.onward or _joined(pieces, first, first - 1):
                continue
            branch = self._root
            for last in range(first, len(pieces)):
                piece = pieces[last]
                if piece.key not in branch.onward:
                    break
                branch = branch.onward[piece.key]
                if _joined(pieces, last, last + 1) or text.startswith(_NAME_GOES_ON, piece.end):
                    continue
                for concept in branch.concepts:
                    yield Mention(concept, opening.start, piece.end)

    def outermost(self, text: str) -> list[Mention[str]]:
        """Without terms inside longer ones: a text on the heart rate is not about the heart."""
        found: list[Mention[str]] = []
        for mention in sorted(self.mentions(text), key=lambda span: (span.start, -span.end)):
            last = found[-1] if found else mention
            if mention.end > last.end or (mention.start, mention.end) == (last.start, last.end):
                found.append(mention)
        return found

    def concepts(self, text: str) -> list[str]:
        return list(dict.fromkeys(mention.concept for mention in self.mentions(text)))


def longest_mentions(
    words: Sequence[str], find: Callable[[str], T | None], may_go_on: Callable[[str], bool]
) -> Iterator[Mention[T]]:
    """The longest name wins, so "heart failure" does not also name the heart. Places are words'."""
    start = 0
    while start < len(words):
        longest = None
        for end in range(start + 1, len(words) + 1):
            phrase = " ".join(words[start:end])
            if (concept := find(phrase)) is not None:
                longest = Mention(concept, start, end)
            if not may_go_on(phrase):
                break
        if longest:
            yield longest
        start = longest.end if longest else start + 1


def _pieces(text: str) -> list[_Piece]:
    return [
        _Piece(folded(found[0].strip("\n\u200b")).strip() or " ", found.lastgroup, *found.span())
        for found in _PIECE.finditer(text)
    ]


def _joined(pieces: Sequence[_Piece], inside: int, outside: int) -> bool:
    """Whether a word runs on from a term's outermost piece into its neighbour."""
    if not 0 <= outside < len(pieces):
        return False
    return pieces[outside].kind == "word" and pieces[inside].kind != "unspaced"
