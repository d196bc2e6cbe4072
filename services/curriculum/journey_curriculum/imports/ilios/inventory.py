"""Reads a MedBiquitous Curriculum Inventory. Its versions differ in namespace, so any will do."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

from journey_contracts.formatting import counted
from journey_files.documents.html.cells import shown_text
from journey_files.documents.office.markup import Element, is_true, name_of, parse_xml
from journey_files.spreadsheets.grids import UnreadableTable

PROGRAM_LEVEL = "program-level-competency"
COURSE_LEVEL = "sequence-block-level-competency"
SESSION_LEVEL = "event-level-competency"

# A reference is an XPath that ends in its target's id, such as Event[@id='E12'].
_TARGET = re.compile(r"""=\s*['"]([^'"]*)['"]\s*\]\s*$""")
_PCRS = re.compile(r"aamc-pcrs-comp-c(\d\d)(\d\d)$")


class Objective(NamedTuple):
    level: str
    text: str


class Event(NamedTuple):
    """A session."""

    id: str
    title: str
    duration: str
    methods: list[str]
    """The primary one first."""
    keywords: list[str]
    objectives: list[str]


class SequenceBlock(NamedTuple):
    """One that has events or objectives of its own is a course."""

    title: str
    year: str
    above: list[str]
    """The titles of the blocks that it is in, the nearest first."""
    objectives: list[str]
    events: list[Event]


@dataclass(frozen=True)
class Inventory:
    school: str
    program: str
    courses: list[SequenceBlock]
    objectives: dict[str, Objective]
    """Of all three levels, by URI."""
    links: Mapping[str, list[str]]
    """By URI, what it is related to, in either direction."""
    remarks: list[str]

    def of_level(self, level: str, uris: list[str]) -> list[str]:
        known = (uri for uri in dict.fromkeys(uris) if uri in self.objectives)
        return [uri for uri in known if self.objectives[uri].level == level]

    def linked(self, level: str, uri: str) -> list[str]:
        return self.of_level(level, self.links.get(uri, []))

    def pcrs_codes(self, uri: str) -> list[str]:
        """The AAMC competencies of a program objective, such as 2.1."""
        found = (_PCRS.search(other) for other in self.links.get(uri, []))
        return [f"{int(code[1])}.{int(code[2])}" for code in found if code]


def read_inventory(data: bytes) -> Inventory:
    try:
        root = parse_xml(data)
    except etree.XMLSyntaxError as fault:
        raise UnreadableTable(
            f"The XML is damaged or cut off at line {fault.lineno}. Download it from Ilios again."
        ) from None
    if name_of(root) != "CurriculumInventory":
        raise UnreadableTable(
            "This is not a Curriculum Inventory report. In Ilios, open one and choose Download."
        )
    events = {event.id: event for event in map(_event, _all(root, "Events/Event"))}
    courses, remarks = _courses(root, events)
    if not courses:
        raise UnreadableTable(
            "The report has no course. In Ilios, link its sequence blocks to courses first."
        )
    if strays := events.keys() - {event.id for course in courses for event in course.events}:
        remarks.append(f"Left out, as they are in no course: {counted(len(strays), 'session')}.")
    links = defaultdict(list)
    for relation in _all(root, "Expectations/CompetencyFramework/Relation"):
        first = _text(relation, "Reference1/Entry")
        second = _text(relation, "Reference2/Entry")
        links[first].append(second)
        links[second].append(first)
    return Inventory(
        school=_text(root, "Institution/InstitutionName"),
        program=_text(root, "Program/ProgramName"),
        courses=courses,
        objectives=dict(_objectives(root)),
        links=links,
        remarks=remarks,
    )


def _event(element: Element) -> Event:
    methods = [*_all(element, "InstructionalMethod"), *_all(element, "AssessmentMethod")]
    methods.sort(key=lambda method: not is_true(method.get("primary")))
    return Event(
        id=element.get("id", ""),
        title=_words(element, "Title"),
        duration=_text(element, "EventDuration"),
        methods=[code for method in methods if (code := (method.text or "").strip())],
        keywords=_texts(element, "Keyword/string"),
        objectives=_targets(element, "CompetencyObjectReference"),
    )


def _objectives(root: Element) -> Iterator[tuple[str, Objective]]:
    for element in _all(root, "Expectations/CompetencyObject"):
        if text := _words(element, "lom/general/title/string"):
            level = next((category.get("term", "") for category in _all(element, "Category")), "")
            yield _text(element, "lom/general/identifier/entry"), Objective(level, text)


def _courses(root: Element, events: Mapping[str, Event]) -> tuple[list[SequenceBlock], list[str]]:
    blocks = {block.get("id", ""): block for block in _all(root, "Sequence/SequenceBlock")}
    parents = {
        child: key
        for key, block in blocks.items()
        for child in _targets(block, "SequenceBlockReference")
    }
    years = {
        level.get("number"): _text(level, "Label") for level in _all(root, "AcademicLevels/Level")
    }
    courses: dict[object, SequenceBlock] = {}
    remarks = []
    for key, block in blocks.items():
        # The first path is that of version 10, and the second that of version 1.
        levels = _targets(block, "SequenceBlockLevels/StartingAcademicLevel", "Level")
        held = dict.fromkeys(_targets(block, "SequenceBlockEvent/EventReference"))
        course = SequenceBlock(
            title=_words(block, "Title"),
            year=years.get(levels[0], "") if levels else "",
            above=[_words(blocks[above], "Title") for above in _ancestors(key, parents)],
            objectives=_targets(block, "CompetencyObjectReference"),
            events=[events[event] for event in held if event in events],
        )
        if content := frozenset(held or course.objectives):
            first = courses.setdefault(content, course)
            if first is not course:
                remarks.append(f'"{course.title}" repeats "{first.title}", so it is left out.')
    return list(courses.values()), remarks


def _ancestors(key: str, parents: Mapping[str, str]) -> list[str]:
    found = [key]
    while (parent := parents.get(found[-1], key)) not in found:
        found.append(parent)
    return found[1:]


def _all(element: Element, path: str) -> list[Element]:
    return element.findall("/".join(f"{{*}}{step}" for step in path.split("/")))


def _texts(element: Element, path: str) -> list[str]:
    return [text for found in _all(element, path) if (text := (found.text or "").strip())]


def _text(element: Element, path: str) -> str:
    return next(iter(_texts(element, path)), "")


def _words(element: Element, path: str) -> str:
    """Ilios strips a text's HTML tags, and leaves its entities."""
    return shown_text(_text(element, path)).text.replace("\xa0", " ").strip()


def _targets(element: Element, *paths: str) -> list[str]:
    references = (text for path in paths for text in _texts(element, path))
    return [found[1] for text in references if (found := _TARGET.search(text))]
