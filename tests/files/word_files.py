"""Small Word files, written as XML."""

import io
import zipfile

from journey_files.documents.model import Unread, paragraphs
from journey_files.documents.word import read_word

_OPEN_XML = "http://schemas.openxmlformats.org"
_PREFIXES = {
    "w": f"{_OPEN_XML}/wordprocessingml/2006/main",
    "m": f"{_OPEN_XML}/officeDocument/2006/math",
    "r": f"{_OPEN_XML}/officeDocument/2006/relationships",
    "a": f"{_OPEN_XML}/drawingml/2006/main",
    "c": f"{_OPEN_XML}/drawingml/2006/chart",
    "pic": f"{_OPEN_XML}/drawingml/2006/picture",
    "wp": f"{_OPEN_XML}/drawingml/2006/wordprocessingDrawing",
    "mc": f"{_OPEN_XML}/markup-compatibility/2006",
    "wps": "http://schemas.microsoft.com/office/word/2010/wordprocessingShape",
    "wpg": "http://schemas.microsoft.com/office/word/2010/wordprocessingGroup",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}
NAMESPACES = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _PREFIXES.items())


def word_parts(body, media=None, main="document", **parts):
    """`parts` are the contents of styles, numbering and the like. A picture's id is its name."""
    media = media or {}
    relations = [(kind, kind, f"{kind}.xml", "Internal") for kind in parts]
    relations += [(name, "image", f"media/{name}", "Internal") for name in media]
    relations.append(("linked", "image", "file:///C:/strip.png", "External"))
    return {
        "_rels/.rels": _relations([("main", "officeDocument", f"word/{main}.xml", "Internal")]),
        f"word/{main}.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
        f"word/_rels/{main}.xml.rels": _relations(relations),
        **{
            f"word/{kind}.xml": f"<w:{kind} {NAMESPACES}>{content}</w:{kind}>"
            for kind, content in parts.items()
        },
        **{f"word/media/{name}": data for name, data in media.items()},
    }


def _relations(relations):
    listed = "".join(
        f'<Relationship Id="{id}" Type="{_PREFIXES["r"]}/{kind}" Target="{target}" '
        f'TargetMode="{mode}"/>'
        for id, kind, target, mode in relations
    )
    return f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">{listed}</Relationships>'


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


def read(body, **parts):
    return read_word(zipped(word_parts(body, **parts)))


def lines(document):
    return [
        f"{paragraph.label.text} {paragraph.text}" if paragraph.label else paragraph.text
        for paragraph in paragraphs(document.blocks)
    ]


def inlines(document, kind):
    content = (inline for paragraph in paragraphs(document.blocks) for inline in paragraph.content)
    return [inline for inline in content if isinstance(inline, kind)]


def unread(document):
    return " ".join(mark.reason for mark in inlines(document, Unread))


def setting(name, value):
    return f'<w:{name} w:val="{value}"/>'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, properties=""):
    runs = (part if part.startswith("<") else run(part) for part in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def style(id, properties="", kind="character", more=""):
    return f'<w:style w:type="{kind}" w:styleId="{id}">{more}<w:rPr>{properties}</w:rPr></w:style>'


def field(code, result="", data=""):
    def mark(kind, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{kind}">{inside}</w:fldChar></w:r>'

    code = code if code.startswith("<") else f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    return mark("begin", data) + code + (result and mark("separate") + result) + mark("end")


def cell(content, properties=""):
    blocks = content if content.startswith("<") else paragraph(content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{blocks}</w:tc>"


def row(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(cells)}</w:tr>"


def table(*rows, properties=""):
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr>{''.join(rows)}</w:tbl>"
