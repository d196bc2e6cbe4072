"""The loaded network: in Postgres for every replica, and in each one's memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import PLATFORM, derived_id
from journey_hetionet_importer.network.matching import CrossReferences
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.settings import HetionetSettings
from journey_runtime import Runtime, Work

HOW_TO_LOAD = "Hetionet is not loaded. An operator runs `journey hetionet-importer load`."


class Loaded(NamedTuple):
    id: UUID
    network: Network
    references: CrossReferences


class Memory:
    def __init__(self, settings: HetionetSettings) -> None:
        self._settings = settings
        self._loaded: Loaded | None = None
        self._unpacking = asyncio.Lock()

    async def current(self, runtime: Runtime) -> Loaded | None:
        async with self._unpacking:
            held = self._loaded.id if self._loaded else None
            async with runtime.work(PLATFORM) as work:
                query = "SELECT id, CASE WHEN id IS DISTINCT FROM $1 THEN packed END FROM network"
                row = await work.db.fetchrow(query, held)
            if row is None:
                self._loaded = None
            elif row["id"] != held:
                self._loaded = await asyncio.to_thread(self._unpacked, row["id"], row[1])
            return self._loaded

    def _unpacked(self, key: UUID, packed: bytes) -> Loaded:
        network, is_commercial = Network.unpack(packed), self._settings.hetionet_commercial
        if is_commercial:
            network = network.without_non_commercial()
        left_out = (network.non_commercial & is_commercial).tolist()
        return Loaded(key, network, CrossReferences(network.entities, left_out))


@asynccontextmanager
async def open_memory(settings: HetionetSettings) -> AsyncIterator[Memory]:
    yield Memory(settings)


async def keep(work: Work, network: Network, packed: bytes) -> None:
    """The same files keep their first date, so loading them again changes nothing."""
    arrays = (each.tobytes() for each in (network.metaedges, network.sources, network.targets))
    digest = sha256(network.entities.model_dump_json(exclude={"loaded_on"}).encode())
    for each in arrays:
        digest.update(each)
    await work.db.execute(
        """
        INSERT INTO network (id, packed) VALUES ($1, $2)
        ON CONFLICT (institution) DO UPDATE SET id = $1, packed = $2 WHERE network.id <> $1
        """,
        derived_id(digest.hexdigest()),
        packed,
    )
