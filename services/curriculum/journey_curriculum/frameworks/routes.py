from journey_contracts.courses import MappedFramework
from journey_contracts.frameworks import Edition
from journey_curriculum.frameworks.editions import ImportedEdition
from journey_curriculum.frameworks.schemas import EditionInForce, Framework, StrandedMapping
from journey_curriculum.frameworks.store import frameworks_in_force
from journey_curriculum.plans.store import COURSES, ILOS
from journey_runtime.http import ADMIN, MEMBER, Context, Routes

routes = Routes("frameworks")


@routes.get("/v1/frameworks", MEMBER)
async def list_frameworks(ctx: Context) -> list[EditionInForce]:
    async with ctx.work() as work:
        editions = (await frameworks_in_force(work)).values()
    return [
        EditionInForce(
            **edition.model_dump(exclude={"entries"}),
            entries=len(edition.entries),
            imported=isinstance(edition, ImportedEdition),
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
                course=course.id,
                course_code=course.code,
                ilo=ilo.id,
                ilo_code=ilo.code,
                mapping=mapping,
            )
            for course in (await COURSES.load(work)).values()
            for ilo in (await ILOS.load(work, offering=course.offering)).values()
            for mapping in ilo.mappings
            if mapping.framework == framework and mapping.is_stranded
        ]
