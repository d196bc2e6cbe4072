"""Superscripts and subscripts in plain text."""

import re

_RAISED = dict(zip("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ", strict=True))
_LOWERED = dict(zip("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎", strict=True))
_REFERENCES = re.compile(r"[\d–-]+(?:, ?[\d–-]+)+ ?")
# Raised for looks alone: 1st, Lasix®.
_RAISED_BY_CUSTOM = re.compile(r"st|nd|rd|th|TM|[®™©°*∗†‡§′'’,.]+")


def raised(text: str) -> str:
    """A superscript: 10⁹ where Unicode has the characters, else e^(-kt)."""
    if text in ("∘", "◦"):
        return "°"
    if _RAISED_BY_CUSTOM.fullmatch(text.strip()):
        return text
    if _REFERENCES.fullmatch(text):
        return ",".join(map(raised, text.split(",")))
    return _shifted(text, _RAISED, "^")


def lowered(text: str) -> str:
    """A subscript: CO₂ where Unicode has the characters, else V_max."""
    return _shifted(text, _LOWERED, "_")


def _shifted(text: str, forms: dict[str, str], sign: str) -> str:
    core = text.strip()
    if not core:
        return text
    if all(character in forms for character in core):
        shifted = "".join(forms[character] for character in core)
    else:
        shifted = sign + (core if core.isalnum() or len(core) == 1 else f"({core})")
    return text.replace(core, shifted)
