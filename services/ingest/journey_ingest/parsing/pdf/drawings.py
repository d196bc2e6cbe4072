"""What a page holds besides text: pictures, and the rules that may frame a table."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Point = tuple[float, float]
Rule = tuple[Point, Point]

_THICKEST_RULE = 3.0
# More than this is a drawing, not a table, and would be slow to search.
_MOST_RULES = 4000
_MOST_BULLETS = 100
_DEEPEST_FORM = 8


@dataclass(slots=True)
class Drawings:
    rules: list[Rule] = field(default_factory=list)
    dots: list[Point] = field(default_factory=list)
    """The middles of shapes that could be bullets."""
    picture_share: float = 0
    any_shapes: bool = False


def read_drawings(page: pdfium.PdfPage) -> Drawings:
    drawings = Drawings()
    width, height = page.get_size()
    count = raw.FPDFPage_CountObjects(page.raw)
    objects = (raw.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for kind, shape, matrix, depth in _shapes(objects, pdfium.PdfMatrix(), 0):
        drawings.any_shapes = True
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawings.picture_share += abs(matrix.a * matrix.d - matrix.b * matrix.c) / (
                width * height or 1
            )
        elif kind == raw.FPDF_PAGEOBJ_PATH and len(drawings.rules) <= _MOST_RULES:
            if depth == 0 and (dot := _dot(shape)):
                drawings.dots.append(dot)
            else:
                drawings.rules += _rules(shape, matrix)
    if len(drawings.rules) > _MOST_RULES:
        drawings.rules = []
    if len(drawings.dots) > _MOST_BULLETS:
        drawings.dots = []
    return drawings


def _shapes(
    objects: Iterator[object], outer: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[int, object, pdfium.PdfMatrix, int]]:
    for shape in objects:
        kind = raw.FPDFPageObj_GetType(shape)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(shape, own)
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield kind, shape, matrix, depth
        elif depth < _DEEPEST_FORM:
            yield from _shapes(_inside(shape), matrix, depth + 1)


def _inside(form: object) -> Iterator[object]:
    for index in range(raw.FPDFFormObj_CountObjects(form)):
        yield raw.FPDFFormObj_GetObject(form, index)


def _dot(path: object) -> Point | None:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(path, *sides)
    left, bottom, right, top = (side.value for side in sides)
    if 2 < right - left < 8 and abs((right - left) - (top - bottom)) < 0.5:
        return (left + right) / 2, (bottom + top) / 2
    return None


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
            rules += pairwise(points)
    return rules
