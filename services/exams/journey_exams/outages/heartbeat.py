"""Each replica records, every second, that students can be served. A gap is an outage.

A deadline counts as passed only once a beat has passed it. The first beat after a gap gives the
gap's time back in the same transaction. So no sitting ends, and no exam closes, before an
outage is accounted for.
"""

import asyncio
import logging
from contextlib import suppress
from datetime import timedelta

from journey_contracts.base import PLATFORM
from journey_contracts.sittings import FRONT_DOOR_PATH, FrontDoor
from journey_exams.exams.exam import Outage
from journey_exams.outages import store
from journey_exams.outages.store import database_time
from journey_exams.outages.time_given_back import give_back
from journey_exams.settings import ExamsSettings
from journey_runtime import Problem, Runtime, Unavailable

log = logging.getLogger(__name__)

BEAT_SECONDS = 1
# With a shorter gap, another replica has made the beat that this one missed.
_MISSED_BEAT = timedelta(seconds=1.5 * BEAT_SECONDS)
_PARTS = frozenset({"gateway", "web"})


class Heartbeat:
    def __init__(self, settings: ExamsSettings) -> None:
        self._settings = settings
        self._beating = asyncio.Lock()
        # A replica that has just started has been away.
        self._has_missed = True

    async def beat(self, runtime: Runtime) -> None:
        """Raises while the outage lasts."""
        async with self._beating:
            stall = timedelta(seconds=self._settings.outage_seconds)
            longest_gap = _MISSED_BEAT if self._has_missed else stall
            self._has_missed = True
            answered = await self._require_front_door(runtime)
            async with runtime.database.connection() as db:
                is_in_time = await store.beat_if_within(db, longest_gap, answered)
            if not is_in_time:
                await self._account_for_gap(runtime, longest_gap, answered)
            self._has_missed = False

    async def try_to_beat(self, runtime: Runtime) -> None:
        """At once, for a request that depends on this very moment. Hold no work."""
        with suppress(Unavailable):
            await self.beat(runtime)

    async def _require_front_door(self, runtime: Runtime) -> frozenset[str]:
        """A part that has never answered is not in use here, and must not stop every clock."""
        async with runtime.database.connection() as db:
            watch = await store.watch(db)
        is_worth_asking = watch.is_timing or watch.answered != _PARTS
        if not is_worth_asking or "gateway" not in self._settings.service_urls:
            return watch.answered
        door = await self._ask_gateway(runtime)
        parts = {"gateway": door.exams, "web": door.web}
        missed = [part for part in sorted(watch.answered) if parts[part] is False]
        if missed and watch.is_timing:
            raise Unavailable(f"students can't reach exams through {missed[0]}")
        return watch.answered | {part for part, answers in parts.items() if answers}

    async def _ask_gateway(self, runtime: Runtime) -> FrontDoor:
        patience = self._settings.outage_seconds
        try:
            reply = await runtime.client.send("gateway", "GET", FRONT_DOOR_PATH, timeout=patience)
        except (Unavailable, Problem):
            return FrontDoor(exams=False, web=None)
        return FrontDoor.model_validate_json(reply.content)

    async def _account_for_gap(
        self, runtime: Runtime, longest_gap: timedelta, answered: frozenset[str]
    ) -> None:
        institutions = await runtime.active_institutions()
        grace = timedelta(seconds=self._settings.outage_grace_seconds)
        async with runtime.work(PLATFORM) as work:
            last_beat = await store.lock_heartbeat(work)
            outage = Outage(began_at=last_beat, ended_at=await database_time(work))
            # Another replica may have got here first.
            if outage.ended_at - outage.began_at > longest_gap:
                log.info("any running clocks get back an outage of %.1f s", outage.seconds)
                for institution in institutions:
                    async with work.within(institution) as in_school:
                        await give_back(in_school, outage, grace)
            await store.beat(work, answered)
