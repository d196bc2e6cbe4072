"""Whether a person can get in yet: how their invitation stands, and when they last signed in."""

from collections.abc import Collection
from datetime import timedelta
from uuid import UUID

from journey_accounts.invitations.schemas import Access, AccessState, InvitationState
from journey_runtime import Work
from journey_runtime.postgres import fetch_column

IN_ANOTHER_SCHOOL = "This address already signs in to another school. Give them another address."
# One who signs in through the school's provider needs no password, so another school's is no bar.
ACCESS = f"""
    SELECT people.id AS person, last_sign_ins.at AS signed_in_at, invited_at, invitation,
           CASE WHEN is_barred AND invitation IS NOT NULL THEN '{IN_ANOTHER_SCHOOL}'
                ELSE problem END AS problem,
           CASE WHEN NOT active THEN 'deactivated'
                WHEN last_sign_ins.person IS NOT NULL THEN 'signed_in'
                WHEN passwords.person = people.id THEN 'has_password'
                ELSE coalesce(invitation, 'not_invited') END AS state
    FROM people
    LEFT JOIN invitations ON invitations.person = people.id
    LEFT JOIN last_sign_ins ON last_sign_ins.person = people.id
    LEFT JOIN passwords ON passwords.email = people.email
    CROSS JOIN LATERAL (SELECT passwords.person <> people.id AS is_barred) AS bar
    CROSS JOIN LATERAL (
        SELECT CASE WHEN is_barred AND invitations.state IS NOT NULL THEN 'failed'
                    WHEN invitations.state = 'invited' AND expires_at <= now() THEN 'lapsed'
                    ELSE invitations.state END AS invitation
    ) AS standing
"""


async def access_of(work: Work, people: Collection[UUID]) -> dict[UUID, Access]:
    rows = await work.db.fetch(f"{ACCESS} WHERE people.id = ANY($1)", list(people))
    return {row["person"]: Access(**row) for row in rows}


async def count_by_state(work: Work) -> dict[AccessState, int]:
    rows = await work.db.fetch(f"SELECT state, count(*) FROM ({ACCESS}) AS access GROUP BY state")
    return {AccessState(state): count for state, count in rows}


async def open_invitation(work: Work, person: UUID, invitation: UUID) -> None:
    query = """
        INSERT INTO invitations (person, id, state) VALUES ($1, $2, 'sending')
        ON CONFLICT (person) DO UPDATE
        SET id = $2, state = 'sending', problem = NULL, invited_at = now(), expires_at = NULL
    """
    await work.db.execute(query, person, invitation)


async def is_to_be_sent(work: Work, person: UUID, invitation: UUID | None) -> bool:
    query = """
        SELECT true FROM invitations
        WHERE person = $1 AND id IS NOT DISTINCT FROM $2 AND state IN ('sending', 'delayed')
    """
    return bool(await work.db.fetchval(query, person, invitation))


async def record_outcome(
    work: Work,
    person: UUID,
    invitation: UUID | None,
    state: InvitationState,
    *,
    problem: str | None = None,
    life: timedelta | None = None,
) -> None:
    query = """
        UPDATE invitations SET state = $3, problem = $4, expires_at = now() + $5::interval
        WHERE person = $1 AND id IS NOT DISTINCT FROM $2
    """
    await work.db.execute(query, person, invitation, state, problem, life)


async def forget_invitation(work: Work, person: UUID) -> None:
    await work.db.execute("DELETE FROM invitations WHERE person = $1", person)


async def record_sign_in(work: Work, person: UUID) -> None:
    query = """
        INSERT INTO last_sign_ins (person, at) VALUES ($1, now())
        ON CONFLICT (person) DO UPDATE SET at = now()
    """
    await work.db.execute(query, person)


async def signs_in_elsewhere(work: Work, emails: Collection[str]) -> set[str]:
    query = "SELECT email FROM passwords WHERE email = ANY($1) AND institution <> $2"
    return set(await fetch_column(work.db, query, list(emails), work.institution))


async def in_any_school(work: Work, emails: Collection[str], but: UUID | None = None) -> set[str]:
    """Those that have a password there, or an invitation that will give them one."""
    query = """
        SELECT email FROM passwords WHERE email = ANY($1) AND institution IS DISTINCT FROM $2
        UNION SELECT email FROM codes WHERE email = ANY($1) AND institution IS DISTINCT FROM $2
                                        AND person IS NOT NULL AND expires_at > now()
    """
    return set(await fetch_column(work.db, query, list(emails), but))
