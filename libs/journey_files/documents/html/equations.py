"""Formulas in the many ways that pages and platforms write them."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qs, unquote

from lxml import etree

from journey_files.documents.html.clipboard import WORD_EQUATION, from_word_equation
from journey_files.documents.html.markup import Element, classes_of, tag_of, text_in
from journey_files.documents.model import Inline, Text, Unread
from journey_files.formulas import UnreadableFormula, formula, formula_from_mathml

# A lone dollar sign is money. No content runs past the next opening, so the search is linear.
_DELIMITED = re.compile(
    r"""(?<!\\) \\\( (?P<inline> (?:[^\\] | \\[^()])+ ) \\\)
    | (?<!\\) \\\[ (?P<display> (?:[^\\] | \\[^\[\]])+ ) \\\]
    | (?<![$\\]) \$\$ (?P<dollars> (?:[^$\\] | \\. | \$(?!\$))+ ) \$\$ (?!\$)
    | (?P<wiris> «math\b (?:[^«] | «(?!/?math\b))+ «/math» )""",
    re.VERBOSE | re.DOTALL,
)
_SIGN_OF_MATH = re.compile(r"[\\^_=+<>/]")
_WORDS = re.compile(r"[^\W\d_]{2,}[,;.]? [^\W\d_]{2,}|^[\s,;–-]*$|^ (?:or|and|to|vs\.?) $")
# WIRIS keeps its MathML from Moodle's filters by writing it with these.
_WIRIS_SIGNS = str.maketrans("«»¨§`", "<>\"&'")
_TYPESET_CLASSES = {"katex", "mwe-math-element", "mathjax", "mathjax_chtml", "mathjax_svg"}
_IMAGE_CLASSES = {"equation_image", "texrender", "wirisformula", "latex", "tex"}
_CANVAS_ADDRESS = re.compile(r"/equation_images/([^?]+)")
_CODECOGS_ADDRESS = re.compile(r"latex\.codecogs\.com/\w+\.\w+\?(.+)")
_CODECOGS_SETTINGS = re.compile(r"\\(?:inline|dpi\{\d+\}|bg[_{]\w+\}?|fn_\w+)")
_UNREAD_IMAGE = "An equation is only a picture, which is not in the file."


def from_latex(latex: str) -> list[Inline]:
    """One that can't be read stays as it was written."""
    try:
        return [formula(latex)]
    except UnreadableFormula as fault:
        return [Text(" ".join(latex.split())), Unread(f"A formula was left as LaTeX. {fault}")]


def from_mathml(math: Element) -> list[Inline]:
    try:
        return [formula_from_mathml(math)]
    except UnreadableFormula as fault:
        if not text_in(math).strip():
            return []
        return [Unread(f"A formula was left out. {fault}")]


def delimited(text: str) -> Iterator[tuple[int, int, list[Inline]]]:
    """Each formula that MathJax or WIRIS would find in the text, after its start and its end."""
    for found in _DELIMITED.finditer(text):
        inside = found[found.lastgroup or 0]
        if found["wiris"]:
            yield found.start(), found.end(), _from_markup(inside)
        elif found["inline"] or _SIGN_OF_MATH.search(inside) or not _WORDS.search(inside):
            yield found.start(), found.end(), from_latex(inside)


def formula_in(element: Element) -> list[Inline] | None:
    """None if the element is no formula."""
    tag = tag_of(element)
    if tag == "math":
        return from_mathml(element)
    if markup := element.get(WORD_EQUATION):
        return from_word_equation(markup)
    if tag == "img":
        return _from_image(element)
    if _is_tex_script(element):
        return from_latex(text_in(element))
    if tag != "mjx-container" and _TYPESET_CLASSES.isdisjoint(classes_of(element)):
        return None
    # A saved page has the typeset glyphs beside the formula's source.
    parent = element.getparent()
    is_wrapped = parent is not None and "display" in parent.get("class", "").lower()
    if _is_tex_script((parent if parent is not None and is_wrapped else element).getnext()):
        return []
    if (math := next(element.iter("{*}math"), None)) is not None:
        return from_mathml(math)
    if markup := element.get("data-mathml"):
        return _from_markup(markup)
    return [Unread("A formula was saved only as a drawing.")] if tag == "mjx-container" else None


def _is_tex_script(element: Element | None) -> bool:
    if element is None or tag_of(element) != "script":
        return False
    return element.get("type", "").startswith("math/tex")


def _from_image(image: Element) -> list[Inline] | None:
    address = image.get("src", "")
    query = {} if address.startswith("data:") else parse_qs(address.partition("?")[2])
    if latex := image.get("data-equation-content") or image.get("data-latex"):
        return from_latex(latex)
    if markup := image.get("data-mathml") or query.get("mml", [""])[0]:
        return _from_markup(markup)
    if latex := _latex_in_address(address, query):
        return from_latex(latex)
    classes = classes_of(image)
    alt = image.get("alt", "")
    is_equation = alt.startswith("LaTeX:") or "/filter/tex/" in address
    if "wirisformula" in classes or not (is_equation or classes & _IMAGE_CLASSES):
        return None
    latex = alt.removeprefix("LaTeX:").strip() or image.get("title")
    return from_latex(latex) if latex else [Unread(_UNREAD_IMAGE)]


def _latex_in_address(address: str, query: dict[str, list[str]]) -> str | None:
    if address.startswith("data:"):
        return None
    if (canvas := _CANVAS_ADDRESS.search(address)) is not None:
        return unquote(unquote(canvas[1]))
    if (codecogs := _CODECOGS_ADDRESS.search(address)) is not None:
        latex = unquote(codecogs[1]).replace("&space;", " ").replace("&plus;", "+")
        return _CODECOGS_SETTINGS.sub("", latex)
    name = "chl" if query.get("cht") == ["tx"] else "latex"
    return query[name][0] if name in query else None


def _from_markup(markup: str) -> list[Inline]:
    if markup.lstrip().startswith("«"):
        markup = markup.translate(_WIRIS_SIGNS)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(f"<p>{markup}</p>".encode(errors="replace"), parser)
    for element in root.iter():
        if tag_of(element) == "math":
            return from_mathml(element)
    return [Unread("A formula was left out, as it is damaged.")]
