"""The editions of the frameworks that ILOs are mapped to: those shipped, and a school's own."""

from collections.abc import Collection
from typing import NamedTuple

from journey_contracts.courses import EditionsChanged, MappableEdition, MappedFramework
from journey_contracts.frameworks import Edition, shipped
from journey_runtime import ServiceContext
from journey_runtime.read_models import latest_batches


class MappingKind(NamedTuple):
    label: str
    """Of the entries that an ILO is mapped to."""
    edge: str
    heading: str
    """Of its column in a table of ILOs."""


MAPPED = {
    "acgme": MappingKind("ACGME_Domain", "MAPS_TO_COMPETENCY", "ACGME"),
    "epa": MappingKind("EPA", "MAPS_TO_EPA", "EPA"),
    "lcme": MappingKind("LCME_Element", "ADDRESSES_LCME", "LCME"),
    "ume": MappingKind("UME_Subcompetency", "MAPS_TO_UME", "UME"),
    "aamc": MappingKind("AAMC_Competency", "MAPS_TO_OUTCOME", "AAMC"),
    "outcomes": MappingKind("ProgramOutcome", "MAPS_TO_OUTCOME", "Program outcomes"),
}
# The shipped LCME elements that an objective can be evidence of. The rest are about the school.
CURRICULAR_ELEMENTS = frozenset({"6.3", "6.6", *(f"7.{number}" for number in range(1, 10))})
_NO_OUTCOMES = Edition(
    framework="outcomes",
    name="Program outcomes",
    edition="none",
    source="The school imports its own.",
    entries=(),
)


def shipped_edition(framework: str) -> Edition:
    return _NO_OUTCOMES if framework == MappedFramework.OUTCOMES else shipped(framework)


async def mappable_editions(
    ctx: ServiceContext, framework: MappedFramework
) -> list[MappableEdition]:
    """The one in force comes first. It needs EditionsChanged as a read model. Hold no work."""
    await ctx.catch_up(EditionsChanged, required=False)
    async with ctx.work() as work:
        batches = await latest_batches(work, EditionsChanged, framework)
    text = EditionsChanged.joined(batches)
    imported = EditionsChanged.content.validate_json(text) if batches else []
    return [*imported, mappable_shipped(framework)]


def mappable_shipped(framework: MappedFramework) -> MappableEdition:
    return as_mappable(shipped_edition(framework), "", CURRICULAR_ELEMENTS)


def as_mappable(edition: Edition, id_prefix: str, curricular: Collection[str]) -> MappableEdition:
    """Only the LCME has entries that are not `curricular`."""
    targets = edition.labelled(MAPPED[edition.framework].label)
    parents = {entry.parent for entry in targets.values()}
    is_lcme = edition.framework == MappedFramework.LCME
    return MappableEdition(
        name=edition.name,
        edition=edition.edition,
        source=edition.source,
        groups={entry.code: entry.title for entry in edition.entries if entry.code in parents},
        entries=tuple(targets.values()),
        id_prefix=id_prefix,
        institutional=tuple(code for code in targets if is_lcme and code not in curricular),
    )
