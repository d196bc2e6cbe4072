import asyncio
import logging

from journey_exams.deps import Deps
from journey_exams.outages.heartbeat import BEAT_SECONDS
from journey_runtime import Runtime
from journey_runtime.failures.retries import is_outage, log_message

log = logging.getLogger(__name__)


async def keep_beating(runtime: Runtime[Deps]) -> None:
    """It does not back off, as every clock stands still until it succeeds."""
    was_stopped = False
    while True:
        try:
            await runtime.deps.heartbeat.beat(runtime)
            was_stopped = False
        except Exception as error:
            if not is_outage(error):
                raise
            if not was_stopped:
                log.warning("the clocks of sittings are stopped: %s", log_message(error))
            was_stopped = True
        await asyncio.sleep(BEAT_SECONDS)
