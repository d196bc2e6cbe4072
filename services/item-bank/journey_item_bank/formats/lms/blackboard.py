"""Blackboard's upload: a line for each question, with tabs between its fields."""

import re
from collections.abc import Sequence

from journey_files.documents.model import Block
from journey_item_bank.formats.entries import EntryDraft, ItemFile
from journey_item_bank.formats.lms.item_html import Html, typed_html

_OTHER_TYPES = {
    **{"MA": "multiple answers", "ESS": "essay", "ORD": "ordering", "MAT": "matching"},
    **{"FIB": "fill in the blank", "FIB_PLUS": "fill in the blanks", "NUM": "numerical"},
    **{"FIL": "file response", "SR": "short answer", "OP": "opinion scale"},
    **{"JUMBLED_SENTENCE": "jumbled sentence", "QUIZ_BOWL": "quiz bowl"},
}
_ROW = re.compile(rf'(?i)\s*"?(?:MC|TF|{"|".join(_OTHER_TYPES)})"? *\t')
_ROWS_TO_LOOK_AT = 20


def is_upload(text: str) -> bool:
    """A table with a column of types has headings above it."""
    rows = text.strip().split("\n", _ROWS_TO_LOOK_AT)[:_ROWS_TO_LOOK_AT]
    return bool(_ROW.match(rows[0])) or any(
        _ROW.match(row) and re.search(r"(?i)\tincorrect\b", row) for row in rows
    )


def read(text: str, file: ItemFile) -> None:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not line.strip():
            continue
        draft = EntryDraft(file, f"line {number}")
        kind, *fields = _fields(line)
        if kind.upper() in _OTHER_TYPES:
            file.skip_type(None, draft.place, _OTHER_TYPES[kind.upper()])
        elif fault := _read_question(kind.upper(), fields, draft):
            file.skip(None, draft.place, fault)
        else:
            draft.finish()


def _fields(line: str) -> list[str]:
    """Excel puts quotation marks around a field with a comma, and pads short rows with tabs."""
    return [
        field[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', field) else field
        for field in map(str.strip, line.strip().split("\t"))
    ]


def _shown(text: str) -> list[Block]:
    return Html(typed_html(text), lambda _: None).blocks()


def _read_question(kind: str, fields: Sequence[str], draft: EntryDraft) -> str | None:
    """Returns why it can't be read, if it can't."""
    if kind not in ("MC", "TF") or not fields:
        return "It does not begin with a question's type, such as MC, and a tab."
    stem, *answers = fields
    draft.stem = _shown(stem)
    if kind == "TF":
        truth = "".join(answers).casefold()
        for option in ("True", "False"):
            draft.add_option(option, option.casefold() == truth)
        return None
    pairs = list(zip(answers[::2], answers[1::2], strict=False))
    pairs = [(option, verdict.casefold()) for option, verdict in pairs if option or verdict]
    if len(answers) % 2 or any(verdict not in ("correct", "incorrect") for _, verdict in pairs):
        return "Each of its options must be followed by a tab and “correct” or “incorrect”."
    for option, verdict in pairs:
        if option or verdict == "correct":
            draft.add_option(_shown(option), verdict == "correct")
    return None
