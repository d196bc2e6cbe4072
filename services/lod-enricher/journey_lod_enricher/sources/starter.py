from collections import defaultdict
from collections.abc import Collection

from journey_lod_enricher.sources.source import NameMatch, SourceTerm
from journey_terminology.kinds import Kind
from journey_terminology.names import fold
from journey_terminology.vocabulary_store import Term, Vocabulary


class Starter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    async def named(self, text: str) -> list[NameMatch]:
        return [
            NameMatch(self.record(term), self._is_firm(text, term))
            for term in self.vocabulary.candidates(text)
        ]

    async def about(self, term: SourceTerm, codes: Collection[str]) -> list[SourceTerm]:
        vouched: dict[str, list[str]] = defaultdict(list)
        for voucher, code in self.vocabulary.codes_of(term.id):
            vouched[voucher].append(code)
        return [SourceTerm(term.id, codes=vouched_codes) for vouched_codes in vouched.values()]

    def by_code(self, code: str) -> SourceTerm | None:
        term = self.vocabulary.coded(code)
        return self.record(term) if term else self.gene(code)

    def gene(self, symbol_or_code: str) -> SourceTerm | None:
        """MeSH's descriptor of its protein, if there is one, and else the gene itself."""
        if (gene := self.vocabulary.gene(symbol_or_code)) is None:
            return None
        if protein := self.vocabulary.coded(gene.hgnc):
            return self.record(protein)
        return SourceTerm(gene.hgnc, gene.symbol, Kind.GENE, [gene.name], codes=[gene.ncbi])

    def record(self, term: Term) -> SourceTerm:
        above = self.vocabulary.parents(term.id) + self.vocabulary.classes(term.id)
        # A drug's classes say more than its chemistry.
        above.sort(key=lambda parent: (parent.kind is not Kind.DRUG_CLASS, not parent.trees))
        parents = {fold(parent.name): parent.name for parent in above}
        return SourceTerm(
            term.id,
            term.name,
            term.kind,
            synonyms=self.vocabulary.names_of(term.id),
            parents=list(parents.values()),
        )

    def _is_firm(self, text: str, term: Term) -> bool:
        is_in_mesh = self.vocabulary.is_named_in_mesh(text, term.id)
        return is_in_mesh or self.vocabulary.is_firm(text, term)
