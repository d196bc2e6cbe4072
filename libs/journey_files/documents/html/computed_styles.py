"""How an element's text looks, from its tag, its CSS and what it inherits."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from tinycss2.color3 import RGBA, parse_color

from journey_contracts.rich_text import Script
from journey_files.documents.html.markup import Element, classes_of, tag_of
from journey_files.documents.html.style_sheets import Declarations
from journey_files.documents.html_writer import LITERAL_CLASSES
from journey_files.documents.model import Style

_BY_TAG: dict[str, Declarations] = {
    **{tag: {"font-weight": "bold"} for tag in ("b", "strong")},
    **{tag: {"font-style": "italic"} for tag in ("i", "em", "dfn", "var")},
    **{tag: {"text-decoration": "line-through"} for tag in ("s", "strike")},
    "u": {"text-decoration": "underline"},
    "mark": {"background": "yellow"},
    "pre": {"white-space": "pre"},
    "table": {"white-space": "normal"},
}
_BY_ATTRIBUTE = {"face": "font-family", "color": "color", "bgcolor": "background"}
_SCRIPTS: dict[str, Script] = {"sup": "superscript", "sub": "subscript"}
_CODE_TAGS = {"pre", "code", "kbd", "samp", "tt"}
# The head is not among them: the parser leaves in it a first element that it does not know.
_UNSEEN_TAGS = {
    *("", "title", "script", "style", "template", "noscript", "del", "rp", "xml"),
    *("button", "select", "textarea", "datalist"),
}
# A platform's own style sheet hides these, and it does not come with an export.
_UNSEEN_CLASSES = {
    *("sr-only", "visually-hidden", "accesshide", "screenreader-only", "hidden-readable"),
    *("mathjax_preview", "msocomanchor", "msocomtxt"),
}
_LENGTH = re.compile(r"([+-]?\d*\.?\d+)([a-z%]*)")
_PIXELS = {"px": 1, "": 1, "pt": 4 / 3, "em": 16, "rem": 16, "ex": 8, "%": 0.16}
_LEAST_SHIFT_IN_PIXELS = 2.5
_OFF_THE_PAGE_IN_PIXELS = -999
BLACK = "#000000"
WHITE = "#ffffff"
_CLEAR = "transparent"
_UNKNOWN_GROUND = "unknown"
_PLAIN = Style()


@dataclass(frozen=True, slots=True)
class ComputedStyle:
    style: Style = _PLAIN
    inner_script: Script | None = None
    """A script within a script, as the 2 of P with CO₂ below it."""
    font: str | None = None
    background: str | None = None
    white_space: str = "normal"
    is_struck: bool = False
    is_invisible: bool = False
    has_no_size: bool = False
    is_literal: bool = False
    """Nothing in it is a formula's delimiter, or a sign made by underlining."""

    @property
    def is_seen(self) -> bool:
        return not (self.is_struck or self.is_invisible)

    @property
    def shows_text(self) -> bool:
        colour = self.style.colour or BLACK
        # Black stands also for a colour that is not known, and clear text may show a gradient.
        is_clear = colour == _CLEAR and self.background != _UNKNOWN_GROUND
        is_camouflaged = is_clear or (colour == self.background and colour != BLACK)
        return self.is_seen and not (self.has_no_size or is_camouflaged)


def is_left_out(element: Element, css: Declarations) -> bool:
    """Whether it takes no room on the page, or none where a reader would see it."""
    tag = tag_of(element)
    if tag in _UNSEEN_TAGS or (tag == "dialog" and element.get("open") is None):
        return True
    is_moved_away = css.get("position") in ("absolute", "fixed") and any(
        _pixels(css.get(side, "")) <= _OFF_THE_PAGE_IN_PIXELS for side in ("left", "top")
    )
    return (
        element.get("hidden") is not None
        or css.get("display") == "none"
        or css.get("mso-hide") == "all"
        or css.get("mso-element", "").startswith("comment")
        or css.get("mso-special-character") == "comment"
        or is_moved_away
        or not _UNSEEN_CLASSES.isdisjoint(classes_of(element))
    )


