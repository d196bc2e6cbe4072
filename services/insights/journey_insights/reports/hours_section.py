"""A report's hours of teaching, by method and by course."""

from journey_contracts.class_sessions import written_hours
from journey_insights.hours.schemas import HoursTally, TeachingHours
from journey_insights.hours.tally import label_of
from journey_insights.reports.blocks import Blocks, Prose, ReportCell, table

_FIGURES = {"Hours": 60, "Sessions": 55, "Sessions with no hours": 70}


def hours_section(hours: TeachingHours) -> Blocks:
    yield Prose("h1", "Hours of teaching")
    if not hours.total.sessions:
        yield Prose("body", "No session has been approved, so there are no hours to count.")
        return
    yield Prose(
        "body",
        "Each approved session counts once, under its main method. The methods and their codes "
        "are those of MedBiquitous.",
    )
    yield from (Prose("warning", caution) for caution in hours.cautions)
    total = [ReportCell(text, "head") for text in ("Total", *_figures(hours.total))]
    yield Prose("h2", "Hours by method")
    rows = [
        _cells(label_of(method), *_figures(method), f"{method.also_used_in:,}")
        for method in hours.by_method
    ]
    widths = {"Main method": None, **_FIGURES, "Other sessions that use it": 70}
    yield table(widths, [*rows, [*total, ReportCell("", "head")]])
    yield Prose("h2", "Hours by course")
    rows = [
        _cells(f"{row.course.code} {row.course.title}", *_figures(row)) for row in hours.by_course
    ]
    yield table({"Course": None, **_FIGURES}, [*rows, total])


def _figures(tally: HoursTally) -> tuple[str, str, str]:
    unknown = "Not given" if tally.sessions else "–"
    hours = unknown if tally.hours is None else written_hours(tally.hours)
    return hours, f"{tally.sessions:,}", f"{tally.sessions_without_hours:,}"


def _cells(*texts: str) -> list[ReportCell]:
    return [ReportCell(text) for text in texts]
