"""All sources as one, in which an idea has one id whichever of them names it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from journey_contracts.standard_terms import StandardTerm
from journey_lod_enricher.kinds import may_be_one
from journey_lod_enricher.sources.file_store import LoadedFile
from journey_lod_enricher.sources.source import NameMatch, SourceTerm, TermSource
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
    remote: TermSource | None = None

    async def named(self, text: str, *, remotely: bool = False) -> list[NameMatch]:
        """One match for each idea, under that idea's own id."""
        local: list[TermSource] = [self.starter, *self.loaded]
        sources = [self.remote] if remotely else local
        matches: dict[str, NameMatch] = {}
        is_settled = False
        for source in filter(None, sources):
            for record, is_exact in await source.named(text):
                # Loading a file must not unsettle a name: SIDER has "Haemoglobin" for its test.
                firm = is_exact and (source is self.starter or not is_settled)
                is_settled |= firm and source is self.starter
                canonical = record if source is self.starter else await self._canonical(record)
                twins = (other for other, _ in matches.values() if _are_twins(other, canonical))
                twin = next(twins, None)
                if twin and twin.id != canonical.id:
                    canonical = min(twin, canonical, key=lambda candidate: preference(candidate.id))
                    firm |= matches.pop(twin.id).firm
                earlier = matches.get(canonical.id, NameMatch(canonical, firm))
                matches[canonical.id] = NameMatch(earlier.record, firm or earlier.firm)
        return list(matches.values())

    async def by_code(self, code: str) -> SourceTerm | None:
        records = [self.starter.by_code(code), *(file.by_code(code) for file in self.loaded)]
        record = next((record for record in records if record and record.name), None)
        return await self._canonical(record) if record else None

    async def describe(self, term: SourceTerm, *, remotely: bool = True) -> DescribedTerm:
        """With what every source says of it. It does not depend on the name that found it."""
        records = self._with_own_codes(term, [term, *await self.starter.about(term, ())])
        cited = (code for record in records for code in record.codes)
        settled = [SourceTerm(code) for code in cited if self.starter.vocabulary.coded(code)]
        waiting = list(self.loaded)
        # One table leads to another: from MeSH to DrugCentral, and from there to DrugBank.
        for _ in range(2):
            for source in list(waiting):
                if found := await source.about(term, _agreed_codes(term, records, settled)):
                    records += self._with_own_codes(term, found)
                    waiting.remove(source)
        if self.remote and remotely:
            # It is the authority on CUIs and on the codes of its licensed sources.
            found = await self.remote.about(term, _agreed_codes(term, records, settled))
            found = self._with_own_codes(term, found)
            settled = found + settled
            records += found
        codes = _agreed_codes(term, records, settled)
        others = defaultdict(list)
        for code in sorted({code for record in records for code in _codes(record)} - {*codes}):
            others[system_of(code)].append(value_of(code))
        return DescribedTerm(
            id=term.id,
            name=term.name,
            ids={system_of(code): value_of(code) for code in codes},
            other_ids={system: tuple(values) for system, values in others.items()},
            kind=term.kind,
            definition=next((record.definition for record in records if record.definition), ""),
            parents=tuple(next((record.parents for record in records if record.parents), ())),
        )

    def _with_own_codes(self, term: SourceTerm, records: Iterable[SourceTerm]) -> list[SourceTerm]:
        """Without other terms' codes: tables link a kind to its class, and an organ to its ills."""

        def is_own(code: str) -> bool:
            owner = self.starter.vocabulary.coded(code)
            return owner is None or owner.id == term.id

        return [record._replace(codes=list(filter(is_own, record.codes))) for record in records]

    async def _canonical(self, record: SourceTerm) -> SourceTerm:
        """The starter's term for it, or else itself under its most open code."""
        if known := self.starter.by_code(record.id):
            return known
        names = {fold(name) for name in (record.name, *record.synonyms)}
        cited = [term for code in record.codes if (term := self.starter.by_code(code))]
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
        free = [code for code in _sole_codes(record.codes) if not self.starter.by_code(code)]
        best = min(
            [*free, record.id], key=lambda code: (code.startswith(_ROW_NUMBERS), preference(code))
        )
        return record._replace(id=best, codes=[*record.codes, record.id])


def _are_twins(first: SourceTerm, other: SourceTerm) -> bool:
    """Two loaded files' records of one idea that the starter lacks."""
    is_alike = fold(first.name) == fold(other.name) and may_be_one(first.kind, other.kind)
    return is_alike and system_of(first.id) != system_of(other.id)


def _codes(record: SourceTerm) -> list[str]:
    return [
        code for code in dict.fromkeys([record.id, *record.codes]) if system_of(code) in SYSTEMS
    ]


def _sole_codes(codes: Sequence[str]) -> list[str]:
    counted = Counter(map(system_of, codes))
    return [code for code in codes if counted[system_of(code)] == 1]


def _agreed_codes(
    term: SourceTerm, records: Sequence[SourceTerm], settled: Sequence[SourceTerm] = ()
) -> list[str]:
    """One code for each system. Each record has one vote there, to share among its codes."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for record in records:
        counted = Counter(map(system_of, _codes(record)))
        for code in _codes(record):
            votes[system_of(code)][code] += 1 / counted[system_of(code)]
    sole = {code for record in records for code in _sole_codes(_codes(record))}
    agreed = {}
    for system, tally in votes.items():
        leaders = [code for code in tally if tally[code] == max(tally.values())]
        # Between sources that each give one, the first counts. Within one there is no telling.
        if chosen := leaders if len(leaders) == 1 else [code for code in leaders if code in sole]:
            agreed[system] = chosen[0]
    for code in (*(code for record in settled for code in _sole_codes(_codes(record))), term.id):
        agreed[system_of(code)] = code
    return sorted(
        (code for code in agreed.values() if not code.startswith(_ROW_NUMBERS)), key=preference
    )
