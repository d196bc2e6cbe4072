from datetime import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import PLATFORM, Model
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one


class Institution(Model):
    id: UUID
    name: str


class ApplicationStatus(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REFUSED = "refused"


class Application(Model):
    id: UUID
    school: str
    name: str
    email: str
    message: str | None
    status: ApplicationStatus
    created_at: datetime


async def add_institution(work: Work, name: str) -> Institution:
    await work.db.execute(
        "INSERT INTO institutions (id, name) VALUES ($1, $2)", work.institution, name
    )
    return Institution(id=work.institution, name=name)


async def institutions(work: Work, window: Window) -> list[Institution]:
    where = WhereClause(PLATFORM)
    order = window.rising("created_at", "institutions", where)
    query = f"SELECT * FROM institutions WHERE id <> $1 AND {where} {order}"
    return await fetch_all(work.db, Institution, query, *where.values)


async def add_application(work: Work, school: str, name: str, email: str, text: str | None) -> None:
    query = """
        INSERT INTO applications (school, name, email, message) VALUES ($1, $2, $3, $4)
        ON CONFLICT DO NOTHING
    """
    await work.db.execute(query, school, name, email, text)


async def applications(work: Work, status: ApplicationStatus, window: Window) -> list[Application]:
    where = WhereClause(status)
    order = window.rising("created_at", "applications", where)
    query = f"SELECT * FROM applications WHERE status = $1 AND {where} {order}"
    return await fetch_all(work.db, Application, query, *where.values)


async def settle(work: Work, application: UUID, status: ApplicationStatus) -> Application | None:
    """None unless it was waiting."""
    query = "UPDATE applications SET status = $2 WHERE id = $1 AND status = 'waiting' RETURNING *"
    return await fetch_one(work.db, Application, query, application, status)


async def name_and_time_zone(work: Work) -> tuple[str, str | None]:
    query = "SELECT name, time_zone FROM institutions WHERE id = $1"
    (row,) = await work.db.fetch(query, work.institution)
    return row["name"], row["time_zone"]


async def set_name_and_time_zone(work: Work, name: str, time_zone: str | None) -> None:
    query = "UPDATE institutions SET name = $2, time_zone = $3 WHERE id = $1"
    await work.db.execute(query, work.institution, name, time_zone)


async def time_zone(work: Work) -> str:
    query = "SELECT time_zone FROM institutions WHERE id = $1"
    return await work.db.fetchval(query, work.institution) or "UTC"
