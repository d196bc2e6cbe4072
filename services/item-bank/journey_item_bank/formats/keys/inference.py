"""Settles each question's key from the whole file. A key in doubt is held, with the cause."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from journey_contracts.items import LETTERS
from journey_item_bank.formats.keys.stated_answers import (
    KeyReading,
    Places,
    StatedAnswer,
    read_answer,
)

NEARLY_ALL = 0.75
# In fewer questions, a stressed word in one option of each may be chance.
_FEWEST_FOR_PARTS = 4
_COUNTS = frozenset({KeyReading.FROM_ONE, KeyReading.FROM_ZERO})


class Mark(StrEnum):
    BOLD = "bold text"
    HIGHLIGHT = "highlighting"
    COLOUR = "coloured text"
    UNDERLINE = "underlining"
    STAR = "a trailing star"
    TICK = "a tick"
    ITALIC = "italics"
    """It never gives a key, as species and genes are in italics. It can give one away."""


@dataclass(frozen=True)
class Marking:
    """The options of one question that a mark sets apart from the others."""

    mark: Mark
    places: Places
    is_whole: bool = True
    """False if it covers only a few words."""


@dataclass(frozen=True)
class KeyClues:
    """All that a file says about one question's key."""

    options: Sequence[str]
    answers: Sequence[str] = ()
    """As stated in an answer line, a key list or a column."""
    labels: Sequence[str] = ()
    """The letter or number that each option has in the file, if these are not A, B, C."""
    declared: Places = ()
    """The options that it calls right outright, as with `*b.` or "(correct)"."""
    markings: Sequence[Marking] = ()

    def label(self, place: int) -> str:
        return self.shown_labels[place].upper()

    @property
    def shown_labels(self) -> Sequence[str]:
        return self.labels or [LETTERS[place % len(LETTERS)] for place in range(len(self.options))]


@dataclass(frozen=True)
class InferredKey:
    places: Places = ()
    doubt: str | None = None
    remarks: tuple[str, ...] = ()
    explanations: tuple[str, ...] = ()
    """For each stated answer, what follows its letter."""
    giveaways: frozenset[Mark] = frozenset()
    """The marks to remove from the options, so that no student sees the key."""


@dataclass(frozen=True)
class InferredKeys:
    keys: list[InferredKey]
    remarks: list[str] = field(default_factory=list)
    """About the whole file."""


def infer_keys(questions: Sequence[KeyClues], known: KeyReading | None = None) -> InferredKeys:
    """`known` is how the format itself says that an answer is to be read, if it does."""
    answers = [
        [
            read_answer(stated, question.options, question.shown_labels)
            for stated in question.answers
            if stated.strip()
        ]
        for question in questions
    ]
    every_answer = [answer for stated in answers for answer in stated]
    counts = _ways_of_counting(every_answer, questions)
    habits = _Habits(
        counts=counts,
        readings=_shown_readings(every_answer, counts) | ({known} if known else set()),
        singled_out=Counter(
            marking.mark
            for question in questions
            for marking in question.markings
            if len(marking.places) == 1
        ),
        key_marks=_key_marks(questions),
        questions=len(questions),
    )
    keys = [_key(*pair, habits) for pair in zip(questions, answers, strict=True)]
    return InferredKeys(keys, _file_remarks(questions, every_answer, habits))


@dataclass(frozen=True)
class _Habits:
    """How the file's author gives keys."""

    counts: frozenset[KeyReading]
    readings: frozenset[KeyReading]
    singled_out: Counter[Mark]
    key_marks: frozenset[Mark]
    questions: int


def _ways_of_counting(
    answers: Sequence[StatedAnswer], questions: Sequence[KeyClues]
) -> frozenset[KeyReading]:
    """A 0 shows that numbers count from 0, and the number of the last option that they don't."""
    proven = {next(iter(answer.readings)) for answer in answers if len(answer.readings) == 1}
    if proven & _COUNTS:
        return frozenset(proven & _COUNTS)
    first_labels = {question.shown_labels[0] for question in questions if question.options}
    has_zero = any(answer.readings.keys() & _COUNTS == {KeyReading.FROM_ZERO} for answer in answers)
    if first_labels == {"1"} and not has_zero:
        return frozenset({KeyReading.FROM_ONE})
    return frozenset({KeyReading.FROM_ZERO}) if first_labels == {"0"} else _COUNTS


def _shown_readings(
    answers: Sequence[StatedAnswer], counts: frozenset[KeyReading]
) -> frozenset[KeyReading]:
    """Those that some answer of the file can't do without."""
    shown: set[KeyReading] = set()
    for answer in answers:
        if answer.readings and answer.readings.keys() <= _COUNTS:
            shown |= counts
        elif len(answer.readings) == 1:
            shown |= answer.readings.keys()
    return frozenset(shown)


def _key_marks(questions: Sequence[KeyClues]) -> frozenset[Mark]:
    enough = NEARLY_ALL * sum(len(question.options) > 1 for question in questions)
    singled_out = Counter(
        marking.mark
        for question in questions
        for marking in question.markings
        if len(marking.places) == 1 and (marking.is_whole or len(questions) >= _FEWEST_FOR_PARTS)
    )
    return frozenset(mark for mark, count in singled_out.items() if count >= enough)


