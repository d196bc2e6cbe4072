"""Who is to sit an exam. It follows the roster until the exam closes."""

from uuid import UUID

from journey_exams.papers.exam import Exam, ExamAudience
from journey_files.tables import folded
from journey_runtime.http.calls import RouteCall, bearer_token
from journey_runtime.http.problems import found
from journey_runtime.work import Work


async def audience_of(call: RouteCall, course: UUID, section: UUID | None) -> ExamAudience:
    if section is None:
        return ExamAudience()
    path, token = f"/v1/courses/{course}/sections", bearer_token(call.request)
    listed = (await call.runtime.peers.send("curriculum", "GET", path, token)).json()
    name = found({each["id"]: each["name"] for each in listed}.get(str(section)), "section")
    return ExamAudience(section=name, is_first=listed[0]["id"] == str(section))


async def members_of(
    work: Work, course: UUID, audience: ExamAudience, only: UUID | None = None
) -> set[UUID]:
    query = "SELECT id, sections->>$1::uuid::text FROM students WHERE $1 = ANY(courses)"
    rows = await (
        work.db.fetch(f"{query} AND id = $2", course, only)
        if only
        else work.db.fetch(query, course)
    )
    return {
        student
        for student, section in rows
        if audience.section is None
        or (folded(section) == folded(audience.section) if section else audience.is_first)
    }


async def students_of(work: Work, exam: Exam, only: UUID | None = None) -> set[UUID]:
    """With `only`, that student or no one."""
    if exam.students is not None:
        return {each for each in exam.students if only in (None, each)}
    return (
        await members_of(work, exam.course, exam.publication.audience, only)
        if exam.publication
        else set()
    )
