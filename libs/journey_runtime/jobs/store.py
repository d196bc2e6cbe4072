"""How a service's own queries learn what has become of a job."""

from journey_runtime.work import Job, Work


async def job_status(work: Work, kind: type[Job]) -> tuple[bool, str | None]:
    """Whether one of the institution's is still to run and, if not, why the last one failed."""
    query = "SELECT failure FROM jobs WHERE institution = $1 AND name = $2 ORDER BY id"
    rows = await work.db.fetch(query, work.institution, kind.__name__)
    is_pending = any(row["failure"] is None for row in rows)
    return is_pending, rows[-1]["failure"] if rows and not is_pending else None


def job_failure_sql(kind: type[Job], field: str, column: str) -> str:
    """SQL for why an unfinished row's last job has failed. Null while that may still succeed."""
    return f"""(
        SELECT CASE WHEN count(*) = 0 THEN 'its cause is no longer kept'
                    ELSE (array_agg(failure ORDER BY jobs.id DESC))[1] END
        FROM jobs WHERE name = '{kind.__name__}' AND jobs.institution = current_institution()
        AND payload->>'{field}' = {column}::text
    )"""


def job_exists_sql(kind: type[Job], condition: str) -> str:
    """SQL for whether such a job, whose `payload` meets the condition, is still to run."""
    return f"""EXISTS (
        SELECT FROM jobs WHERE jobs.institution = current_institution()
        AND name = '{kind.__name__}' AND failure IS NULL AND {condition}
    )"""
