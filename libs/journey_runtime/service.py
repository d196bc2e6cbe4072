"""How a service declares itself."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    NamedTuple,
    Protocol,
    get_args,
    get_origin,
    get_type_hints,
)

from journey_contracts.base import Event, StateEvent
from journey_contracts.calls import owners_called_by
from journey_runtime.jobs.republish import StateSource
from journey_runtime.jobs.run import JobHandler
from journey_runtime.jobs.stalls import Stall
from journey_runtime.read_models import store as read_model_store
from journey_runtime.runtime import Runtime
from journey_runtime.settings import BadSettings, Settings, load_settings, variable
from journey_runtime.work import Deps, Work

if TYPE_CHECKING:
    from journey_runtime.http.routes import Routes

# The first parameter's annotation says which event, or list of events, it takes.
Handler = Callable[[Any, Work[Deps]], Awaitable[None]]


class Subscription(NamedTuple):
    event: type[Event]
    handler: Handler[Any]
    takes_list: bool

    @classmethod
    def of(cls, handler: Handler[Any]) -> "Subscription":
        taken = next(iter(get_type_hints(handler).values()))
        takes_list = get_origin(taken) is list
        return cls(get_args(taken)[0] if takes_list else taken, handler, takes_list)


class Files(Protocol):
    """Written once and never removed, and always before the row that names them."""

    async def add(self, name: str, file: Path) -> None:
        """Durable once it returns. Whatever already has the name stays as it is."""

    def open(self, name: str) -> AbstractAsyncContextManager[Path]: ...

    async def names(self) -> list[str]: ...


@dataclass(frozen=True)
class Service(Generic[Deps]):
    name: str
    migrations: Path | None = None
    """The folder of its numbered SQL files. A service without one has no database."""
    settings: type[Settings] = Settings
    deps: Callable[[Any], AbstractAsyncContextManager[Deps]] = nullcontext
    """Takes its settings, and opens what its code gets as `deps`. By default, the settings."""
    read_models: Sequence[type[StateEvent]] = ()
    """Of each of these events, the runtime keeps the latest for each aggregate."""
    consumes: Sequence[Handler[Deps]] = ()
    jobs: Sequence[JobHandler[Deps]] = ()
    routes: Sequence["Routes"] = ()
    tasks: Sequence[Callable[[Runtime[Deps]], Awaitable[None]]] = ()
    """Each runs once in every replica, in the background, and is restarted if it raises."""
    republish: StateSource | None = None
    """Yields the present state of each aggregate that it publishes, for one institution."""
    stalls: Sequence[Stall] = ()
    """What a user watches here that waits for an event, and how it is taken up if none comes."""
    download: Callable[[Callable[[str], None]], object] | None = None
    """Fetches what it needs into the cache, reporting progress."""
    files: Callable[[Any], AbstractAsyncContextManager[Files]] | None = None
    """What it keeps outside Postgres, for backups. It takes the service's settings."""
    has_course_material: bool = True
    """If not, all its routes stay open to a student who is sitting an exam."""
    syncs_graph: bool = False
    """Lets its role into every owner's graph_sync tables."""

    @property
    def subscriptions(self) -> list[Subscription]:
        """A read model is saved before any handler of the same event runs."""
        saving = [Subscription(kind, read_model_store.save, True) for kind in self.read_models]
        return [*saving, *map(Subscription.of, self.consumes)]

    @property
    def keeps_what_it_reads(self) -> bool:
        """The others read the graph's patches and their answers, which are sent again if lost."""
        return self.migrations is not None and not self.syncs_graph

    @property
    def calls(self) -> list[str]:
        """The services whose endpoints name it as a caller."""
        return owners_called_by(self.name)

    @property
    def schema(self) -> str:
        return schema_of(self.name)

    @property
    def uses_kafka(self) -> bool:
        return self.migrations is not None or bool(self.consumes)

    def load_settings(self, environment: Mapping[str, str]) -> Settings:
        needs = {
            "postgres_url": self.migrations is not None,
            "kafka_servers": self.uses_kafka,
            "secret": bool(self.calls),
            "service_urls": bool(self.calls or self.routes),
        }
        required = [name for name, needed in needs.items() if needed]
        settings = load_settings(self.settings, environment, self.name, required)
        if needs["service_urls"]:
            # accounts holds the keys that tokens are checked with.
            missing = ", ".join(sorted({"accounts", *self.calls} - set(settings.service_urls)))
            if missing:
                raise BadSettings(f"{variable('service_urls')} has no URL for {missing}.")
        return settings


def schema_of(service: str) -> str:
    return service.replace("-", "_")
