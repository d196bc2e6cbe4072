"""Joining lines: is the hyphen at a line's end the author's or the typesetter's?"""

import re
from collections.abc import Iterable

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(?<!\S)\S+[-\xad]\n\S+")
_STEM = re.compile(r"[\w-]+$")
_LINK = re.compile(r"(?:https?:|www\.)\S*[/.:=_?&-]$")
_HYPHENS = ("-", "\u2010")
_LONGEST_WORD = 300
# These are nearly always written with a hyphen.
_FIRST_HALVES = {
    *("alpha", "beta", "gamma", "self", "well", "first", "second", "third", "half"),
    *("high", "low", "long", "short", "left", "right", "non"),
}
_SECOND_HALVES = {
    *("acting", "associated", "based", "binding", "bound", "containing", "converting", "derived"),
    *("dependent", "free", "gated", "induced", "like", "limiting", "linked", "mediated"),
    *("producing", "related", "releasing", "resistant", "secreting", "selective", "sensitive"),
    *("soluble", "sparing", "specific", "stimulated", "stimulating"),
}
_PREFIXES = {
    *("anti", "de", "dis", "hyper", "hypo", "in", "inter", "intra", "mis", "over", "pre", "re"),
    *("sub", "un", "under"),
}


class Dehyphenator:
    """The document's own words are the dictionary."""

    def __init__(self, lines: Iterable[str]) -> None:
        unbroken = _BROKEN.sub(" ", "\n".join(lines).lower())
        self._words = set(_WORD.findall(unbroken))

    def join(self, lines: Iterable[str]) -> str:
        parts: list[str] = []
        for line in filter(None, map(str.strip, lines)):
            if parts:
                parts[-1] = self._ending(parts[-1], line)
            parts.append(line)
        return "".join(parts)

    def _ending(self, line: str, following: str) -> str:
        last_word = line[-_LONGEST_WORD:].rpartition(" ")[2]
        if line.endswith("\xad"):
            return line[:-1]
        if _LINK.search(last_word) and not (line[-1] == "." and following[0].isupper()):
            return line
        if len(last_word) > 1 and line.endswith(("/", "–", "—", "@")):
            return line
        stem = _STEM.search(last_word[-60:-1])
        rest = _WORD.match(following)
        if not (line.endswith(_HYPHENS) and stem and rest):
            return line + " "
        if rest[0] in ("and", "or") and (stem[0] + rest[0]).lower() not in self._words:
            return line + " "  # pre- and post-operative
        return line if self._is_compound(stem[0], rest[0]) else line[:-1]

    def _is_compound(self, stem: str, rest: str) -> bool:
        if not (stem[-1].isalpha() and rest[0].isalpha()):
            return True
        if f"{stem}-{rest}".lower() in self._words:
            return True
        if (stem + rest).lower() in self._words:
            return False
        first = stem.rpartition("-")[2]
        second = rest.partition("-")[0]
        if len(first) == 1 or first.isupper() != second.isupper() or second.istitle():
            return True
        first, second = map(str.lower, (first, second))
        if first in _PREFIXES:
            return False
        if second in _SECOND_HALVES or (first in _FIRST_HALVES and len(second) > 3):
            return True
        return all(len(half) > 3 and half in self._words for half in (first, second))
