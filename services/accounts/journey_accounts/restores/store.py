from collections.abc import Sequence
from uuid import UUID

from journey_accounts.restores.withdrawn_right import Withdrawal
from journey_runtime import Work
from journey_runtime.postgres import fetch_column


async def mark_applied(work: Work, withdrawals: Sequence[Withdrawal]) -> None:
    query = "INSERT INTO withdrawals (id) SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING"
    await work.db.execute(query, [withdrawal.id for withdrawal in withdrawals])


async def applied_withdrawals(work: Work) -> set[UUID]:
    return set(await fetch_column(work.db, "SELECT id FROM withdrawals"))


async def institutions(work: Work) -> list[UUID]:
    return await fetch_column(work.db, "SELECT id FROM institutions")


async def end_sign_ins_and_codes(work: Work) -> None:
    """Any of them may have been ended or used since the backup."""
    await work.db.execute("DELETE FROM refresh_tokens")
    await work.db.execute("DELETE FROM codes")


async def lapse_invitations(work: Work) -> None:
    await work.db.execute("UPDATE invitations SET expires_at = now() WHERE expires_at > now()")


async def other_admin_can_sign_in(work: Work, person: UUID) -> bool:
    query = """
        SELECT true FROM people JOIN passwords ON person = people.id
        WHERE role IN ('admin', 'super_admin') AND active AND people.id <> $1 LIMIT 1
    """
    return bool(await work.db.fetchval(query, person))


async def drop_password(work: Work, person: UUID) -> None:
    await work.db.execute("DELETE FROM passwords WHERE person = $1", person)
