"""What is read from Neo4j of each kind of node.

A record holds only its node's own properties and edges, and names other nodes by id. So it can
change only when its node is marked. Ids stay text, as the graph has them.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from journey_graph.connection import Graph

R = TypeVar("R", covariant=True)


@dataclass(frozen=True)
class NodeKind(Generic[R]):
    labels: str
    owners: str
    """The services whose patches can change a record."""
    record: Callable[..., R]
    fields: str
    """Cypher for the record's fields, from `node`."""
    condition: str = "true"


class UnitNode(NamedTuple):
    id: str
    label: str
    name: str | None
    parent: str
    position: int | None
    """Of a year of study in its program."""


UNITS = NodeKind(
    "Institution School Program ProgramTrack AcademicYear CurricularPhase Block",
    "curriculum",
    UnitNode,
    """node.id, split(node.uid, '/')[1], node.name, head(
        [(above)-[:HAS_SCHOOL|HAS_PROGRAM|HAS_TRACK|HAS_YEAR|HAS_PHASE|HAS_BLOCK]->(node)
         | right(above.uid, 36)] + ''), node.position""",
)


class CourseNode(NamedTuple):
    id: str
    code: str
    title: str
    offering: str
    """The current one."""
    track: str | None
    block: str


COURSES = NodeKind(
    "Course",
    "curriculum",
    CourseNode,
    """node.id, node.code, node.name, node.offering, node.track,
    head([(block)-[:HAS_COURSE]->(node) | right(block.uid, 36)] + '')""",
)


class SectionNode(NamedTuple):
    id: str
    name: str
    course: str
    offering: str
    number: int
    """Its offering's, which rises with each rollover."""
    term: str
    """Empty if it has none, like a unit's parent and a course's block."""
    is_attached: bool


SECTIONS = NodeKind(
    "Section",
    "curriculum",
    SectionNode,
    """node.id, node.name, node.course, node.offering, node.number, coalesce(node.term, ''),
    EXISTS { ()-[:HAS_SECTION]->(node) }""",
)


class TermNode(NamedTuple):
    id: str
    school_year: str
    """A term that names none is a year of its own."""
    starts: str | None
    name: str


TERMS = NodeKind(
    "AcademicTerm",
    "curriculum",
    TermNode,
    "node.id, coalesce(node.school_year, node.name), node.starts, node.name",
)


class SessionNode(NamedTuple):
    id: str
    title: str
    course: str
    offering: str
    week: int | None
    date: str | None
    hours: float | None = None
    instructional_methods: tuple[str, ...] = ()
    """The first is the main one."""
    assessment_methods: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    section: str = ""


def _session(*fields: Any) -> SessionNode:
    """Neo4j gives lists, and a session is used as a key."""
    return SessionNode._make(tuple(field) if isinstance(field, list) else field for field in fields)


SESSIONS = NodeKind(
    "Session",
    "curriculum",
    _session,
    """node.id, node.name, node.course, node.offering, node.week, node.date, node.hours,
    coalesce(node.instructional_methods, []), coalesce(node.assessment_methods, []),
    coalesce(node.keywords, []),
    head([(node)-[:PART_OF]->(section) | right(section.uid, 36)] + '')""",
)


class DocumentNode(NamedTuple):
    id: str
    course: str


DOCUMENTS = NodeKind("Resource", "ingest", DocumentNode, "node.id, node.course")

# The other end's id, who approved the edge, and when.
ApprovedEdge = tuple[str, str, str]


class IloNode(NamedTuple):
    id: str
    code: str
    course: str
    offering: str
    mappings: list[ApprovedEdge]
    """Each end is a label, a slash and an id."""


ILOS = NodeKind(
    "ILO",
    "curriculum",
    IloNode,
    """node.id, node.name, node.course, node.offering,
    [(node)-[edge]->(entry) WHERE edge.verified_by IS NOT NULL
     | [substring(entry.uid, 37), edge.verified_by, edge.verified_at]]""",
)


class SloNode(NamedTuple):
    id: str
    name: str
    course: str
    offering: str
    fulfills: list[ApprovedEdge]
    drafts: list[str]
    """The ILOs that it is mapped to, and not yet verified for."""