def computed_style(
    element: Element, declared: Declarations, outer: ComputedStyle, is_inline: bool
) -> ComputedStyle:
    tag = tag_of(element)
    if not (declared or element.attrib or tag in _BY_TAG or tag in _SCRIPTS or tag in _CODE_TAGS):
        return outer
    classes = classes_of(element)
    css = {
        **_BY_TAG.get(tag, {}),
        **({"text-decoration": "underline"} if "underline" in classes else {}),
        **{name: value for key, name in _BY_ATTRIBUTE.items() if (value := element.get(key))},
        **{name: value for name, value in declared.items() if value not in ("inherit", "unset")},
    }
    if tag == "a":
        # A link's line and colour are no emphasis.
        css["color"] = "black"
        css["text-decoration"] = css.get("text-decoration", "").replace("underline", "")
    style = _style(css, outer.style, is_page=tag in ("html", "body"))
    inner_script = outer.inner_script
    if script := _SCRIPTS.get(tag) or (_script(css) if is_inline else None):
        if style.script is None:
            style = replace(style, script=script)
        elif _follows_text(element):
            inner_script = script
    visibility = css.get("visibility")
    size = css.get("font-size")
    family = css.get("font-family")
    return ComputedStyle(
        style=style,
        inner_script=inner_script,
        font=family.split(",")[0].strip(" \"'") if family else outer.font,
        background=_background(css) or outer.background,
        white_space=css.get("white-space", outer.white_space),
        is_struck=outer.is_struck or "line-through" in css.get("text-decoration", ""),
        is_invisible=(
            _is_zero(css.get("opacity", ""))
            or (visibility in ("hidden", "collapse") if visibility else outer.is_invisible)
        ),
        has_no_size=_is_zero(size) if size else outer.has_no_size,
        is_literal=outer.is_literal or tag in _CODE_TAGS or not classes.isdisjoint(LITERAL_CLASSES),
    )


def _style(css: Declarations, outer: Style, is_page: bool) -> Style:
    weight = css.get("font-weight")
    slant = css.get("font-style")
    colour = _colour(css["color"]) if "color" in css else outer.colour
    background = None if is_page else _background(css)
    return Style(
        bold=bool(re.fullmatch(r"bold(?:er)?|[6-9]\d\d", weight)) if weight else outer.bold,
        italic=slant.startswith(("italic", "oblique")) if slant else outer.italic,
        underline=outer.underline or "underline" in css.get("text-decoration", ""),
        script=outer.script,
        highlight=None if background == WHITE else background or outer.highlight,
        colour=None if colour == BLACK else colour,
    )


def _script(css: Declarations) -> Script | None:
    alignment = css.get("vertical-align", "")
    if alignment in ("super", "sub"):
        return _SCRIPTS[alignment[:3]]
    rise = _pixels(alignment)
    if css.get("position") == "relative":
        rise += _pixels(css.get("bottom", "")) - _pixels(css.get("top", ""))
    if abs(rise) < _LEAST_SHIFT_IN_PIXELS:
        return None
    return "superscript" if rise > 0 else "subscript"


def _follows_text(element: Element) -> bool:
    """Editors often raise the same text twice over, which makes no script within a script."""
    parent = element.getparent()
    before = element.getprevious()
    return before is not None or (parent is not None and bool((parent.text or "").strip()))


def _pixels(length: str) -> float:
    found = _LENGTH.fullmatch(length)
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0


def _is_zero(length: str) -> bool:
    found = _LENGTH.fullmatch(length)
    return found is not None and float(found[1]) == 0


def _background(css: Declarations) -> str | None:
    value = css.get("background", "")
    parts = re.findall(r"[#\w-]+(?:\([^)]*\)?)?", value)
    if any("(" in part and _colour(part) is None for part in parts):
        return _UNKNOWN_GROUND
    colours = map(_colour, parts)
    return next((colour for colour in colours if colour not in (None, _CLEAR)), None)


@lru_cache(maxsize=256)
def _colour(value: str) -> str | None:
    colour = parse_color("black" if value == "windowtext" else value[:100])
    if not isinstance(colour, RGBA):
        return None
    if colour.alpha == 0:
        return _CLEAR
    channels: tuple[float, ...] = (colour.red, colour.green, colour.blue)
    channels += (colour.alpha,) if colour.alpha < 1 else ()
    return "#" + "".join(f"{round(min(max(channel, 0), 1) * 255):02x}" for channel in channels)
