"""What a name in a text stands for."""

import re
from dataclasses import dataclass

from journey_terminology.kinds import QUANTITIES, Kind
from journey_terminology.name_conflicts import reworded
from journey_terminology.names import fold, head_word, is_abbreviation, shortens
from journey_terminology.prose.english import is_everyday, is_plural, word_set
from journey_terminology.vocabulary_store import Term, Vocabulary

_SHORTENED_SPECIES = re.compile(r"[A-Z]\. [a-z]{4,}")
_NOUNS = frozenset(Kind)
_CHEMICALS = {Kind.SUBSTANCE, Kind.PROTEIN, Kind.CYTOKINE, Kind.NEUROTRANSMITTER}
_STATED_CHEMICALS = {Kind.HORMONE, Kind.ENZYME, Kind.NEUROTRANSMITTER}
_ABSTRACTIONS = {Kind.OTHER, Kind.PROCESS, Kind.TEST, Kind.METHOD}
# The plain nouns that definitions open with.
_PLACES = word_set("""
    area band bundle cavity chamber cluster covering depression extension flap fold groove layer
    lining membrane network opening organ portion projection region ridge ring sac space tissue
    tube wall
""")
_HAPPENINGS = word_set("""
    breakdown change mechanism movement passage phase process removal return stage transfer uptake
""")
_NARROWING = word_set("left right acute chronic primary secondary non type derived")
_FORMAL = {"tumor": "neoplasm", "failure": "insufficiency"}
_PADDING = re.compile(r" (?:disease|disorder)$")
# Plain English for hypoglycemia and the like is never a narrower idea.
_PLAIN_DIRECTIONS = (
    (re.compile(r"(?:high|elevated|increased|raised|overactive) "), re.compile(r"\bhyper")),
    (re.compile(r"(?:low|decreased|reduced|underactive) "), re.compile(r"\bhypo|penia$")),
)


@dataclass(frozen=True, slots=True)
class Identity:
    term: Term | None
    """Two names have the same term only if they are the same idea."""
    kind: Kind


def identify(name: str, vocabulary: Vocabulary) -> Identity:
    """Its term if it has one. Otherwise its main noun may still tell its kind."""
    if is_abbreviation(name):
        # DNA and HIV have no other name in common use.
        listed = (term for term in vocabulary.candidates(name) if term.trees)
        own = next((term for term in listed if term.name == name), None)
        return Identity(own, own.kind if own else Kind.OTHER)
    if term := vocabulary.find(name):
        return Identity(term if _is_the_same_idea(name, term, vocabulary) else None, term.kind)
    if _SHORTENED_SPECIES.fullmatch(name):
        return Identity(None, Kind.ORGANISM)  # Its second word often looks like a disease.
    if head_word(name) in (Kind.PROTEIN, Kind.ROUTE, Kind.PROCESS):
        return Identity(None, Kind(head_word(name)))
    broader = broader_term(name, vocabulary)
    if broader and broader.trees and broader.kind is not Kind.OTHER:
        return Identity(None, broader.kind)
    if kind := vocabulary.kind_by_head(name):
        return Identity(None, kind)
    # The Gene Ontology lists the development of many body parts that MeSH lacks.
    developing = vocabulary.find(f"{name} development")
    return Identity(None, Kind.STRUCTURE if developing and not developing.trees else Kind.OTHER)


def _is_the_same_idea(name: str, term: Term, vocabulary: Vocabulary) -> bool:
    """The ontologies list narrower and related names as synonyms: hypoxemia for hypoxia."""
    ours = fold(name)
    theirs = fold(term.name)
    added = set(ours.split()) - set(theirs.split())
    if added & _NARROWING and set(theirs.split()) < set(ours.split()):
        return False
    if vocabulary.is_firm(name, term) or shortens(name, term.name):
        return True
    if any(plain.match(ours) and formal.search(theirs) for plain, formal in _PLAIN_DIRECTIONS):
        return True
    return reworded(_formal(ours), _formal(theirs))


def _formal(folded: str) -> str:
    return " ".join(_FORMAL.get(word, word) for word in _PADDING.sub("", folded).split())


def proper_name(subject: str, vocabulary: Vocabulary) -> str:
    """Drops a description from before a name: "hormone insulin", "antifungal griseofulvin"."""
    words = subject.split()
    if len(words) == 1 or vocabulary.find(subject):
        return subject
    for start in range(1, len(words)):
        name = " ".join(words[start:])
        before = words[start - 1].lower()
        term = None if is_abbreviation(name) else vocabulary.find(name)
        if term is None:
            continue
        a_drug = term.kind is Kind.DRUG and not is_everyday(before)
        described = before == term.kind or before in ("drug", "medication")
        its_class = identify(before, vocabulary).kind is Kind.DRUG_CLASS and not is_plural(name)
        if described or a_drug or (its_class and term.is_under("D")):
            return name
    return subject


def broader_term(name: str, vocabulary: Vocabulary) -> Term | None:
    """The term that a name ends with: lipase, for lingual lipase."""
    words = name.split(" of ")[0].split()
    endings = (" ".join(words[start:]) for start in range(1, len(words)))
    terms = (vocabulary.find(ending) for ending in endings if len(ending) > 3)
    return next(filter(None, terms), None)


def refined(name: str, kind: Kind, genus: str) -> Kind:
    """The kind once the text has said what the thing is: "a hormone that ...", "the volume of"."""
    if head_word(name) in _NOUNS and kind not in _CHEMICALS:
        return kind
    noun = head_word(genus)
    stated = Kind(noun) if noun in _NOUNS else None
    if noun in ("drug", "medication", "medicine") and kind in (Kind.OTHER, Kind.SUBSTANCE):
        technical = not all(map(is_everyday, name.split()))
        return (Kind.DRUG_CLASS if is_plural(name) else Kind.DRUG) if technical else kind
    if kind in _CHEMICALS and stated in _STATED_CHEMICALS:
        return stated
    if kind in _ABSTRACTIONS and noun in QUANTITIES:
        return Kind.MEASURE
    if kind is not Kind.OTHER:
        return kind
    if noun in _PLACES:
        return Kind.STRUCTURE
    if noun in ("disease", "disorder", "syndrome"):
        return Kind.DISEASE
    happening = noun in _HAPPENINGS or noun.endswith(("tion", "sion"))
    return stated or (Kind.PROCESS if happening else kind)
