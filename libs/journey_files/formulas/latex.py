"""LaTeX becomes MathML that holds only known elements and attributes.

latex2mathml passes over what it does not understand, so its input and its output are checked.
"""

import html
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element as Converted

from lxml import etree

from journey_contracts.rich_text import LONGEST_FORMULA

Element = etree._Element

DEEPEST_NESTING = 20
TOO_DEEP = "The formula is nested too deeply."
_DEEPEST_ELEMENT = 4 * DEEPEST_NESTING
_UNPAIRED = "The formula's braces { } are not in pairs."
_INCOMPLETE = "The formula is incomplete: look at its fractions, powers, \\left and \\right."

_TOKEN = re.compile(r"\\(?:begin|end) ?\{[^{}]*\}|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_CHARACTER_CODE = re.compile(r"&#x[0-9A-Fa-f]{1,6};")
_TEXT_COMMANDS = {
    *(r"\text", r"\textrm", r"\textnormal", r"\textup", r"\textsf", r"\texttt", r"\textmd"),
    *(r"\textbf", r"\textit", r"\emph", r"\mbox", r"\hbox"),
}
# Macros can grow without bound, and the others hide, move or link their content.
_REFUSED = {
    *(r"\def", r"\newcommand", r"\newenvironment", r"\DeclareMathOperator", r"\unicode"),
    *(r"\href", r"\class", r"\style", r"\verb", r"\sout", r"\rule", r"\genfrac"),
}
_SYNONYMS = {
    # To LaTeX these begin a comment or name a parameter, which no one means in a question.
    **{"%": r"\%", "#": r"\#", "$": r"\$"},
    **{r"\sim": "∼", r"\textmu": "µ", r"\micro": "µ", r"\textdegree": "°", r"\celsius": "°C"},
    **{r"\textless": "<", r"\textgreater": ">", r"\textpm": "±", r"\permil": "‰", r"\AA": "Å"},
    **{r"\textsuperscript": "^", r"\textsubscript": "_", r"\nolimits": "", r"\/": ""},
    **{r"\textbackslash": r"\backslash", r"\textasciitilde": "∼", r"\newline": r"\\"},
    **{r"\textasciicircum": r"\text{&#x5E;}"},
    # With no space, one upright letter would come out in italics.
    r"\mathrm": r"\mathrm ",
}
_IN_TEXT = {
    **{r"\textbackslash": "\\", r"\textasciitilde": "~", r"\textasciicircum": "^"},
    **{r"\textless": "<", r"\textgreater": ">", r"\textmu": "µ", r"\textdegree": "°"},
    **dict.fromkeys(("~", r"\,", r"\;", r"\:", r"\quad", r"\\"), " "),
    **dict.fromkeys(("{", "}", r"\!"), ""),
}
_MATRICES = ("matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "smallmatrix")
_ENVIRONMENTS = {
    **{name: name for name in (*_MATRICES, "array", "cases")},
    **dict.fromkeys(("align", "aligned", "split", "eqnarray"), "align*"),
    **dict.fromkeys(("gather", "gathered", "multline", "equation", "displaymath"), "matrix"),
    "dcases": "cases",
}

_TOKENS = {"mi", "mn", "mo", "mtext"}
_CONTAINERS = {"mrow", "mstyle", "msqrt", "mphantom", "menclose", "mtable", "mtr", "mtd", "mspace"}
PARTS = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_LENGTH = r"\d(?:\.\d{1,4})?(?:em|ex|pt|px|mm)?"
_ATTRIBUTES = {
    **dict.fromkeys(("stretchy", "fence", "accent", "displaystyle", "movablelimits"), "true|false"),
    **dict.fromkeys(("width", "minsize", "maxsize", "linethickness"), _LENGTH),
    "mathvariant": "normal|bold|italic|bold-italic|double-struck|script|fraktur",
    "form": "prefix|infix|postfix",
    "columnalign": "left|center|right",
    "notation": "box|updiagonalstrike|downdiagonalstrike|updiagonalstrike downdiagonalstrike",
}
_NEGATION = "\u29f8"


class UnreadableFormula(ValueError):
    """Its message is a sentence for the formula's author."""


def parse_latex(latex: str) -> Element:
    """An `mrow`, in no namespace."""
    from latex2mathml.converter import convert_to_element

    if len(latex) > LONGEST_FORMULA:
        raise UnreadableFormula(f"A formula can have at most {LONGEST_FORMULA:,} characters.")
    if _NOT_TEXT.search(latex):
        raise UnreadableFormula("The formula has a character that is not text.")
    prepared = _prepared(" ".join(latex.split()))
    if not prepared.strip():
        raise UnreadableFormula("The formula is empty.")
    try:
        converted = convert_to_element(prepared)
    except RecursionError:
        raise UnreadableFormula(TOO_DEEP) from None
    except Exception:  # its own errors share no class, and it lets built-in ones through
        raise UnreadableFormula(_INCOMPLETE) from None
    return _checked(converted[0], 0)


def _prepared(latex: str) -> str:
    tokens = iter(_TOKEN.findall(latex))
    written: list[str] = []
    closers: list[str] = []
    has_lines = False
    ampersands = []
    for token in tokens:
        if token in _REFUSED or token == "\\":
            raise _unknown(token)
        if token in _TEXT_COMMANDS:
            token = _text(token, tokens)
        elif token.startswith((r"\begin", r"\end")) and token.endswith("}"):
            token = _environment(token, closers)
        elif token == "{":
            closers.append("}")
        elif token == "}" and (not closers or closers.pop() != "}"):
            raise UnreadableFormula(_UNPAIRED)
        elif token == "&" and not closers:
            ampersands.append(len(written))
        if len(closers) > DEEPEST_NESTING:
            raise UnreadableFormula(TOO_DEEP)
        written.append(_SYNONYMS.get(token, token))
        has_lines = has_lines or (written[-1] == r"\\" and not closers)
    if closers:
        raise UnreadableFormula(_UNPAIRED if closers[-1] == "}" else _unended(closers[-1]))
    if has_lines:
        return rf"\begin{{align*}}{''.join(written)} \end{{align*}}"
    for position in ampersands:
        written[position] = r"\&"
    return "".join(written)


def _environment(token: str, closers: list[str]) -> str:
    name = token.partition("{")[2].rstrip("*}")
    if name not in _ENVIRONMENTS:
        raise _unknown(token)
    if token.startswith(r"\begin"):
        closers.append(name)
        return rf"{{\begin{{{_ENVIRONMENTS[name]}}}"
    if not closers or closers.pop() != name:
        raise UnreadableFormula(_unended(name))
    return rf"\end{{{_ENVIRONMENTS[name]}}}}}"


def _unended(name: str) -> str:
    return rf"The formula's \begin{{{name}}} and \end{{{name}}} are not in pairs."


def _text(command: str, tokens: Iterator[str]) -> str:
    """Each character goes as its code, since latex2mathml knows no escapes in text."""
    if next((token for token in tokens if token != " "), "") != "{":
        raise UnreadableFormula(f"{command} needs its words in braces.")
    inside = []
    depth = 1
    for token in tokens:
        depth += {"{": 1, "}": -1}.get(token, 0)
        if not depth:
            break
        inside.append(token)
    else:
        raise UnreadableFormula(_UNPAIRED)
    written = ""
    is_math = False
    for before, token in pairwise(["", *inside]):
        if token == " " and before[1:].isalpha() and not is_math:
            continue  # it only ends a command's name
        if token == "$" and inside.count("$") % 2 == 0:
            is_math = not is_math
            written += "}" if is_math else command + "{"
        elif is_math:
            written += _in_math(token)
        else:
            written += "".join(f"&#x{ord(character):X};" for character in _in_text(token))
    return f"{{{command}{{{written}}}}}"


def _in_math(token: str) -> str:
    if token in _REFUSED:
        raise _unknown(token)
    return _SYNONYMS.get(token, token)


def _in_text(token: str) -> str:
    from latex2mathml.symbols_parser import convert_symbol

    if token in _IN_TEXT:
        return _IN_TEXT[token]
    if not token[1:].isalpha():
        return token[-1]
    if code := convert_symbol(token):
        return chr(int(code, 16))
    raise _unknown(token)


def _unknown(command: str) -> UnreadableFormula:
    return UnreadableFormula(f"The formula has {command[:40]}, which is not understood.")


def _checked(converted: Converted, depth: int) -> Element:
    if depth > _DEEPEST_ELEMENT:
        raise UnreadableFormula(TOO_DEEP)
    tag = converted.tag
    element = etree.Element(tag if tag in _TOKENS | _CONTAINERS or tag in PARTS else "mrow")
    for name, value in converted.attrib.items():
        allowed = name in _ATTRIBUTES and re.fullmatch(_ATTRIBUTES[name], value)
        if allowed and element.tag != "mrow":
            element.set(name, value)
    if tag in _TOKENS and len(converted) == 0:
        _fill(element, converted.text or "")
        return element
    if tag in _TOKENS:
        element = etree.Element("mrow")
    if converted.get("linebreak"):
        element = etree.Element("mtext")
        element.text = ";\xa0"
    children = _negated([_checked(child, depth + 1) for child in converted])
    element.extend(children if tag in PARTS else _spaced(children))
    if tag in PARTS:
        _count_parts(element)
    return element


def _fill(token: Element, text: str) -> None:
    if text.startswith("\\"):
        # A delimiter after \big is left as it was written.
        if token.tag == "mi" or len(text) == 1:
            raise _unknown(text)
        text = _in_text(text)
    text = _CHARACTER_CODE.sub(lambda code: html.unescape(code[0]), text)
    if token.tag == "mtext":
        text = text.replace(" ", "\xa0")
    elif token.tag == "mi" and re.fullmatch(r"\.\d+", text):
        token.tag = "mn"
    elif token.tag == "mi" and len(text) == 1 and unicodedata.category(text) == "Sm":
        token.tag = "mo"
    token.text = text


def _negated(elements: list[Element]) -> Iterator[Element]:
    r"""\not strikes the sign that follows it."""
    strikes = False
    for element in elements:
        if len(element) == 1 and element[0].text == _NEGATION:
            strikes = True
            continue
        if strikes and not element.text:
            raise _unknown(r"\not")
        if strikes:
            element.text = unicodedata.normalize("NFC", f"{element.text}\u0338")
        strikes = False
        yield element


def _spaced(elements: Iterable[Element]) -> Iterator[Element]:
    """A browser would set "ln 2" as ln2."""
    follows_function = False
    for element in elements:
        if follows_function and element.tag in ("mi", "mn"):
            yield etree.Element("mspace", width="0.167em")
        yield element
        name = element.text or ""
        follows_function = element.tag == "mi" and len(name) > 1 and name.isalpha()


def _count_parts(element: Element) -> None:
    extra = len(element) - PARTS[element.tag]
    if extra > 0 and element[0].tag == "mo":
        # The brackets of a binomial come apart from it.
        base = etree.Element("mrow")
        base.extend(list(element)[: extra + 1])
        element.insert(0, base)
    elif extra or any(part.text == "}" and part.tag == "mi" for part in element):
        raise UnreadableFormula(_INCOMPLETE)
