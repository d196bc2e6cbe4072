"""Whether a name is definite enough to be an option."""

from journey_contracts.concepts import ConceptType
from journey_generation.recall.course import Answer
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation
from journey_terminology.prose import english
from journey_terminology.prose.phrases import is_technical, words
from journey_terminology.vocabulary import Vocabulary

# Each of MeSH's classes by use cuts across many of its classes by action.
_CLASSES_BY_USE = "D27.505.954"
_CLASSES_BY_ACTION = ("D27.505.519", "D27.505.696")
_ANY_DRUG = {"drug", "agent", "medication", "antibiotic", "antibacterial", "antimicrobial"}
_MOST_BELOW = 8


def is_umbrella(answer: Answer, vocabulary: Vocabulary) -> bool:
    """True of "antihypertensive drugs" and "metabolic hormones", which overlap other options."""
    term = answer.term
    if answer.kind is Kind.DRUG_CLASS:
        by_use = term and term.is_under(_CLASSES_BY_USE) and not term.is_under(*_CLASSES_BY_ACTION)
        return bool(by_use) or answer.head in _ANY_DRUG
    if answer.kind is Kind.HORMONE:
        a_class = term.is_under("D27") if term else answer.head == Kind.HORMONE
        return answer.plural or a_class
    if answer.kind is Kind.ORGANISM and not is_technical(answer.name):
        return True  # A species has a Latin name.
    if fold(answer.name) in set(Kind):
        return True
    if term is None:
        return False
    broad = answer.plural or answer.kind in (Kind.DISEASE, Kind.PROCESS, Kind.SUBSTANCE)
    return answer.head == "system" or (broad and vocabulary.breadth(term.id) > _MOST_BELOW)


def is_established(answer: Answer, vocabulary: Vocabulary) -> bool:
    """Whether it is a real name, and not a writer's passing phrase such as "heart cells"."""
    if answer.term:
        return True
    titles = (title for passage in answer.passages for title in passage.heading.split(" > "))
    if not answer.folded.isdisjoint(map(fold, titles)):
        return True
    *modifiers, last = words(answer.name)
    if answer.kind is Kind.MEASURE and is_abbreviation(last):
        return False  # A writer's shorthand for some value of another measure.
    if modifiers and english.is_participle(modifiers[0]):
        return False  # A prolapsed valve is a valve in some state.
    # "Left ventricle" is not listed, but "left ventricle hypertrophy" is.
    placed = answer.kind is not Kind.CELL and vocabulary.begins_a_name(fold(answer.name))
    placed = placed and bool(modifiers) and answer.kind.concept_type is ConceptType.ANATOMY
    technical = placed or not all(map(english.is_everyday, modifiers))
    return technical or answer.is_defined or any(said.statement.coined for said in answer.said)
