"""A report as PDF. Its blocks reach Typst as data, so nothing in them is read as markup."""

import json
import re
from importlib.resources import files
from typing import Any

import typst

from journey_insights.reports import blocks

_FONTS = ("fontpkg_lora", "fontpkg_source_sans_3")
# A word that is wider than its column must still break.
_LONG_WORD = re.compile(r"\S{24,}")
_RUN_OF_LETTERS = re.compile(r"(\w{12})(?=\w)")


def as_pdf(document: blocks.ReportDocument) -> bytes:
    data = {
        "title": blocks.printable(document.title),
        "author": blocks.printable(document.author),
        "footer": blocks.printable(document.footer),
        "colours": {"navy": blocks.NAVY, "muted": blocks.GREY, "rule": blocks.RULE, **blocks.TONES},
        "blocks": [_block(block) for block in document.blocks],
    }
    fonts: list[Any] = [str(files(package)) for package in _FONTS]
    return typst.compile(
        files(__package__).joinpath("report.typ").read_bytes(),
        font_paths=fonts,
        sys_inputs={"report": json.dumps(data)},
        timestamp=int(document.issued_at.timestamp()),
    )


def _block(block: blocks.Prose | blocks.ReportTable) -> list[object]:
    if isinstance(block, blocks.Prose):
        return [block.style, _breakable(block.text)]
    rows = [[[_breakable(box.text), box.tone] for box in row] for row in block.rows]
    return ["grid", block.widths, rows, block.is_dense]


def _breakable(text: str) -> str:
    printable = blocks.printable(text)
    return _LONG_WORD.sub(lambda word: _RUN_OF_LETTERS.sub("\\1\u200b", word[0]), printable)
