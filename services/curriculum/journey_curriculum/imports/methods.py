"""Finds instructional and assessment methods by their codes, their names, or what schools say."""

import re

from journey_contracts.class_sessions import METHODS

_ALSO = {
    "IM001": "CBL,case-based,case-based learning,case-based instruction,case study",
    "IM002": "ambulatory,outpatient clinic",
    "IM003": "inpatient",
    "IM006": "demo",
    "IM007": "large group,large group discussion",
    "IM008": "small group,small group discussion",
    "IM010": "ILM,independent study,independent learning module",
    "IM012": "lab,dissection",
    "IM013": "didactic,guest lecture",
    "IM019": "PBL,problem-based",
    "IM022": "role play",
    "IM023": "SDL,self-directed",
    "IM024": "service learning",
    "IM025": "sim",
    "IM026": "TBL,team-based",
    "IM029": "rounds",
    "AM003": "OSCE",
    "AM004": "written exam,written examination,computer-based exam,MCQ,MCQ exam,quiz,quizzes",
    "AM005": "oral exam,oral examination,viva",
    "AM008": "shelf exam,subject exam,NBME subject exam",
    "AM014": "portfolio",
    "AM019": "lab practical,laboratory practical,practical exam,practical lab exam,"
    "Exam - Institutionally Developed Laboratory Practical (Lab)",
}
_FILLERS = frozenset({"and", "with", "session", "formative", "summative"})
_CODE = re.compile(r"\b([ia]m)[ -]?0*(\d{1,2})\b")


def _words(text: str) -> tuple[str, ...]:
    plain = _CODE.sub(lambda code: f"{code[1]}{int(code[2]):03}", text.casefold())
    words = (word.removesuffix("s") for word in re.findall(r"[^\W_]+", plain))
    return tuple(word for word in words if word not in _FILLERS)


_PHRASES = {
    _words(phrase): code
    for code, name in METHODS.items()
    for phrase in (code, name, re.sub(r"\(.*\)", "", name), *_ALSO.get(code, code).split(","))
}
_LONGEST = max(map(len, _PHRASES))


def methods_in(text: str) -> list[str] | None:
    """Their codes in order, or None if any word is not part of one.

    Names have commas and slashes of their own, so the text is read by words, the most first.
    """
    words = _words(text)
    codes = []
    while words:
        starts = (words[:length] for length in range(_LONGEST, 0, -1))
        phrase = next((start for start in starts if start in _PHRASES), None)
        if phrase is None:
            return None
        codes.append(_PHRASES[phrase])
        words = words[len(phrase) :]
    return list(dict.fromkeys(codes))
