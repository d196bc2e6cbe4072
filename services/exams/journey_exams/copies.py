"""What exams keeps of students, courses and items."""

from collections.abc import Iterable
from uuid import UUID

from journey_contracts.courses import CourseChanged
from journey_contracts.items import ItemChanged, ItemContent, ItemStatus
from journey_contracts.students import StudentChanged
from journey_runtime import Work
from journey_school.erasure import obey_erasures

# A vignette of 200 words then takes the 90 seconds that boards allow.
_THINKING_SECONDS, _SECONDS_A_WORD = 30, 0.3

Edition = tuple[UUID, int]


async def on_students_changed(changes: list[StudentChanged], work: Work) -> None:
    changes = await obey_erasures(work, changes)
    await work.db.executemany(
        """
        INSERT INTO students AS kept (id, version, courses, sections, enrolments)
        VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, courses = $3, sections = $4, enrolments = $5
        WHERE kept.version < $2
        """,
        [
            (each.student, each.version, each.courses, each.sections, each.enrolments)
            for each in changes
        ],
    )


async def keep_course(work: Work, course: CourseChanged) -> None:
    query = """
        INSERT INTO courses AS kept (id, version, state) VALUES ($1, $2, $3)
        ON CONFLICT (institution, id) DO UPDATE SET version = $2, state = $3 WHERE kept.version < $2
    """
    await work.db.execute(query, course.course, course.version, course)


async def course_of(work: Work, course: UUID) -> CourseChanged | None:
    state = await work.db.fetchval("SELECT state FROM courses WHERE id = $1", course)
    return None if state is None else CourseChanged.model_validate(state)


async def on_items_changed(changes: list[ItemChanged], work: Work) -> None:
    await work.db.executemany(
        """
        INSERT INTO items AS kept (item, version, revision, course, is_approved, use, category,
            tags, concepts, objectives, resembles, bloom, miller, seconds, content)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)
        ON CONFLICT (item, version, institution) DO UPDATE
        SET revision = $3, is_approved = $5, use = $6, category = $7, tags = $8, concepts = $9,
            objectives = $10, resembles = $11, bloom = $12, miller = $13, content = $15
        WHERE kept.revision < $3
        """,
        [
            (
                *(each.item, each.item_version, each.revision, each.course),
                *(each.status is ItemStatus.APPROVED, each.use, each.category, each.tags),
                [target.concept for target in each.targets],
                [it.objective for it in each.assesses],
                each.resembles,
                *((each.profile.bloom, each.profile.miller) if each.profile else (None, None)),
                _seconds(each.content),
                each.content,
            )
            for each in changes
        ],
    )


def _seconds(content: ItemContent) -> int:
    words = sum(len(text.split()) for text in (content.stem, *(it.text for it in content.options)))
    return round(_THINKING_SECONDS + _SECONDS_A_WORD * words)


async def versions_of(work: Work, items: Iterable[UUID]) -> dict[UUID, dict[int, ItemContent]]:
    query = "SELECT item, version, content FROM items WHERE item = ANY($1)"
    versions: dict[UUID, dict[int, ItemContent]] = {}
    for item, version, content in await work.db.fetch(query, list(items)):
        versions.setdefault(item, {})[version] = ItemContent.model_validate(content)
    return versions


async def contents_of(work: Work, editions: Iterable[Edition]) -> list[ItemContent]:
    """In their order."""
    wanted = list(editions)
    query = "SELECT item, version, content FROM items WHERE item = ANY($1)"
    rows = await work.db.fetch(query, [item for item, _ in wanted])
    held = {(item, version): content for item, version, content in rows}
    return [ItemContent.model_validate(held[each]) for each in wanted]
