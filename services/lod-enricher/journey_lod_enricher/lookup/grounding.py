"""Chooses a name's term, or declines to. A wrong code is worse than none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType
from journey_contracts.standard_terms import GroundingStatus
from journey_lod_enricher.kinds import fits
from journey_lod_enricher.lookup import rewordings
from journey_lod_enricher.lookup.context_match import PassageContext, is_worded_like
from journey_lod_enricher.lookup.terminology import DescribedTerm, Terminology
from journey_lod_enricher.sources.source import NameMatch, SourceTerm
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation

LONGEST_NAME = 255
_MOST_CANDIDATES = 8
# The best must lead the next by this much support.
_LEAD = 1
_SHORTEST_RELATED = 8
# MeSH also covers the humanities, places, trades and the weather, under everyday words.
_OUTSIDE_MEDICINE = ("G01", "G16", "I", "J", "K", "L", "M", "N06", "V", "Z")


class Grounding(Model):
    status: GroundingStatus
    reason: str
    term: DescribedTerm | None = None
    candidates: tuple[DescribedTerm, ...] = ()
    """The likeliest first."""


class _Choice(NamedTuple):
    status: GroundingStatus
    reason: str
    ranked: Sequence[SourceTerm]


async def ground(
    terminology: Terminology,
    name: str,
    type: ConceptType = ConceptType.OTHER,
    context: str = "",
    aliases: Sequence[str] = (),
) -> Grounding:
    """Raises Unavailable if a source that it needs can't answer."""
    name = " ".join(name.split())
    passages = PassageContext(context, name, terminology.starter.vocabulary)
    status, reason, ranked = await _Chooser(terminology, name, type, passages).choose(aliases)
    is_chosen = status in (GroundingStatus.VERIFIED, GroundingStatus.INFERRED)
    candidates = [
        await terminology.describe(record, remotely=is_chosen and at == 0)
        for at, record in enumerate(ranked[:_MOST_CANDIDATES])
    ]
    term = candidates[0] if is_chosen else None
    return Grounding(status=status, reason=reason, term=term, candidates=tuple(candidates))


