"""Where a text names a dictionary's concepts: whole words, any case, any script, exact forms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from journey_extract.chunk_graph.dictionary import Dictionary
from journey_extract.chunk_graph.words import UNSPACED, folded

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


class Mention(NamedTuple):
    concept: str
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

    def __init__(self, dictionary: Dictionary) -> None:
        self._root = _Branch()
        for entry in dictionary.concepts:
            for name in entry.names:
                self._add(name, entry.concept_id)
                # The capital of the Turkish dotless ı is I, which folds to another letter.
                if "ı" in name:
                    self._add(name.upper(), entry.concept_id)
                    self._add(name.capitalize(), entry.concept_id)

    def _add(self, name: str, concept: str) -> None:
        branch = self._root
        for piece in _pieces(name.strip()):
            branch = branch.onward.setdefault(piece.key, _Branch())
        branch.concepts[concept] = None

    def mentions(self, text: str) -> Iterator[Mention]:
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

    def outermost(self, text: str) -> list[Mention]:
        """Without terms inside longer ones: a text on the heart rate is not about the heart."""
        found: list[Mention] = []
        for mention in sorted(self.mentions(text), key=lambda each: (each.start, -each.end)):
            if not found or mention.end > found[-1].end or mention[1:] == found[-1][1:]:
                found.append(mention)
        return found

    def concepts(self, text: str) -> list[str]:
        return list(dict.fromkeys(mention.concept for mention in self.mentions(text)))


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
