"""Writes a recall item on a concept, or declines."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, product
from typing import NamedTuple

from journey_contracts.concepts import VerifiedTeaching
from journey_contracts.items import Argument, ItemContent, ItemStyle, Option, Source
from journey_contracts.standard_terms import ConceptPath, PathPurpose
from journey_generation.builtin_drafter import drug_questions, item_text, term_questions
from journey_generation.builtin_drafter.clues import Clue, clues
from journey_generation.builtin_drafter.course_facts import (
    CourseFacts,
    RecallQuestion,
    is_established,
    is_umbrella,
)
from journey_generation.builtin_drafter.distractors import DISTRACTORS, choose_distractors
from journey_generation.builtin_drafter.drug_mechanisms import DRUGS
from journey_generation.builtin_drafter.giveaways import echoed_words, names_the_key, stands_out
from journey_generation.runs.run import Declined
from journey_items.checks import check_item
from journey_terminology.names import fold
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.statement import Form
from journey_terminology.vocabulary_store import Vocabulary

SHELLS = ("definition", "mechanism", "drug_class", "target", "indication")
_CLAIMS = {
    "definition": "recognises {} from its description",
    "mechanism": "knows what {} does",
    "drug_class": "knows the class of {}",
    "target": "knows what {} acts on",
    "indication": "knows what {} is used for",
}
# A finding of one of these would let a student guess the key.
_CUES = ("N16", "N17", "N18", "N19", "N20")


class RecallRequest(NamedTuple):
    shells: Collection[str] = SHELLS
    used: Collection[str] = ()
    """Quotes that other items rest on."""
    paths: Sequence[ConceptPath] = ()


class RecallItem(NamedTuple):
    shell: str
    content: ItemContent
    """With the key first."""
    paths: tuple[ConceptPath, ...]
    """Those that gave it a distractor."""


def draft_recall(
    teaching: VerifiedTeaching, vocabulary: Vocabulary, wanted: RecallRequest
) -> RecallItem:
    """The same teaching always gives the same item."""
    alternatives = [path for path in wanted.paths if path.purpose is PathPurpose.ALTERNATIVES]
    course = CourseFacts(teaching, vocabulary, [path.end for path in alternatives])
    refusal = f"The built-in drafter can't write a fair question on “{teaching.concept.name}”"
    is_broad = is_umbrella(course.key, vocabulary) or not is_established(course.key, vocabulary)
    # A broad term shares its actions with its members, so only its definition can be asked.
    found = [] if is_broad else clues(course)
    discreet = [clue for clue in found if not _gives_away(clue, course)]
    is_exhausted = False
    for question in chain(
        _from_clues(discreet, course, wanted),
        drug_questions.questions(course),
        term_questions.questions(course),
    ):
        if is_broad and question.shell != "definition":
            continue
        if question.shell in wanted.shells and (content := _item(question, course)):
            if question.quote in wanted.used:
                is_exhausted = True
                continue
            offered = {fold(option.text) for option in content.distractors}
            informing = (path for path in alternatives if fold(path.end) in offered)
            return RecallItem(question.shell, content, tuple(informing))
    if is_broad and not is_exhausted:
        raise Declined(f"{refusal}: it is too broad to be the one right answer among five.")
    raise Declined(f"{refusal}: {_why_not(found, discreet, wanted, is_exhausted)}")


def _why_not(
    found: Sequence[Clue], discreet: Sequence[Clue], wanted: RecallRequest, is_exhausted: bool
) -> str:
    if is_exhausted:
        return "each fact that it could ask about has been asked. Confirm more passages."
    if set(SHELLS) - set(wanted.shells):
        return f"the passages allow none as {' or '.join(wanted.shells) or 'any shell in use'}."
    if not found:
        return (
            "no verified sentence describes it closely enough to stand alone as a "
            "question. Confirm a passage that defines it or says what it does."
        )
    if not discreet:
        return "each sentence that describes it gives its name away."
    return (
        "there are not four options of the same kind that are clearly wrong. "
        "Confirm more concepts like it."
    )


def _gives_away(clue: Clue, course: CourseFacts) -> bool:
    key = course.key
    if any(term == key.term for _, term in mentions(clue.text, course.vocabulary)):
        return True
    # The main noun may be repeated where all the options will share it.
    allowed = {key.head} if " " in key.name else set()
    return names_the_key(key, clue.text) or bool(echoed_words(key, clue.text) - allowed)


def _from_clues(
    found: Sequence[Clue], course: CourseFacts, wanted: RecallRequest
) -> Iterator[RecallQuestion]:
    key = course.key
    # Any clue with close distractors is better than the best clue with distant ones.
    for far, clue in product((False, True), found):
        is_action = clue.form is Form.PREDICATE or key.kind in DRUGS
        shell = "mechanism" if is_action else "definition"
        distractors = choose_distractors(clue, course, far) if shell in wanted.shells else []
        if len(distractors) == DISTRACTORS:
            yield RecallQuestion(
                shell,
                item_text.lead_in(clue, key, distractors),
                key=(item_text.option_text(key, clue), item_text.key_reason(clue, key)),
                distractors=[
                    (item_text.option_text(other, clue), item_text.distractor_reason(other, course))
                    for other in distractors
                ],
                passage=clue.source.passage,
                quote=clue.source.statement.quote,
            )


def _item(question: RecallQuestion, course: CourseFacts) -> ItemContent | None:
    key, reason = question.key
    if stands_out(key, [text for text, _ in question.distractors]):
        return None
    wrong = (
        Option(
            text=text,
            correct=False,
            reason=why,
            misconception="confused_concepts",
            evidence_rule=f"Does not yet tell “{text}” from “{key}”.",
        )
        for text, why in question.distractors
    )
    source = Source.model_validate(dict(question.passage) | {"quote": question.quote})
    content = ItemContent(
        style=ItemStyle.RECALL,
        lead_in=question.lead_in,
        options=(Option(text=key, correct=True, reason=reason), *wrong),
        sources=(source,),
        argument=Argument(
            claim=f"The student {_CLAIMS[question.shell].format(f'“{course.key.name}”')}.",
            data=f"The student chooses “{key}” from five options of its kind.",
            warrant="Nothing in the wording points to it, so the choice takes the fact itself.",
            backing=f"The fact is taught in {source.cited_in(source.document_title)}.",
            rebuttal="A student could remember the sentence without its meaning, or guess.",
            qualifier="It shows recall, and not that the student can use the fact.",
        ),
    )
    findings = check_item(content, course.vocabulary).findings
    return None if any(finding.blocks or finding.rule in _CUES for finding in findings) else content
