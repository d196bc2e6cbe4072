"""What the two ways of running a home's own stores have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Report = Callable[[str], None]
Way = Literal["settings", "docker", "native"]


@dataclass(frozen=True)
class ResourceUsage:
    pid: int | None = None
    memory: int | None = None


class StoreBackend(Protocol):
    @property
    def way(self) -> Way: ...

    def install(self, names: Sequence[str], report: Report) -> None:
        """Downloads what these stores need and is not there yet."""

    def start(self, name: str) -> None:
        """Clears away what is left of its last run and starts it, without waiting."""

    def on_ready(self, name: str) -> None:
        """Called each time the store has answered."""

    def is_running(self, name: str) -> bool: ...

    def lost_its_data(self, name: str) -> bool:
        """Whether its files were deleted under it. It would go on answering from memory."""

    def usage(self, name: str) -> ResourceUsage: ...

    def log_tail(self, name: str) -> str: ...

    def stop(self, name: str, kill: bool) -> None: ...

    def wipe_neo4j(self) -> None:
        """Deletes the data of a Neo4j that has been stopped."""
