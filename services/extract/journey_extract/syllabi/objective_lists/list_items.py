"""One entry of a list: its number, its codes, and whether it is worded as an objective."""

import re
from dataclasses import dataclass
from functools import cached_property

from journey_extract.syllabi.objective_lists.competency_codes import without_codes
from journey_terminology.bloom.levels import APPLY
from journey_terminology.bloom.verbs import verb
from journey_terminology.prose.english import AUXILIARIES, word_set
from journey_text.sentences import sentences

_MARKER = re.compile(
    r"""
    (?: [•◦▪●‣·*✓☐–-] \s
      | (?i: (?: learning \s )? (?: objective | outcome | goal ) ) \s \#? \d+ (?:\.\d+)* [\s:.)–—-]+
      | (?: [A-Z]{1,5} [\s.-]? )? \d{1,3} (?: [.-]\d{1,3} ){0,3} [a-z]?
        (?: [.):] \s? | \s ) (?: [–—-] \s )? (?= [^\d\s] )
      | \(? (?: \d{1,3} | [a-zA-Z] | [ivx]{2,4} | [IVX]{2,4} ) [.)] \s (?! coli | aureus | diff ) )
    """,
    re.VERBOSE,
)
_OPENING = re.compile(
    r"""
    (?: (?: given | using | when | for | from | in | with | based \s on ) \s [^,.]{1,150} , \s )?
    (?: (?: be \s able \s )? to \s )?
    (?: (?! apply ) [a-z]{3,}ly ,? \s (?: and \s )? ){0,3}
    (?P<verb> [a-z]+ ) (?: [,/:]? \s? (?P<next> [\w'’-]+ ) )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_STATES = re.compile(r"(?i)(?:be|have) (?:a|an|the|some|\w+ed|familiar|aware|comfortable|\w+ent)\b")
_OPENS_AN_OBJECT = word_set("a an the how why what when which their your and")
_CLAUSES = word_set("how why what when which that who whether where if as to and")
_NOT_VERBS = word_set("""
    a an the this these that those it there we i you they he she all each every some in on at by
    for with from of to as if when while after before during both and or but however also not no
    what how why which who where is are was were has do does can will please see imagine suppose
    submit attend bring arrive email contact wear watch visit upload download log sign turn click
""")
_NOUNS_TOO = word_set("design plan use state practice contrast measure label")
_CHORE = re.compile(
    r"""
    \b (?: canvas | blackboard | moodle | piazza | office \s hours | (?<! to \s ) deadline
         | extra \s credit | due \s (?: by | on | date ) | (?: final | course | of \s the ) \s grade
         | (?: un)?excused | exam \s scores?
         | make-?up \s exam | (?: their | your ) \s grades?
         | (?: before | prior \s to ) \s (?: each \s | the \s )? (?: class | lecture | session )
       ) \b
    | ^ (?: read | review | complete | study | take | receive | access | get ) \s
        (?: the \s | all \s | an? \s )?
        (?: chapters? | pages? | pp | assigned | quiz | pre-?(?: work | reading | test ) | online
          | final | midterm | shelf | survey | recordings? | certificate | course \s evaluation ) \b
    | ^ (?: note | recall | remember ) \s that \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Taking part in class is a rule of the course. Taking part in a patient's care is an objective.
_PARTICIPATION = re.compile(
    r"""
    ^ (?: (?: all \s | the \s )? (?: students? | you ) \s (?: \w+ \s ){1,4}? )?
    (?: (?: \w+ly | active | regular | full | your | student | (?: in- )? class | to ) \s ){0,2}
    (?: (?: participate | attend | take \s part | come \s (?: to | prepared ) ) \b
        (?: (?: \s \w+ly )? \W* $
          | .{0,40}? \b (?: class(?:es|room)? | lectures? | sessions? | seminars? | tutorials?
                         | labs? | polls? | (?: group | online | all | weekly ) \s discussions?
                         | in \s discussions? \W* $ ) \b )
      | (?: participation | attendance ) \b (?! \s of \b ) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_THE_LIST = re.compile(
    r"(?i)^(?:this|these|we(?! will)|i|our|please|see(?! how| why)|here|below|there"
    r"|it(?! is \w+ to)|note(?! the| how))\b"
    r"|\b(?:the|these|learning|following) (?:objectives|outcomes)\b(?! of)"
    r"|^the (?:\w+ )?(?:aim|goal|purpose|course|lecture)s?\b|://|©"
)
_INNER_NUMBER = re.compile(r"(?:^|(?<=\s))(?:\(?(?:\d{1,2}|[a-h]|[iv]{1,3})\)|\d{1,2}\.|•)\s")
# A cell's lines may reach us with only a space between them, and a capital after it.
_JOINT = re.compile(r"[;,]\s(?:and\s)?|(?<=[a-z)]\.)\s|(?P<bare>(?<=[\w)])\s(?=[A-Z][a-z]+ [a-z]))")
_LONGEST_LABEL = 3
_LONGEST_TOPIC = 30
_LONGEST_OBJECTIVE = 90


@dataclass(frozen=True)
class ListEntry:
    text: str
    marker: str
    """The shape of its number, such as "0." or "a)", so that siblings have the same."""
    codes: tuple[str, ...]

    @classmethod
    def of(cls, line: str) -> "ListEntry":
        text, codes = without_codes(line)
        marker = "code" if codes and not line.startswith(text[:8]) else ""
        if found := _MARKER.match(text):
            text, more = without_codes(text[found.end() :])
            codes += more
            marker = re.sub(r"[a-z]+", "a", re.sub(r"\d+", "0", found.group().strip()))
            marker = re.sub(r"[A-Z]+", "A", marker)
        return cls(re.sub(r"(?:[;,] and|[;,])$", "", text).strip(), marker, codes)

    @cached_property
    def is_chore(self) -> bool:
        """Whether it is about how the course is run, and not about what is learned."""
        return bool(_CHORE.search(self.text) or _PARTICIPATION.match(self.text))

    @cached_property
    def could_be_objective(self) -> bool:
        """Whatever its wording, if it is neither a chore nor a remark about the list."""
        is_remark = self.text.endswith(":") or _ABOUT_THE_LIST.search(self.text)
        is_worded = re.search(r"[^\W\d]{2}", self.text)
        fits = len(self.text.split()) <= _LONGEST_OBJECTIVE
        return bool(is_worded and fits and not is_remark and not self.is_chore)

    @cached_property
    def is_paragraph(self) -> bool:
        return not self.marker and not self.is_task and len(sentences(self.text)) > 1

    @property
    def is_short(self) -> bool:
        """Short enough to be a label or a sub-point."""
        return len(self.text.split()) <= _LONGEST_LABEL

    @cached_property
    def is_task(self) -> bool:
        """Whether it is worded as something that the learner will do."""
        if len(self.text.split()) > _LONGEST_OBJECTIVE or self.is_chore:
            return False
        first, *others = sentences(self.text) or [""]
        prose = not self.marker and sum(not opens_with_verb(sentence) for sentence in others) > 1
        return opens_with_verb(first) and not prose and not first.endswith("?")

    @property
    def is_cognitive(self) -> bool:
        """Whether its verb is one of learning, unlike "reduce the dose" or "place the slide"."""
        found = _OPENING.match(self.text)
        known = verb(found["verb"].lower()) if found else None
        return known is not None and (known.firm or known.level != APPLY)

    @cached_property
    def is_topic(self) -> bool:
        """Whether it is a phrase, as on a slide, and not a sentence or a chore."""
        words = self.text.split()
        if not 0 < len(words) <= _LONGEST_TOPIC or self.is_chore or "://" in self.text:
            return False
        is_single = len(sentences(self.text)) == 1 and any(map(str.isalpha, self.text))
        is_statement = _has_predicate(words) or words[0].lower() in ("this", "we", "i")
        return is_single and not is_statement


def opens_with_verb(text: str, known: bool = False) -> bool:
    """Unless it must be known, any word will do that is followed as a verb is."""
    found = _OPENING.match(text)
    if found is None or found["next"] is None:
        return False
    word = found["verb"].lower()
    following = found["next"].lower()
    if _STATES.match(text, found.start("verb")):
        return True
    has_own_verb = following in AUXILIARIES or _has_predicate(text[found.end() :].split()[:3])
    if following == "of" or has_own_verb:
        return verb(word) is not None and following in _OPENS_AN_OBJECT | _CLAUSES
    if verb(word):
        return True
    if known or word in _NOT_VERBS or re.search(r"(?:[^su]s|ing|ed|ion)$", word):
        return False
    return following in _OPENS_AN_OBJECT - {"and"} or word.endswith(("ize", "ise", "ify"))


def split_inline(text: str) -> list[str]:
    """The objectives of one sentence or cell. A comma parts two only where a new verb follows."""
    numbered = [part.strip() for part in _INNER_NUMBER.split(text) if part.strip()]
    if len(numbered) > 1 and all(map(opens_with_verb, numbered)):
        return numbered
    parts = []
    start = 0
    for joint in _JOINT.finditer(text):
        before = text[start : joint.start()]
        after = text[joint.end() :]
        faint = joint["bare"] or joint.group().startswith(",")
        # "Describe, compare and use the tests" is one, and so is a list within brackets.
        is_complete = len(before.split()) > 1 and before.count("(") <= before.count(")")
        if faint and not (opens_with_verb(before) and _is_surely_a_task(after)):
            continue
        if is_complete and opens_with_verb(ListEntry.of(after[:400]).text):
            parts.append(before)
            start = joint.end()
    return [*parts, text[start:]]


def _is_surely_a_task(text: str) -> bool:
    """In "describe the structure, function, and control of the heart", "control" is a noun."""
    found = _OPENING.match(text)
    if not found or not found["next"] or not opens_with_verb(text[:400], known=True):
        return False
    known = verb(found["verb"].lower())
    if found["next"].lower() in _OPENS_AN_OBJECT - {"and"}:
        return True
    if known is None or known.base in _NOUNS_TOO:
        return False
    return known.firm or known.base.endswith(("fy", "ze", "ate", "pret"))


def _has_predicate(words: list[str]) -> bool:
    """Whether the main clause has a verb of its own, as in "Use in children is rare"."""
    for word in map(str.lower, words):
        if word in _CLAUSES - {"and"}:
            return False
        if word in AUXILIARIES:
            return True
    return False
