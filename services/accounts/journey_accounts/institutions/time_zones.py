from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from pydantic import AfterValidator

from journey_contracts.base import Name


@cache
def _names() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() - {"localtime", "Factory"}}


def _known(name: str) -> str:
    known = _names().get(name.casefold().replace(" ", "_"))
    if known is None:
        raise ValueError("Name a time zone by its region and city, such as America/Chicago")
    return known


TimeZone = Annotated[Name, AfterValidator(_known)]
