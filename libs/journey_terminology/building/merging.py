"""Gives one idea one id. MeSH comes first, and later sources join the terms already there."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from journey_contracts.concepts import ConceptType
from journey_terminology.building.entries import Entry
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation

_CLINICAL = {Kind.DISEASE, Kind.FINDING}
_REFINED_BY_CHEBI = {Kind.SUBSTANCE, Kind.PROTEIN}
_MONOAMINES = "D02.092.211.215."


class Merger:
    def __init__(self) -> None:
        self.terms: dict[str, Entry] = {}
        self.merged_into: dict[str, str] = {}
        self.joined: dict[str, list[Entry]] = defaultdict(list)
        """By term, the entries of all sources that it stands for."""
        self.names: dict[tuple[str, str], int] = {}
        """The rank of each folded name of each term. The lowest wins a look-up."""
        self._owner: dict[str, str] = {}
        self._sources = 0

    def add(self, entries: Sequence[Entry]) -> None:
        first = self._sources == 0
        # Several narrow diseases often cite one broad descriptor, and then none of them is it.
        citations = Counter(other for entry in entries for other in set(entry.same_as))
        for entry in entries:
            same = None if first else self._same(entry, citations)
            if same:
                self._join(same, entry)
            else:
                self.terms[entry.id] = entry
            term = (same or entry).id
            self.merged_into[entry.id] = term
            self.joined[term].append(entry)
            self._name(term, entry.name, 0 if first else 1 + self._sources)
            for synonym in entry.synonyms:
                self._name(term, synonym, 1 if first else 10 + self._sources)
        for (name, term), rank in sorted(self.names.items(), key=lambda named: named[1]):
            if rank < 10:
                self._owner.setdefault(name, term)
        self._sources += 1

    def finish(self) -> None:
        for term in self.terms.values():
            term.parents = self._resolved(term.parents, term)
            term.roles = self._resolved(term.roles, term)
            if term.kind is Kind.SUBSTANCE and term.is_under(_MONOAMINES):
                term.kind = Kind.NEUROTRANSMITTER
        self._mark_drug_families()

    def _same(self, entry: Entry, citations: Counter[str]) -> Entry | None:
        cited = [self.merged_into.get(other) for other in entry.same_as if citations[other] == 1]
        for code in (self._owner.get(fold(entry.name)), *cited):
            if code and _can_be_one(self.terms[code], entry):
                return self.terms[code]
        return None

    def _join(self, term: Entry, entry: Entry) -> None:
        term.parents = term.parents + entry.parents
        term.roles = term.roles + entry.roles
        if term.kind in _REFINED_BY_CHEBI and entry.kind is not Kind.SUBSTANCE:
            is_large_protein = term.is_under("D12.776")
            term.kind = term.kind if is_large_protein else entry.kind

    def _name(self, term: str, name: str, rank: int) -> None:
        rank += 100 if is_abbreviation(name) else 0
        key = (fold(name), term)
        self.names[key] = min(rank, self.names.get(key, rank))

    def _resolved(self, codes: list[str], term: Entry) -> list[str]:
        known = {self.merged_into[code] for code in codes if code in self.merged_into}
        return sorted(known - {term.id})

    def _mark_drug_families(self) -> None:
        """MeSH files penicillins and macrolides by chemistry, but they are taught as classes."""
        below: dict[str, list[Kind]] = defaultdict(list)
        for term in self.terms.values():
            for number in term.trees:
                while number := number.rpartition(".")[0]:
                    below[number].append(term.kind)
        for term in self.terms.values():
            plural = term.name.endswith("s") and not term.name.endswith("us")
            if not plural or term.kind not in (Kind.DRUG, *_REFINED_BY_CHEBI):
                continue
            members = [kind for number in term.trees for kind in below[number]]
            mostly_drugs = members.count(Kind.DRUG) >= max(1, 0.4 * len(members))
            if mostly_drugs or term.kind is Kind.DRUG:
                term.kind = Kind.DRUG_CLASS


def _can_be_one(term: Entry, entry: Entry) -> bool:
    if entry.id.startswith("CHEBI"):
        return term.is_chemical
    if entry.kind in _CLINICAL:
        return term.kind in _CLINICAL
    if entry.kind is Kind.CELL_PART:
        return term.kind.concept_type in (ConceptType.CELLULAR_COMPONENT, ConceptType.ANATOMY)
    return term.kind is entry.kind or term.is_under("C", "F", "G")
