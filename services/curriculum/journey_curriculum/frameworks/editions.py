from collections.abc import Mapping
from functools import cache, cached_property

from pydantic import AwareDatetime

from journey_contracts.frameworks import SHIPPED, Edition, FrameworkEntry
from journey_contracts.ontology import OWN_EDITION
from journey_curriculum.storage import Record, Shelf
from journey_runtime import Work
from journey_school.editions import MAPPED, shipped_edition

OUTCOMES = "outcomes"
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
    return {name: HeldEdition(**dict(shipped_edition(name))) for name in (*SHIPPED, OUTCOMES)}


async def frameworks_in_force(work: Work) -> Frameworks:
    own = sorted((await EDITIONS.load(work)).values(), key=lambda each: each.imported_at)
    return {**shipped_frameworks(), **{edition.framework: edition for edition in own}}
