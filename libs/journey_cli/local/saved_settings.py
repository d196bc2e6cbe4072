"""The settings that `journey up` leaves in a home for the other commands."""

import json
from collections.abc import Mapping
from importlib import metadata

from journey_stack.home import Home, home_path

_FILE = "settings.json"


def save_settings(home: Home, settings: Mapping[str, str]) -> None:
    home.write_private(_FILE, json.dumps(settings, indent=2, sort_keys=True))


def saved_settings(environment: Mapping[str, str]) -> dict[str, str]:
    try:
        return not_overridden(json.loads((home_path() / _FILE).read_bytes()), environment)
    except OSError:
        return {}


def not_overridden(settings: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """The user's JOURNEY_X also overrides a generated JOURNEY_<SERVICE>_X."""
    services = metadata.entry_points(group="journey.services").names
    prefixes = [f"JOURNEY_{name.upper().replace('-', '_')}_" for name in services]

    def is_overridden(name: str) -> bool:
        general = [
            name.replace(prefix, "JOURNEY_", 1) for prefix in prefixes if name.startswith(prefix)
        ]
        return any(environment.get(spelling) for spelling in (name, *general))

    return {name: value for name, value in settings.items() if not is_overridden(name)}
