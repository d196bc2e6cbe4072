"""The editions that a school has imported."""

from uuid import UUID

from journey_contracts.courses import EditionsChanged, MappableEdition, MappedFramework
from journey_contracts.graph import Patch
from journey_curriculum.frameworks.editions import Frameworks, ImportedEdition, shipped_frameworks
from journey_curriculum.frameworks.patches import edition_patch
from journey_curriculum.store import RecordTable
from journey_curriculum.suggestions.framework_entries import curricular_codes
from journey_runtime import Work
from journey_runtime.read_models import publish_changed_batches
from journey_school.editions import as_mappable, mappable_shipped

EDITIONS = RecordTable("editions", ImportedEdition)


async def frameworks_in_force(work: Work) -> Frameworks:
    imported = sorted((await EDITIONS.load(work)).values(), key=lambda edition: edition.imported_at)
    return {**shipped_frameworks(), **{edition.framework: edition for edition in imported}}


async def mappable_editions(work: Work, framework: MappedFramework) -> list[MappableEdition]:
    """The one in force comes first."""
    return [*await _imported_editions(work, framework), mappable_shipped(framework)]


async def publish_editions(work: Work, framework: MappedFramework) -> None:
    json = EditionsChanged.content.dump_json(await _imported_editions(work, framework)).decode()
    await publish_changed_batches(work, EditionsChanged.split(json, framework=framework))


async def _imported_editions(work: Work, framework: MappedFramework) -> list[MappableEdition]:
    editions = (await EDITIONS.load(work, framework=framework)).values()
    return [
        as_mappable(edition, edition.node(""), curricular_codes(edition))
        for edition in sorted(editions, key=lambda edition: edition.imported_at, reverse=True)
    ]


async def put_edition(work: Work, edition_id: UUID, edition: ImportedEdition | None) -> None:
    """None removes it."""
    if edition is None:
        await EDITIONS.delete(work, [edition_id])
        work.project(Patch(aggregate=f"framework/{edition_id}"))
    else:
        await EDITIONS.save(work, [edition])
        work.project(edition_patch(edition))
