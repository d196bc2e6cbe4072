"""Questions on a drug's class, its target and its use.

The key rests on a verified passage. The vocabulary only has to agree, and to rule distractors out.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.concepts import VerifiedPassage
from journey_contracts.documents import innermost_heading
from journey_generation.builtin_drafter import item_text
from journey_generation.builtin_drafter.course_facts import (
    CLASSES_BY_USE,
    Candidate,
    CourseFacts,
    RecallQuestion,
)
from journey_generation.builtin_drafter.distractors import DISTRACTORS
from journey_generation.builtin_drafter.drug_mechanisms import (
    STEM_LETTERS,
    may_act_alike,
    mechanisms,
)
from journey_generation.builtin_drafter.giveaways import echoed_words
from journey_generation.builtin_drafter.word_roots import roots
from journey_terminology.identity import identify
from journey_terminology.kinds import Kind
from journey_terminology.names import fold
from journey_terminology.prose import english
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.phrases import genus, is_hedged, sentence_case
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.vocabulary_store import Term, Vocabulary
from journey_text.sentences import sentences, without_asides

_A_CLASS = re.compile(
    r"(?!.* (?:and|of|or) )[\w -]{0,60}\b(?:inhibitor|blocker|antagonist|agonist|diuretic)s?",
    re.IGNORECASE,
)
_ENZYME = re.compile(
    r"\binhibit(?:s|ing)? (?:the )?(?:enzyme )?((?:[\w-]+ ){0,3}?[\w-]+ase)\b(?! \w+ase)"
)
_TREATS = re.compile(
    r"(?:treats|(?:is |are )?(?:used|indicated|given) (?:to treat|for|in)"
    r"(?: the (?:treatment|management) of)?) (.+)"
)
_END_OF_USE = "(?:$|[,.;]| and )"
# For when the course has taught too few. Each has one narrow use, or is the target of one class.
_OTHER_DRUGS = (
    "Allopurinol",
    "Omeprazole",
    "Finasteride",
    "Oseltamivir",
    "Loratadine",
    "Sumatriptan",
)
_OTHER_ENZYMES = (
    "Xanthine oxidase",
    "Dihydrofolate reductase",
    "Monoamine oxidase",
    "Aromatase",
    "Acetylcholinesterase",
    "Carbonic anhydrase",
)


def questions(course: CourseFacts) -> Iterator[RecallQuestion]:
    if course.key.kind is Kind.DRUG and course.key.term is not None:
        candidates = chain(_targets(course, course.key.term), _classes(course), _uses(course))
        yield from (question for question in candidates if len(question.distractors) == DISTRACTORS)


def _own_statements(key: Candidate) -> Iterator[tuple[Statement, VerifiedPassage]]:
    for cited in key.statements:
        statement = cited.statement
        is_firm = not (statement.contextual or is_hedged(statement.body))
        if is_firm and key.is_taught_in(cited.passage):
            yield statement, cited.passage


def _targets(course: CourseFacts, drug: Term) -> Iterator[RecallQuestion]:
    key = course.key
    for statement, passage in _own_statements(key):
        if (target := _enzyme(statement.body)) is None or echoed_words(key, target):
            continue
        taught = {
            _enzyme(cited.statement.body): other
            for other in course.others
            for cited in other.statements
        }
        own_texts = (taught_in.text for taught_in in key.passages if _is_its_own(taught_in, key))
        classes = (drug_class.name for drug_class in course.vocabulary.classes(drug.id))
        known = roots(" ".join([*own_texts, statement.body])) | roots(" ".join(classes))
        chosen: dict[str, str] = {}
        for name in filter(None, (*taught, *_OTHER_ENZYMES)):
            telling = roots(name.rpartition(" ")[0] or name)
            if len(chosen) < DISTRACTORS and not telling & (known | roots(" ".join(chosen))):
                whose = taught[name].name.lower() if name in taught else "other drugs"
                reason = f"It is the target of {whose}, and not of {key.name.lower()}."
                chosen[sentence_case(name)] = reason
        lead_in = f"Which of the following enzymes does {key.name.lower()} inhibit?"
        right = (sentence_case(target), f"The course says: “{without_asides(statement.quote)}.”")
        yield RecallQuestion("target", lead_in, right, [*chosen.items()], passage, statement.quote)


def _is_its_own(passage: VerifiedPassage, key: Candidate) -> bool:
    return key.named_in(fold(innermost_heading(passage.heading)))


def _enzyme(body: str) -> str | None:
    found = None if re.search(r"\b(?:not|no)\b", body) else _ENZYME.search(body)
    if found is None or english.FUNCTION_WORDS & set(found[1].split()):
        return None
    # "Release" and "disease" end as enzymes do.
    return None if re.search(r"[ei]ase$|^(?:ph|b|c)ase$", found[1].split()[-1]) else found[1]


def _classes(course: CourseFacts) -> Iterator[RecallQuestion]:
    key = course.key
    vocabulary = course.vocabulary
    for name, quote, passage in _stated_classes(key):
        term = identify(name, vocabulary).term
        if echoed_words(key, name) or not _is_a_member(key, term, passage, vocabulary):
            continue
        members = english.in_number(_in_a_sentence(name), plural=True)
        where = passage.cited_in(passage.document_title)
        yield RecallQuestion(
            "drug_class",
            f"Which of the following drugs is one of the {members}?",
            (key.name, f"The course teaches it among the {members} ({where})."),
            _other_drugs(course, partial(_is_outside_class, course, name, term)),
            passage,
            quote,
        )


def _is_outside_class(course: CourseFacts, name: str, term: Term | None, other: Candidate) -> bool:
    is_under_it = any(fold(name) in fold(_bare(passage.heading)) for passage in other.passages)
    is_in_it = is_under_it or (term is not None and term.id in other.ancestors)
    return not is_in_it and not may_act_alike(course.key, other, name, course.vocabulary)


def _bare(title: str) -> str:
    return re.sub(r"\s*\([^()]*\)", "", title).lstrip("0123456789. ")


def _stated_classes(key: Candidate) -> Iterator[tuple[str, str, VerifiedPassage]]:
    """From its definition, or from the heading over a list or a table that it opens a line of."""
    for statement, passage in _own_statements(key):
        if statement.form is Form.DEFINITION and _A_CLASS.fullmatch(genus(statement.body)):
            yield genus(statement.body), statement.quote, passage
    opening = re.compile(rf"^[\W_]{{0,4}}({re.escape(key.name)}\b.*)", re.I | re.MULTILINE)
    for passage in key.passages:
        if line := opening.search(passage.text):
            quote = sentences(line[1])[0]
            titles = map(_bare, reversed(passage.heading.split(" > ")))
            yield from ((title, quote, passage) for title in titles if _A_CLASS.fullmatch(title))


def _is_a_member(
    drug: Candidate, term: Term | None, passage: VerifiedPassage, vocabulary: Vocabulary
) -> bool:
    """The vocabulary says so, or the drug is listed with two others whose names end as its does."""
    if term and term.id in drug.ancestors:
        return True
    listed = {named for _, named in mentions(passage.text, vocabulary) if named.kind is Kind.DRUG}
    return sum(named.name.endswith(drug.name[-STEM_LETTERS:]) for named in listed) > 2


def _fields_of_use(ancestors: Iterable[str], vocabulary: Vocabulary) -> set[str]:
    """Such as the cardiovascular agents, or the anti-infective ones."""
    terms = filter(None, map(vocabulary.term, ancestors))
    branch = f"{CLASSES_BY_USE}."
    uses = (number for term in terms for number in term.trees if number.startswith(branch))
    return {number[: len(branch) + 3] for number in uses}


def _uses(course: CourseFacts) -> Iterator[RecallQuestion]:
    key = course.key
    fields = _fields_of_use(key.ancestors, course.vocabulary)
    for statement, passage in _own_statements(key) if fields else ():
        if (use := _TREATS.match(statement.body)) is None:
            continue
        for name, term in mentions(use[1], course.vocabulary)[:1]:
            if term.kind is Kind.DISEASE and re.match(rf"{re.escape(name)}{_END_OF_USE}", use[1]):
                yield RecallQuestion(
                    "indication",
                    f"Which of the following drugs is used to treat {name}?",
                    (key.name, f"The course says of it: “{without_asides(statement.quote)}.”"),
                    _other_drugs(course, partial(_has_other_uses, course, name, fields)),
                    passage,
                    statement.quote,
                )


def _has_other_uses(course: CourseFacts, disease: str, fields: set[str], other: Candidate) -> bool:
    theirs = _fields_of_use(other.ancestors, course.vocabulary)
    if not theirs or theirs & fields or other.name.casefold() in course.alternatives:
        return False
    return not any(other.named_in(text) and fold(disease) in text for _, text in course.sentences)


def _in_a_sentence(name: str) -> str:
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), name)


def _other_drugs(
    course: CourseFacts, is_wrong: Callable[[Candidate], bool]
) -> list[tuple[str, str]]:
    """Hetionet's alternatives first, as they treat the same disease in another way."""
    vocabulary = course.vocabulary
    taught = {other.term: other for other in course.others if other.kind is Kind.DRUG}
    key = course.key
    fields = _fields_of_use(key.ancestors, vocabulary)

    def distance(term: Term | None) -> tuple[bool, UUID]:
        """Those used like the key come first, in an order that differs from key to key."""
        theirs = _fields_of_use(taught[term].ancestors, vocabulary)
        is_listed = fold(taught[term].passages[0].quote).startswith(fold(taught[term].name))
        return not (fields & theirs if fields else is_listed), derived_id(key.name, term)

    alternatives, spare = (
        filter(None, map(vocabulary.find, names)) for names in (course.alternatives, _OTHER_DRUGS)
    )
    # A drug whose target isn't recorded can't be ruled out.
    terms = (
        term
        for term in dict.fromkeys([*alternatives, *sorted(taught, key=distance), *spare])
        if term and mechanisms(term, vocabulary)
    )
    drugs = (taught.get(term) or course.untaught(term.name, term) for term in terms)
    chosen: list[Candidate] = []
    for other in drugs:
        is_varied = not any(may_act_alike(taken, other, "", vocabulary) for taken in chosen)
        if other.term != key.term and " " not in other.name and is_varied and is_wrong(other):
            chosen.append(other)
        if len(chosen) == DISTRACTORS:
            break
    return [(other.name, item_text.distractor_reason(other, course)) for other in chosen]
