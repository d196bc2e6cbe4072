from collections.abc import Mapping
from functools import cache, cached_property

from pydantic import AwareDatetime

from journey_contracts.frameworks import SHIPPED, Edition, FrameworkEntry
from journey_contracts.ontology import OWN_EDITION
from journey_curriculum.plans.records import Record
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


class FrameworkEdition(Edition):
    def node(self, code: str) -> str:
        """An entry's id in the graph."""
        return code

    @cached_property
    def targets(self) -> dict[str, FrameworkEntry]:
        """By code, the entries that an ILO can be mapped to."""
        return self.labelled(MAPPED[self.framework].label)


class ImportedEdition(Record, FrameworkEdition):
    imported_at: AwareDatetime

    def node(self, code: str) -> str:
        return f"{OWN_EDITION}{self.id}:{code}"


Frameworks = Mapping[str, FrameworkEdition]


@cache
def shipped_frameworks() -> Frameworks:
    return {name: FrameworkEdition(**dict(shipped_edition(name))) for name in (*SHIPPED, OUTCOMES)}
