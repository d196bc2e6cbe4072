"""Every call that one service makes to another. Each owner's are in the file of its name."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from journey_contracts.calls.endpoint import Endpoint


@cache
def all_endpoints() -> list[Endpoint[Any, Any]]:
    modules = [import_module(f"{__name__}.{file.name}") for file in pkgutil.iter_modules(__path__)]
    declared = (value for module in modules for value in vars(module).values())
    return [value for value in declared if isinstance(value, Endpoint)]


def owners_called_by(service: str) -> list[str]:
    return sorted({endpoint.owner for endpoint in all_endpoints() if service in endpoint.callers})
