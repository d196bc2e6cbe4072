"""For a request that is usually harmless, and this time does more than it seems to."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import Query

from journey_runtime.failures.problems import Problem

Confirmed = Annotated[bool, Query(description="Goes ahead, after a 409 `confirm-first`.")]


def confirm_first(consequence: str) -> Problem:
    """A page shows the consequence, asks, and sends the request again with `confirm`."""
    return Problem(409, "confirm-first", consequence)


def require_confirmed(consequences: Sequence[str], confirm: bool) -> None:
    if consequences and not confirm:
        raise confirm_first(" ".join(consequences))