@dataclass(frozen=True)
class _Chooser:
    terminology: Terminology
    name: str
    type: ConceptType
    context: PassageContext

    async def choose(self, aliases: Sequence[str]) -> _Choice:
        if is_abbreviation(self.name) and (choice := await self._as_abbreviation(aliases)):
            return choice
        exact = await self.terminology.named(self.name)
        if fitting := self._fitting(exact):
            return await self._unless_reworded(fitting, aliases)
        if self.terminology.remote:
            exact += (remote := await self.terminology.named(self.name, remotely=True))
            if fitting := self._fitting(remote):
                return self._among_exact(fitting)
        if choice := await self._loosely(aliases):
            return choice
        if exact:
            wanted = self.type.replace("_", " ")
            reason = f"The terms with this name are of another type than {wanted}."
            return _Choice(GroundingStatus.AMBIGUOUS, reason, [record for record, _ in exact])
        return _Choice(GroundingStatus.UNMAPPABLE, "No source has a term with this name.", ())

    async def _unless_reworded(self, exact: Sequence[NameMatch], aliases: Sequence[str]) -> _Choice:
        """Outside MeSH, even an "exact" synonym may be the name of something else."""
        choice = self._among_exact(exact)
        vocabulary = self.terminology.starter.vocabulary
        best = choice.ranked[0]
        is_its_own = fold(best.name) == fold(self.name)
        if is_its_own or vocabulary.is_named_in_mesh(self.name, best.id):
            return choice
        loose = await self._loosely(aliases)
        if loose is None or loose.status is not GroundingStatus.INFERRED:
            return choice
        if choice.status is GroundingStatus.AMBIGUOUS:
            return loose._replace(ranked=_first(loose.ranked[0], choice.ranked))
        if loose.ranked[0].id == best.id:
            return choice
        return self._by_context(_first(loose.ranked[0], choice.ranked), {})

    def _among_exact(self, matches: Sequence[NameMatch]) -> _Choice:
        records = [record for record, _ in sorted(matches, key=lambda match: not match.firm)]
        firm = [record for record, is_firm in matches if is_firm]
        firm = [record for record in firm if not self._is_outside_medicine(record)] or firm
        # Tetracycline and Tetracyclines fold alike.
        spelt = [record for record in firm if record.name.casefold() == self.name.casefold()]
        if len(spelt) == 1 and len({fold(record.name) for record in firm}) == 1:
            firm = spelt
        if len(firm) == 1 and not self._is_outside_medicine(firm[0]):
            reason = "It is the name or an exact synonym of this term alone."
            return _Choice(GroundingStatus.VERIFIED, reason, _first(firm[0], records))
        if len(records) == 1 and not firm and self._is_plausible(records[0]):
            return _Choice(GroundingStatus.INFERRED, "It is listed as a related name.", records)
        return self._by_context(firm if len(firm) > 1 else records, {})

    async def _as_abbreviation(self, aliases: Sequence[str]) -> _Choice | None:
        """No vocabulary lists all that one stands for, so a lone match proves little."""
        spelt = [rewordings.defined_in(self.context.text, self.name)]
        spelt += [alias for alias in aliases if not is_abbreviation(alias)]
        if long := next(filter(None, spelt), None):
            chooser = _Chooser(self.terminology, long, self.type, self.context)
            status, reason, ranked = await chooser.choose(())
            status = GroundingStatus.INFERRED if status is GroundingStatus.VERIFIED else status
            return _Choice(status, f'Here it stands for "{long}". {reason}', ranked)

        listed = self._fitting(await self.terminology.named(self.name))
        records = {record.id: record for record, _ in listed}
        prior = {record.id: 1.0 if firm else 0.5 for record, firm in listed}
        vocabulary = self.terminology.starter.vocabulary
        for long in rewordings.long_forms(self.name, vocabulary):
            meant = self._fitting(await self._named_any([long]))
            # A meaning that has no term still competes with those that have one.
            alike = (term for term, _ in listed if is_worded_like(long, term))
            record = _firmest(meant) or next(alike, SourceTerm("", long))
            records.setdefault(record.id or long, record)
            prior[record.id or long] = prior.get(record.id or long, 0) + 1
        in_context = await self._named_any(rewordings.with_initials(self.context.text, self.name))
        for record, firm in self._fitting(in_context):
            records.setdefault(record.id, record)
            prior[record.id] = prior.get(record.id, 0) + firm
        gene = self.terminology.starter.gene(self.name)
        if gene and (self.type in (ConceptType.GENE, ConceptType.PROTEIN) or not records):
            records.setdefault(gene.id, gene)
            prior[gene.id] = prior.get(gene.id, 0) + (self.type is not ConceptType.OTHER)
        if not any(record.id for record in records.values()):
            return None
        ranked = list(records.values())
        if len(ranked) == 1 and vocabulary.is_named_in_mesh(self.name, ranked[0].id):
            reason = "MeSH gives it for this term, and it has no other use."
            return _Choice(GroundingStatus.VERIFIED, reason, ranked)
        # Two letters stand for so much that one list's word is not enough.
        return self._by_context(ranked, prior, _LEAD + 0.5 if len(self.name) <= 2 else 0)

    async def _loosely(self, aliases: Sequence[str]) -> _Choice | None:
        vocabulary = self.terminology.starter.vocabulary
        text = self.context.text
        ways = (
            ("It is another way to write", rewordings.other_wordings(self.name, text, vocabulary)),
            ("A passage also calls it", (alias for alias in aliases if not is_abbreviation(alias))),
            ("It is one word from", rewordings.one_word_apart(self.name, vocabulary)),
        )
        for how, names in ways:
            records = _firm_or_all(self._fitting(await self._named_any(names)))
            if len(records) == 1 and not self._is_outside_medicine(records[0]):
                reason = f"{how} a name of {records[0].name}."
                return _Choice(GroundingStatus.INFERRED, reason, records)
            if records:
                return self._by_context(records, {})
        return None

    def _by_context(
        self, records: Sequence[SourceTerm], prior: dict[str, float], least: float = 0
    ) -> _Choice:
        scores = [
            self.context.support(record) + prior.get(record.id or record.name, 0)
            for record in records
        ]
        order = sorted(range(len(records)), key=lambda at: -scores[at])
        best, *others = [scores[at] for at in order]
        real = [records[at] for at in order if records[at].id]
        if records[order[0]].id and best >= max(least, max(others, default=0) + _LEAD):
            by = "The context points to" if self.context.support(real[0]) else "It usually means"
            return _Choice(GroundingStatus.INFERRED, f"{by} this term.", real)
        reason = "It can mean other things, and the context does not settle which."
        return _Choice(GroundingStatus.AMBIGUOUS, reason, real)

    async def _named_any(self, names: Iterable[str]) -> list[NameMatch]:
        matches = [match for name in names for match in await self.terminology.named(name)]
        matches.sort(key=lambda match: match.firm)
        return list({match.record.id: match for match in matches}.values())

    def _fitting(self, matches: Iterable[NameMatch]) -> list[NameMatch]:
        return [match for match in matches if fits(self.type, match.record.kind)]

    def _is_plausible(self, record: SourceTerm) -> bool:
        """Ontologies list a disease's organ among its names: "SA node" for a sick sinus."""
        head = self.terminology.starter.vocabulary.kind_by_head(self.name)
        is_agreed = head is None or fits(head.concept_type, record.kind)
        return is_agreed and (len(self.name) >= _SHORTEST_RELATED or head is not None)

    def _is_outside_medicine(self, record: SourceTerm) -> bool:
        term = self.terminology.starter.vocabulary.term(record.id)
        trees = term.trees if term and record.kind is Kind.OTHER else ()
        is_physics = any(number.startswith("G01") for number in trees)
        if is_physics and fold(record.name) == fold(self.name):
            return False
        return bool(trees) and all(number.startswith(_OUTSIDE_MEDICINE) for number in trees)


def _firm_or_all(matches: Sequence[NameMatch]) -> list[SourceTerm]:
    return [record for record, firm in matches if firm] or [record for record, _ in matches]


def _firmest(matches: Sequence[NameMatch]) -> SourceTerm | None:
    records = _firm_or_all(matches)
    records = [record for record in records if record.id.startswith("MESH:D")] or records
    return records[0] if len(records) == 1 else None


def _first(record: SourceTerm, records: Sequence[SourceTerm]) -> list[SourceTerm]:
    return [record, *(other for other in records if other.id != record.id)]
