"""All sources as one, in which an idea has one id whichever of them names it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from journey_contracts.standard_terms import StandardTerm
from journey_lod_enricher.kinds import may_be_one
from journey_lod_enricher.sources.loaded import LoadedFile
from journey_lod_enricher.sources.source import Match, Record, Source
from journey_lod_enricher.sources.starter import Starter
from journey_terminology.codes import SYSTEMS, preference, system_of, value_of
from journey_terminology.kinds import Kind
from journey_terminology.names import fold

# These number the rows of a table, and name nothing outside it.
_ROW_NUMBERS = ("DRUGCENTRAL:",)


class DescribedTerm(StandardTerm):
    kind: Kind
    definition: str = ""
    parents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Terminology:
    starter: Starter
    loaded: Sequence[LoadedFile] = ()
    remote: Source | None = None

    async def named(self, text: str, *, remotely: bool = False) -> list[Match]:
        """One match for each idea, under that idea's own id."""
        sources: Iterable[Source | None] = [self.remote] if remotely else self._local
        matches: dict[str, Match] = {}
        is_settled = False
        for source in filter(None, sources):
            for record, is_exact in await source.named(text):
                # Loading a file must not unsettle a name: SIDER has "Haemoglobin" for its test.
                firm = is_exact and (source is self.starter or not is_settled)
                is_settled |= firm and source is self.starter
                own = record if source is self.starter else await self._own(record)
                twin = next((it for it, _ in matches.values() if _are_twins(it, own)), None)
                if twin and twin.id != own.id:
                    own = min(twin, own, key=lambda each: preference(each.id))
                    firm |= matches.pop(twin.id).firm
                held = matches.get(own.id, Match(own, firm))
                matches[own.id] = Match(held.record, firm or held.firm)
        return list(matches.values())

    async def by_code(self, code: str) -> Record | None:
        records = [self.starter.by_code(code), *(file.by_code(code) for file in self.loaded)]
        record = next((each for each in records if each and each.name), None)
        return await self._own(record) if record else None

    async def describe(self, term: Record, *, remotely: bool = True) -> DescribedTerm:
        """With what every source says of it. It does not depend on the name that found it."""
        records = [self._within(term, it) for it in (term, *await self.starter.about(term, ()))]
        own = filter(self.starter.vocabulary.coded, (code for it in records for code in it.codes))
        settled, waiting = [Record(code) for code in own], list(self.loaded)
        # One table leads to another: from MeSH to DrugCentral, and from there to DrugBank.
        for _ in range(2):
            for source in list(waiting):
                if found := await source.about(term, _agreed(term, records, settled)):
                    records += [self._within(term, each) for each in found]
                    waiting.remove(source)
        if self.remote and remotely:
            # It is the authority on CUIs and on the codes of its licensed sources.
            found = await self.remote.about(term, _agreed(term, records, settled))
            settled[:0] = (within := [self._within(term, each) for each in found])
            records += within
        codes = _agreed(term, records, settled)
        others = defaultdict(list)
        for code in sorted({code for record in records for code in _codes(record)} - {*codes}):
            others[system_of(code)].append(value_of(code))
        return DescribedTerm(
            id=term.id,
            name=term.name,
            ids={system_of(code): value_of(code) for code in codes},
            other_ids={system: tuple(values) for system, values in others.items()},
            kind=term.kind,
            definition=next((it.definition for it in records if it.definition), ""),
            parents=tuple(term.parents or next((it.parents for it in records if it.parents), ())),
        )

    def _within(self, term: Record, record: Record) -> Record:
        """Without other terms' codes: tables link a kind to its class, and an organ to its ills."""
        owners = {code: self.starter.vocabulary.coded(code) for code in record.codes}
        kept = [code for code, owner in owners.items() if not owner or owner.id == term.id]
        return record._replace(codes=kept)

    @property
    def _local(self) -> list[Source]:
        return [self.starter, *self.loaded]

    async def _own(self, record: Record) -> Record:
        """The starter's term for it, or else itself under its most open code."""
        if known := self.starter.by_code(record.id):
            return known
        names = {fold(name) for name in (record.name, *record.synonyms)}
        cited = [it for code in record.codes if (it := self.starter.by_code(code))]
        for known in cited:
            if fold(known.name) in names or fold(record.name) in known.synonyms:
                return known
        for known, firm in await self.starter.named(record.name):
            # A table of side effects has nothing but names to go by.
            is_plain = not record.codes and system_of(record.id) == "UMLS"
            if (firm or is_plain) and may_be_one(known.kind, record.kind):
                return known
        if not record.id.startswith(("UMLS:", *_ROW_NUMBERS)):
            return record
        # A code that the starter has is that of another, broader term.
        free = [it for it in _single(record.codes) if not self.starter.by_code(it)]
        own = min([*free, record.id], key=lambda it: (it.startswith(_ROW_NUMBERS), preference(it)))
        return record._replace(id=own, codes=[*record.codes, record.id])


def _are_twins(one: Record, other: Record) -> bool:
    """Two loaded files' records of one idea that the starter lacks."""
    is_alike = fold(one.name) == fold(other.name) and may_be_one(one.kind, other.kind)
    return is_alike and system_of(one.id) != system_of(other.id)


def _codes(record: Record) -> list[str]:
    return [it for it in dict.fromkeys([record.id, *record.codes]) if system_of(it) in SYSTEMS]


def _single(codes: Sequence[str]) -> list[str]:
    counted = Counter(map(system_of, codes))
    return [code for code in codes if counted[system_of(code)] == 1]


def _agreed(term: Record, records: Sequence[Record], settled: Sequence[Record] = ()) -> list[str]:
    """One code for each system. Each record has one vote there, to share among its codes."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for record in records:
        counted = Counter(map(system_of, _codes(record)))
        for code in _codes(record):
            votes[system_of(code)][code] += 1 / counted[system_of(code)]
    sole = {code for record in records for code in _single(_codes(record))}
    agreed = {}
    for system, tally in votes.items():
        leaders = [code for code in tally if tally[code] == max(tally.values())]
        # Between sources that each give one, the first counts. Within one there is no telling.
        if chosen := leaders if len(leaders) == 1 else [it for it in leaders if it in sole]:
            agreed[system] = chosen[0]
    for code in (*(it for record in settled for it in _single(_codes(record))), term.id):
        agreed[system_of(code)] = code
    return sorted((it for it in agreed.values() if not it.startswith(_ROW_NUMBERS)), key=preference)
