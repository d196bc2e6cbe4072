from collections.abc import Sequence
from uuid import UUID

from journey_accounts.budgets.store import publish_budget
from journey_accounts.institutions import schemas
from journey_contracts.base import PLATFORM
from journey_contracts.institutions import InstitutionChanged
from journey_runtime import Work, found
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_one
from journey_runtime.read_models import publish_changed


async def add_institution(work: Work, name: str) -> None:
    query = "INSERT INTO institutions (id, name) VALUES ($1, $2)"
    await work.db.execute(query, work.institution, name)


async def institutions(work: Work, window: Window) -> list[schemas.Institution]:
    where = WhereClause(PLATFORM)
    order = window.rising("created_at", "institutions", where)
    query = f"SELECT * FROM institutions WHERE id <> $1 AND {where} {order}"
    return await fetch_all(work.db, schemas.Institution, query, *where.values)


async def without_any_password(work: Work, schools: Sequence[schemas.Institution]) -> set[UUID]:
    query = "SELECT unnest($1::uuid[]) EXCEPT SELECT institution FROM passwords"
    return set(await fetch_column(work.db, query, [school.id for school in schools]))


async def school(work: Work) -> schemas.School:
    query = "SELECT * FROM institutions WHERE id = $1"
    return found(await fetch_one(work.db, schemas.School, query, work.institution), "school")


async def update_school(work: Work, changed: schemas.School) -> None:
    query = "UPDATE institutions SET name = $2, time_zone = $3 WHERE id = $1"
    await work.db.execute(query, changed.id, changed.name, changed.time_zone)


async def publish_school(work: Work) -> None:
    """The budget goes too, because its month begins in the school's time zone."""
    await work.lock("school")
    now = await school(work)
    state = InstitutionChanged(
        institution=now.id, version=0, name=now.name, time_zone=now.zone_name
    )
    await publish_changed(work, InstitutionChanged, [state])
    await publish_budget(work, now.zone_name)


async def add_application(work: Work, new: schemas.NewApplication) -> None:
    query = """
        INSERT INTO applications (school, name, email, message) VALUES ($1, $2, $3, $4)
        ON CONFLICT DO NOTHING
    """
    await work.db.execute(query, new.school, new.name, new.email, new.message)


async def applications(
    work: Work, status: schemas.ApplicationStatus, window: Window
) -> list[schemas.Application]:
    where = WhereClause(status)
    order = window.rising("created_at", "applications", where)
    query = f"SELECT * FROM applications WHERE status = $1 AND {where} {order}"
    return await fetch_all(work.db, schemas.Application, query, *where.values)


async def decide_application(
    work: Work, application: UUID, status: schemas.ApplicationStatus
) -> schemas.Application:
    query = "UPDATE applications SET status = $2 WHERE id = $1 AND status = 'waiting' RETURNING *"
    decided = await fetch_one(work.db, schemas.Application, query, application, status)
    return found(decided, "waiting application")
