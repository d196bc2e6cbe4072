"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_exams.outages.heartbeat import Heartbeat, open_heartbeat
from journey_exams.settings import ExamsSettings


@dataclass(frozen=True)
class Deps:
    settings: ExamsSettings
    heartbeat: Heartbeat


@asynccontextmanager
async def open_deps(settings: ExamsSettings) -> AsyncIterator[Deps]:
    async with open_heartbeat(settings) as heartbeat:
        yield Deps(settings, heartbeat)
