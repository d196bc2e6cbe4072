"""The API's values, in the words and forms that pages show."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from functools import reduce
from operator import getitem
from typing import Any

from journey_contracts.base import BUILTIN
from journey_contracts.concepts import ConceptType
from journey_contracts.frameworks import shipped
from journey_contracts.usmle import OUTLINE, Axis

_NONE = "—"
_WORDS = {
    "concept_link": "Concept",
    "doubtful_concept_link": "Doubtful concept",
    "item": "Question",
    "flagged_item": "Question whose source changed",
    "item_statistics": "Question with odd statistics",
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
    text = " ".join(it.upper() if it in _IN_CAPITALS else it for it in parts)
    return text[:1].upper() + text[1:]


def author(provider: str | None) -> str:
    return {BUILTIN: "built-in rules", None: _NONE}.get(provider, str(provider))


def percent(share: float | None) -> str:
    return _NONE if share is None else f"{share:.0%}"


def decimal(value: float | None, places: int = 2) -> str:
    return _NONE if value is None else f"{value:,.{places}f}".replace("-", "−")


def dollars(amount: float | None) -> str:
    return _NONE if amount is None else f"${amount:,.2f}"


def day(written: str | None) -> str:
    if not written:
        return _NONE
    read = date.fromisoformat(written[:10])
    return f"{read:%b} {read.day}, {read.year}"


def moment(written: str) -> str:
    """A script puts it in the reader's own zone."""
    read = datetime.fromisoformat(written).astimezone(UTC)
    return f"{day(read.isoformat())}, {read:%H:%M} UTC"


def place(passage: Mapping[str, Any]) -> str:
    numbers = [f"{it} {passage[it]}" for it in ("slide", "page") if passage.get(it)]
    return " · ".join(filter(None, [passage.get("document_title"), *numbers, passage["heading"]]))


def by_id(rows: Iterable[Mapping[str, Any]], field: str = "name") -> dict[str, Any]:
    return {row["id"]: row[field] for row in rows}


def pick(row: Any, *paths: str) -> tuple[Any, ...]:
    """Several parts of a row. A path such as "1.title" goes into a pair."""
    steps = ([int(it) if it.isdecimal() else it for it in path.split(".")] for path in paths)
    return tuple(reduce(getitem, each, row) for each in steps)


def timeline(rows: Sequence[Mapping[str, Any]], when: str, share: str) -> dict[str, object]:
    """For a line chart whose days are as far apart as they were."""
    days = [date.fromisoformat(row[when]).toordinal() for row in rows]
    span = days[-1] - days[0]
    points = [
        ((it - days[0]) / span if span else 0.5, row[share])
        for it, row in zip(days, rows, strict=True)
    ]
    return {
        "points": points,
        "ticks": {(points[at][0], day(rows[at][when])) for at in (0, -1)},
        "in_words": "; ".join(f"{day(it[when])}: {percent(it[share])}" for it in rows[-12:]),
    }


def _levels(framework: str, label: str) -> dict[str, str]:
    return {code: entry.title for code, entry in shipped(framework).labelled(label).items()}


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each
    for each in (
        words,
        author,
        percent,
        decimal,
        dollars,
        day,
        moment,
        place,
        by_id,
        pick,
        timeline,
    )
} | {"tone": lambda word: _TONE_OF.get(word, "plain")}
NAMES: dict[str, Any] = {
    "BLOOM": _levels("bloom", "BloomLevel"),
    "CONCEPT_TYPES": [str(each) for each in ConceptType],
    "MILLER": _levels("miller", "MillerLevel"),
    "USMLE": {str(axis): dict(OUTLINE[axis]) for axis in Axis},
}
