"""The settings and clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_web.settings import WebSettings


@dataclass(frozen=True)
class Deps:
    settings: WebSettings


@asynccontextmanager
async def open_deps(settings: WebSettings) -> AsyncIterator[Deps]:
    yield Deps(settings)
