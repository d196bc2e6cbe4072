"""Word's fields. Most store what they show, and these are the ones that don't."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from journey_files.documents.model import Inline, Style, Text, Unread
from journey_files.documents.office.markup import (
    VALUE,
    Element,
    W,
    attribute,
    is_switched_on,
    whole_number,
)
from journey_files.documents.word.equation_fields import read_equation_field
from journey_files.text.symbols import inserted_symbol

_SYMBOL = re.compile(r'(0x[0-9a-f]{1,4}|\d{1,5})(?:.*\\f\s*"([^"]*)")?', re.IGNORECASE)
_SCRIPT_SWITCHES = {"superscript": r"\s\up(", "subscript": r"\s\do("}


@dataclass
class OpenField:
    start: Element
    style: Style
    font: str | None
    code: list[Text] = field(default_factory=list)
    is_in_code: bool = True
    has_result: bool = False


class Fields:
    """Those that are open. One may hold others, and run over several paragraphs."""

    def __init__(self, numbers: Iterator[int]) -> None:
        """`numbers` are those that AUTONUM fields count through."""
        self._open: list[OpenField] = []
        self._in_code: list[OpenField] = []
        self._numbers = numbers

    def begin(self, begun: OpenField) -> None:
        self._open.append(begun)
        self._in_code.append(begun)

    def separate(self) -> None:
        if self._open and self._open[-1].is_in_code:
            self._in_code.pop().is_in_code = False

    def end(self) -> list[Inline]:
        """What the field shows and has not stored."""
        self.separate()
        if not self._open:
            return []
        ended = self._open.pop()
        return [] if ended.has_result else self._computed(ended)

    def add_code(self, code: list[Inline]) -> None:
        if self._in_code:
            self._in_code[-1].code += [part for part in code if isinstance(part, Text)]

    def passing(self, content: list[Inline]) -> list[Inline]:
        """What stands inside a field's code does not show."""
        if self._in_code:
            self.add_code(content)
            return []
        if content and self._open:
            self._open[-1].has_result = True
        return content

    def withhold(self) -> None:
        """A result that is struck or hidden is not worked out anew."""
        if self._open and not self._in_code:
            self._open[-1].has_result = True

    def end_paragraph(self) -> None:
        """A code that is never closed must not swallow the rest of the file."""
        while self._in_code:
            self._in_code.pop().is_in_code = False

    def _computed(self, ended: OpenField) -> list[Inline]:
        code = "".join(part.text for part in ended.code).strip()
        name = re.split(r"[\s\\]", code, maxsplit=1)[0].upper()
        argument = code[len(name) :].strip()
        text = ""
        match name:
            case "EQ":
                return read_equation_field("".join(map(_with_script, ended.code)).strip()[2:])
            case "SYMBOL" if found := _SYMBOL.match(argument):
                number = int(found[1], 16 if "x" in found[1].lower() else 10)
                text = inserted_symbol(f"{number:02X}", found[2] or ended.font)
            case "AUTONUM" | "AUTONUMLGL":
                text = f"{next(self._numbers)}."
            case "FORMCHECKBOX":
                text = "☒" if _is_checked(ended.start) else "☐"
            case "FORMDROPDOWN":
                text = _chosen(ended.start)
            case "MACROBUTTON":
                text = argument.partition(" ")[2]
            case "LISTNUM" | "AUTONUMOUT" | "SEQ" if "\\h" not in argument:
                return [Unread("A number that Word works out when it opens the file is missing.")]
            case "ADVANCE" if re.search(r"\\[ud]", argument):
                return [Unread("Text that a field raises or lowers is read as level text.")]
        return [Text(text, ended.style)] if text else []


def _with_script(code: Text) -> str:
    switch = _SCRIPT_SWITCHES.get(code.style.script or "")
    has_syntax = re.search(r"[\\(),;]", code.text)
    return f"{switch}{code.text})" if switch and not has_syntax else code.text


def _is_checked(start: Element) -> bool:
    box = f"{W}ffData/{W}checkBox/{W}"
    checked = start.find(box + "checked")
    return is_switched_on(start.find(box + "default") if checked is None else checked)


def _chosen(start: Element) -> str:
    entries = start.findall(f"{W}ffData/{W}ddList/{W}listEntry")
    index = whole_number(attribute(start, f"{W}ffData/{W}ddList/{W}result", VALUE))
    return entries[index].get(VALUE, "") if 0 <= index < len(entries) else ""
