from journey_accounts.deps import Deps
from journey_accounts.sign_in import store
from journey_accounts.sign_in.revocations import NEVER
from journey_contracts.base import PLATFORM
from journey_runtime import Runtime
from journey_runtime.failures.retries import is_outage, wait_for_wakeup

# Should Postgres's notice be lost.
_POLL_SECONDS = 1


async def watch_revocations(runtime: Runtime[Deps]) -> None:
    feed = runtime.deps.revocation_feed
    with runtime.watchers.watching(PLATFORM) as wake:
        while True:
            try:
                async with runtime.database.connection() as db:
                    newest = await store.newest_revocation(db) or NEVER
                    if newest > feed.newest:
                        feed.advance(newest)
                        await store.drop_old_revocations(db)
            except Exception as error:
                # The usual pauses after an outage would hold the first revocations back.
                if not is_outage(error):
                    raise
            await wait_for_wakeup(wake, _POLL_SECONDS)
