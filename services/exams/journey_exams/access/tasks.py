"""Keeps accounts' public keys and revocations in our database, for a restart while it is down."""

from journey_exams.access import store
from journey_runtime import Runtime


async def store_keys_and_revocations(runtime: Runtime) -> None:
    async for keys, revocations in runtime.tokens.updates():
        async with runtime.database.connection() as db:
            await store.save_keys(db, keys.as_dict())
            if revocations.stamps:
                await store.save_revocations(db, revocations)
