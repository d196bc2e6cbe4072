"""The concepts that a relation may join. A phrase counts only if all of it names one.

So "insulin deficiency" never stands for insulin, nor "the release of renin" for renin.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum

from journey_contracts.concepts import ConceptType
from journey_contracts.documents import Chunk
from journey_extract.reading.proposal import ConceptName, Proposal
from journey_terminology.identity import identify
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose.abbreviations import defined_abbreviations, spelt_out
from journey_terminology.prose.english import word_set
from journey_terminology.prose.phrases import sentence_case
from journey_terminology.vocabulary_store import Term, Vocabulary

_DRUGS = frozenset({Kind.DRUG, Kind.DRUG_CLASS})
_ILLNESSES = frozenset({Kind.DISEASE, Kind.FINDING})
_CHEMICALS = frozenset({Kind.SUBSTANCE, Kind.HORMONE, Kind.NEUROTRANSMITTER, Kind.CYTOKINE})
_MOLECULES = frozenset({Kind.ENZYME, Kind.RECEPTOR, Kind.TRANSPORTER, Kind.PROTEIN, Kind.CYTOKINE})


class EndRole(Enum):
    """The kinds of thing that can stand at one end of a relation."""

    DRUG = _DRUGS
    TREATMENT = _DRUGS | _CHEMICALS | {Kind.PROCEDURE, Kind.TEST}
    TARGET = _MOLECULES | {Kind.CELL_PART}
    ILLNESS = _ILLNESSES
    EFFECT = _ILLNESSES | {Kind.PROCESS}
    CAUSE = _DRUGS | _ILLNESSES | _CHEMICALS | {Kind.ORGANISM, Kind.PROCESS, Kind.PROCEDURE}
    OBSTACLE = _DRUGS | _ILLNESSES


_KINDS = {
    ConceptType.DRUG: Kind.DRUG,
    ConceptType.PHARMACOLOGIC_CLASS: Kind.DRUG_CLASS,
    ConceptType.DISEASE: Kind.DISEASE,
    ConceptType.CLINICAL_FINDING: Kind.FINDING,
    ConceptType.SIDE_EFFECT: Kind.FINDING,
}
# What is no illness, but has the role all the same: habits; pregnancy and breast feeding.
_BRANCHES = {
    EndRole.CAUSE: ("F01.145.805", "F01.145.317"),
    EndRole.OBSTACLE: ("G08.686.784.769", "F01.145.407.199"),
}
# An edge to one of these would say nothing, or would need the words that follow it.
_TOO_BROAD = word_set("""
    allergy hypersensitivity disease disorder illness infection injury syndrome symptom condition
    complication death growth secretion absorption metabolism movement development regulation drug
    medication agent bacteria bacterium virus fungus parasite pathogen microbe enzyme protein
    receptor hormone cell membrane alcohol acid water toxin inhibitor antagonist agonist blocker
""")
# Words before a name that leave it the same thing.
_QUALIFIER = re.compile(
    r"""
    (?: an? | the | both | all | most | many | some | other | even | either | also | especially
      | (?: mild | moderate ) (?: \s to )? | severe | serious | significant | marked | profound
      | acute | chronic | transient | persistent | prolonged | sudden | rapid | reversible | fatal
      | irreversible | life-threatening | dose-(?: dependent | related ) | dry | rarely | rare
      | untreated | uncontrolled | long-standing | active | known | advanced | bilateral | reflex
      | symptomatic | decompensated | oral | intravenous | systemic | bacterial | viral | fungal
      | enzymes? | hormones? | drugs? | bacterium | parasite | fungus | yeast | protozoan
      | (?: patients | clients | people | those | anyone | women ) \s (?: with | taking | on )
      | history \s of | infections? \s (?: with | by ) | (?: condition | disorder ) \s called
      | (?: concomitant \s | concurrent \s )? use \s (?: of | with )
    ) \s+
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TRAILER = re.compile(r"\s(?:drugs?|therapy|use|activity|enzymes?|infection)$", re.IGNORECASE)
_EXPECTING = re.compile(r"pregnant (?:women|patients|clients|people)", re.IGNORECASE)
_BINOMIAL = re.compile(r"\b[A-Z][a-z]{3,} [a-z]{4,}\b")
_RECEPTOR_FAMILIES = ("dopamine", "histamine", "muscarinic", "purinergic", "serotonin")
# The vocabulary files these drugs as proteins. Their names end as the WHO's rules prescribe.
_BIOLOGICAL_DRUG = re.compile(r"\w{3,}(?:mab|cept|teplase)", re.IGNORECASE)
_LONGEST_NAME = 90
_SHORTEST_SURE_ABBREVIATION = 4


