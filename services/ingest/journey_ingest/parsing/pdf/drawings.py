"""What a page holds besides text: pictures, and the rules that may frame a table."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Point = tuple[float, float]
Rule = tuple[Point, Point]

_THICKEST_RULE = 3.0
# More than this is a drawing, not a table, and would be slow to search.
_MOST_RULES = 4000
_DEEPEST_FORM = 8


@dataclass(slots=True)
class Drawings:
    rules: list[Rule] = field(default_factory=list)
    picture_share: float = 0
    any_shapes: bool = False


def read_drawings(page: pdfium.PdfPage) -> Drawings:
    drawings = Drawings()
    width, height = page.get_size()
    count = raw.FPDFPage_CountObjects(page.raw)
    objects = (raw.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for kind, shape, matrix in _shapes(objects, pdfium.PdfMatrix(), 0):
        drawings.any_shapes = True
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawings.picture_share += abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
                width * height or 1
            )
        elif kind == raw.FPDF_PAGEOBJ_PATH and len(drawings.rules) <= _MOST_RULES:
            drawings.rules += _rules(shape, matrix)
    if len(drawings.rules) > _MOST_RULES:
        drawings.rules = []
    return drawings


def _shapes(
    objects: Iterator[object], outer: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[int, object, pdfium.PdfMatrix]]:
    for shape in objects:
        kind = raw.FPDFPageObj_GetType(shape)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(shape, own)
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield kind, shape, matrix
        elif depth < _DEEPEST_FORM:
            yield from _shapes(_inside(shape), matrix, depth + 1)


def _inside(form: object) -> Iterator[object]:
    for index in range(raw.FPDFFormObj_CountObjects(form)):
        yield raw.FPDFFormObj_GetObject(form, index)


def _rules(path: object, matrix: pdfium.PdfMatrix) -> list[Rule]:
    """A rule is a stroked straight line, or a filled box that is as thin as one."""
    count = raw.FPDFPath_CountSegments(path)
    if count > _MOST_RULES:
        return []
    x, y = ctypes.c_float(), ctypes.c_float()
    figures: list[list[Point]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append(matrix.on_point(x.value, y.value))
    fill, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    rules: list[Rule] = []
    for points in figures:
        xs, ys = [point[0] for point in points], [point[1] for point in points]
        if min(max(xs) - min(xs), max(ys) - min(ys)) <= _THICKEST_RULE:
            rules.append(((min(xs), min(ys)), (max(xs), max(ys))))
        elif stroked.value:
            rules += zip(points, points[1:], strict=False)
    return rules
