"""Which type of syllabus a document is."""

import re
from collections.abc import Sequence

from journey_contracts.syllabi import StatedObjective, StatedSession, SyllabusType
from journey_extract.syllabi.lines import DocumentLine
from journey_extract.syllabi.objective_lists.competency_codes import ACGME_PREFIXES
from journey_text.syllabus_signs import COURSE_DESCRIPTION, label_of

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
_FEW = 3
_FEW_WORDS = 150
_DENSE = 0.08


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
        described = any(COURSE_DESCRIPTION.search(label_of(line.text)) for line in lines)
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
