"""A school's own dead letters. `journey dlq` shows an operator everyone's."""

import asyncio

from journey_contracts.base import PLATFORM, derived_id
from journey_runtime import Problem, Runtime, found
from journey_runtime.http import ANY_ADMIN, Context, RequestContext, Routes
from journey_runtime.kafka import dead_letters
from journey_runtime.kafka.dead_letters import DeadLetter, StoredDeadLetter

routes = Routes("dead letters")


async def count_dead_letters(runtime: Runtime) -> None:
    while runtime.telemetry.exporting:
        letters = await dead_letters.read_dead_letters(runtime.kafka)
        runtime.telemetry.metrics.dead_letters_kept.set(len(letters))
        await asyncio.sleep(runtime.settings.metrics_seconds)


@routes.get("/v1/dead-letters", ANY_ADMIN)
async def list_dead_letters(ctx: Context) -> list[DeadLetter]:
    """Messages that could not be handled, newest first. A super admin sees those of no school."""
    return [stored.letter for stored in reversed((await _school_letters(ctx)).values())]


@routes.put("/v1/dead-letters/{letter}/retry", ANY_ADMIN, status=204)
async def retry_dead_letter(letter: str, ctx: Context) -> None:
    """Sends it to its topic again. If it fails again, it comes back with a new id."""
    stored = found((await _school_letters(ctx)).get(letter), "dead letter")
    if stored.is_empty:
        raise Problem(409, "nothing-to-retry", dead_letters.NOTHING_TO_RETRY)
    await dead_letters.retry(ctx.runtime.kafka, stored)
    await _audit(ctx, "dead_letter.retried", stored.letter)


@routes.delete("/v1/dead-letters/{letter}", ANY_ADMIN, status=204)
async def discard_dead_letter(letter: str, ctx: Context) -> None:
    stored = found((await _school_letters(ctx)).get(letter), "dead letter")
    await dead_letters.discard(ctx.runtime.kafka, stored)
    await _audit(ctx, "dead_letter.discarded", stored.letter)


async def _school_letters(ctx: RequestContext) -> dict[str, StoredDeadLetter]:
    return {
        stored.letter.id: stored
        for stored in await dead_letters.read_dead_letters(ctx.runtime.kafka)
        if (stored.letter.institution or PLATFORM) == ctx.caller.institution
    }


async def _audit(ctx: RequestContext, action: str, letter: DeadLetter) -> None:
    name = f"A message for {letter.service}"
    detail = f"It failed on {letter.failed_at.astimezone(ctx.caller.zone):%d %b %Y at %H:%M}"
    async with ctx.work() as work:
        work.audit(action, derived_id(letter.id), name, detail=detail)