def _key(question: KeyClues, answers: Sequence[StatedAnswer], habits: _Habits) -> InferredKey:
    given: dict[Places, str] = {question.declared: "its marked option"} if question.declared else {}
    doubts = []
    for answer in answers:
        meanings = _meanings(answer, habits)
        if len(set(meanings.values())) == 1:
            given.setdefault(next(iter(meanings.values())), f"the answer “{answer.stated[:40]}”")
        else:
            doubts.append(f"Its answer “{answer.stated[:40]}” {answer.fault or _doubt(meanings)}.")
    markings = [marking for marking in question.markings if marking.mark is not Mark.ITALIC]
    usual = [marking for marking in markings if marking.mark in habits.key_marks]
    stray = [marking for marking in markings if marking not in usual and _stands_out(marking)]
    remarks = []
    if usual and not given and not any(marking.is_whole for marking in usual):
        remarks.append(f"Its key was taken from {usual[0].mark} on only a part of the option.")
    for marking in usual:
        given.setdefault(marking.places, marking.mark)
    if stray and not given:
        mark = stray[0].mark
        doubts.append(
            f"Option {question.label(stray[0].places[0])} has {mark}, which was not taken as the "
            f"key: it singles out an option in only {habits.singled_out[mark]:,} of the file's "
            f"{habits.questions:,} questions."
        )
    shared = [marking for marking in markings if marking.is_whole and len(marking.places) > 1]
    if shared and not given:
        letters = " and ".join(map(question.label, shared[0].places))
        doubts.append(f"Options {letters} have {shared[0].mark}, so that singles out no key.")
    # A stray star may point to a footnote.
    for marking in stray:
        if marking.mark is not Mark.STAR and not any(marking.places[0] in key for key in given):
            given.setdefault(marking.places, marking.mark)
    if len(given) > 1:
        sources = (
            f"{' and '.join(map(question.label, places))} by {source}"
            for places, source in given.items()
        )
        doubts.append(f"The file gives it different keys: {', '.join(sources)}.")
    places = next(iter(given)) if given and not doubts else ()
    return InferredKey(
        places=places,
        doubt=doubts[0] if doubts else None,
        remarks=tuple(remarks) if places else (),
        explanations=tuple(answer.explanation for answer in answers),
        giveaways=_giveaways(question, places, habits),
    )


def _stands_out(marking: Marking) -> bool:
    return marking.is_whole and len(marking.places) == 1


def _meanings(answer: StatedAnswer, habits: _Habits) -> dict[KeyReading, Places]:
    possible = {
        reading: places
        for reading, places in answer.readings.items()
        if reading not in _COUNTS or reading in habits.counts
    }
    if possible and possible.keys() < _COUNTS <= habits.counts:
        # The file has both a 0 and the number of a last option.
        return dict.fromkeys(_COUNTS, ()) | possible
    usual = {reading: places for reading, places in possible.items() if reading in habits.readings}
    return usual or possible


def _doubt(meanings: Collection[KeyReading]) -> str:
    if KeyReading.TEXT not in meanings:
        return "may count the options from 0 or from 1, and the file does not settle which"
    other = "letter" if KeyReading.LETTER in meanings else "number"
    return f"may be an option's {other} or its text, and the file does not settle which"


def _giveaways(question: KeyClues, key: Places, habits: _Habits) -> frozenset[Mark]:
    def gives_away(marking: Marking) -> bool:
        is_on_key = marking.places == key or not key
        if marking.mark is Mark.ITALIC:
            is_habit = Mark.ITALIC in habits.key_marks and habits.questions > 1
            return is_on_key and (is_habit or (bool(key) and marking.is_whole))
        return marking.mark in habits.key_marks or (is_on_key and marking.is_whole)

    return frozenset(marking.mark for marking in question.markings if gives_away(marking))


def _file_remarks(
    questions: Sequence[KeyClues], answers: Sequence[StatedAnswer], habits: _Habits
) -> list[str]:
    remarks = []
    marks = " and ".join(mark for mark in Mark if mark in habits.key_marks - {Mark.ITALIC})
    if marks and all(question.declared or any(question.answers) for question in questions):
        remarks.append(f"The keys were also shown by {marks}, which students will not see.")
    elif marks:
        remarks.append(f"The keys were taken from {marks}, which students will not see.")
    taken = [_meanings(answer, habits).keys() for answer in answers]
    if {KeyReading.FROM_ZERO} in taken:
        remarks.append("The answers count the options from 0, so 1 is the second option.")
    if {KeyReading.FROM_ONE} in taken:
        remarks.append("The answers count the options from 1, so 1 is the first option.")
    if any(
        KeyReading.LETTER in answer.readings and readings == {KeyReading.TEXT}
        for answer, readings in zip(answers, taken, strict=True)
    ):
        remarks.append("The answers give options' text, so “A” is the option that reads “A”.")
    return remarks
