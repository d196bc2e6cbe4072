"""A school's own dead letters. `journey dlq` shows an operator everyone's."""

import asyncio
from uuid import UUID

from journey_contracts.base import PLATFORM, derived_id
from journey_contracts.reports import ActionAudited
from journey_runtime.events import dead_letters
from journey_runtime.events.dead_letters import DeadLetter, KeptLetter
from journey_runtime.http.calls import Call, RouteCall
from journey_runtime.http.problems import Problem, found
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import ANY_ADMIN
from journey_runtime.runtime import Runtime

routes = Routes("dead letters")


async def count_dead_letters(runtime: Runtime) -> None:
    while runtime.telemetry.exporting:
        kept = await dead_letters.read_dead_letters(runtime.kafka)
        runtime.telemetry.metrics.dead_letters_kept.set(len(kept))
        await asyncio.sleep(runtime.settings.metrics_seconds)


@routes.get("/v1/dead-letters", ANY_ADMIN)
async def list_dead_letters(call: Call) -> list[DeadLetter]:
    """Messages that could not be handled, newest first. A super admin sees those of no school."""
    return [each.letter for each in reversed((await _own(call)).values())]


@routes.put("/v1/dead-letters/{letter}/retry", ANY_ADMIN, status=204)
async def retry_dead_letter(letter: str, call: Call) -> None:
    """Sends it to its topic again. If it fails again, it comes back with a new id."""
    kept = found((await _own(call)).get(letter), "dead letter")
    if kept.is_empty:
        raise Problem(409, "nothing-to-retry", dead_letters.NOTHING_TO_RETRY)
    await dead_letters.retry(call.runtime.kafka, kept)
    await _audit(call, "dead_letter.retried", kept.letter)


@routes.delete("/v1/dead-letters/{letter}", ANY_ADMIN, status=204)
async def discard_dead_letter(letter: str, call: Call) -> None:
    kept = found((await _own(call)).get(letter), "dead letter")
    await dead_letters.discard(call.runtime.kafka, kept)
    await _audit(call, "dead_letter.discarded", kept.letter)


async def _own(call: RouteCall) -> dict[str, KeptLetter]:
    return {
        each.letter.id: each
        for each in await dead_letters.read_dead_letters(call.runtime.kafka)
        if _owner(each.letter) == call.caller.institution
    }


def _owner(letter: DeadLetter) -> UUID:
    return letter.institution or PLATFORM


async def _audit(call: RouteCall, action: str, letter: DeadLetter) -> None:
    name = f"A message for {letter.service}"
    detail = f"It failed on {letter.failed_at.astimezone(call.caller.zone):%d %b %Y at %H:%M}"
    async with call.work() as work:
        work.publish(
            ActionAudited(
                action=action, target=derived_id(letter.id), target_name=name, detail=detail
            )
        )
