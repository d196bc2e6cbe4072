"""The full texts and the people's names that evidence cites, which the graph doesn't hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from uuid import UUID

from journey_insights.compliance.colours import MappedChain
from journey_insights.compliance.evidence import ChainEvidence
from journey_runtime import ServiceContext, Unavailable
from journey_school.outlines import wordings
from journey_school.people import require_names


@dataclass(frozen=True)
class CitedNames:
    texts: Mapping[str, str]
    """Of ILOs and objectives."""
    people: Mapping[UUID, str]

    def person(self, key: UUID | str) -> str:
        return self.people.get(UUID(str(key)), "someone who has left")


async def names_for(
    ctx: ServiceContext,
    ilos: Iterable[MappedChain],
    evidence: ChainEvidence,
    *also: UUID,
    required: bool,
) -> CitedNames:
    """Unless people's names are required, it does without them while accounts is down."""
    chains = {}
    people = set(map(str, also))
    for chain, approved in ilos:
        chains[chain.ilo.id] = chain
        people.add(approved.by)
    for chain in chains.values():
        people.update(str(other.recorded_by) for other in evidence.others_of(chain))
        for _, verified, items in chain.objectives:
            people.update([verified.by, *(approved.by for _, approved in items)])
    try:
        names = await require_names(ctx, map(UUID, people))
    except Unavailable:
        if required:
            raise
        names = dict.fromkeys(map(UUID, people), "someone whose name can't be looked up just now")
    present = await wordings(ctx, {UUID(chain.ilo.course) for chain in chains.values()})
    texts = {str(key): text for key, text in present.items()}
    return CitedNames({**texts, **evidence.texts}, names)
