"""Settings: JOURNEY_<SERVICE>_<NAME>, or else JOURNEY_<NAME>, checked at start."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    Json,
    SecretStr,
    ValidationError,
)


class BadSettings(Exception):
    """Stops a service at start. The message names the variable."""


def _split_at_commas(value: object) -> object:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


def _check_host_and_port(address: str) -> str:
    host, _, port = address.rpartition(":")
    if not host or "/" in host or not port.isdecimal() or not 0 < int(port) < 65536:
        raise ValueError("must be HOST:PORT")
    return address


def url_of(*schemes: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        url = urlsplit(value.get_secret_value() if isinstance(value, SecretStr) else value)
        if url.scheme not in schemes or not url.hostname or url.port == 0:
            raise ValueError(f"must be a URL that begins with {' or '.join(schemes)}://")
        return value.rstrip("/") if isinstance(value, str) else value

    return AfterValidator(check)


CommaSeparated = BeforeValidator(_split_at_commas)
HostAndPort = Annotated[str, AfterValidator(_check_host_and_port)]
HttpUrl = Annotated[str, url_of("http", "https")]
PostgresUrl = Annotated[SecretStr, url_of("postgresql", "postgres")]
LongSecret = Annotated[SecretStr, Field(min_length=24)]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]


class SettingsGroup(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)


class KafkaSettings(SettingsGroup):
    kafka_servers: Annotated[tuple[HostAndPort, ...], CommaSeparated] = ()
    """The brokers, as HOST:PORT,HOST:PORT."""
    kafka_user: str | None = None
    """The user name for SASL. Without it, the service does not sign in to Kafka."""
    kafka_password: SecretStr | None = None
    """The SASL password."""
    kafka_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    """The SASL mechanism."""
    kafka_tls: bool = False
    """Whether to reach Kafka over TLS."""
    kafka_ca_file: FilePath | None = None
    """Certificates to trust in place of the system's."""
    kafka_prefix: str = Field(default="", pattern=r"^[A-Za-z0-9._-]{0,60}$")
    """A prefix for all topics and consumer groups, so that installations can share a cluster."""
    kafka_partitions: int = Field(default=3, ge=1)
    """Partitions of each new topic."""
    kafka_replicas: int = Field(default=1, ge=1)
    """Replicas of each new topic."""
    kafka_retention_days: int = Field(default=7, ge=1)
    """Days that Kafka keeps an event. After a longer outage, run `journey republish`."""


class PublicSettings(SettingsGroup):
    public_url: HttpUrl | None = None
    """The gateway's address as people reach it, for links in mail and for OIDC in the web app."""


class Settings(KafkaSettings):
    """What every service reads. A service's own settings extend it."""

    listen: HostAndPort = "127.0.0.1:8000"
    """Where the service answers HTTP."""
    service_urls: Json[dict[str, HttpUrl]] = Field(default_factory=dict)
    """Where the services are, as a JSON object from name to URL."""
    postgres_url: PostgresUrl | None = None
    """The database, with this service's own role and password."""
    secret: LongSecret | None = None
    """The secret with which this service proves its identity to the accounts service."""
    instance: str | None = None
    """A unique name for this replica. With it, a restart rejoins Kafka in one second, not ten."""
    job_slots: int = Field(default=5, ge=1, le=100)
    """Jobs that a replica runs at once. If all are busy, a school with none may start one more."""
    stalled_seconds: float = Field(default=600, gt=0)
    """Seconds without progress after which a document, drafting run or decision is restarted."""
    otlp_endpoint: HttpUrl | None = None
    """An OpenTelemetry collector's OTLP/HTTP address, for traces and metrics."""
    metrics_seconds: float = Field(default=30, ge=0.1)
    """How often metrics are sent."""
    keep_days: int = Field(default=30, ge=1)
    """Days to remember handled events, replies and failed jobs. Set it above Kafka's retention."""
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)
    ] = "info"
    """The least severe level that is logged."""


S = TypeVar("S", bound=SettingsGroup)


def variable(name: str, service: str | None = None) -> str:
    return "_".join(filter(None, ("journey", service, name))).replace("-", "_").upper()


def load_settings(
    kind: type[S],
    environment: Mapping[str, str],
    service: str | None = None,
    required: Collection[str] = (),
) -> S:
    """An empty variable counts as unset, as that is how compose passes on a missing one."""
    found: dict[str, str] = {}
    for name in kind.model_fields:
        for candidate in (variable(name), variable(name, service)):
            if environment.get(candidate, "").strip():
                found[name] = candidate

    needed = [
        *required,
        *(name for name, field in kind.model_fields.items() if field.is_required()),
    ]
    faults = [_not_set(kind, name, service) for name in needed if name not in found]
    try:
        settings = kind.model_validate({name: environment[key] for name, key in found.items()})
    except ValidationError as error:
        for fault in error.errors():
            if fault["type"] != "missing":
                name = str(fault["loc"][0])
                cause = fault["msg"].removeprefix("Value error, ")
                faults.append(f"{found.get(name, variable(name))} is wrong: {cause}.")
    if faults:
        raise BadSettings(" ".join(faults))
    return settings


def _not_set(kind: type[SettingsGroup], name: str, service: str | None) -> str:
    also = f" (or {variable(name, service)})" if service else ""
    return f"{variable(name)}{also} is not set. {kind.model_fields[name].description}"
