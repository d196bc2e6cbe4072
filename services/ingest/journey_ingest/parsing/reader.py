"""Reads a file of any supported format. A format's library is imported only when it is needed."""

import re
from pathlib import Path, PurePath

from journey_contracts.documents import DocumentKind
from journey_files.documents.model import UnreadableDocument
from journey_files.text.characters import UNKNOWN
from journey_files.text.decoding import decode, normalize_text
from journey_ingest.parsing.chunking.lectures import chunk_lecture
from journey_ingest.parsing.chunking.textbooks import chunk_textbook
from journey_ingest.parsing.file_types import SEND_INSTEAD, container_of
from journey_ingest.parsing.model import Format, ParsedDocument
from journey_ingest.parsing.outline import OnProgress, Outline
from journey_ingest.parsing.repeated_slides import without_repeats
from journey_ingest.parsing.text.textbook_slices import slice_in

_NAMES: dict[Format, str] = {
    "pdf": "PDF",
    "pptx": "PowerPoint file",
    "docx": "Word file",
    "html": "web page",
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
_WEB_TAG = re.compile(r"</(?:p|div|h[1-6]|li|td|title|pre|[ou]l|table)>|<br\b", re.IGNORECASE)
_WEB_SUFFIXES = {".html", ".htm", ".xhtml"}
_FEWEST_WORDS_OF_A_DOCUMENT = 40
_MARKDOWN_SIGN = re.compile(r"^#{1,6} \S|^```|^\|? ?:?-{3,}:? ?\||\*\*\w[^*\n]{0,80}\*\*", re.M)


def read_file(
    path: Path,
    filename: str,
    kind: DocumentKind = DocumentKind.LECTURE,
    pictures_to: Path | None = None,
    on_progress: OnProgress | None = None,
) -> ParsedDocument:
    """Raises `UnreadableDocument` where the file is at fault. The user gave it `filename`.

    Slides that are all picture are saved in `pictures_to`, if it is given, and not read here.
    """
    suffix = PurePath(filename.strip()).suffix.lower()
    outline = Outline(pictures_to, on_progress)
    container = container_of(path)
    if container != "other":
        found = _read_binary(path, container == "pdf", outline)
        if re.fullmatch(r"\.[a-z]{2,8}", suffix) and suffix not in _SUFFIXES[found]:
            outline.warn(
                f"The file is named {suffix} but is a {_NAMES[found]}, and was read as one."
            )
        return _document(outline, found, kind)
    text = _decoded(path, suffix, outline)
    if (part := slice_in(text, suffix)) is None:
        return _document(outline, _read_text(text, suffix, outline), kind)
    found = _read_text(normalize_text(part.text), "", outline)
    document = _document(outline, found, DocumentKind.TEXTBOOK)
    return document.model_copy(update=part.model_dump(exclude={"text"}))


def _document(outline: Outline, found: Format, kind: DocumentKind) -> ParsedDocument:
    sections = outline.sections()
    if outline.is_deck:
        sections, repeats = without_repeats(sections)
        for place in repeats:
            outline.warnings.add_at(place, "left out, as a neighbouring slide has all of the text.")
    chunks = tuple(
        chunk_textbook(sections) if kind is DocumentKind.TEXTBOOK else chunk_lecture(sections)
    )
    if not chunks and not outline.pictures:
        raise UnreadableDocument(
            f"The {_NAMES[found]} has no text: it is empty, or holds only pictures or hidden "
            "content. Send a copy with its text."
        )
    for chunk in chunks:
        if UNKNOWN in chunk.text:
            unknown = f"some characters could not be read, and are shown as {UNKNOWN}."
            outline.warnings.add_at(chunk, unknown)
    return ParsedDocument(
        format=found,
        kind=kind,
        chunks=chunks,
        warnings=tuple(outline.warnings.messages()),
        pictures=tuple(outline.pictures),
    )


def _read_binary(path: Path, is_pdf: bool, outline: Outline) -> Format:
    if is_pdf:
        from journey_ingest.parsing.pdf.reader import read_pdf

        read_pdf(path, outline)
        return "pdf"
    from journey_ingest.parsing.office.reader import read_office

    return read_office(path, outline)


def _decoded(path: Path, suffix: str, outline: Outline) -> str:
    decoded = decode(path.read_bytes())
    named = f"is named {suffix} but " if suffix in _NEVER_TEXT else ""
    if decoded is None:
        raise UnreadableDocument(
            f"The file {named}is corrupt, binary data of an unknown type, or text in an old "
            f"encoding, which must be saved as UTF-8. {SEND_INSTEAD}"
        )
    if not decoded.text.strip():
        raise UnreadableDocument(
            "The file is empty: it holds only blank space. Save or download it again."
        )
    if named and len(decoded.text.split()) < _FEWEST_WORDS_OF_A_DOCUMENT:
        found = "an HTML web page" if _WEB_PAGE.match(decoded.text) else "plain text"
        raise UnreadableDocument(
            f"The file {named}is {found}, perhaps the notice of a failed download. "
            "Send the original, or rename the file if this text is what you meant."
        )
    if named:
        outline.warn(f"The file {named}holds text, and was read as such.")
    if warning := decoded.warning:
        outline.warn(warning)
    return decoded.text


def _read_text(text: str, suffix: str, outline: Outline) -> Format:
    is_markup = suffix not in _MARKDOWN_SUFFIXES and text.lstrip().startswith("<")
    is_fragment = (suffix in _WEB_SUFFIXES or is_markup) and _WEB_TAG.search(text)
    if _WEB_PAGE.match(text) or (is_fragment and not _MARKDOWN_SIGN.search(text)):
        from journey_ingest.parsing.text.web_pages import read_web_page

        read_web_page(text, outline)
        return "html"
    if suffix in _MARKDOWN_SUFFIXES or _MARKDOWN_SIGN.search(text):
        from journey_ingest.parsing.text.markdown import read_markdown

        read_markdown(text, outline)
        return "markdown"
    from journey_ingest.parsing.text.plain import read_plain

    read_plain(text, outline)
    return "text"
