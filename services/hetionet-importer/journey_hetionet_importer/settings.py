from typing import Annotated, Literal

from pydantic import Field, field_validator

from journey_hetionet_importer.network.metagraph import CLINICAL, METAEDGE
from journey_runtime.settings import CommaSeparated, Settings


class HetionetSettings(Settings):
    hetionet_scope: Literal["neighbourhood", "full"] = "neighbourhood"
    """`full` gives every school all of Hetionet, whatever it teaches."""
    hetionet_depth: int = Field(default=2, ge=1, le=4)
    """How many edges away from a concept Hetionet is copied into a school's graph."""
    hetionet_metaedges: Annotated[tuple[str, ...], CommaSeparated] = CLINICAL
    """The kinds of edge that are followed, by Hetionet's abbreviations."""
    hetionet_side_effects: bool = True
    """Also brings in the side effects of each drug that is a concept."""
    hetionet_first_hop_cap: int = Field(default=500, ge=0)
    """The most edges of one kind that are followed from a concept. 0 lifts the cap."""
    hetionet_hub_cap: int = Field(default=25, ge=0)
    """The most edges of one kind that are followed from a node that is not a concept."""
    hetionet_commercial: bool = False
    """Leaves out compounds and side effects, whose licences forbid commercial use."""

    @field_validator("hetionet_metaedges")
    @classmethod
    def _are_hetionets(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        if not set(codes) <= METAEDGE.keys():
            raise ValueError(f"must be among {', '.join(METAEDGE)}")
        return codes
