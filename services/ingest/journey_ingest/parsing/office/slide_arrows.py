"""Puts a slide's drawn arrows into its text: "↑ TSH" for one beside a word, and "A → B" for
one that leads from a box to another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from journey_files.documents.office.arrows import drawn_arrow, has_arrowhead
from journey_files.documents.office.markup import A, Element, P, attribute
from journey_ingest.parsing.office.slide_frames import INCH, Frame, Span
from journey_ingest.parsing.office.slide_order import MOST_BOXES, Box

_REACH = 0.4 * INCH
_FARTHEST_BESIDE = 0.6 * INCH
_CLEARLY_NEARER = 0.1 * INCH
_TALLEST_BESIDE = 1.2 * INCH
_MOST_LINKED_WORDS = 12


class Connection(NamedTuple):
    source: Box
    target: Box
    sign: str = "→"


def is_arrow(shape: Element) -> bool:
    outline = attribute(shape, f"{P}spPr/{A}prstGeom", "prst") or ""
    is_line = shape.tag == P + "cxnSp" or outline in ("line", "arc", "") or "Connector" in outline
    return outline.endswith("Arrow") or (is_line and any(has_arrowhead(shape)))


def with_arrows(boxes: list[Box], arrows: Sequence[Box]) -> tuple[list[Box], int]:
    """Also counts the arrows that belong to no text, or to text that can't be told."""
    if max(len(boxes), len(arrows)) > MOST_BOXES:
        return boxes, len(arrows)
    links = []
    loose = []
    marks = []
    for arrow in arrows:
        others = [box for box in boxes if box is not arrow]
        if link := _glued(arrow.shape, others):
            links.append(link)
        elif link := _spanned(arrow, others):
            loose.append(link)
        elif box := _beside(arrow, others):
            marks.append((arrow, box))
    # In a diagram that is only partly understood, an arrow's own label could pass for its end.
    if len(links) + len(loose) + len(marks) == len(arrows):
        links += loose
    for arrow, box in marks:
        _mark(box, arrow)
    readable = [link for link in links if _is_label(link.source) and _is_label(link.target)]
    return _chained(boxes, readable), len(arrows) - len(marks) - len(readable)


def _glued(connector: Element, boxes: list[Box]) -> Connection | None:
    by_id = {attribute(box.shape, f"*/{P}cNvPr", "id"): box for box in boxes}
    start, end = (
        by_id.get(attribute(connector, f"*/{P}cNvCxnSpPr/{A}{name}", "id") or "")
        for name in ("stCxn", "endCxn")
    )
    if start is None or end is None or start is end:
        return None
    at_start, at_end = has_arrowhead(connector)
    if at_start and at_end:
        return Connection(start, end, "↔")
    return Connection(start, end) if at_end else Connection(end, start)


def _spanned(arrow: Box, boxes: list[Box]) -> Connection | None:
    """The boxes that its two ends nearly touch."""
    sign = drawn_arrow(arrow.shape)
    if sign is None or arrow.frame is None:
        return None

    def lengthwise(frame: Frame) -> tuple[Span, Span]:
        return (frame.down, frame.across) if sign in "↑↓↕" else (frame.across, frame.down)

    along, aside = lengthwise(arrow.frame)
    before: list[Box] = []
    after: list[Box] = []
    for box in boxes:
        if box.frame is not None:
            box_along, box_aside = lengthwise(box.frame)
            if box_aside.holds(aside.middle) and box_along.gap_to(along) <= _REACH:
                if box_along.holds(along.middle):
                    return None
                (before if box_along.middle < along.middle else after).append(box)
    if len(before) != 1 or len(after) != 1:
        return None
    if sign in "↔↕":
        return Connection(before[0], after[0], "↔")
    return Connection(before[0], after[0]) if sign in "→↓" else Connection(after[0], before[0])


def _beside(arrow: Box, boxes: list[Box]) -> Box | None:
    """The one line of text that a short arrow stands level with."""
    frame = arrow.frame
    sign = drawn_arrow(arrow.shape)
    is_glued = arrow.shape.find(f"*/{P}cNvCxnSpPr/*[@id]") is not None
    if frame is None or sign not in ("↑", "↓", "↔") or is_glued or arrow.lines:
        return None
    if max(frame.down.length, frame.across.length) > _TALLEST_BESIDE:
        return None
    gaps = {
        box: max(0, box.frame.across.gap_to(frame.across))
        for box in boxes
        if box.frame and box.frame.down.holds(frame.down.middle)
    }
    nearest = min(gaps.values(), default=_FARTHEST_BESIDE)
    near = [box for box, gap in gaps.items() if gap < nearest + _CLEARLY_NEARER]
    if nearest >= _FARTHEST_BESIDE or len(near) > 1:
        return None
    [box] = near
    is_one_line = box.frame and box.frame.down.length <= _TALLEST_BESIDE and len(box.lines) == 1
    return box if is_one_line and _is_label(box) else None


def _mark(box: Box, arrow: Box) -> None:
    assert box.frame is not None
    assert arrow.frame is not None
    sign = drawn_arrow(arrow.shape)
    [line] = box.lines
    is_before = arrow.frame.across.start < box.frame.across.start + _CLEARLY_NEARER
    box.lines = [f"{sign} {line}" if is_before else f"{line} {sign}"]


def _is_label(box: Box) -> bool:
    return not (box.rows or box.code) and len(" ".join(box.lines).split()) <= _MOST_LINKED_WORDS


def _chained(boxes: list[Box], links: list[Connection]) -> list[Box]:
    """Each chain is one line, which stands where its first box does."""
    linked = {box for link in links for box in (link.source, link.target)}
    chains = []
    for chain in _chains(links):
        first = chain[0].source
        steps = [f"{link.sign} {' '.join(link.target.lines)}" for link in chain]
        emphasis = [*first.emphasis, *(phrase for link in chain for phrase in link.target.emphasis)]
        chains.append(Box(first.shape, first.frame, [" ".join(first.lines + steps)], [], emphasis))
    return [box for box in boxes if box not in linked] + chains


def _chains(links: list[Connection]) -> Iterator[list[Connection]]:
    """A chain goes on through a box that one arrow enters and one leaves."""
    entering = Counter(link.target for link in links)
    leaving = Counter(link.source for link in links)
    onward = {
        link.source: link for link in links if entering[link.source] == leaving[link.source] == 1
    }
    taken: set[Connection] = set()
    for link in sorted(links, key=lambda link: link.source in onward):
        chain: list[Connection] = []
        step: Connection | None = link
        while step and step not in taken:
            taken.add(step)
            chain.append(step)
            step = onward.get(step.target)
        if chain:
            yield chain
