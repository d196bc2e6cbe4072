"""The parts of the import history."""

from typing import Literal

# The gateway finds a service by the path, so each that imports has a part to itself.
History = Literal["curriculum", "people", "results", "items"]
