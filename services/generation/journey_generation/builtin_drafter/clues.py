"""Chooses the statements that could single a concept out."""

import re
from dataclasses import dataclass

from journey_generation.builtin_drafter.clauses import standalone
from journey_generation.builtin_drafter.course_facts import CitedStatement, CourseFacts
from journey_generation.builtin_drafter.drug_mechanisms import DRUGS, is_a_mechanism
from journey_generation.builtin_drafter.word_roots import content_words
from journey_terminology.kinds import Kind
from journey_terminology.prose import english
from journey_terminology.prose.abbreviations import with_long_forms
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.statement import Form
from journey_terminology.prose.subjects import starts_with_verb

_A_FIGURE = re.compile(r"(?:has|have|constitutes?|makes? up|accounts? for|weighs?)\b.* \(?\d")
# One signal turns many things on or off.
_ONLY_REGULATED = re.compile(
    r"(?:is|are) (?:\w+ly )?(?:(?:in)?activated|inhibited|stimulated|induced) by (?!.* and \w+s )"
)
# Several glands, or several species, often make the same product.
_ONLY_MAKES = re.compile(r"(?:produce|secrete|release|make)s? (?!.* and )")
_NOT_TELLING = english.word_set("condition disorder disease high low affecting caused")
_SHARED_BY_MANY = re.compile(
    r"""
    \b (?: adverse | side | toxicity | contraind | interaction | caution | monitor | dos | use
         | indication | treatment | management | complication | note | example )
    """,
    re.VERBOSE | re.IGNORECASE,
)
WEAK_VERB = re.compile(
    r"""
    (?: (?: \w+ly | often ) \s )?
    (?: (?: is | are ) \s (?: (?: \w+ly | often ) \s )?
        (?: associated | involved | related | linked | used | considered | classified | divided
          | regulated | affected | given | able | available )
      | (?: var(?:y|ie) | depend | play | contribute | require | need | tend | doe? | appear | seem
          | remain | become | continue | differ | affect | resemble | assist | aid | help
          | demonstrate | include | differentiate | mature ) s?
      | develops? \s into
    ) \b
    """,
    re.VERBOSE,
)
_CAUSE_OR_PICTURE = re.compile(
    r"""
    (?: \w+ \s ){0,2}?
    (?: caused \s by | due \s to | results? \s from | occurs? \s when | develops? \s when
      | arises? \s from | characteri[sz]ed \s by | presents? \s with | defined \s by ) \b
    """,
    re.VERBOSE,
)
# Things of these kinds each do much, and much the same as their neighbours.
_VERSATILE = {Kind.PROTEIN, Kind.CYTOKINE, Kind.SUBSTANCE, Kind.NEUROTRANSMITTER, Kind.FLUID}
# Of these only a definition will do: what raises or follows one does so for others too.
_KNOWN_BY_DEFINITION = {Kind.MEASURE, Kind.FINDING, Kind.METHOD, Kind.OTHER, Kind.ROUTE}


@dataclass(frozen=True)
class Clue:
    source: CitedStatement
    form: Form
    text: str
    strength: int
    """Its telling words, with those that are medical terms counted twice."""

    @property
    def is_one_action(self) -> bool:
        joined = re.split(r",? and (?:also )?|, ", self.text)[1:]
        firm = (part for part in joined if not WEAK_VERB.match(part))
        return self.form is Form.PREDICATE and not any(map(starts_with_verb, firm))


def clues(course: CourseFacts) -> list[Clue]:
    """From the key's own verified passages, definitions first and then the most telling."""
    found = (
        _clue(cited, text, course)
        for cited in course.key.statements
        if course.key.is_taught_in(cited.passage)
        for text in standalone(cited.statement.body)
    )
    return sorted(
        filter(None, found), key=lambda clue: (clue.form is not Form.DEFINITION, -clue.strength)
    )


def _clue(cited: CitedStatement, text: str, course: CourseFacts) -> Clue | None:
    statement = cited.statement
    kind = course.key.kind
    if statement.contextual or _SHARED_BY_MANY.search(statement.facet):
        return None
    if not course.key.can_be_written(statement.plural):
        return None
    if not _is_characteristic(text, statement.form, kind):
        return None
    terms = mentions(text, course.vocabulary)
    telling = set(content_words(text)) - _NOT_TELLING - {str(kind)}
    if kind is Kind.ORGANISM:
        # Many organisms cause the same illness, so naming it doesn't tell them apart.
        illnesses = (name for name, term in terms if term.kind in (Kind.DISEASE, Kind.FINDING))
        telling -= {"cause", "gram", *(word for name in illnesses for word in content_words(name))}
    technical = {word for name, _ in terms for word in content_words(name)} & telling
    technical |= {word for word in telling if not english.is_everyday(word)}
    strength = len(telling) + len(technical)
    if strength < _least_strength(statement.form, kind):
        return None
    if not technical and statement.form is not Form.DEFINITION:
        return None
    if kind in DRUGS and not is_a_mechanism(text):
        return None
    text = with_long_forms(text, course.abbreviations(cited.passage))
    return Clue(cited, statement.form, text, strength)


def _least_strength(form: Form, kind: Kind) -> int:
    if kind is Kind.DISEASE:
        return 7
    if form is Form.DEFINITION:
        return 7 if kind in _VERSATILE else 5
    if kind is Kind.ENZYME:
        return 5  # Its substrate and its product are enough.
    return 10 if kind in _VERSATILE else 6


def _is_characteristic(text: str, form: Form, kind: Kind) -> bool:
    """Whether it is the sort of fact that belongs to one thing of this kind."""
    if form is not Form.PREDICATE:
        # "An enzyme that helps ..." says no more than "helps ..." does.
        relative = re.match(rf"an? {kind} that ", text)
        return not (relative and WEAK_VERB.match(text, relative.end()))
    if WEAK_VERB.match(text) or _A_FIGURE.match(text) or kind in _KNOWN_BY_DEFINITION:
        return False
    if kind not in DRUGS and _ONLY_REGULATED.match(text):
        return False
    if kind in (Kind.STRUCTURE, Kind.ORGANISM) and _ONLY_MAKES.match(text):
        return False
    verb, complement, *_ = (word for word in (*text.split(), "", "") if not english.is_adverb(word))
    if verb in ("has", "have") and english.is_participle(complement):
        return False
    if verb in ("is", "are") and _is_a_mere_quality(complement):
        return False
    return kind is not Kind.DISEASE or bool(_CAUSE_OR_PICTURE.match(text))


def _is_a_mere_quality(word: str) -> bool:
    """True of "plentiful" and "different", but not of "secreted" or "responsible"."""
    return english.is_adjective(word) and not english.is_participle(word) and word != "responsible"
