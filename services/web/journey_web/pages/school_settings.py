"""The school's name and time zone."""

from functools import cache
from zoneinfo import available_timezones

from fastapi import Response

from journey_runtime.http import ADMIN
from journey_web.visits import Pages, Visit

pages = Pages()


@cache
def _time_zones() -> dict[str, str]:
    by_city = (name for name in available_timezones() if "/" in name and "Etc/" not in name)
    return {name: name.replace("_", " ") for name in ["UTC", *sorted(by_city)]}


@pages.get("/school", ADMIN)
async def show_school(visit: Visit) -> Response:
    school = await visit.api.get("/v1/school")
    chosen = {school["time_zone"]: school["time_zone"]} if school["time_zone"] else {}
    return await visit.page("school/school.html", school=school, zones=chosen | _time_zones())
