"""A school's task shells, and what its proficiency variables are made from."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptChanged, ConceptType
from journey_contracts.items import ItemChanged, ItemStatus
from journey_generation.item_design.task_shells import SHIPPED, Shell
from journey_runtime import Problem, Work
from journey_runtime.postgres import fetch_all, fetch_column


class ConceptDesign(Model):
    id: UUID
    type: ConceptType
    stands: bool
    approvers: dict[str, str] | None
    """For each misconception that an approved item on it aims at, who approved that item."""


async def lock_design(work: Work) -> None:
    await work.lock("design")


async def school_shells(work: Work) -> dict[str, Shell]:
    rows = await work.db.fetch("SELECT id, shell FROM shells ORDER BY id")
    return SHIPPED | {row["id"]: Shell(**row["shell"]) for row in rows}


async def enabled_shells(work: Work) -> dict[str, Shell]:
    return {name: shell for name, shell in (await school_shells(work)).items() if shell.enabled}


async def require_shell(work: Work, name: str | None) -> None:
    if name is not None and name not in (enabled := await enabled_shells(work)):
        titles = ", ".join(shell.title for shell in enabled.values())
        detail = f"That kind of question is not in use. Choose from: {titles}."
        raise Problem(422, "unknown-shell", detail)


async def save_shell(work: Work, name: str, shell: Shell) -> None:
    query = """
        INSERT INTO shells (id, shell) VALUES ($1, $2)
        ON CONFLICT (institution, id) DO UPDATE SET shell = $2
    """
    await work.db.execute(query, name, shell)


async def remove_shell(work: Work, name: str) -> None:
    await work.db.execute("DELETE FROM shells WHERE id = $1", name)


async def save_concepts(work: Work, changes: Sequence[ConceptChanged]) -> None:
    await work.db.executemany(
        """
        INSERT INTO concepts AS old (id, version, type, stands) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, id) DO UPDATE SET version = $2, type = $3, stands = $4
        WHERE old.version < $2
        """,
        [
            (change.concept, change.version, change.type, not (change.gone or change.merged_into))
            for change in changes
        ],
    )


async def concepts_after(work: Work, after: UUID, most: int) -> list[UUID]:
    query = "SELECT id FROM concepts WHERE id > $1 ORDER BY id LIMIT $2"
    return await fetch_column(work.db, query, after, most)


async def tested_concepts(work: Work, ids: Collection[UUID]) -> list[ConceptDesign]:
    query = """
        SELECT id, type, stands, (
            SELECT jsonb_object_agg(category, approved_by ORDER BY item)
            FROM aimed_at, unnest(misconceptions) AS category
            WHERE concept = concepts.id AND approved_by IS NOT NULL
        ) AS approvers FROM concepts WHERE id = ANY($1)
    """
    return await fetch_all(work.db, ConceptDesign, query, list(ids))


async def save_misconceptions(work: Work, item: ItemChanged, categories: list[str]) -> UUID | None:
    """Gives the concept that this version was on before."""
    query = "SELECT concept FROM aimed_at WHERE item = $1 AND item_version = $2"
    before: UUID | None = await work.db.fetchval(query, item.item, item.item_version)
    query = """
        INSERT INTO aimed_at AS old
            (item, item_version, revision, concept, misconceptions, approved_by)
        VALUES ($1, $2, $3, $4, $5, $6)
        ON CONFLICT (institution, item, item_version) DO UPDATE
        SET revision = $3, concept = $4, approved_by = $6 WHERE old.revision < $3
    """
    approver = item.decided_by if item.status is ItemStatus.APPROVED else None
    await work.db.execute(
        query, item.item, item.item_version, item.revision, item.concept, categories, approver
    )
    return before
