"""Whether a document is a syllabus, and of which type."""

import re
from collections.abc import Sequence

from journey_contracts.documents import DocumentKind
from journey_contracts.syllabi import StatedObjective, StatedSession, SyllabusType
from journey_extract.syllabi.findings import FoundSession
from journey_extract.syllabi.lines import DocumentLine
from journey_extract.syllabi.objective_lists.competency_codes import ACGME_PREFIXES

_COURSE = r"(?:course|clerkship|rotation|block|module|unit|elective)"
_DESCRIPTION = rf"{_COURSE} (?:description|overview|abstract|summary|purpose)|about this {_COURSE}"
# The parts of a syllabus that a lecture or a chapter has no use for.
_PARTS = [
    re.compile(rf"\b(?:{part})\b", re.IGNORECASE)
    for part in (
        _DESCRIPTION,
        rf"{_COURSE} (?:learning )?(?:objectives|goals|outcomes|aims)",
        rf"{_COURSE} (?:director|coordinator|lead|convenor|staff|faculty)s?|instructors?",
        rf"(?:{_COURSE}|class|lecture|weekly|session|tentative) (?:schedule|calendar)|timetable",
        r"office hours",
        r"grading$|grades?$|grading (?:policy|scale)|final (?:exam|grade)|shelf exam|pass/fail",
        r"attendance|absences?",
        r"pre-?requisites?",
        r"credits?$|credit hours|ects",
        r"academic (?:integrity|honesty)|honou?r code|plagiarism|accommodations",
        r"(?:required|recommended) (?:text|textbook|reading|material)s?",
        r"(?:fall|autumn|spring|summer|winter) (?:\w+ )?20\d\d|semester|academic year",
    )
]
_NAMED = re.compile(rf"(?i)\bsyllabus\b|\b{_COURSE} (?:handbook|guide|outline|manual)\b")
_CLASS = re.compile(r"(?i)session|lecture|class|seminar|tutorial")
_COURSE_CODE = re.compile(r"\b[A-Z]{2,5} ?-?\d{3,4}[A-Z]?\b")
_CLINICAL = re.compile(
    r"""
    \w{3,} (?: itis | a?emias? | os[ie]s | path(?:y|ies) | omas? | ectomy | [eo]s?tomy | scopy
             | algia | uria | pno?ea | plasia | rrh\w+ | cardia | ythmias? | penia | iasis )
    | hyp(?:er|o)tension | embolism | diseases? | disorders? | syndromes? | failure | acute
    | chronic | infections? | injury | pain | cancers? | shock | trauma | sepsis | diabetes | asthma
    | pneumonia | stroke | infarction | fever | bleeding | fractures? | treatment | therapy
    | differential | workup | obstruction | ulcers? | angina | copd | seizures?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_TITLE_LINES = 8
_FEW = 3
_FEW_WORDS = 150
_DENSE = 0.08


def is_syllabus(
    lines: Sequence[DocumentLine], kind: DocumentKind, sessions: Sequence[FoundSession]
) -> bool:
    if kind is DocumentKind.SYLLABUS:
        return bool(lines)
    labels = [label for line in lines if (label := _label(line))]
    signs = sum(any(map(part.search, labels)) for part in _PARTS)
    title = " ".join(line.text for line in lines[:_TITLE_LINES] if len(line.text) < 120)
    signs += 3 * bool(_NAMED.search(title)) + bool(_COURSE_CODE.search(title))
    # An embryo has weeks too, and an outbreak has dates.
    timetabled = sum(bool(_CLASS.match(session.label)) for session in sessions)
    tabled = sum(session.listing.startswith("table") for session in sessions)
    signs += 2 if max(timetabled, tabled) >= 2 else len(sessions) >= _FEW
    # A first lecture often has a slide or two on how its course is run.
    is_long = len(lines) > 1_000 or any(line.chunk.slide for line in lines)
    return signs >= (5 if is_long else 3)


def type_of(
    lines: Sequence[DocumentLine],
    sessions: Sequence[StatedSession],
    objectives: Sequence[StatedObjective],
) -> SyllabusType:
    words = [word for line in lines for word in re.findall(r"[^\W\d]+", line.text)]
    clinical = sum(bool(_CLINICAL.fullmatch(word)) for word in words)
    is_dense = clinical >= max(_DENSE * len(words), 15)
    if len(objectives) < _FEW:
        if is_dense:
            return SyllabusType.DENSE_CLINICAL
        described = any(_PARTS[0].search(_label(line)) for line in lines)
        says_enough = len(sessions) >= _FEW or (described and len(words) >= _FEW_WORDS)
        return SyllabusType.COURSE_OVERVIEW if says_enough else SyllabusType.MINIMAL
    coded = sum(any(map(_is_acgme, objective.codes)) for objective in objectives)
    if coded >= 0.7 * len(objectives):
        return SyllabusType.ACGME_CODED
    with_objectives = {objective.session for objective in objectives}
    bare = sum(session.id not in with_objectives for session in sessions)
    in_objectives = sum(len(objective.text.split()) for objective in objectives)
    if is_dense and in_objectives < len(words) / 4:
        return SyllabusType.DENSE_CLINICAL
    if coded >= _FEW or (bare >= _FEW and bare > len(sessions) / 2):
        return SyllabusType.MIXED
    return SyllabusType.OBJECTIVE_LISTS


def _is_acgme(code: str) -> bool:
    return re.split(r"\d", code)[0] in ACGME_PREFIXES


def _label(line: DocumentLine) -> str:
    """A heading, a short line, or the name of a field."""
    label = re.split(r":| \|", line.text, maxsplit=1)[0]
    return label if len(label.split()) <= 8 else ""
