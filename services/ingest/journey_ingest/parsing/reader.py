"""Reads a file of any supported format. A format's library is imported only when it is needed."""

import re
from pathlib import Path, PurePath

from journey_ingest.parsing.characters import UNKNOWN
from journey_ingest.parsing.chunking import cut
from journey_ingest.parsing.decoding import decode
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.parsed import Format, ParsedDocument, Unreadable
from journey_ingest.parsing.sniffing import SEND_INSTEAD, container_of

_NAMES: dict[Format, str] = {
    "pdf": "PDF",
    "pptx": "PowerPoint file",
    "docx": "Word file",
    "markdown": "Markdown file",
    "text": "text file",
}
_SUFFIXES = {
    "pdf": {".pdf"},
    "pptx": {".pptx", ".pptm", ".ppsx", ".potx"},
    "docx": {".docx", ".docm", ".dotx"},
}
_MARKDOWN_SUFFIXES = {".md", ".markdown", ".mdown", ".rmd", ".qmd"}
_NEVER_TEXT = {".ppt", ".doc", ".xls", ".xlsx", ".png", ".jpg", ".jpeg", ".zip"}.union(
    *_SUFFIXES.values()
)
_WEB_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE
)
_MARKDOWN_SIGN = re.compile(r"^#{1,6} \S|^```|^\|? ?:?-{3,}:? ?\||\*\*\w[^*\n]{0,80}\*\*", re.M)


def read_file(path: Path, filename: str) -> ParsedDocument:
    """Raises `Unreadable` where the file is at fault. `filename` is what the user called it."""
    suffix = PurePath(filename.strip()).suffix.lower()
    outline = Outline()
    container = container_of(path)
    if container == "other":
        found = _read_text(path, suffix, outline)
    else:
        found = _read_binary(path, container == "pdf", outline)
        if re.fullmatch(r"\.[a-z]{2,8}", suffix) and suffix not in _SUFFIXES[found]:
            outline.warn(
                f"The file is named {suffix} but is a {_NAMES[found]}, and was read as one."
            )
    chunks = tuple(cut(outline.sections()))
    if not chunks:
        raise Unreadable(
            f"The {_NAMES[found]} has no text: it is empty, or holds only pictures or hidden "
            "content. Send a copy with its text."
        )
    for chunk in chunks:
        if UNKNOWN in chunk.text:
            _warn_of_unknown_characters(chunk.page, chunk.slide, outline)
    return ParsedDocument(format=found, chunks=chunks, warnings=tuple(outline.warnings()))


def _read_binary(path: Path, is_pdf: bool, outline: Outline) -> Format:
    if is_pdf:
        from journey_ingest.parsing.pdf.document import read_pdf

        read_pdf(path, outline)
        return "pdf"
    from journey_ingest.parsing.office.document import read_office

    return read_office(path, outline)


def _read_text(path: Path, suffix: str, outline: Outline) -> Format:
    decoded = decode(path.read_bytes())
    named = f"is named {suffix} but " if suffix in _NEVER_TEXT else ""
    if decoded is None:
        raise Unreadable(
            f"The file {named}is corrupt, or binary data of an unknown type. {SEND_INSTEAD}"
        )
    if not decoded.text.strip():
        raise Unreadable("The file is empty: it holds only blank space. Save or download it again.")
    if _WEB_PAGE.match(decoded.text):
        raise Unreadable(
            f"The file {named}is an HTML web page, perhaps a sign-in or error page. "
            "Download the document itself, or print the page to PDF."
        )
    if named:
        raise Unreadable(
            f"The file {named}is plain text, not a real {suffix[1:].upper()} file. "
            "Send the original, or rename it to .txt if this text is what you meant."
        )
    if decoded.guessed:
        outline.warn(
            f"The text is not UTF-8 and was read as {decoded.guessed}. "
            "If symbols or accents look wrong, save it as UTF-8."
        )
    if suffix in _MARKDOWN_SUFFIXES or _MARKDOWN_SIGN.search(decoded.text):
        from journey_ingest.parsing.markdown import read_markdown

        read_markdown(decoded.text, outline)
        return "markdown"
    from journey_ingest.parsing.plain import read_plain

    read_plain(decoded.text, outline)
    return "text"


def _warn_of_unknown_characters(page: int | None, slide: int | None, outline: Outline) -> None:
    warning = f"some characters could not be read, and are shown as {UNKNOWN}."
    if number := page or slide:
        outline.warn_at("page" if page else "slide", number, warning)
    else:
        outline.warn(warning.capitalize())
