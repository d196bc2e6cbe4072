"""Finds the parts of a Word file, and puts them together."""

import io
import re

from journey_files.documents.model import DocumentContent, Paragraph, UnreadableDocument, paragraphs
from journey_files.documents.office.markup import Element, W, attribute, is_true
from journey_files.documents.office.package import OfficePackage, open_package
from journey_files.documents.word.colours import WHITE, Palette
from journey_files.documents.word.media import Media
from journey_files.documents.word.numbering import Numbering
from journey_files.documents.word.runs import Background, Typesetter
from journey_files.documents.word.stories import Story, WordContext
from journey_files.documents.word.styles import Styles
from journey_files.text.characters import tidy

_DAMAGED = "The Word file is corrupt or truncated. Open it in Word, save a new copy and send that."
_LARGEST_SHARE_OF_CODE = 0.75
_CODE_STYLE = re.compile("code|preformatted|verbatim", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"(?:\bpage |^|(?<=  ))\d{1,3}(?: of \d+)?$", re.IGNORECASE)


def read_word(data: bytes) -> DocumentContent:
    """Raises `UnreadableDocument` where the file is at fault."""
    with open_package(io.BytesIO(data), _DAMAGED) as package:
        return read_word_package(package)


def read_word_package(package: OfficePackage, with_pictures: bool = True) -> DocumentContent:
    """Without pictures, each `Picture` only marks a place, and none is unpacked."""
    main = next(iter(package.related("", "officeDocument")), "word/document.xml")
    root = package.root(main)
    if root is None or (body := root.find(W + "body")) is None:
        raise UnreadableDocument(_DAMAGED)

    def part(kind: str) -> Element | None:
        return package.root(next(iter(package.related(main, kind)), f"word/{kind}.xml"))

    styles = Styles(part("styles"))
    palette = Palette(part("theme"))
    shared = WordContext(
        package,
        styles,
        Numbering(part("numbering"), styles),
        palette,
        Typesetter(palette, part("fontTable")),
        Media(package) if with_pictures else None,
    )
    page = _page_ground(root, palette)
    page_header = _page_header(shared, main)
    for kind in ("footnote", "endnote"):
        for name in package.related(main, kind + "s"):
            _read_notes(shared, name, kind, page)
    shared.numbering.start_again()
    document = DocumentContent(
        Story(shared, main).blocks(body, page), page_header, unseen=shared.unseen
    )
    _unmark_typescript(document)
    return document


def _unmark_typescript(document: DocumentContent) -> None:
    """A file that is mostly in a typewriter's font is not code, unless a style says so."""
    worded = [paragraph for paragraph in paragraphs(document.blocks) if paragraph.content]
    if sum(paragraph.is_code for paragraph in worded) > _LARGEST_SHARE_OF_CODE * len(worded):
        for paragraph in paragraphs(document.blocks):
            paragraph.is_code &= bool(_CODE_STYLE.search(paragraph.style_name))


def _page_ground(root: Element, palette: Palette) -> Background:
    if any(is_true(anchor.get("behindDoc")) for anchor in root.iter("{*}anchor")):
        return Background(None)
    colour = attribute(root, W + "background", W + "color")
    return Background(palette.of_text({"val": colour or ""}) or WHITE)


def _read_notes(shared: WordContext, part: str, kind: str, page: Background) -> None:
    root = shared.package.root(part)
    story = Story(shared, part)
    for note in [] if root is None else root.findall(W + kind):
        blocks = story.blocks(note, page)
        for paragraph in paragraphs(blocks):
            paragraph.style_name = "footnote text"
        shared.notes[kind, note.get(W + "id")] = blocks


def _page_header(shared: WordContext, main: str) -> list[str]:
    """Each line once, without its page number."""
    lines = []
    for part in shared.package.related(main, "header"):
        if (root := shared.package.root(part)) is None:
            continue
        is_numbered = b"PAGE" in shared.package.markup(part)
        for block in Story(shared, part).blocks(root, Background(None, is_filled=True)):
            if isinstance(block, Paragraph):
                text = re.sub(r"\s", " ", block.text).strip()
                lines.append(tidy(_PAGE_NUMBER.sub("", text) if is_numbered else text))
    return list(dict.fromkeys(filter(None, lines)))
