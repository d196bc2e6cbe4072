"""Finds the options that a well-taught student could defend, so that none is offered."""

import re

from journey_contracts.concepts import ConceptType
from journey_contracts.documents import innermost_heading
from journey_generation.builtin_drafter.clues import Clue
from journey_generation.builtin_drafter.course_facts import Candidate, CourseFacts
from journey_generation.builtin_drafter.drug_mechanisms import DRUGS, may_act_alike
from journey_generation.builtin_drafter.word_roots import roots
from journey_terminology.kinds import Kind
from journey_terminology.names import fold
from journey_terminology.prose.statement import Form
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary_store import Vocabulary, kinship

_INCLUSION = re.compile(
    r"""
    \b (?: such \s as | includ\w+ | e \s g | example | like | called | known \s as | termed | or
         | referred | is | are | type | class | form | member | part | portion | consist\w*
         | contain\w* | compos\w+ | compris\w+ | divided | ma[dk]e \s (?: up | of ) | within ) \b
    """,
    re.VERBOSE,
)
_LINKS_IN_CHAINS = {Kind.HORMONE, Kind.CYTOKINE, Kind.PROTEIN, Kind.NEUROTRANSMITTER, Kind.DISEASE}
# A quantity or a process is what its definition says, whatever else it is mentioned with.
_TOLD_APART_BY_DEFINITION = {Kind.MEASURE, Kind.PROCESS, Kind.PATHWAY, Kind.OTHER, Kind.METHOD}
_NESTING = {Kind.STRUCTURE, Kind.TISSUE, Kind.CELL, Kind.CELL_PART, Kind.DISEASE}
_CHAIN = re.compile(r"\b(?:caus|stimulat|trigger|releas|lead|result|induc|convert|activat|promot)")
_LIST_WORDS = {"and", "the", "both", "as", "well"}
# How much of a clue the course may say of another thing before that thing fits the clue too.
_MOST_IN_ONE_SENTENCE = 0.4
_MOST_OF_A_HORMONE = 0.33
_MOST_OVERALL = 0.6
_TELLS_SISTERS_APART = 10
_NEAR_WORDS = 8


def overlaps(first: Candidate, other: Candidate) -> bool:
    """Whether either is the other by another name, or a type, part or member of it."""
    if first.kind is Kind.ORGANISM and first.head == other.head and "." in first.name + other.name:
        return True  # S. aureus
    for narrow, broad in ((first, other), (other, first)):
        if broad.term and (broad.term == narrow.term or broad.term.id in narrow.ancestors):
            return True
        if _is_named_after(narrow, broad):
            return True
        for name in narrow.folded:
            if any(set(wider.split()) <= set(name.split()) for wider in broad.folded):
                return True
    return False


def _is_named_after(part: Candidate, namesake: Candidate) -> bool:
    """As the patellar ligament is after the patella, or an enzyme after one that acts like it."""
    if part.kind is Kind.ENZYME and part.name.lower().endswith(namesake.name.lower()):
        return True
    adjective = re.escape(namesake.name.lower()) + r"(?:r|l|al|ic) "
    return bool(re.match(adjective, part.name.lower()))


def is_defensible(other: Candidate, clue: Clue, course: CourseFacts) -> bool:
    if other.named_in(fold(clue.source.statement.quote)) or _is_too_close(other, clue, course):
        return True
    about_it = [(text, folded) for text, folded in course.sentences if other.named_in(folded)]
    return _is_taught_as_kin(other, clue, course.key, about_it) or _is_described_alike(
        other, clue, course.key, [text for text, _ in about_it]
    )


def _is_too_close(other: Candidate, clue: Clue, course: CourseFacts) -> bool:
    key = course.key
    vocabulary = course.vocabulary
    sisters = key.kind is Kind.DISEASE and kinship(key.term, other.term) == 2
    return (
        overlaps(key, other)
        or _may_contain(key, other, vocabulary)
        or _may_contain(other, key, vocabulary)
        or (sisters and clue.strength < _TELLS_SISTERS_APART)
        or (clue.is_one_action and _may_do_the_same(key, other, clue))
        or (key.kind in DRUGS and may_act_alike(key, other, clue.text, vocabulary))
    )


