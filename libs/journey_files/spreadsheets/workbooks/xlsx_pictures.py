"""The pictures of an XLSX workbook: those that lie on a sheet, and those placed in a cell."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate

from journey_files.documents.model import Picture, Unread
from journey_files.documents.office.markup import Element, attributes
from journey_files.spreadsheets.workbooks.package import WorkbookPackage
from journey_files.spreadsheets.workbooks.sheets import UNREAD_DRAWING, CellAddress

_IMAGE_KEY = "_rvRel:LocalImageIdentifier"


class SheetAxis:
    """The rows or the columns of a sheet, measured in EMU as drawings are."""

    def __init__(self, sizes: Mapping[int, float], usual: float, count: int) -> None:
        self._starts = [0.0, *accumulate(sizes.get(at, usual) for at in range(count + 1))]

    def position(self, index: int, offset: float) -> float:
        return self._starts[max(0, min(index, len(self._starts) - 1))] + offset

    def holding(self, start: float, end: float) -> int:
        """Where a picture begins, unless that is only an edge that laps over from the next."""
        first = max(0, bisect_right(self._starts, start) - 1)
        if first + 2 >= len(self._starts):
            return first
        border = self._starts[first + 1]
        begins_late = start - self._starts[first] > border - start
        if begins_late and end - border > border - start:
            return bisect_right(self._starts, border) - 1
        return first


def anchored(
    package: WorkbookPackage, drawing: str, rows: SheetAxis, columns: SheetAxis
) -> Iterator[tuple[CellAddress, Picture | Unread]]:
    links = package.relations(drawing)
    kinds = ("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}absoluteAnchor")
    for anchor in package.xml(drawing).iter(*kinds):
        place = _index(anchor, rows, "row", "y"), _index(anchor, columns, "col", "x")
        for shape in anchor.iter("{*}pic", "{*}sp", "{*}cxnSp", "{*}graphicFrame"):
            described = attributes(shape.find("*/{*}cNvPr"))
            if described.get("hidden") in ("1", "true"):
                continue
            given = attributes(shape.find("{*}blipFill/{*}blip"))
            if link := links.get(given.get("embed") or given.get("link", "")):
                yield place, package.named_picture(link.target, described.get("descr", ""))
            else:
                yield place, UNREAD_DRAWING


def _index(anchor: Element, axis: SheetAxis, name: str, coordinate: str) -> int:
    def corner(side: str) -> float:
        index = int(anchor.findtext(f"{{*}}{side}/{{*}}{name}") or 0)
        return axis.position(index, float(anchor.findtext(f"{{*}}{side}/{{*}}{name}Off") or 0))

    def measure(tag: str, attribute: str) -> float:
        element = anchor.find(f"{{*}}{tag}")
        return 0 if element is None else float(element.get(attribute, "0"))

    start = corner("from") + measure("pos", coordinate)
    return axis.holding(start, max(corner("to"), start + measure("ext", f"c{coordinate}")))


def in_cells(package: WorkbookPackage) -> dict[str, Picture]:
    """By the number that a cell gives as `vm`. Four lists lead from it to the picture."""
    metadata = package.xml("xl/metadata.xml")
    blocks = [
        block.get("i", "")
        for block in metadata.iterfind("{*}futureMetadata[@name='XLRICHVALUE']//{*}rvb")
    ]
    values = _numbered(package.xml("xl/richData/rdrichvalue.xml"))
    structures = _numbered(package.xml("xl/richData/rdrichvaluestructure.xml"))
    relations = _numbered(package.xml("xl/richData/richValueRel.xml"))
    links = package.relations("xl/richData/richValueRel.xml")
    pictures = {}
    for number, record in enumerate(metadata.iterfind("{*}valueMetadata/{*}bk/{*}rc"), 1):
        try:
            value = values[blocks[int(record.get("v", ""))]]
            keys = [key.get("n") for key in structures[value.get("s", "")]]
            fields = dict(zip(keys, (field.text or "" for field in value), strict=False))
            link = links[attributes(relations[fields[_IMAGE_KEY]])["id"]]
        except LookupError:
            continue
        pictures[str(number)] = package.named_picture(link.target, fields.get("Text", ""))
    return pictures


def _numbered(parent: Element) -> dict[str, Element]:
    return {str(number): child for number, child in enumerate(parent)}
