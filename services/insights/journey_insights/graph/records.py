"""What is kept of each kind of node.

A record holds only its node's own properties and edges, and names other nodes by id. So it can
change only when its node is marked. Ids stay text, as the graph has them.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

R = TypeVar("R", covariant=True)


@dataclass(frozen=True)
class Kind(Generic[R]):
    labels: str
    owners: str
    """The services whose patches can change a record."""
    record: Callable[..., R]
    fields: str
    """Cypher for the record's fields, from `node`."""
    condition: str = "true"


class Unit(NamedTuple):
    id: str
    label: str
    name: str | None
    parent: str
    position: int | None
    """Of a year of study in its program."""


UNITS = Kind(
    "Institution School Program ProgramTrack AcademicYear CurricularPhase Block",
    "curriculum",
    Unit,
    """node.id, split(node.uid, '/')[1], node.name, head(
        [(above)-[:HAS_SCHOOL|HAS_PROGRAM|HAS_TRACK|HAS_YEAR|HAS_PHASE|HAS_BLOCK]->(node)
         | right(above.uid, 36)] + ''), node.position""",
)


class Course(NamedTuple):
    id: str
    code: str
    title: str
    offering: str
    """The current one."""
    track: str | None
    block: str


COURSES = Kind(
    "Course",
    "curriculum",
    Course,
    """node.id, node.code, node.name, node.offering, node.track,
    head([(block)-[:HAS_COURSE]->(node) | right(block.uid, 36)] + '')""",
)


class Section(NamedTuple):
    id: str
    name: str
    course: str
    offering: str
    number: int
    """Its offering's, which rises with each rollover."""
    term: str
    """Empty if it has none, like a unit's parent and a course's block."""
    is_attached: bool


SECTIONS = Kind(
    "Section",
    "curriculum",
    Section,
    """node.id, node.name, node.course, node.offering, node.number, coalesce(node.term, ''),
    EXISTS { ()-[:HAS_SECTION]->(node) }""",
)


class Term(NamedTuple):
    id: str
    school_year: str
    """A term that names none is a year of its own."""
    starts: str | None
    name: str


TERMS = Kind(
    "AcademicTerm",
    "curriculum",
    Term,
    "node.id, coalesce(node.school_year, node.name), node.starts, node.name",
)


class Session(NamedTuple):
    id: str
    title: str
    course: str
    offering: str
    week: int | None
    date: str | None


SESSIONS = Kind(
    "Session",
    "curriculum",
    Session,
    "node.id, node.name, node.course, node.offering, node.week, node.date",
)


class Resource(NamedTuple):
    id: str
    course: str


DOCUMENTS = Kind("Resource", "ingest", Resource, "node.id, node.course")

# The other end's id, who approved the edge, and when.
Approved = tuple[str, str, str]


class Ilo(NamedTuple):
    id: str
    code: str
    course: str
    offering: str
    mappings: list[Approved]
    """Each end is a label, a slash and an id."""


ILOS = Kind(
    "ILO",
    "curriculum",
    Ilo,
    """node.id, node.name, node.course, node.offering,
    [(node)-[edge]->(entry) WHERE edge.verified_by IS NOT NULL
     | [substring(entry.uid, 37), edge.verified_by, edge.verified_at]]""",
)


class Slo(NamedTuple):
    id: str
    name: str
    course: str
    offering: str
    fulfills: list[Approved]
    drafts: list[str]
    """The ILOs that it is mapped to, and not yet verified for."""


SLOS = Kind(
    "SLO",
    "curriculum",
    Slo,
    """node.id, node.name, node.course, node.offering,
    [(node)-[edge:FULFILLS]->(ilo) WHERE edge.verified_by IS NOT NULL
     | [right(ilo.uid, 36), edge.verified_by, edge.verified_at]],
    [(node)-[edge:FULFILLS]->(ilo) WHERE edge.verified_by IS NULL | right(ilo.uid, 36)]""",
)


class Concept(NamedTuple):
    id: str
    name: str
    courses: list[str]
    """Those with a confirmed passage."""
    systems: list[str]
    disciplines: list[str]
    topics: list[str]
    prerequisites: list[str]
    is_grounded: bool
    page_rank: float | None = None
    """As a record of an ended term has it."""


def _concept(
    key: str, name: str, courses: list[str], tags: list[str], before: list[str], is_grounded: bool
) -> Concept:
    codes: dict[str, list[str]] = {"USMLE_System": [], "USMLE_Discipline": [], "USMLE_Topic": []}
    for tag in set(tags):
        label, _, code = tag.partition("/")
        codes.get(label, []).append(code)
    systems, disciplines, topics = codes.values()
    return Concept(key, name, courses, systems, disciplines, topics, before, is_grounded)


CONCEPTS = Kind(
    "SubConcept",
    "extract lod-enricher",
    _concept,
    """node.id, node.name,
    COLLECT { MATCH ()-[edge:TEACHES_VERIFIED]->(node) RETURN DISTINCT edge.course },
    [(node)-[:MAPS_TO]->(tag) | substring(tag.uid, 37)],
    [(before)-[:PREREQUISITE_OF]->(node) | right(before.uid, 36)],
    EXISTS { (node)-[:GROUNDED_IN]->() }""",
)


class Item(NamedTuple):
    """One version."""

    id: str
    item: str
    version: int
    course: str
    is_approved: bool
    drafted_at: str | None
    """Null for an imported one."""
    flags: list[str]
    targets: list[str]
    assesses: list[Approved]
    """A retired version keeps these."""


ITEMS = Kind(
    "AssessmentItem",
    "item-bank",
    Item,
    """node.id, node.item, node.version, node.course, node.status = 'approved', node.drafted_at,
    coalesce(node.flags, []), [(node)-[:TARGETS]->(concept) | right(concept.uid, 36)],
    [(node)-[edge:ASSESSES]->(slo) | [right(slo.uid, 36), edge.verified_by, edge.verified_at]]""",
)


class Sat(NamedTuple):
    id: str
    item: str
    version: int


# The versions that a student has answered. Each of $periods is a course, a start and an end.
SAT = Kind(
    "AssessmentItem",
    "item-bank mastery",
    Sat,
    "node.id, node.item, node.version",
    """any(period IN [held IN $periods WHERE held[0] = node.course] WHERE
        EXISTS { (attempt)-[:ON_ITEM]->(node) WHERE period[1] <= attempt.at < period[2] })""",
)