def _is_taught_as_kin(
    other: Candidate, clue: Clue, key: Candidate, about_it: list[tuple[str, str]]
) -> bool:
    in_prose = (folded for text, folded in about_it if CELL_BREAK not in text)
    together = list(filter(key.named_in, in_prose))
    return (
        any(_are_linked(key, other, sentence, clue) for sentence in together)
        or _work_together(key, together, clue)
        or _share_a_merged_cell(key, about_it)
        or _taught_under(key, other)
        or _taught_under(other, key)
    )


def _is_described_alike(
    other: Candidate, clue: Clue, key: Candidate, mentioning: list[str]
) -> bool:
    stated = [cited.statement.body for cited in other.statements]
    if clue.form is not Form.DEFINITION or key.kind not in _TOLD_APART_BY_DEFINITION:
        titles = [innermost_heading(passage.heading) for passage in other.passages]
        return _fits(clue, key, stated + mentioning + titles)
    if other.is_defined:
        # Neighbouring definitions share most of their words: "the amount of air that ...".
        return any(len(roots(clue.text) - roots(text)) < 2 for text in stated)
    return _fits(clue, key, stated)


def _may_contain(listed: Candidate, unlisted: Candidate, vocabulary: Vocabulary) -> bool:
    """Nothing says that what the vocabulary lacks is not a part or type of a broad term."""
    if unlisted.term or not listed.term or listed.kind not in _NESTING:
        return False
    return vocabulary.breadth(listed.term.id) > 1


def _may_do_the_same(key: Candidate, other: Candidate, clue: Clue) -> bool:
    """Any one action of a hormone or a cell is often shared by its neighbours, unmentioned."""
    here = clue.source.passage.heading
    beside = bool(here) and any(passage.heading == here for passage in other.passages)
    return key.kind in (Kind.HORMONE, Kind.CELL) and (beside or kinship(key.term, other.term) == 2)


def _work_together(key: Candidate, together: list[str], clue: Clue) -> bool:
    """Signals and diseases that are taught in one breath tend to cause each other's effects."""
    acts_through_others = key.kind in _LINKS_IN_CHAINS and clue.form is not Form.DEFINITION
    return acts_through_others and any(_CHAIN.search(sentence) for sentence in together)


def _share_a_merged_cell(key: Candidate, about_it: list[tuple[str, str]]) -> bool:
    """Rows that open with the same cell are one family in their author's eyes."""
    rows = (cited.statement.quote.partition(CELL_BREAK) for cited in key.statements)
    openings = tuple(first_cell + cell_break for first_cell, cell_break, _ in rows if cell_break)
    return any(row.startswith(openings) for row, _ in about_it)


def _fits(clue: Clue, key: Candidate, evidence: list[str]) -> bool:
    wanted = roots(clue.text) - roots(f"{key.kind} {key.head}")
    if clue.form is Form.PREDICATE and key.kind.concept_type is ConceptType.ANATOMY:
        # All nerves "supply" and all arteries "arise". What they supply tells them apart.
        wanted -= roots(clue.text.split()[0])
    shared = [wanted & roots(text) for text in evidence]
    # A hormone that has one of the clue's effects is likely to have the others too.
    most = _MOST_OF_A_HORMONE if key.kind is Kind.HORMONE else _MOST_IN_ONE_SENTENCE
    if any(len(common) >= max(2, most * len(wanted)) for common in shared):
        return True
    return len(frozenset().union(*shared)) >= _MOST_OVERALL * len(wanted)


def _are_linked(key: Candidate, other: Candidate, sentence: str, clue: Clue) -> bool:
    """Whether a sentence puts one inside the other, or says one thing of both."""
    for between in _words_between(key, other, sentence):
        if len(between) <= _NEAR_WORDS and _INCLUSION.search(" ".join(between)):
            return True
        are_listed = clue.form is not Form.DEFINITION and set(between) <= _LIST_WORDS
        if are_listed and roots(sentence) & (roots(clue.text) - roots(key.kind)):
            return True
    return False


def _words_between(key: Candidate, other: Candidate, sentence: str) -> list[list[str]]:
    padded = f" {sentence} "
    spans = []
    for first, second in ((key, other), (other, key)):
        for opening in first.folded:
            _, found, rest = padded.partition(f" {opening} ")
            for closing in second.folded if found else ():
                between, closed, _ = f" {rest}".partition(f" {closing} ")
                if closed:
                    spans.append(between.split())
    return spans


def _taught_under(narrow: Candidate, broad: Candidate) -> bool:
    """What is taught under a heading that names another thing is often a type or part of it."""
    return any(fold(title.lstrip("0123456789. ")) in broad.folded for title in narrow.titles)
