"""What someone gets once they have shown who they are."""

from datetime import timedelta

from pydantic import SecretStr

from journey_accounts import credentials
from journey_accounts.deps import Deps
from journey_accounts.institutions import store as institutions
from journey_accounts.invitations import store as invitations
from journey_accounts.people import store as people
from journey_accounts.sign_in import store, throttle
from journey_accounts.sign_in.schemas import Session, Token
from journey_accounts.sign_in.store import Holder, PasswordHolder
from journey_runtime import Runtime, Work
from journey_runtime.auth.tokens import Caller, unauthorized
from journey_runtime.http import RequestContext

_WRONG_PASSWORD = "The e-mail address or the password is wrong."


async def check_password(ctx: RequestContext[Deps], email: str, password: SecretStr) -> Holder:
    await throttle.count_guess(ctx, email)
    async with ctx.runtime.database.connection() as db:
        holder = await store.password_of(db, email)
    matches = await ctx.deps.passwords.matches(password, holder.hash if holder else None)
    if not matches or not holder:
        raise unauthorized(_WRONG_PASSWORD)
    await throttle.forgive(ctx, email)
    return holder


async def open_session(runtime: Runtime[Deps], holder: Holder) -> Session:
    refresh_token = credentials.new_secret("jrt")
    digest = credentials.digest(refresh_token)
    life = timedelta(days=runtime.deps.settings.refresh_days)
    async with runtime.work(holder.institution) as work:
        await store.lock_person(work, holder.person)
        # Checking a password takes long enough for it to be changed meanwhile.
        if isinstance(holder, PasswordHolder) and not await store.is_current(work, holder):
            raise unauthorized(_WRONG_PASSWORD)
        await store.add_refresh_token(work, holder.person, digest, life)
        token = await _token_of_person(work, holder, digest)
        await invitations.record_sign_in(work, holder.person)
    return Session(**dict(token), refresh_token=refresh_token)


async def trade_for_token(
    runtime: Runtime[Deps], table: store.SecretTable, secret: SecretStr, refusal: str
) -> Token:
    digest = credentials.digest(secret.get_secret_value())
    async with runtime.database.connection() as db:
        holder = await store.holder_of(db, table, digest)
    if holder is None:
        raise unauthorized(refusal)
    async with runtime.work(holder.institution) as work:
        return await _token_of_person(work, holder, digest)


async def _token_of_person(work: Work[Deps], holder: Holder, digest: str) -> Token:
    """The digest is that of their refresh token or MCP key, which the token ends with."""
    await store.lock_person(work, holder.person)
    person = await people.person(work, holder.person)
    if person is None or not person.active:
        raise unauthorized("This account has been deactivated. Ask the school's admin.")
    stamp = await store.stamp_of(work, digest)
    if stamp is None:
        raise unauthorized("Your sign-in has ended. Sign in again.")
    time_zone = (await institutions.school(work)).zone_name
    caller = Caller(sub=str(person.id), stamp=stamp, time_zone=time_zone, **dict(person))
    return work.deps.signer.issue(caller)
