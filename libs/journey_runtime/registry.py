"""Finds the installed services by their entry points."""

from functools import cache
from importlib import metadata
from typing import TYPE_CHECKING

from journey_runtime.settings import BadSettings

if TYPE_CHECKING:
    from journey_runtime.service import Service


@cache
def _installed() -> metadata.EntryPoints:
    """Finding them reads every installed package's list."""
    return metadata.entry_points(group="journey.services")


def service_names() -> list[str]:
    return sorted(_installed().names)


def load_service(name: str) -> "Service":
    """Imports this service and no other."""
    for entry in _installed().select(name=name):
        service: Service = entry.load()
        return service
    raise BadSettings(f"There is no service {name!r}. Choose from {', '.join(service_names())}.")
