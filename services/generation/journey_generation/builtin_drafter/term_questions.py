"""Questions on the course's own terms: a description, and five names that the course has taught.

They are easier than those with close relatives as distractors, so they come second.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from journey_contracts.concepts import VerifiedPassage
from journey_generation.builtin_drafter import item_text
from journey_generation.builtin_drafter.clauses import openings_of
from journey_generation.builtin_drafter.clues import WEAK_VERB, Clue
from journey_generation.builtin_drafter.course_facts import (
    Candidate,
    CitedStatement,
    CourseFacts,
    RecallQuestion,
    is_established,
    is_umbrella,
)
from journey_generation.builtin_drafter.defensible_options import is_defensible, overlaps
from journey_generation.builtin_drafter.distractors import DISTRACTORS, closeness
from journey_generation.builtin_drafter.giveaways import echoed_words, names_the_key
from journey_generation.builtin_drafter.word_roots import content_words, roots
from journey_terminology.kinds import Kind
from journey_terminology.names import fold
from journey_terminology.prose import english
from journey_terminology.prose.fragments import uncapitalised
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.phrases import is_hedged, is_technical, points_elsewhere
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.subjects import has_main_verb
from journey_text.sentences import without_asides

_ANATOMY = {Kind.STRUCTURE, Kind.TISSUE, Kind.MUSCLE, Kind.ARTERY, Kind.VEIN, Kind.NERVE, Kind.BONE}
_ABSTRACT = {Kind.PROCESS, Kind.PATHWAY, Kind.MEASURE, Kind.METHOD, Kind.OTHER}
_GROUPS = (
    _ABSTRACT,
    {Kind.PROCEDURE, Kind.TEST, Kind.METHOD, Kind.ROUTE},
    {Kind.DISEASE, Kind.FINDING},
    _ANATOMY,
    {Kind.CELL},
    {Kind.CELL_PART},
    {Kind.PROTEIN, Kind.CYTOKINE, Kind.ENZYME, Kind.RECEPTOR},
    {Kind.DRUG_CLASS},
)
_KNOWN_BY_WORK = {*_ANATOMY, Kind.CELL, Kind.MEASURE, Kind.PROCESS, Kind.METHOD, Kind.ROUTE}
_KNOWN_BY_MANNER = {Kind.CELL, Kind.METHOD, Kind.ROUTE}
_FEWEST_TELLING = {Form.DEFINITION: 3, Form.PREDICATE: 4}
_FEWEST_WORDS = 5
_MOST_WORDS = 34
_MOST_TRIED = 30
_MOST_SHARED = 0.34
_DEFINING = re.compile(r"(?:represents|refers to|means|is defined as|describes) ((?:the|an?) .+)")
_HAPPENING = re.compile(r"(?:occurs? when|(?:is|are) characteri[sz]ed by|relates? to) ")
_NAMING = r",? (?:(?:is|are) )?(?:also |often |commonly )?(?:called|known as|termed|referred to as)"
# What is said to be common or important is that only beside the rest of its paragraph.
_OPINION = re.compile(
    r"""
    \b (?: important | essential | crucial | critical | common | serious | simplest | special
         | example | leading | first | second | third | major | potent | diverse | also | however
         | another | additional | one \s of | never | always | not | should | must | would | will
         | needs? \s to | you | we | named | word | called | known | termed | referred | quite
         | very | emergency | year-old | approximately | sometimes | larger ) \b
    | n[’']t | [?!“”"\[\]|→←↑↓=<>%] | \.\s | \d \s mg
    """,
    re.IGNORECASE | re.VERBOSE,
)
_IN_GENERAL = re.compile(r"\b(?:various|several|some|many|number of|variety)\b")
_SHORT = 9
_LEANING = re.compile(r" of the (?:\w+ )?\w+$")
# Their name's ending would set the key apart.
_PEOPLE = re.compile(
    r"(?:an? )?(?:\w+ )?(?:expert|specialist|professional|physician|scientist)s?\b"
)
_A_CLAUSE = re.compile(r"(?:how|what|whether) ")
_NARROWED = re.compile(rf"\b(?:that|which|who|{'|'.join(sorted(english.PREPOSITIONS))})\b")
_A_GENERAL_TERM = re.compile(r"^an? (?:\w+ )?term (?:used to describe|that describes|for) ")


class _Description(NamedTuple):
    form: Form
    text: str
    quote: str
    passage: VerifiedPassage
    plural: bool


def questions(course: CourseFacts) -> Iterator[RecallQuestion]:
    key = course.key
    if not _is_a_term(key, course):
        return
    for described in _descriptions(key):
        text = described.text
        if not _is_specific(described, course):
            continue
        if not key.is_taught_in(described.passage) or names_the_key(key, text):
            continue
        statement = Statement(key.name, described.form, text, described.quote, described.plural)
        cited = CitedStatement(statement, described.passage)
        clue = Clue(cited, described.form, text, 2 * len(content_words(text)))
        distractors = _distractors(clue, course)
        # A word of its name may come back only where other options have it too.
        shared = {word for other in distractors for word in content_words(other.name)}
        if len(distractors) == DISTRACTORS and echoed_words(key, text) <= shared:
            is_definition = described.form is Form.DEFINITION
            opening = "Which term refers to" if is_definition else "Which of the following"
            yield RecallQuestion(
                "definition" if is_definition or _HAPPENING.match(text) else "mechanism",
                f"{opening} {uncapitalised(text)}?",
                (key.name, item_text.key_reason(clue, key)),
                [(other.name, item_text.distractor_reason(other, course)) for other in distractors],
                described.passage,
                described.quote,
            )


def _is_specific(described: _Description, course: CourseFacts) -> bool:
    """Not of "the outer layer of the gland", or of what "decreases until young adulthood"."""
    text = described.text
    if _PEOPLE.match(text):
        return False
    if described.form is Form.DEFINITION and not _LEANING.search(text):
        return True
    if len(text.split()) > _SHORT or any(map(is_technical, text.split())):
        return True
    return len(mentions(text, course.vocabulary)) > 1


def _descriptions(candidate: Candidate) -> list[_Description]:
    """Definitions first."""
    found = []
    for cited in candidate.statements:
        statement = cited.statement
        if statement.contextual or statement.form is Form.NOTE or statement.facet:
            continue
        defining = _DEFINING.fullmatch(statement.body)
        form = Form.DEFINITION if defining else statement.form
        body = defining[1] if defining else statement.body
        if form is Form.DEFINITION or _HAPPENING.match(body) or _is_its_work(candidate, statement):
            found.append(_Description(form, body, statement.quote, cited.passage, statement.plural))
    for passage in candidate.passages:
        found += (
            _Description(Form.DEFINITION, phrase, passage.quote, passage, candidate.plural)
            for phrase in _beside_its_name(candidate, without_asides(passage.quote))
        )
    found.sort(key=lambda description: description.form is not Form.DEFINITION)
    trimmed = ((description, _trimmed(description)) for description in found)
    return [description._replace(text=text) for description, text in trimmed if text]


def _is_its_work(candidate: Candidate, statement: Statement) -> bool:
    """What a part or a measure does is its own, as what a protein or an illness does seldom is."""
    body = statement.body
    verb = body.partition(" ")[0]
    # A cell is known by how it looks, and a method by how it is done.
    may_be_passive = candidate.kind in _KNOWN_BY_MANNER and "capable" not in body
    is_active = (may_be_passive or verb not in english.AUXILIARIES) and not WEAK_VERB.match(body)
    agrees = statement.plural == candidate.plural
    return candidate.kind in _KNOWN_BY_WORK and is_active and agrees


def _is_a_term(candidate: Candidate, course: CourseFacts) -> bool:
    """A writer's metaphor, or a patient in a case, is defined just as a term is."""
    if candidate.kind is not Kind.OTHER or candidate.term:
        return is_established(candidate, course.vocabulary)
    is_a_name = all(candidate.name in passage.quote[1:] for passage in candidate.passages)
    is_jargon = is_technical(candidate.name) and not is_a_name
    titles = map(fold, candidate.titles)
    return candidate.is_coined or is_jargon or any(map(candidate.named_in, titles))


def _beside_its_name(candidate: Candidate, sentence: str) -> Iterator[str]:
    """From "the lumen, the space inside a tube" and "a thin fold of tissue called the omentum"."""
    name = re.escape(candidate.name)
    phrase = r"(?:an?|the) [^,;:—()]+"
    after = rf"\b{name}(?: \([^()]*\))?(?:,|,? which is|—) ?({phrase})(?:[;—]|$|, (?!and|or))"
    meaning = rf"\b{name} (?:\w+ly )?means “([^”]+?)\.?(?:”|$)"
    # In "a scar of an opening called the foramen", the name is the opening's.
    before = (
        rf"(?:^|[,;:—] ?|\b(?:is|are|by|through|forms?|has|have) )(?![^,;]* an? [^,;]*{_NAMING})"
        rf"(?![^,;]* of the (?:\w+ ){{1,3}}(?:called|known as|termed))"
        rf"({phrase}?){_NAMING} (?:the |an? )?{name}(?=$|[,;.(—]| \()"
    )
    for pattern in (after, meaning, before):
        if found := re.search(pattern, sentence, re.IGNORECASE):
            yield found[1]


def _trimmed(described: _Description) -> str | None:
    for text in openings_of(_A_GENERAL_TERM.sub("", described.text)):
        words = text.split()
        leans = points_elsewhere(re.sub(r"\bboth (?=\w+ and )", "", text))
        if _OPINION.search(text) or leans or is_hedged(" ".join(words[:3])):
            continue
        if words[-1] in english.FUNCTION_WORDS or text.count("(") != text.count(")"):
            continue
        if described.form is Form.DEFINITION and not _names_one_thing(text):
            continue
        if described.form is Form.PREDICATE and _IN_GENERAL.search(text):
            continue
        is_telling = len(set(content_words(text))) >= _FEWEST_TELLING[described.form]
        if (is_telling or _A_CLAUSE.match(text)) and _FEWEST_WORDS <= len(words) <= _MOST_WORDS:
            return text
    return None


def _names_one_thing(phrase: str) -> bool:
    """True of "the coating of a cell", but not of "the thin upper layer" or of a sentence."""
    if _A_CLAUSE.match(phrase):
        return True
    runs_on = re.search(r" and (?:can|may|is|are) ", phrase) and " that " not in phrase
    opens_with_preposition = phrase.split()[0].lower() in english.PREPOSITIONS
    is_a_sentence = has_main_verb(phrase.partition(" that ")[0]) or opens_with_preposition
    return bool(_NARROWED.search(phrase)) and not (runs_on or is_a_sentence)


def _distractors(clue: Clue, course: CourseFacts) -> list[Candidate]:
    key = course.key
    vocabulary = course.vocabulary
    kinds = set().union(*(group for group in _GROUPS if key.kind in group))
    if key.kind in (Kind.PROCEDURE, Kind.DISEASE, Kind.FINDING):
        kinds.add(Kind.PROCESS)
    echoed = echoed_words(key, clue.text)

    def distance(other: Candidate) -> tuple[bool, bool, int]:
        is_plain = echoed.isdisjoint(content_words(other.name))
        return is_plain, other.kind is not key.kind, -closeness(other, key, clue)

    peers = sorted((other for other in course.others if other.kind in kinds), key=distance)
    wanted = roots(clue.text)
    chosen = list[Candidate]()
    # After a verb, an option of the other number could be ruled out by its grammar.
    agreeing = (peer for peer in peers if clue.form is Form.DEFINITION or peer.plural == key.plural)
    described = ((other, _descriptions(other)) for other in agreeing)
    usable = ((other, texts) for other, texts in described if texts or _is_standard(other))
    for other, descriptions in islice(usable, _MOST_TRIED):
        if is_umbrella(other, vocabulary) or not _is_a_term(other, course):
            continue
        shared = max((len(wanted & roots(told.text)) for told in descriptions), default=0)
        if shared > _MOST_SHARED * len(wanted) or any(overlaps(other, taken) for taken in chosen):
            continue
        if not is_defensible(other, clue, course):
            chosen.append(other)
        if len(chosen) == DISTRACTORS:
            break
    return chosen


def _is_standard(candidate: Candidate) -> bool:
    return candidate.term is not None and (
        bool(candidate.statements) or candidate.kind not in _ABSTRACT
    )
