"""Puts each concept in the group of the section that teaches it, and suggests a domain for that."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.usmle import OUTLINE, Axis
from journey_extract.concept_structure.teaching_order import ConceptEdge, EdgeKind, FirstLesson
from journey_extract.syllabi.objective_lists.cues import title_cue
from journey_terminology.names import fold
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.passages import is_idle_heading, is_summary_heading

_FEWEST_IN_A_SECTION = 5
_DEEPEST_SECTION = 2
_LONGEST_NAME = 120
_NUMBERING = re.compile(r"(?i)^(?:(?:chapter|section|part|unit) )?\d+(?:\.\d+)*[.:)]? +")


class GroupChoice(NamedTuple):
    name: str
    stated_by: UUID


class Group(NamedTuple):
    id: UUID
    name: str
    proposed_domain: str | None
    agreement: float | None
    size: int


def grouping(
    course: UUID, lessons: Sequence[FirstLesson], placed: Mapping[UUID, GroupChoice]
) -> tuple[list[Group], list[ConceptEdge]]:
    sizes = Counter(
        (lesson.document, section) for lesson in lessons for section in _sections(lesson)
    )
    names: dict[UUID, str] = {}
    systems: dict[UUID, list[str | None]] = defaultdict(list)
    edges = []
    taught = {lesson.concept: lesson for lesson in lessons}
    for concept in {**taught, **placed}:
        lesson = taught.get(concept)
        placement = placed.get(concept)
        name = placement.name if placement else _section(taught[concept], sizes)
        person = placement.stated_by if placement else None
        confidence = None if placement else taught[concept].confidence
        group = derived_id(course, "group", fold(name))
        names.setdefault(group, name)
        systems[group].append(lesson.code(Axis.SYSTEM) if lesson else None)
        edges.append(ConceptEdge(EdgeKind.HAS_SUBCONCEPT, group, concept, "", confidence, person))
    return [_group(group, name, systems[group]) for group, name in names.items()], edges


def _sections(lesson: FirstLesson) -> list[str]:
    """Outermost first. A slide's title is too narrow to be one."""
    path = [] if lesson.slide else lesson.heading.split(" > ")[:_DEEPEST_SECTION]
    titles = (_NUMBERING.sub("", title).strip() for title in path)
    return [title for title in titles if 0 < len(title) <= _LONGEST_NAME and _is_a_subject(title)]


def _is_a_subject(title: str) -> bool:
    """False of "Learning objectives", "Key points" and "Mechanism", which any lecture may have."""
    cue = title_cue(title)
    announces_objectives = cue is not None and cue.sure
    return not (
        announces_objectives
        or is_facet(title)
        or is_summary_heading(title)
        or is_idle_heading(title)
    )


def _section(lesson: FirstLesson, sizes: Counter[tuple[UUID, str]]) -> str:
    full = (
        section
        for section in reversed(_sections(lesson))
        if sizes[lesson.document, section] >= _FEWEST_IN_A_SECTION
    )
    return next(full, lesson.document_title)


def _group(group: UUID, name: str, systems: Sequence[str | None]) -> Group:
    for system, votes in Counter(sorted(filter(None, systems))).most_common(1):
        domain = OUTLINE[Axis.SYSTEM][system]
        return Group(group, name, domain, round(votes / len(systems), 2), len(systems))
    return Group(group, name, None, None, len(systems))
