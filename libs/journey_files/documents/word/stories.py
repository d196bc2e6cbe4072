"""The paragraphs and tables of one part of a Word file: its body, its notes or a page header."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from journey_files.documents.adjacent_runs import as_seen
from journey_files.documents.model import (
    Block,
    Inline,
    Paragraph,
    Picture,
    Style,
    Text,
    Unread,
    Unseen,
    has_content,
)
from journey_files.documents.office.equations import read_equation
from journey_files.documents.office.markup import Element, M, W, attributes, children, name_of
from journey_files.documents.office.package import OfficePackage
from journey_files.documents.word import runs
from journey_files.documents.word.colours import Palette
from journey_files.documents.word.drawings import LABELLED, Drawings
from journey_files.documents.word.fields import Fields, OpenField
from journey_files.documents.word.media import Media
from journey_files.documents.word.numbering import ListLabel, Numbering
from journey_files.documents.word.runs import Background
from journey_files.documents.word.styles import Properties, Styles, is_on, overlaid
from journey_files.documents.word.tables import read_table
from journey_files.text.symbols import inserted_symbol, is_monospace

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WRAPPERS = (
    *("sdt", "sdtContent", "customXml", "smartTag", "hyperlink", "ins", "moveTo", "dir", "bdo"),
    *("ruby", "rubyBase"),
)
_IMPORTED = Unread("An imported part is not read. Open the file in Word and save it again.")


@dataclass
class WordContext:
    """What all the parts of a file have in common."""

    package: OfficePackage
    styles: Styles
    numbering: Numbering
    palette: Palette
    typesetter: runs.Typesetter
    media: Media | None
    notes: dict[tuple[str, str | None], list[Block]] = field(default_factory=dict)
    """By "footnote" or "endnote", and id."""
    field_numbers: Iterator[int] = field(default_factory=lambda: count(1))
    unseen: set[Unseen] = field(default_factory=set)


class Story:
    def __init__(self, shared: WordContext, part: str) -> None:
        self.shared = shared
        self.drawings = Drawings(shared.package, part, shared.media, self.blocks)

    def blocks(self, parent: Element, background: Background) -> list[Block]:
        blocks: list[Block] = []
        fields = Fields(self.shared.field_numbers)
        begun: _Paragraph | None = None
        for source in _shown_children(parent):
            if name_of(source) == "p":
                reader = _Paragraph(source, self, background, fields)
                reader.read(begun)
                begun = reader if reader.runs_on else None
                blocks += [] if begun else reader.finish()
            elif name_of(source) in ("tbl", "altChunk", "oMathPara", "oMath"):
                blocks += begun.finish() if begun and begun.shows_anything else []
                blocks += self._other_block(source, background)
                begun = None
        return blocks + (begun.finish() if begun and begun.shows_anything else [])

    def _other_block(self, source: Element, background: Background) -> list[Block]:
        if name_of(source) == "tbl":
            shared = self.shared
            table = read_table(source, background, shared.styles, shared.palette, self.blocks)
            return [table] if table.rows else []
        return [Paragraph([_IMPORTED] if name_of(source) == "altChunk" else _equations(source))]


class _Paragraph:
    def __init__(
        self, source: Element, story: Story, background: Background, fields: Fields
    ) -> None:
        self._source = source
        self._drawings = story.drawings
        self._shared = story.shared
        self._styles = story.shared.styles
        self._fields = fields
        self._style_id = self._styles.id_of(source)
        self._ground = background.shaded(story.shared.palette.of_shading(self._setting("shd")))
        self._mark = self._styles.of_run(source.find(f"{W}pPr/{W}rPr"), self._style_id)
        self._content: list[Inline] = []
        self._floating: list[Inline] = []
        self._following: list[Block] = []
        self._fonts: set[str | None] = set()
        self._has_lost_text = False
        self._has_floating_text = False
        self._first = self
        self.shows_anything = False

    @property
    def runs_on(self) -> bool:
        """Whether the next paragraph goes on from it: its mark is deleted, or it is a drop cap."""
        is_drop_cap = self._setting("framePr").get("dropCap", "none") != "none"
        return is_drop_cap or "del" in self._mark or "moveFrom" in self._mark

    def read(self, before: "_Paragraph | None") -> None:
        if before and before.shows_anything:
            self._first = before._first
            self._content = before._content
            self._floating = before._floating
            self._following = before._following
            self.shows_anything = True
        self._read_children(self._source)
        self._fields.end_paragraph()

    def finish(self) -> list[Block]:
        first = self._first
        label = self._shared.numbering.next_label(first._source, first._style_id)
        name = self._styles.name(first._style_id)
        if name.lower().startswith("toc ") and name[4:].isdecimal():
            return []
        # It has been counted all the same: that is how Word skips numbers.
        if not self.shows_anything and (self._has_lost_text or is_on(self._mark, "vanish")):
            return []
        content = self._content + self._floating
        has_picture = any(isinstance(inline, Picture) and inline.data for inline in content)
        if has_picture and self._has_floating_text and LABELLED not in content:
            content.append(LABELLED)
        heading = self._styles.heading_level(first._source, first._style_id)
        paragraph = Paragraph(
            as_seen(content),
            label=first._shown_label(label) if label else None,
            level=label.depth if label else 0,
            heading=heading,
            is_code=label is None and heading is None and self._is_code(),
            style_name=name,
        )
        return [paragraph, *self._following]

    def _read_children(self, parent: Element) -> None:
        for child in _shown_children(parent):
            match name_of(child):
                case "r":
                    self._read_run(child)
                case "oMath" | "oMathPara" if not runs.is_unseen(self._properties(None)):
                    self._add(_equations(child))
                case "fldSimple":
                    self._begin_field(child, self._properties(child.find(W + "r")))
                    self._fields.add_code([Text(child.get(W + "instr", ""))])
                    self._fields.separate()
                    self._read_children(child)
                    self._add(self._fields.end())

    def _read_run(self, run: Element) -> None:
        properties = self._properties(run)
        is_seen = not runs.is_unseen(properties)
        for child in children(run):
            name = name_of(child)
            if name == "fldChar":
                self._read_field_mark(child, properties)
            elif name == "commentReference":
                self._shared.unseen.add(Unseen.COMMENTS)
            elif is_seen:
                self._read_piece(name, child, properties)
            elif name != "rPr":
                self._has_lost_text = True
                self._fields.withhold()
                if name == "t":
                    is_hidden = is_on(properties, "vanish")
                    self._shared.unseen.add(Unseen.HIDDEN if is_hidden else Unseen.STRUCK)

    def _read_piece(self, name: str, piece: Element, properties: Properties) -> None:
        match name:
            case "t":
                stored = (piece.text or "").replace("\n", " ")
                self._add(self._shown(runs.characters(stored, properties), properties))
                if stored.strip():
                    self._fonts.add(runs.font_of(properties))
            case "instrText":
                code = runs.characters(piece.text or "", properties)
                self._fields.add_code([Text(code, Style(script=runs.script_of(properties)))])
            case "sym" | "symEx":
                symbol = attributes(piece)
                drawn = inserted_symbol(symbol.get("char", ""), symbol.get("font"))
                self._add(self._shown(drawn, properties))
            case "drawing" | "pict" | "object":
                drawing = self._drawings.read(piece)
                self._add(drawing.content, drawing.is_floating)
                self._follow(drawing.blocks)
                self._has_floating_text |= drawing.is_floating and bool(drawing.blocks)
            case "footnoteReference" | "endnoteReference":
                note = name.removesuffix("Reference"), piece.get(W + "id")
                self._follow(self._shared.notes.pop(note, []))
            case "ruby":
                self._read_children(piece)
            case "oMath" | "oMathPara":
                self._add(_equations(piece))
            case "contentPart":
                self._add([Unread("Handwriting is not read.")])
            case _ if name in _MARKS:
                self._add(self._shown(_MARKS[name], properties))

    def _read_field_mark(self, mark: Element, properties: Properties) -> None:
        match mark.get(W + "fldCharType"):
            case "begin":
                self._begin_field(mark, properties)
            case "separate":
                self._fields.separate()
            case "end":
                computed = self._fields.end()
                self._add([] if runs.is_unseen(properties) else computed)

    def _begin_field(self, start: Element, properties: Properties) -> None:
        style = self._shared.typesetter.style(properties, self._ground, runs.script_of(properties))
        self._fields.begin(OpenField(start, style, runs.font_of(properties)))

    def _shown(self, text: str, properties: Properties) -> list[Inline]:
        script = runs.script_of(properties)
        if script is None and "position" in properties:
            script = runs.script_by_hand(text, runs.TextPosition.of(properties), self._line)
        shown = self._shared.typesetter.shown(text, properties, self._ground, script)
        self._has_lost_text |= not shown
        # Text in the colour of its ground leaves a gap.
        return shown or [Text(" ")]

    def _add(self, content: list[Inline], is_floating: bool = False) -> None:
        content = self._fields.passing(content)
        # What floats comes last, so that it parts no word and hides no typed number.
        (self._floating if is_floating else self._content).extend(content)
        self.shows_anything |= has_content(content)

    def _follow(self, blocks: list[Block]) -> None:
        self._following += blocks
        self.shows_anything |= bool(blocks)

    def _properties(self, run: Element | None) -> Properties:
        return self._styles.of_run(None if run is None else run.find(W + "rPr"), self._style_id)

    def _setting(self, name: str) -> dict[str, str]:
        return attributes(self._styles.of_paragraph(self._source, self._style_id, W + name))

    @cached_property
    def _line(self) -> runs.TextPosition:
        """That of the text which is shifted least."""
        settings = (
            runs.TextPosition.of(self._properties(run))
            for run in self._source.iter(W + "r")
            if (run.findtext(W + "t") or "").strip()
        )
        return min(
            settings,
            key=lambda setting: (abs(setting.position), -setting.size),
            default=runs.TextPosition(),
        )

    def _is_code(self) -> bool:
        return all(map(is_monospace, self._fonts or [runs.font_of(self._mark)]))

    def _shown_label(self, label: ListLabel) -> Text | None:
        """It looks as the paragraph's mark does, unless its list says otherwise."""
        inherited = {name: self._mark[name] for name in self._mark.keys() - {"u", "vanish"}}
        properties = overlaid(inherited, [label.level.source.find(W + "rPr")])
        is_bullet = label.level.scheme == "bullet"
        text = runs.characters(label.text, properties).strip() if is_bullet else label.text.strip()
        if is_bullet and (text.isalnum() or not text.isprintable() or not text):
            text = "•"
        elif is_on(properties, "caps"):
            text = text.upper()
        if not text or is_on(properties, "vanish"):
            return None
        return Text(text, self._shared.typesetter.style(properties, self._ground))


def _shown_children(parent: Element) -> Iterator[Element]:
    """Out of content controls, links and insertions. An unfilled control's prompt is no text."""
    for child in children(parent):
        if name_of(child) not in _WRAPPERS:
            yield child
        elif not is_on(overlaid({}, [child.find(W + "sdtPr")]), "showingPlcHdr"):
            yield from _shown_children(child)


def _equations(source: Element) -> list[Inline]:
    content: list[Inline] = []
    for equation in source.iter(M + "oMath"):
        content += [Text("\n")] if content else []
        content += read_equation(equation)
    return content
