"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_review.telling import ReviewSettings


@dataclass(frozen=True)
class Deps:
    settings: ReviewSettings


@asynccontextmanager
async def open_deps(settings: ReviewSettings) -> AsyncIterator[Deps]:
    yield Deps(settings)
