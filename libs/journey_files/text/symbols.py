"""Where the page shows another character than the one stored: "m" in Symbol is µ."""

import re
import unicodedata
from functools import cache

from journey_files.text.characters import UNKNOWN

_FAMILIES = re.compile(r"(symbol|webdings|wingdings ?[23]?)(?:mt|-regular|,\w+)?", re.IGNORECASE)
_MONOSPACE = re.compile(r"courier|consolas|menlo|monaco|\bmono\b|\bcode\b|console", re.IGNORECASE)
_PRIVATE_PAGE = 0xF000
# Wingdings has many shapes of arrow, which few fonts can show and no one would search for.
_PLAIN_ARROWS = {"LEFTWARDS": "←", "RIGHTWARDS": "→", "UPWARDS": "↑", "DOWNWARDS": "↓"}
_UNDERLINED_SIGNS = {"<": "≤", ">": "≥", "+": "±", "＜": "≤", "＞": "≥", "＋": "±"}


def as_underlined(stretch: str) -> str:
    """Typists make ≤, ≥ and ± by underlining <, > and +.

    `stretch` is all that one unbroken line runs under. If it has more than the sign, the line is
    emphasis, and the text comes back as it was.
    """
    sign = stretch.strip()
    return stretch.replace(sign, _UNDERLINED_SIGNS.get(sign, sign))


def symbol_family(font: str | None) -> str | None:
    found = _FAMILIES.fullmatch(font or "")
    return re.sub(r" ?(\d)", r" \1", found[1].capitalize()) if found else None


def is_monospace(font: str | None) -> bool:
    """Office has no mark for code, so its font tells."""
    return bool(font and _MONOSPACE.search(font))


def as_drawn(text: str, font: str | None) -> str:
    """Text as it looks in the font."""
    family = symbol_family(font)
    return text.translate(_drawings(family)) if family else text


def private_as_drawn(text: str, font: str | None) -> str:
    """The same, for a font that draws only the private codes that Insert Symbol writes."""
    return re.sub("[\uf020-\uf0ff]+", lambda found: as_drawn(found[0], font), text)


def inserted_symbol(code: str, font: str | None) -> str:
    """What Word's Insert Symbol stores as a font and a hexadecimal code."""
    number = int(code, 16) if re.fullmatch("[0-9A-Fa-f]{2,5}", code) else ord(UNKNOWN)
    if number <= 0xFF and symbol_family(font):
        number += _PRIVATE_PAGE
    return as_drawn(chr(number), font)


@cache
def _drawings(family: str) -> dict[int, str]:
    from mammoth.docx.dingbats import dingbats

    drawings = {code: chr(drawn) for (font, code), drawn in dingbats.items() if font == family}
    if family == "Symbol":
        drawings[ord("m")] = "µ"
    else:
        for code, drawn in drawings.items():
            name = unicodedata.name(drawn, "").split()
            ways = [_PLAIN_ARROWS[word] for word in name if word in _PLAIN_ARROWS]
            if "ARROW" in name and len(ways) == 1:
                drawings[code] = ways[0]
    private = {_PRIVATE_PAGE + code: drawn for code, drawn in drawings.items()}
    if family == "Symbol":
        # A real µ that was given the font by accident would otherwise read as ∝.
        del drawings[ord("µ")]
    return drawings | private
