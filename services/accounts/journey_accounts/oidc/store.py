from uuid import UUID

from journey_accounts import credentials
from journey_accounts.oidc.schemas import IdentityProvider
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawn_right import Withdrawal, Withdrawn
from journey_contracts.base import Model
from journey_runtime import Work
from journey_runtime.postgres import Connection, fetch_one


class StoredProvider(IdentityProvider):
    sealed_secret: str


class Visit(Model):
    institution: UUID
    nonce: str
    redirect_uri: str


async def provider(work: Work) -> StoredProvider | None:
    return await fetch_one(work.db, StoredProvider, "SELECT * FROM identity_providers")


async def locked_provider(work: Work) -> StoredProvider | None:
    """Read it so before setting it."""
    await work.lock("identity provider")
    return await provider(work)


async def set_provider(work: Work, stored: StoredProvider | None) -> None:
    await work.db.execute("DELETE FROM identity_providers")
    if stored is not None:
        query = """
            INSERT INTO identity_providers
                (issuer, client_id, sealed_secret, redirect_uris, trust_its_mail)
            SELECT issuer, client_id, sealed_secret, redirect_uris, trust_its_mail
            FROM jsonb_populate_record(NULL::identity_providers, $1)
        """
        await work.db.execute(query, stored)


async def begin_visit(work: Work, state: str, verifier: str, nonce: str, redirect: str) -> None:
    query = "DELETE FROM provider_visits WHERE institution = $1 AND expires_at < now()"
    await work.db.execute(query, work.institution)
    query = """
        INSERT INTO provider_visits (digest, nonce, redirect_uri, expires_at)
        VALUES ($1, $2, $3, now() + interval '10 minutes')
    """
    await work.db.execute(query, credentials.digest(f"{state} {verifier}"), nonce, redirect)


async def end_visit(db: Connection, state: str, verifier: str) -> Visit | None:
    query = "DELETE FROM provider_visits WHERE digest = $1 AND expires_at > now() RETURNING *"
    return await fetch_one(db, Visit, query, credentials.digest(f"{state} {verifier}"))


async def person_of(work: Work, issuer: str, subject: str) -> UUID | None:
    query = "SELECT person FROM provider_subjects WHERE issuer = $1 AND subject = $2"
    person: UUID | None = await work.db.fetchval(query, issuer, subject)
    return person


async def bind(work: Work, issuer: str, subject: str, person: UUID) -> bool:
    """False if the person is known to the provider as someone else."""
    query = """
        INSERT INTO provider_subjects (issuer, subject, person) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING RETURNING true
    """
    return bool(await work.db.fetchval(query, issuer, subject, person))


async def unbind(work: Work, person: UUID) -> None:
    await work.db.execute("DELETE FROM provider_subjects WHERE person = $1", person)
    await journal.record(work, [Withdrawal(what=Withdrawn.PROVIDER_ACCOUNT, target=person)])
