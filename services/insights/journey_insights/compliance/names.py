"""The words and names that the graph doesn't hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.courses import WordingsRequest
from journey_contracts.roles import PeopleRequest
from journey_insights.compliance.colours import Mapped
from journey_insights.compliance.evidence import Evidence
from journey_runtime import Runtime


@dataclass(frozen=True)
class Names:
    texts: Mapping[str, str]
    """Of ILOs and objectives."""
    people: Mapping[str, str]

    def person(self, key: UUID | str) -> str:
        return self.people.get(str(key), "someone who has left")


async def names_for(
    runtime: Runtime, institution: UUID, ilos: Iterable[Mapped], evidence: Evidence, *also: UUID
) -> Names:
    chains, people = {}, set(map(str, also))
    for chain, approved in ilos:
        chains[chain.ilo.id] = chain
        people.add(approved.by)
    worded = set(chains)
    for chain in chains.values():
        people.update(str(each.recorded_by) for each in evidence.others_of(chain))
        for slo, verified, items in chain.objectives:
            worded.add(slo.id)
            people.update([verified.by, *(approved.by for _, approved in items)])
    recorded = {key: evidence.texts[key] for key in worded if key in evidence.texts}
    ask = runtime.client.ask
    of_texts = WordingsRequest(ids=tuple(map(UUID, worded - recorded.keys())))
    of_people = PeopleRequest(people=tuple(map(UUID, people)))
    return Names(
        await ask(institution, "curriculum", "/internal/wordings", dict[str, str], body=of_texts)
        | recorded,
        await ask(
            institution, "accounts", "/internal/people/names", dict[str, str], body=of_people
        ),
    )
