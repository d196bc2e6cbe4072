"""A copy of a deck that LibreOffice can safely open, and draws with one page for each slide.

LibreOffice follows links to other files and to the web, and opens embedded documents. So the copy
is built up from the parts that a slide's look needs, and all else is left behind.
"""

import posixpath
import re
import zipfile
from pathlib import Path

from lxml import etree

from journey_files.documents.model import text_of
from journey_files.documents.office.equations import read_equation
from journey_files.documents.office.markup import A, Element, M, P, attribute, is_true, parse_xml
from journey_files.documents.office.package import OfficePackage

_MARKUP_KINDS = (
    *("officeDocument", "slide", "slideLayout", "slideMaster", "theme", "themeOverride"),
    *("tableStyles", "chart", "chartUserShapes", "diagramData", "diagramLayout"),
    *("diagramQuickStyle", "diagramColors", "diagramDrawing"),
)
# PNG, JPEG, GIF, BMP, TIFF, WebP, WMF and EMF. SVG is left out, as it can link to other files.
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8|BM|II\*\x00|MM\x00\*|RIFF....WEBP"
    rb"|\xd7\xcd\xc6\x9a|[\x01\x02]\x00\x09\x00|\x01\x00\x00\x00.{36} EMF",
    re.DOTALL,
)
_TYPES = "[Content_Types].xml"
_NO_RELATIONS = (
    b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
)
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_NOT_DRAWN = (
    *(P + name for name in ("timing", "custShowLst", "notesMasterIdLst", "handoutMasterIdLst")),
    *("{*}svgBlip", "{*}hlinkHover", "{*}videoFile", "{*}audioFile", "{*}externalData"),
)


def copy_for_drawing(package: OfficePackage, target: Path) -> None:
    with zipfile.ZipFile(target, "w") as copy:
        copy.writestr(_TYPES, package.markup(_TYPES))
        copied: set[str] = set()
        waiting = [""]

        def take(name: str, kind: str) -> bool:
            if name not in copied and (data := _drawable(package, name, kind)):
                copy.writestr(name, data)
                copied.add(name)
                waiting.append(name)
            return name in copied

        while waiting:
            part = waiting.pop()
            folder, base = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{base}.rels")
            if (listed := package.root(listing)) is None:
                continue
            relations = package.relations(part)
            kept = parse_xml(_NO_RELATIONS)
            for entry in listed:
                key = entry.get("Id", "")
                relation = relations[key]
                if not relation.is_linked and take(relation.target, relation.kind):
                    place = f"/{relation.target}"
                    etree.SubElement(
                        kept, entry.tag, Id=key, Type=entry.get("Type", ""), Target=place
                    )
            copy.writestr(listing, etree.tostring(kept))


def _drawable(package: OfficePackage, name: str, kind: str) -> bytes | None:
    if kind == "image":
        picture = package.picture(name)
        return picture if _PICTURE.match(picture) else None
    # A list of relations must not get in whole, under the guise of a theme.
    is_markup = kind in _MARKUP_KINDS and name.lower().endswith(".xml")
    if not is_markup or (root := package.root(name)) is None:
        return None
    # A hidden slide would get no page, and so shift the numbers of those after it.
    root.attrib.pop("show", "")
    # This is a picture to be read from outside the deck, whatever its relation says.
    etree.strip_attributes(root, "{*}link")
    etree.strip_elements(root, *_NOT_DRAWN)
    for choice in list(root.iter(_COMPATIBILITY + "AlternateContent")):
        # LibreOffice drops or stretches equations. PowerPoint saves a picture of each.
        if choice.find(f".//{M}oMath") is not None:
            has_picture = choice.find(f"{_COMPATIBILITY}Fallback//{A}blip") is not None
            shown = "Fallback" if has_picture else "Choice[1]"
            _replace(choice, choice.findall(f"{_COMPATIBILITY}{shown}/*"))
    for equations in root.findall(f".//{A}p/{{*}}m"):
        _replace(equations, [_as_plain_run(equations)])
    for frame in list(root.iter(P + "graphicFrame")):
        if (preview := frame.find(f".//{P}oleObj/{P}pic")) is not None:
            _replace(frame, [] if _is_hidden(frame) else [preview])
    for shape in list(root.iterfind(f".//{P}spTree//*")):
        if _is_hidden(shape):
            _replace(shape, [])
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8")


def _as_plain_run(equations: Element) -> Element:
    run = etree.Element(A + "r")
    texts = (text_of(read_equation(equation)) for equation in equations.iter(M + "oMath"))
    etree.SubElement(run, A + "t").text = " ".join(texts)
    return run


def _is_hidden(shape: Element) -> bool:
    return is_true(attribute(shape, f"*/{P}cNvPr", "hidden"))


def _replace(old: Element, new: list[Element]) -> None:
    if (parent := old.getparent()) is not None:
        place = parent.index(old)
        parent[place : place + 1] = new
