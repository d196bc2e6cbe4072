"""The API's values, in the words and forms that pages show."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from datetime import date, datetime
from functools import reduce
from itertools import zip_longest
from operator import getitem
from typing import Any
from zoneinfo import ZoneInfo

from more_itertools import map_reduce

from journey_contracts import formatting
from journey_contracts.base import BUILTIN
from journey_contracts.concepts import ConceptType
from journey_contracts.frameworks import shipped
from journey_contracts.reviews import MISREAD, NEEDS_KEY
from journey_contracts.usmle import OUTLINE, Axis

# Of the page that is being rendered. Macros can't see a template's own variables.
school_zone: ContextVar[str] = ContextVar("school_zone", default="UTC")

_NONE = "—"
_WORDS = {
    "concept_link": "Concept",
    "doubtful_concept_link": "Doubtful concept",
    "item": "Question",
    "flagged_item": "Question whose source changed",
    "item_statistics": "Question with odd statistics",
    "item_link": "Question whose objective was reworded",
    "objective_mapping": "Objective to map",
    "mapping_verification": "Mapping to verify",
    "same_concept": "Possible duplicate",
    "outcomes": "Program outcomes",
    "osce": "OSCE",
    "ilos": "ILOs",
    "ILOs": "ILOs",
    "miskey": "Probable miskey",
    "SubConcept": "Concept",
    "ContentChunk": "Passage",
    "AssessmentItem": "Question",
}
_IN_CAPITALS = {"aamc", "acgme", "epa", "ilo", "lcme", "mcp", "slo", "ume", "usmle"}
_TONES = {
    "good": """approved accepted verified passed ready done issued mastered tested drafted
        finished published green active right applied in_graph released scored""",
    "warning": """proposed draft waiting paused warns learning mapped untested yellow ambiguous
        upcoming inferred flagged unmapped""",
    "bad": "rejected refused failed blocks weak red missed wrong miskey declined down",
    "busy": "processing running preparing examining importing open sitting queued suggested",
}
_TONE_OF = {word: tone for tone, listed in _TONES.items() for word in listed.split()}


def words(name: str) -> str:
    if name in _WORDS:
        return _WORDS[name]
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    parts = spaced.lower().replace("_", " ").replace(".", " ").split()
    text = " ".join(part.upper() if part in _IN_CAPITALS else part for part in parts)
    return text[:1].upper() + text[1:]


def author(provider: str | None) -> str:
    named = {BUILTIN: "built-in rules", "submitted": "a teacher", None: _NONE}
    return named.get(provider, str(provider))


def percent(share: float | None) -> str:
    return _NONE if share is None else f"{share:.0%}"


def decimal(value: float | None, places: int = 2) -> str:
    return _NONE if value is None else f"{value:,.{places}f}".replace("-", "−")


def dollars(amount: float | None) -> str:
    return _NONE if amount is None else f"${amount:,.2f}"


def _at_school(written: str) -> datetime:
    return datetime.fromisoformat(written).astimezone(ZoneInfo(school_zone.get()))


def _date(written: str) -> date:
    """Of a date, or of a moment."""
    return _at_school(written).date() if "T" in written else date.fromisoformat(written)


def day(written: str | None) -> str:
    if not written:
        return _NONE
    read = _date(written)
    return f"{read:%b} {read.day}, {read.year}"


def moment(written: str) -> str:
    return formatting.moment(datetime.fromisoformat(written), ZoneInfo(school_zone.get()))


def wall_clock(written: str) -> str:
    """For a date-time field."""
    return f"{_at_school(written):%Y-%m-%dT%H:%M}"


def zone_name() -> str:
    return f"{school_zone.get().rpartition('/')[2].replace('_', ' ')} time"


def place(passage: Mapping[str, Any]) -> str:
    numbers = [f"{kind} {passage[kind]}" for kind in ("slide", "page") if passage.get(kind)]
    return " · ".join(filter(None, [passage.get("document_title"), *numbers, passage["heading"]]))


def by_id(rows: Iterable[Mapping[str, Any]], field: str = "name") -> dict[str, Any]:
    return {row["id"]: row[field] for row in rows}


def unit_names(units: Sequence[Mapping[str, Any]], *kinds: str) -> dict[str, str]:
    """By id, of these kinds or of all. Namesakes get the units above them that tell them apart."""
    known = {unit["id"]: unit for unit in units}

    def above(unit: Mapping[str, Any]) -> list[str]:
        parent = known.get(unit["parent"])
        return [parent["name"], *above(parent)] if parent else []

    chosen = [unit for unit in units if not kinds or unit["kind"] in kinds]
    paths = map_reduce(chosen, lambda unit: unit["name"], above)
    names = {}
    for unit in chosen:
        levels = zip(above(unit), zip_longest(*paths[unit["name"]]), strict=False)
        telling = ", ".join(name for name, level in levels if len(set(level)) > 1)
        names[unit["id"]] = f"{unit['name']} ({telling})" if telling else unit["name"]
    return names


def pick(row: Any, *paths: str) -> tuple[Any, ...]:
    """Several parts of a row. A path such as "1.title" goes into a pair."""
    steps = (
        [int(step) if step.isdecimal() else step for step in path.split(".")] for path in paths
    )
    return tuple(reduce(getitem, route, row) for route in steps)


def timeline(rows: Sequence[Mapping[str, Any]], when: str, share: str) -> dict[str, object]:
    """For a line chart whose days are as far apart as they were."""
    days = [_date(row[when]).toordinal() for row in rows]
    span = days[-1] - days[0]
    points = [
        ((ordinal - days[0]) / span if span else 0.5, row[share])
        for ordinal, row in zip(days, rows, strict=True)
    ]
    return {
        "points": points,
        "ticks": {(points[at][0], day(rows[at][when])) for at in (0, -1)},
        "in_words": "; ".join(f"{day(row[when])}: {percent(row[share])}" for row in rows[-12:]),
    }


def _levels(framework: str, label: str) -> dict[str, str]:
    return {code: entry.title for code, entry in shipped(framework).labelled(label).items()}


FILTERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        words,
        author,
        percent,
        decimal,
        dollars,
        day,
        moment,
        wall_clock,
        place,
        by_id,
        unit_names,
        pick,
        timeline,
    )
} | {"tone": lambda word: _TONE_OF.get(word, "plain")}
NAMES: dict[str, Any] = {
    "zone_name": zone_name,
    "BLOOM": _levels("bloom", "BloomLevel"),
    "CONCEPT_TYPES": [str(kind) for kind in ConceptType],
    "MILLER": _levels("miller", "MillerLevel"),
    "MISREAD": MISREAD,
    "NEEDS_KEY": NEEDS_KEY,
    "USMLE": {str(axis): dict(OUTLINE[axis]) for axis in Axis},
}