@dataclass(frozen=True, slots=True)
class RelationEnd:
    named: ConceptName
    kind: Kind
    term: Term | None

    @property
    def key(self) -> str:
        return self.named.term or fold(self.named.name)

    def fits(self, role: EndRole) -> bool:
        name = self.named.name.lower()
        if role is EndRole.TARGET and name.endswith(("synthesis", "membrane", "membranes")):
            return name.endswith("synthesis")
        if _BIOLOGICAL_DRUG.fullmatch(name):
            return Kind.DRUG in role.value
        listed = self.term is not None and self.term.is_under(*_BRANCHES.get(role, ()))
        return listed or self.kind in role.value


class EndFinder:
    """The document's own concepts first, and then the vocabulary's."""

    def __init__(
        self, chunks: Sequence[Chunk], proposals: Sequence[Proposal], vocabulary: Vocabulary
    ) -> None:
        self._vocabulary = vocabulary
        texts = [text for chunk in chunks for text in (chunk.heading, chunk.text)]
        self._abbreviations = defined_abbreviations(texts)
        self._species = {
            f"{name[0]}. {name.split()[1]}": name
            for text in texts
            for name in _BINOMIAL.findall(text)
        }
        by_name = {proposal.name: proposal for proposal in proposals}
        own = list(map(self._proposed, by_name.values()))
        self._by_term = {end.named.term: end for end in own if end.named.term}
        self._by_name = {fold(alias): end for end in own for alias in end.named.aliases}
        self._by_name |= {fold(end.named.name): end for end in own}
        self._found: dict[tuple[str, EndRole], RelationEnd | None] = {}

    def named(self, phrase: str, role: EndRole) -> RelationEnd | None:
        phrase = phrase.strip(' ,.:*"“”')
        if not phrase or len(phrase) > _LONGEST_NAME:
            return None
        if (phrase, role) not in self._found:
            self._found[phrase, role] = self._find(phrase, role)
        return self._found[phrase, role]

    def _find(self, phrase: str, role: EndRole) -> RelationEnd | None:
        for name in _readings(phrase):
            if fold(name) in _TOO_BROAD:
                return None
            if end := self._look_up(name, role):
                return end if end.fits(role) else None
        return None

    def _look_up(self, name: str, role: EndRole) -> RelationEnd | None:
        full = self._species.get(name) or spelt_out(name, self._abbreviations)
        forms = [name, full, *(self._target_names(name) if role is EndRole.TARGET else ())]
        for form in dict.fromkeys(forms):
            if end := self._by_name.get(fold(form)):
                return end
            if not is_abbreviation(form) and (term := self._vocabulary.find(form)):
                if identify(form, self._vocabulary).term == term:
                    return self._listed(sentence_case(form), term)
                # Only a near synonym, so it is a concept of its own.
                named = ConceptName(name=sentence_case(form), type=term.type)
                return RelationEnd(named, term.kind, term)
        # An abbreviation that the document leaves undefined must be long, and have one meaning.
        if is_abbreviation(full) and len(full) >= _SHORTEST_SURE_ABBREVIATION:
            terms = set(self._vocabulary.candidates(full))
            if len(terms) == 1:
                term = terms.pop()
                return self._listed(sentence_case(term.name), term)
        return None

    def _target_names(self, name: str) -> Iterator[str]:
        """What teachers shorten to "beta-1 receptors", "D2 receptors" or "ACE"."""
        if " receptor" in name:
            yield name.replace(" receptor", " adrenergic receptor")
            yield from (f"{family} {name}" for family in _RECEPTOR_FAMILIES)
        elif inhibitors := self._vocabulary.find(f"{name} inhibitors"):
            yield inhibitors.name.removesuffix(" Inhibitors")

    def _listed(self, name: str, term: Term) -> RelationEnd:
        if own := self._by_term.get(term.id):
            return own
        named = ConceptName(name=name, term=term.id, type=term.type)
        return self._by_term.setdefault(term.id, RelationEnd(named, term.kind, term))

    def _proposed(self, proposal: Proposal) -> RelationEnd:
        term = self._vocabulary.term(proposal.term) if proposal.term else None
        kind = term.kind if term else identify(proposal.name, self._vocabulary).kind
        return RelationEnd(ConceptName(**dict(proposal)), _KINDS.get(proposal.type, kind), term)


def _readings(phrase: str) -> Iterator[str]:
    """The phrase, and then what is left as each qualifier is dropped."""
    while True:
        yield "pregnancy" if _EXPECTING.fullmatch(phrase) else phrase
        if _TRAILER.search(phrase):
            yield _TRAILER.sub("", phrase)
        qualifier = _QUALIFIER.match(phrase)
        if qualifier is None:
            return
        phrase = phrase[qualifier.end() :]
