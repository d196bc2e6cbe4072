"""What a page holds besides text: pictures, and lines that may frame a table or strike a word."""

import ctypes
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Point = tuple[float, float]
Rule = tuple[Point, Point]

_THICKEST_RULE = 3.0
# More than this is a drawing, not a table, and would be slow to search.
_MOST_RULES = 4000
_LARGEST_PATCH = 100
_MOST_BULLETS = 100
_DEEPEST_FORM = 8
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


class FilledShape(NamedTuple):
    """A small filled shape, such as the ground of a label in a diagram."""

    box: Rule
    strokes_before: int
    """How many of the page's strokes were drawn before it, and so may be hidden by it."""


@dataclass(slots=True)
class PageDrawings:
    rules: list[Rule] = field(default_factory=list)
    dots: list[Point] = field(default_factory=list)
    """The middles of shapes that could be bullets."""
    strokes: list[Rule] = field(default_factory=list)
    """Thin lines that can be seen, and are no side of a box."""
    patches: list[FilledShape] = field(default_factory=list)
    struck_boxes: list[Rule] = field(default_factory=list)
    """What annotations strike out, each by two corners."""
    has_insertions: bool = False
    picture_share: float = 0
    any_shapes: bool = False


def read_drawings(page: pdfium.PdfPage) -> PageDrawings:
    drawings = PageDrawings()
    width, height = page.get_size()
    count = raw.FPDFPage_CountObjects(page.raw)
    objects = (raw.FPDFPage_GetObject(page.raw, index) for index in range(count))
    for kind, shape, matrix, outer, depth in _shapes(objects, pdfium.PdfMatrix(), 0):
        drawings.any_shapes = True
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            drawings.picture_share += _area_scale(matrix) / (width * height or 1)
        elif kind == raw.FPDF_PAGEOBJ_PATH and len(drawings.rules) <= _MOST_RULES:
            if drawings.strokes and len(drawings.patches) < _MOST_RULES:
                _add_patch(drawings, shape, outer)
            if depth == 0 and (dot := _dot(shape)):
                drawings.dots.append(dot)
            else:
                _add_rules(drawings, shape, matrix)
    if len(drawings.rules) > _MOST_RULES:
        drawings.rules = []
        drawings.strokes = []
    if len(drawings.dots) > _MOST_BULLETS:
        drawings.dots = []
    for index in range(min(raw.FPDFPage_GetAnnotCount(page.raw), _MOST_RULES)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            _add_annotation(drawings, annotation)
        raw.FPDFPage_CloseAnnot(annotation)
    return drawings


def _add_annotation(drawings: PageDrawings, annotation: object) -> None:
    kind = raw.FPDFAnnot_GetSubtype(annotation)
    start = raw.FS_POINTF()
    end = raw.FS_POINTF()
    if kind == raw.FPDF_ANNOT_STRIKEOUT:
        room = _MOST_RULES - len(drawings.struck_boxes)
        drawings.struck_boxes += islice(_boxes(annotation), room)
    elif kind == raw.FPDF_ANNOT_LINE and raw.FPDFAnnot_GetLine(annotation, start, end):
        drawings.strokes.append(((start.x, start.y), (end.x, end.y)))
    elif kind == raw.FPDF_ANNOT_CARET:
        drawings.has_insertions = True


def _boxes(annotation: object) -> Iterator[Rule]:
    """One for each line of text that it marks."""
    count = raw.FPDFAnnot_CountAttachmentPoints(annotation)
    for index in range(count):
        corners = raw.FS_QUADPOINTSF()
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
        xs = corners.x1, corners.x2, corners.x3, corners.x4
        ys = corners.y1, corners.y2, corners.y3, corners.y4
        yield (min(xs), min(ys)), (max(xs), max(ys))
    box = raw.FS_RECTF()
    if not count and raw.FPDFAnnot_GetRect(annotation, box):
        yield (box.left, box.bottom), (box.right, box.top)


def _shapes(
    objects: Iterator[object], outer: pdfium.PdfMatrix, depth: int
) -> Iterator[tuple[int, object, pdfium.PdfMatrix, pdfium.PdfMatrix, int]]:
    for shape in objects:
        kind = raw.FPDFPageObj_GetType(shape)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            continue
        own = raw.FS_MATRIX()
        raw.FPDFPageObj_GetMatrix(shape, own)
        matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield kind, shape, matrix, outer, depth
        elif depth < _DEEPEST_FORM:
            yield from _shapes(_inside(shape), matrix, depth + 1)


def _inside(form: object) -> Iterator[object]:
    for index in range(raw.FPDFFormObj_CountObjects(form)):
        yield raw.FPDFFormObj_GetObject(form, index)


def _bounds(path: object) -> list[float]:
    sides = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(path, *sides)
    return [side.value for side in sides]


def _add_patch(drawings: PageDrawings, path: object, outer: pdfium.PdfMatrix) -> None:
    fill, stroked = (ctypes.c_int() for _ in range(2))
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    if fill.value and not raw.FPDFPageObj_HasTransparency(path):
        left, bottom, right, top = outer.on_rect(*_bounds(path))
        if _THICKEST_RULE < min(right - left, top - bottom) < _LARGEST_PATCH:
            box = (left, bottom), (right, top)
            drawings.patches.append(FilledShape(box, len(drawings.strokes)))


def _dot(path: object) -> Point | None:
    left, bottom, right, top = _bounds(path)
    if 2 < right - left < 8 and abs((right - left) - (top - bottom)) < 0.5:
        return (left + right) / 2, (bottom + top) / 2
    return None


def _add_rules(drawings: PageDrawings, path: object, matrix: pdfium.PdfMatrix) -> None:
    """A rule is a stroked straight line, or a filled box that is as thin as one."""
    count = raw.FPDFPath_CountSegments(path)
    if count > _MOST_RULES:
        return
    x, y = (ctypes.c_float() for _ in range(2))
    figures: list[list[Point]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO:
            return
        if kind == raw.FPDF_SEGMENT_MOVETO or not figures:
            figures.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        figures[-1].append(matrix.on_point(x.value, y.value))
    fill, stroked = (ctypes.c_int() for _ in range(2))
    raw.FPDFPath_GetDrawMode(path, fill, stroked)
    is_fine = _is_fine_ink(path, matrix, bool(stroked.value))
    for points in figures:
        xs, ys = zip(*points, strict=True)
        if min(max(xs) - min(xs), max(ys) - min(ys)) <= _THICKEST_RULE:
            drawings.rules.append(((min(xs), min(ys)), (max(xs), max(ys))))
            if is_fine:
                drawings.strokes.append(drawings.rules[-1])
        elif stroked.value:
            drawings.rules += pairwise(points)


def _is_fine_ink(path: object, matrix: pdfium.PdfMatrix, is_stroked: bool) -> bool:
    """Not clear, and not as broad as a highlighter."""
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    colour_of = raw.FPDFPageObj_GetStrokeColor if is_stroked else raw.FPDFPageObj_GetFillColor
    if colour_of(path, red, green, blue, alpha) and alpha.value == 0:
        return False
    width = ctypes.c_float()
    raw.FPDFPageObj_GetStrokeWidth(path, width)
    return not is_stroked or width.value * math.sqrt(_area_scale(matrix)) <= _THICKEST_RULE


def _area_scale(matrix: pdfium.PdfMatrix) -> float:
    return float(abs(matrix.a * matrix.d - matrix.b * matrix.c))
