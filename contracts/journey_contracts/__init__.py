"""What the services say to each other: events, calls, the graph's ontology and the item model.

Each event can be imported from here by its name.
"""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    # On first use, so that a command which needs one model does not load them all.
    if name[:1].isupper():
        for event in import_module("journey_contracts.catalogue").EVENTS:
            if event.__name__ == name:
                return event
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
