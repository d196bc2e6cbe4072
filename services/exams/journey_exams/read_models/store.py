from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter
from uuid import UUID

from asyncpg import Record

from journey_contracts.base import Model
from journey_contracts.items import ItemChanged, ItemContent, ItemStatus, ItemUse
from journey_contracts.students import Enrolment, StudentChanged
from journey_exams.assembly.schemas import Selection
from journey_runtime import Work
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_mapping

# A vignette of 200 words then takes the 90 seconds that boards allow.
_THINKING_SECONDS = 30
_SECONDS_A_WORD = 0.3

ItemVersionId = tuple[UUID, int]


class BankVersion(Model):
    item: UUID
    version: int
    is_approved: bool
    use: ItemUse
    bloom: int | None
    miller: int | None
    objectives: list[UUID]
    resembles: list[UUID]
    seconds: int
    content: ItemContent


class EnrolledStudent(Model):
    id: UUID
    courses: tuple[UUID, ...]
    sections: Mapping[UUID, str]
    enrolments: tuple[Enrolment, ...]


async def save_students(work: Work, changes: Iterable[StudentChanged]) -> None:
    query = """
        INSERT INTO students AS old (id, version, courses, sections, enrolments)
        VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, courses = $3, sections = $4, enrolments = $5 WHERE old.version < $2
    """
    row_of = attrgetter("student", "version", "courses", "sections", "enrolments")
    await work.db.executemany(query, map(row_of, changes))


async def students_ever_in(work: Work, course: UUID, only: UUID | None) -> list[EnrolledStudent]:
    where = WhereClause(course)
    where.add("id = ?", only)
    query = f"""
        SELECT * FROM students WHERE {where} AND ($1 = ANY(courses)
            OR enrolments @> jsonb_build_array(jsonb_build_object('course', $1)))
    """
    return await fetch_all(work.db, EnrolledStudent, query, *where.values)


async def save_items(work: Work, changes: Iterable[ItemChanged]) -> None:
    query = """
        INSERT INTO items AS old (item, version, revision, course, is_approved, use, category,
            tags, concepts, objectives, resembles, bloom, miller, seconds, content)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
        ON CONFLICT (item, version, institution) DO UPDATE
        SET revision = $3, is_approved = $5, use = $6, category = $7, tags = $8, concepts = $9,
            objectives = $10, resembles = $11, bloom = $12, miller = $13, content = $15
        WHERE old.revision < $3
    """
    rows = [
        (
            *(change.item, change.item_version, change.revision, change.course),
            *(change.status is ItemStatus.APPROVED, change.use, change.category, change.tags),
            [target.concept for target in change.targets],
            [assessed.objective for assessed in change.assesses],
            change.resembles,
            change.profile.bloom if change.profile else None,
            change.profile.miller if change.profile else None,
            _seconds_to_answer(change.content),
            change.content,
        )
        for change in changes
    ]
    await work.db.executemany(query, rows)


def _seconds_to_answer(content: ItemContent) -> int:
    texts = content.stem, *(option.text for option in content.options)
    return round(_THINKING_SECONDS + _SECONDS_A_WORD * sum(len(text.split()) for text in texts))


async def versions_of(work: Work, items: Iterable[UUID]) -> dict[ItemVersionId, BankVersion]:
    """Oldest first."""
    query = "SELECT * FROM items WHERE item = ANY($1) ORDER BY version"
    versions = await fetch_all(work.db, BankVersion, query, list(items))
    return {(stored.item, stored.version): stored for stored in versions}


async def contents_of(work: Work, wanted: Sequence[ItemVersionId]) -> list[ItemContent]:
    """In their order."""
    query = "SELECT item, version, content FROM items WHERE item = ANY($1)"
    rows = await work.db.fetch(query, [item for item, _ in wanted])
    contents = {(item, version): content for item, version, content in rows}
    return [ItemContent.model_validate(contents[key]) for key in wanted]


async def approved_in(work: Work, course: UUID) -> list[Record]:
    """Plain rows, as making models of a large bank takes as long as assembling an exam."""
    query = """
        SELECT DISTINCT ON (item) item, version, use, bloom, miller, objectives, resembles, seconds
        FROM items WHERE course = $1 AND is_approved ORDER BY item, version DESC
    """
    return await work.db.fetch(query, course)


async def selected_versions(work: Work, course: UUID, wanted: Selection) -> dict[UUID, int]:
    """The approved version of each item that passes the filters."""
    where = WhereClause()
    where.add("course = ?", course)
    where.add("item = ANY(?)", wanted.items)
    where.add("? = ANY(concepts)", wanted.concept)
    where.add("? = ANY(objectives)", wanted.objective)
    where.add("bloom = ?", wanted.bloom)
    where.add("use = ?", wanted.use)
    where.add("lower(?) IN (SELECT lower(unnest(tags)))", wanted.tag)
    where.add("starts_with(lower(category) || '/', lower(?) || '/')", wanted.category)
    query = f"""
        SELECT item, max(version) FROM items WHERE is_approved AND {where}
        GROUP BY item ORDER BY item
    """
    return await fetch_mapping(work.db, query, *where.values)


async def practice_versions(work: Work, items: Sequence[UUID]) -> dict[ItemVersionId, int]:
    """Those of the items that may be practised, in their order, with how many options each has."""
    query = """
        SELECT DISTINCT ON (array_position($1::uuid[], item))
               item, version, jsonb_array_length(content->'options')
        FROM items WHERE item = ANY($1) AND is_approved AND use = 'practice'
        ORDER BY array_position($1::uuid[], item), version DESC
    """
    return {(item, version): width for item, version, width in await work.db.fetch(query, items)}


async def secure_among(work: Work, items: Collection[UUID]) -> set[UUID]:
    query = "SELECT item FROM items WHERE item = ANY($1) AND use = 'secure'"
    return set(await fetch_column(work.db, query, items))
