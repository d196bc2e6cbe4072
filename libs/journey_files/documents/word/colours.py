"""The colours of Word's text and of what lies behind it, as six hexadecimal digits."""

import colorsys
import re
from collections.abc import Iterable, Mapping

from journey_files.documents.office.markup import A, Element, name_of

WHITE = "FFFFFF"
BLACK = "000000"
MARKERS = {
    **{"black": BLACK, "white": WHITE, "darkGray": "808080", "lightGray": "C0C0C0"},
    **{"red": "FF0000", "green": "00FF00", "blue": "0000FF"},
    **{"yellow": "FFFF00", "cyan": "00FFFF", "magenta": "FF00FF"},
    **{"darkRed": "800000", "darkGreen": "008000", "darkBlue": "000080"},
    **{"darkYellow": "808000", "darkCyan": "008080", "darkMagenta": "800080"},
}
_THEME_NAMES = {
    **{"text1": "dk1", "dark1": "dk1", "text2": "dk2", "dark2": "dk2"},
    **{"background1": "lt1", "light1": "lt1", "background2": "lt2", "light2": "lt2"},
    **{"hyperlink": "hlink", "followedHyperlink": "folHlink"},
}
_SIX_DIGITS = re.compile("[0-9A-F]{6}")
# Of 255. Text pasted from a web page is often dark grey on a ground that is nearly white.
_LEAST_SEEN_DIFFERENCE = 12
_LIGHTEST_BLACK = 68


class Palette:
    def __init__(self, theme: Element | None) -> None:
        self._theme = {"dk1": BLACK, "lt1": WHITE}
        for entry in [] if theme is None else theme.findall(f".//{A}clrScheme/*"):
            for colour in entry:
                self._theme[name_of(entry)] = colour.get("lastClr") or colour.get("val", "")

    def of_text(self, colour: Mapping[str, str]) -> str | None:
        """From the attributes of `color`. None where Word chooses one that shows."""
        return self._resolved(*map(colour.get, ("val", "themeColor", "themeTint", "themeShade")))

    def of_shading(self, shading: Mapping[str, str]) -> str | None:
        """From the attributes of `shd`. None where it is clear."""
        pattern = shading.get("val", "clear")
        if pattern == "nil":
            return None
        names = ("fill", "themeFill", "themeFillTint", "themeFillShade")
        fill = self._resolved(*map(shading.get, names))
        if not (dots := re.fullmatch(r"solid|pct(\d\d?)", pattern)):
            return fill
        share = int(dots[1] or 100) / 100
        ink = self.of_text({**shading, "val": shading.get("color", "")}) or BLACK
        pairs = zip(bytes.fromhex(ink), bytes.fromhex(fill or WHITE), strict=True)
        return _hexadecimal(share * over + (1 - share) * under for over, under in pairs)

    def _resolved(
        self, stored: str | None, name: str | None, tint: str | None, shade: str | None
    ) -> str | None:
        themed = self._theme.get(_THEME_NAMES.get(name or "", name or ""), "").upper()
        if not _SIX_DIGITS.fullmatch(themed):
            stored = (stored or "").removeprefix("#").upper()
            return stored if _SIX_DIGITS.fullmatch(stored) else None
        if not (tint or shade):
            return themed
        red, green, blue = (channel / 255 for channel in bytes.fromhex(themed))
        hue, lightness, saturation = colorsys.rgb_to_hls(red, green, blue)
        share = int(tint or shade or "", 16) / 255
        lightness = lightness * share + (1 - share if tint else 0)
        channels = colorsys.hls_to_rgb(hue, lightness, saturation)
        return _hexadecimal(255 * channel for channel in channels)


def _hexadecimal(channels: Iterable[float]) -> str:
    return bytes(map(round, channels)).hex().upper()


def look_alike(first: str, second: str) -> bool:
    pairs = zip(bytes.fromhex(first), bytes.fromhex(second), strict=True)
    return all(abs(channel - other) < _LEAST_SEEN_DIFFERENCE for channel, other in pairs)


def looks_black(colour: str) -> bool:
    return max(bytes.fromhex(colour)) <= _LIGHTEST_BLACK
