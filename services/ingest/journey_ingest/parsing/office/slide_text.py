"""The text of one box or table on a slide."""

from collections.abc import Iterator
from itertools import groupby

from journey_contracts.scripts import lowered, raised
from journey_files.counting import list_number
from journey_files.symbols import as_drawn, private_as_drawn
from journey_ingest.parsing.lists import cell_text, unwrapped, without_bullet
from journey_ingest.parsing.office.equations import equation_text
from journey_ingest.parsing.office.markup import A, Element, attribute, is_true, name_of


def box_lines(body: Element | None) -> list[str]:
    lines = []
    counts: dict[int, int] = {}
    for paragraph in [] if body is None else body.findall(A + "p"):
        text = _paragraph_text(paragraph)
        if not text.strip():
            continue
        text = _number(paragraph, counts) + without_bullet(text.strip())
        lines += unwrapped(text)
    return [line for line in lines if line.strip()]


def box_emphasis(body: Element | None) -> Iterator[str]:
    for paragraph in [] if body is None else body.findall(A + "p"):
        for is_stressed, runs in groupby(paragraph, key=_is_stressed):
            if is_stressed:
                yield "".join(map(_run_text, runs))


def _is_stressed(run: Element) -> bool:
    return any(is_true(attribute(run, A + "rPr", name)) for name in ("b", "i"))


def table_rows(table: Element) -> Iterator[list[str]]:
    """A cell merged downward is repeated, so that each row can be quoted alone."""
    above: dict[int, str] = {}
    for row in table.findall(A + "tr"):
        for column, cell in enumerate(row.findall(A + "tc")):
            if is_true(cell.get("hMerge")):
                above[column] = ""
            elif not is_true(cell.get("vMerge")):
                above[column] = cell_text(box_lines(cell.find(A + "txBody")))
        yield [above.get(column, "") for column in range(len(row.findall(A + "tc")))]


def _paragraph_text(paragraph: Element) -> str:
    text = ""
    for level, runs in groupby(paragraph, key=_level):
        stretch = "".join(map(_run_text, runs))
        text += raised(stretch) if level > 0 else lowered(stretch) if level < 0 else stretch
    return text


def _level(run: Element) -> int:
    shift = float((attribute(run, A + "rPr", "baseline") or "0").rstrip("%"))
    return 0 if name_of(run) == "br" else (shift > 0) - (shift < 0)


def _run_text(run: Element) -> str:
    match name_of(run):
        case "br":
            return "\n"
        case "m":
            return "".join(map(equation_text, run))
        case "fld" if run.get("type") == "slidenum":
            return ""
        case "r" | "fld":
            if attribute(run, A + "rPr", "strike") in ("sngStrike", "dblStrike"):
                return ""
            text = (run.findtext(A + "t") or "").replace("_x000B_", "\n")
            text = private_as_drawn(text, attribute(run, f"{A}rPr/{A}sym", "typeface"))
            return as_drawn(text, attribute(run, f"{A}rPr/{A}latin", "typeface"))
    return ""


def _number(paragraph: Element, counts: dict[int, int]) -> str:
    depth = int(attribute(paragraph, A + "pPr", "lvl") or 0)
    automatic = paragraph.find(f"{A}pPr/{A}buAutoNum")
    for ended in [level for level in counts if level >= depth + (automatic is not None)]:
        del counts[ended]
    if automatic is None:
        return ""
    counts[depth] = counts.get(depth, int(automatic.get("startAt", "1")) - 1) + 1
    return list_number(counts[depth], automatic.get("type", "")) + ". "
