"""The starter vocabulary as a service's resource."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from journey_terminology.starter import starter_vocabulary
from journey_terminology.vocabulary import Vocabulary


@asynccontextmanager
async def open_vocabulary(settings: object) -> AsyncIterator[Vocabulary]:
    with closing(await asyncio.to_thread(starter_vocabulary)) as vocabulary:
        yield vocabulary
