from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import MappedFramework
from journey_contracts.frameworks import Edition
from journey_curriculum.frameworks.editions import OwnEdition, frameworks_in_force
from journey_curriculum.plans.records import Doubt, EntryMapping, EntryState
from journey_curriculum.plans.store import COURSES, ILOS
from journey_runtime.http import ADMIN, MEMBER, Context, Routes

routes = Routes("frameworks")


class Framework(StrEnum):
    USMLE = "usmle"
    LCME = "lcme"
    ACGME = "acgme"
    AAMC = "aamc"
    UME = "ume"
    EPA = "epa"
    BLOOM = "bloom"
    MILLER = "miller"
    OUTCOMES = "outcomes"


class EditionInForce(Model):
    framework: str
    name: str
    edition: str
    source: str
    entries: int
    imported: bool


class StrandedMapping(Model):
    course: UUID
    course_code: str
    ilo: UUID
    ilo_code: str
    mapping: EntryMapping


@routes.get("/v1/frameworks", MEMBER)
async def list_frameworks(ctx: Context) -> list[EditionInForce]:
    async with ctx.work() as work:
        editions = (await frameworks_in_force(work)).values()
    return [
        EditionInForce(
            **edition.model_dump(exclude={"entries"}),
            entries=len(edition.entries),
            imported=isinstance(edition, OwnEdition),
        )
        for edition in editions
    ]


@routes.get("/v1/frameworks/{framework}", MEMBER)
async def get_framework(framework: Framework, ctx: Context) -> Edition:
    """The edition in force, with its entries."""
    async with ctx.work() as work:
        return Edition(**dict((await frameworks_in_force(work))[framework]))


@routes.get("/v1/frameworks/{framework}/stranded", ADMIN)
async def list_stranded_mappings(framework: MappedFramework, ctx: Context) -> list[StrandedMapping]:
    """Those whose entry the edition in force lacks, or has under another title."""
    async with ctx.work() as work:
        return [
            StrandedMapping(
                course=course.id, course_code=course.code, ilo=ilo.id, ilo_code=ilo.code, mapping=it
            )
            for course in (await COURSES.load(work)).values()
            for ilo in (await ILOS.load(work, offering=course.offering)).values()
            for it in ilo.mappings
            if (it.framework, it.state) == (framework, EntryState.WAITING)
            and it.doubt in (Doubt.STRANDED, Doubt.ENTRY_RETITLED)
        ]
