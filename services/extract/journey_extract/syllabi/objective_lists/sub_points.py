"""Tells the objectives of a list from its sub-points and labels."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse

from journey_extract.syllabi.findings import FoundObjective
from journey_extract.syllabi.lines import DocumentLine
from journey_extract.syllabi.objective_lists.list_items import ListEntry, split_inline
from journey_extract.syllabi.objective_lists.lists import ObjectiveList


def objectives_of(listing: ObjectiveList) -> Iterator[FoundObjective]:
    tasks = [item for _, item in listing.entries if item.is_task]
    if listing.tentative and 2 * sum(item.is_cognitive for item in tasks) < len(tasks):
        return
    if listing.tentative and listing.implied and not listing.entries[0][1].is_task:
        return
    for objective in _objectives(listing):
        yield replace(objective, is_implied=listing.implied)


def _objectives(listing: ObjectiveList) -> Iterator[FoundObjective]:
    tasks = [item.is_task for _, item in listing.entries]
    if listing.cue.stem and not all(tasks):
        yield from _completed(listing)
    elif tasks[0] or listing.cue.wants_verbs or not listing.cue.sure or _are_labelled(listing):
        yield from _tasks(listing)
    else:
        for line, item in _siblings(listing):
            yield FoundObjective(item.text, line, item.codes)


def as_sentence(text: str) -> str:
    text = re.sub(r"(?i)^(?:be able to|to) ", "", text.strip())
    # A first word such as "mRNA" or "pH" keeps its case.
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text


def _completed(listing: ObjectiveList) -> Iterator[FoundObjective]:
    """After "you should understand:", each topic needs those words to be an objective."""
    for line, item in _siblings(listing):
        first = item.text.partition(" ")[0]
        common = first in ("The", "A", "An", "How", "Why", "What", "When", "Which")
        topic = item.text[0].lower() + item.text[1:] if common else item.text
        text = f"{listing.cue.stem} {topic}"
        yield FoundObjective(text, line, item.codes, is_summary=not listing.titled)


def _are_labelled(listing: ObjectiveList) -> bool:
    """Whether the entries are tasks, with a short label here and there."""
    items = [item for _, item in listing.entries]
    return 2 * sum(item.is_task for item in items) >= len(items) and not items[0].marker


def _siblings(listing: ObjectiveList) -> list[tuple[DocumentLine, ListEntry]]:
    marker = listing.entries[0][1].marker
    return [(line, item) for line, item in listing.entries if item.marker == marker]


def _tasks(listing: ObjectiveList) -> Iterator[FoundObjective]:
    entries = listing.entries
    last_task = max((at for at, (_, item) in enumerate(entries) if item.is_task), default=-1)
    objectives: list[FoundObjective] = []
    parent: ListEntry | None = None
    for at, (line, item) in enumerate(entries):
        nested = parent is not None and bool(item.marker) and item.marker != parent.marker
        numbered = bool(item.marker) and not nested and not item.text.endswith(":")
        is_sure = listing.cue.sure or listing.titled
        sibling = numbered and is_sure and (parent or listing.cue.wants_verbs)
        if (
            item.is_task
            or (sibling and len(item.text.split()) > 2)
            or _stands_alone(listing, at, parent)
        ):
            parts = split_inline(item.text) if _is_run_on(item) else [item.text]
            for part in parts:
                objectives.append(FoundObjective(ListEntry.of(part).text, line, item.codes))
            parent = item
        elif parent and not item.text.endswith(":"):
            # With bullets gone, a phrase after the last task may be the next heading.
            announced = parent.text.endswith(":")
            if announced or nested or (at < last_task and not _is_label(item)):
                objectives[-1].points.append(item.text)
    return map(_with_its_points, filterfalse(_is_only_a_stem, objectives))


def _stands_alone(listing: ObjectiveList, at: int, parent: ListEntry | None) -> bool:
    """Whether an entry with no verb of learning is an objective, and no sub-point or label."""
    line, item = listing.entries[at]
    if not (listing.declares(line) and item.could_be_objective) or _is_label(item):
        return False
    if parent and (parent.text.endswith(":") or parent.marker != item.marker):
        return False
    first = listing.entries[0][1]
    if parent is None and any(other.marker for _, other in listing.entries) and not item.marker:
        return False
    if item.marker or not item.is_short:
        return True
    # Several short phrases in a row are sub-points, and one that heads the list is a label.
    around = [other for _, other in listing.entries[max(at - 1, 0) : at + 2]]
    is_one_of_several = sum(other.is_short and not other.is_task for other in around) > 1
    has_labels = first.is_short and not first.is_task and _are_labelled(listing)
    heads_a_list = at == 0 and sum(other.is_short for _, other in listing.entries) == 1
    is_labelling = has_labels and not heads_a_list
    ends_the_list = at == len(listing.entries) - 1 and not (
        line.chunk.slide or listing.ends_section
    )
    return not (is_labelling or ends_the_list or (is_one_of_several and parent and parent.is_task))


def _is_run_on(item: ListEntry) -> bool:
    """A list that has lost its line ends, as in "1. Define it. 2. Measure it"."""
    return bool(item.marker and re.search(r"\s(?:2[.)]|\(2\)|•)\s", item.text))


def _is_label(item: ListEntry) -> bool:
    return item.text.isupper() and len(item.text) > 6


def _is_only_a_stem(objective: FoundObjective) -> bool:
    is_short = len(objective.text.split()) <= 3
    return is_short and objective.text.endswith(":") and not objective.points


def _with_its_points(objective: FoundObjective) -> FoundObjective:
    """One that ends in a colon says nothing without them."""
    if not objective.text.endswith(":"):
        return objective
    if not objective.points:
        return replace(objective, text=objective.text.rstrip(":"))
    points = "; ".join(point.rstrip(".") for point in objective.points)
    return replace(objective, text=f"{objective.text} {points}", points=[])
