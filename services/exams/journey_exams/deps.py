"""What this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_exams.outages.heartbeat import Heartbeat
from journey_exams.settings import ExamsSettings


@dataclass(frozen=True)
class Deps:
    heartbeat: Heartbeat


@asynccontextmanager
async def open_deps(settings: ExamsSettings) -> AsyncIterator[Deps]:
    yield Deps(Heartbeat(settings))