SLOS = NodeKind(
    "SLO",
    "curriculum",
    SloNode,
    """node.id, node.name, node.course, node.offering,
    [(node)-[edge:FULFILLS]->(ilo) WHERE edge.verified_by IS NOT NULL
     | [right(ilo.uid, 36), edge.verified_by, edge.verified_at]],
    [(node)-[edge:FULFILLS]->(ilo) WHERE edge.verified_by IS NULL | right(ilo.uid, 36)]""",
)


class SubConceptNode(NamedTuple):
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
) -> SubConceptNode:
    codes: dict[str, list[str]] = {"USMLE_System": [], "USMLE_Discipline": [], "USMLE_Topic": []}
    for tag in set(tags):
        label, _, code = tag.partition("/")
        codes.get(label, []).append(code)
    systems, disciplines, topics = codes.values()
    return SubConceptNode(key, name, courses, systems, disciplines, topics, before, is_grounded)


CONCEPTS = NodeKind(
    "SubConcept",
    "extract lod-enricher",
    _concept,
    """node.id, node.name,
    COLLECT { MATCH ()-[edge:TEACHES_VERIFIED]->(node) RETURN DISTINCT edge.course },
    [(node)-[:MAPS_TO]->(tag) | substring(tag.uid, 37)],
    [(before)-[:PREREQUISITE_OF]->(node) | right(before.uid, 36)],
    EXISTS { (node)-[:GROUNDED_IN]->() }""",
)


class ItemNode(NamedTuple):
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
    assesses: list[ApprovedEdge]
    """A retired version keeps these."""


ITEMS = NodeKind(
    "AssessmentItem",
    "item-bank",
    ItemNode,
    """node.id, node.item, node.version, node.course, node.status = 'approved', node.drafted_at,
    coalesce(node.flags, []), [(node)-[:TARGETS]->(concept) | right(concept.uid, 36)],
    [(node)-[edge:ASSESSES]->(slo) | [right(slo.uid, 36), edge.verified_by, edge.verified_at]]""",
)


class SatVersion(NamedTuple):
    id: str
    item: str
    version: int


# The versions that a student has answered. Each of $periods is a course, a start and an end.
SAT = NodeKind(
    "AssessmentItem",
    "item-bank mastery",
    SatVersion,
    "node.id, node.item, node.version",
    """any(period IN [given IN $periods WHERE given[0] = node.course] WHERE
        EXISTS { (attempt)-[:ON_ITEM]->(node) WHERE period[1] <= attempt.at < period[2] })""",
)


class RevisionNode(NamedTuple):
    epoch: str | None
    total: int | None
    marks: list[int] | None
    """Those since it was last seen, if they are all still there."""


async def read_revisions(graph: Graph, seen: list[list[object]]) -> list[RevisionNode]:
    """Each of `seen` is a revision's uid, with its epoch and total when it was last read."""
    query = """
        UNWIND range(0, size($seen) - 1) AS at WITH at, $seen[at] AS seen
        OPTIONAL MATCH (revision:Revision {uid: seen[0]})
        WITH at, seen, revision.epoch AS epoch, revision.total AS total,
             CASE WHEN revision.total <> seen[2] THEN revision.recent END AS recent ORDER BY at
        RETURN epoch, coalesce(recent[0], total), CASE
            WHEN epoch = seen[1] AND recent[0] - seen[2] < size(recent)
            THEN recent[1..1 + recent[0] - seen[2]] END
    """
    return [RevisionNode(*row) for row in await graph.rows(query, seen=seen)]


async def read_nodes(
    graph: Graph, kind: NodeKind[R], prefixes: list[str], parameters: Mapping[str, Hashable]
) -> dict[str, R]:
    """By id. A placeholder has none."""
    query = f"""
        UNWIND $prefixes AS prefix
        MATCH (node:Node) USING INDEX node:Node(uid)
        WHERE node.uid STARTS WITH prefix AND node.id IS NOT NULL AND {kind.condition}
        RETURN collect([{kind.fields}])
    """
    ((rows,),) = await graph.rows(query, prefixes=prefixes, **parameters)
    return {row[0]: kind.record(*row) for row in rows}
