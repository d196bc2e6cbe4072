from collections.abc import Mapping
from functools import cache, cached_property
from typing import NamedTuple

from pydantic import AwareDatetime

from journey_contracts.frameworks import SHIPPED, Edition, FrameworkEntry, shipped
from journey_contracts.ontology import OWN_EDITION
from journey_curriculum.storage import Record, Shelf
from journey_runtime import Work


class Mapped(NamedTuple):
    label: str
    """Of the entries that an ILO is mapped to."""
    edge: str
    heading: str
    """Of its column in a table of ILOs."""


OUTCOMES = "outcomes"
MAPPED = {
    "acgme": Mapped("ACGME_Domain", "MAPS_TO_COMPETENCY", "ACGME"),
    "epa": Mapped("EPA", "MAPS_TO_EPA", "EPA"),
    "lcme": Mapped("LCME_Element", "ADDRESSES_LCME", "LCME"),
    "ume": Mapped("UME_Subcompetency", "MAPS_TO_UME", "UME"),
    "aamc": Mapped("AAMC_Competency", "MAPS_TO_OUTCOME", "AAMC"),
    OUTCOMES: Mapped("ProgramOutcome", "MAPS_TO_OUTCOME", "Program outcomes"),
}
# The label of a group, the edge to its members, and theirs.
GROUPS = {
    "usmle": ("USMLE_System", "HAS_TOPIC", "USMLE_Topic"),
    "lcme": ("LCME_Standard", "HAS_ELEMENT", "LCME_Element"),
    "acgme": ("ACGME_Domain", "HAS_SUBDOMAIN", "ACGME_Subdomain"),
    "aamc": ("AAMC_Domain", "HAS_COMPETENCY", "AAMC_Competency"),
    "ume": ("UME_Competency", "HAS_SUBCOMPETENCY", "UME_Subcompetency"),
}


class HeldEdition(Edition):
    def node(self, code: str) -> str:
        """An entry's id in the graph."""
        return code

    @cached_property
    def targets(self) -> dict[str, FrameworkEntry]:
        """By code, the entries that an ILO can be mapped to."""
        return self.labelled(MAPPED[self.framework].label)


class OwnEdition(Record, HeldEdition):
    imported_at: AwareDatetime

    def node(self, code: str) -> str:
        return f"{OWN_EDITION}{self.id}:{code}"


Frameworks = Mapping[str, HeldEdition]
EDITIONS = Shelf("editions", OwnEdition)


@cache
def shipped_frameworks() -> Frameworks:
    none_yet = HeldEdition(
        framework=OUTCOMES,
        name="Program outcomes",
        edition="none",
        source="The school imports its own.",
        entries=(),
    )
    return {name: HeldEdition(**dict(shipped(name))) for name in SHIPPED} | {OUTCOMES: none_yet}


async def frameworks_in_force(work: Work) -> Frameworks:
    own = sorted((await EDITIONS.load(work)).values(), key=lambda each: each.imported_at)
    return {**shipped_frameworks(), **{edition.framework: edition for edition in own}}
