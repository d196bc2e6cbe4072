"""A school's name and time zone, for a service with InstitutionChanged among its read models."""

from zoneinfo import ZoneInfo

from journey_contracts.base import PLATFORM
from journey_contracts.institutions import InstitutionChanged
from journey_runtime import ServiceContext, Unavailable
from journey_runtime.read_models import latest


async def school_zone(ctx: ServiceContext) -> ZoneInfo:
    """For a job, as a route has `ctx.caller.zone`. Hold no work."""
    return ZoneInfo("UTC" if ctx.institution == PLATFORM else (await _school(ctx)).time_zone)


async def school_name(ctx: ServiceContext) -> str:
    """Hold no work."""
    return (await _school(ctx)).name


async def _school(ctx: ServiceContext) -> InstitutionChanged:
    await ctx.catch_up(InstitutionChanged, required=False)
    async with ctx.work() as work:
        school = await latest(work, InstitutionChanged, ctx.institution)
    if school is None:
        raise Unavailable("the school's name and time zone have not arrived from accounts yet")
    return school
