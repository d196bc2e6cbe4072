"""The loaded network: in Postgres for every replica, and in each one's memory."""

import asyncio
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import PLATFORM, derived_id
from journey_hetionet_importer.network.matching import CrossReferences
from journey_hetionet_importer.network.network import Network
from journey_runtime import Runtime, Work

HOW_TO_LOAD = "Hetionet is not loaded. An operator runs `journey hetionet-importer load`."


class LoadedNetwork(NamedTuple):
    id: UUID
    network: Network
    references: CrossReferences


class NetworkCache:
    def __init__(self, is_commercial: bool) -> None:
        self._is_commercial = is_commercial
        self._loaded: LoadedNetwork | None = None
        self._unpacking = asyncio.Lock()

    async def current(self, runtime: Runtime) -> LoadedNetwork | None:
        async with self._unpacking:
            cached = self._loaded.id if self._loaded else UUID(int=0)
            async with runtime.work(PLATFORM) as work:
                query = "SELECT id, CASE WHEN id <> $1 THEN packed END AS packed FROM network"
                row = await work.db.fetchrow(query, cached)
            if row is None:
                self._loaded = None
            elif row["id"] != cached:
                self._loaded = await asyncio.to_thread(self._unpack, row["id"], row["packed"])
            return self._loaded

    def _unpack(self, key: UUID, packed: bytes) -> LoadedNetwork:
        network = Network.unpack(packed)
        if self._is_commercial:
            network = network.without_non_commercial()
        left_out = (network.non_commercial & self._is_commercial).tolist()
        return LoadedNetwork(key, network, CrossReferences(network.entities, left_out))


async def network_id(work: Work) -> UUID | None:
    network: UUID | None = await work.db.fetchval("SELECT id FROM network")
    return network


async def save_network(work: Work, network: Network, packed: bytes) -> None:
    """The same files keep their first date, so loading them again changes nothing."""
    digest = sha256(network.entities.model_dump_json(exclude={"loaded_on"}).encode())
    for column in (network.metaedges, network.sources, network.targets):
        digest.update(column.tobytes())
    query = """
        INSERT INTO network (id, packed) VALUES ($1, $2)
        ON CONFLICT (institution) DO UPDATE SET id = $1, packed = $2 WHERE network.id <> $1
    """
    await work.db.execute(query, derived_id(digest.hexdigest()), packed)
