"""The headings and lead-ins that announce objectives, and those that announce something else."""

import re
from typing import NamedTuple

_FLAGS = re.VERBOSE | re.IGNORECASE
_NUMBER = r"(?: (?: \d+ (?:\.\d+)* [.)]? | [IVX]+ [.)] | [A-Z] [.)] ) \s )?"
_QUALIFIER = r"""
    (?: learning | course | session | lecture | chapter | module | unit | section | lesson | class
      | block | clerkship | rotation | lab(?:oratory)? | weekly | week | case | workshop | seminar
      | tutorial | practical | student | learner | intended | expected | specific | general
      | overall | educational | instructional | behaviou?ral | performance | enabling | terminal
      | key | main | core | level | today['’]s | our | the | and | & | program(?:me)? | subject
      | teaching | based | competency | knowledge | skills? | attitudes? | acgme | curricular
      | topic | goals? | aims? | competencies | overview | \d+ )"""
_TITLE = re.compile(
    rf"""
    {_NUMBER}
    (?P<before> (?: [\w&-]+ \s ){{0,4}}? (?: learning | course | clerkship | rotation | session ) \s
              | (?: {_QUALIFIER} [\s/-]{{1,3}} ){{0,5}} )
    (?: goals \s (?: and | & ) \s )?
    (?P<noun> objectives? | outcomes? | goals? | aims? | competenc(?:y|ies) | targets | [SCI]?LOs
      | what \s (?: you | students ) (?: \s will | ['’]ll | \s should ) \s (?: learn | know ) )
    (?: \s? \( [^()]{{1,80}} \) )?
    (?: \s (?: for | of ) \s (?: this | the | today | week | session | lecture | module | unit )
        [^:.]{{0,60}}
      | \s (?: by | mapped \s to | linked \s to | and \s (?: acgme | assess | compet | their ) )
        [^:.]{{0,60}}
      | [\s,–—-]{{1,3}} (?: cont(?:inued|['’]?d)? \.? | \d (?: \s? (?: / | of ) \s? \d )? | I+ ) )?
    \s? (?: $ | \.$ | (?: : | \s[–—-]\s ) \s? (?P<rest> .* ) )
    """,
    _FLAGS,
)
# "Treatment goals" and "Outcomes" head clinical content too.
_OF_LEARNING = re.compile(
    r"learn|course|session|lecture|chapter|module|unit|lesson|clerkship|rotation|block|education",
    re.IGNORECASE,
)
_LEARNER = r"""(?: students? | learners? | participants? | residents? | trainees? | graduates?
    | attendees? | readers? | fellows? | clerks? | you )"""
_TEACHING = r"""(?: chapter | section | lecture | session | course | module | unit | lab\w* | class
    | lesson | workshop | block | clerkship | rotation | activity | week | elective | tutorial )"""
_WHEN = re.compile(
    rf"""
    \b (?: (?: by | at ) \s the \s (?: end | conclusion | completion | close ) \s of
         | (?: up)?on \s (?: the \s )? (?: successful(?:ly)? \s )? (?: complet | finish )\w+
         | (?: after | following | having ) \s (?: \w+ \s ){{0,3}}?
           (?: this | the | today['’]s ) \s (?: \w+ \s )? {_TEACHING}
         | who \s (?: successfully \s )? (?: complete | pass ) )
    """,
    _FLAGS,
)
_PROMISE = re.compile(
    rf"""
    \b (?P<learner> {_LEARNER} ) (?: \s (?: who | of | in | completing ) \s [^,.:]{{1,80}}? )?
    (?: ['’]ll | \s (?: will | should | must | shall | can | (?: are | is ) \s expected \s to ) ) \b
    (?: \s also )? (?: \s be \s expected \s to )?
    (?P<able> \s (?: be \s (?: better \s )? (?: able | prepared ) | have \s the \s ability
                   | demonstrate \s (?: the | an ) \s ability | learn (?: \s how )? ) \s to \b )?
    """,
    _FLAGS,
)
_PURPOSE = re.compile(
    rf"""
    \b (?: objectives? | goals | aims | outcomes ) \s (?: of | for ) \s
       (?: this | the | today['’]s ) \s (?: \w+ \s )? {_TEACHING} \s (?: are | include | is ) \b
       (?: \s as \s follows | \s to \b )?
    | \b (?: the \s following | these \s are \s the ) \s (?: \w+ \s )?
       learning \s (?: objectives | outcomes )
    | \b this \s {_TEACHING} \s
       (?: aims | will \s (?: enable | prepare | help ) \s (?: you | students ) ) \s to (?= :$ )
    """,
    _FLAGS,
)
_OTHER_LIST = re.compile(
    r"""
    \b (?: questions? | quiz(?:zes)? | exercises? | readings? | references? | resources | materials
      | textbooks? | assignments? | homework | assessments? | grading | evaluation | attendance
      | polic(?:y|ies) | rules | expectations | requirements | prerequisites | responsibilities
      | (?<! [\w-]{6} \s ) participation (?! \s (?: of | in ) )
      | procedures? | steps | protocol | instructions | directions | preparation | pre-?work | tasks
      | activities | teaching | schedule | outline | agenda | topics | contents? | summary | plan
      | vocabulary | instructors? | faculty | introduction | background | checklist | methods?
      | key \s terms | before \s (?: class | the \s session ) | to \s do | conduct | dress \s code
    ) \b
    """,
    _FLAGS,
)
# Most lines have none of these, and are spared the patterns above.
_HINT = re.compile(
    r"objective|outcome|goal|aim|competenc|target|los\b|student|learner|participant|resident"
    r"|trainee|graduate|attendee|reader|fellow|clerk|you|able to"
)
_LONGEST_LABEL = 7


class ObjectiveCue(NamedTuple):
    rest: str
    """What follows it on its line."""
    sure: bool
    """It is about learning, so even a list of bare topics under it is one of objectives."""
    wants_verbs: bool = False
    stem: str = ""
    """The start that all its items share, as in "you should understand:"."""


def may_hold_a_cue(text: str) -> bool:
    return bool(_HINT.search(text.lower()))


def title_cue(text: str) -> ObjectiveCue | None:
    """For a heading, a label or a column's name."""
    # As in "Lecture 3: Learning objectives".
    for candidate in (text, re.split(r": | [–—-] ", text)[-1]):
        if found := _TITLE.match(candidate):
            named = found["noun"].lower().startswith(("objectives", "what", "slo", "clo", "ilo"))
            sure = named or bool(_OF_LEARNING.search(found["before"]))
            return ObjectiveCue(found["rest"] or "", sure)
    return None


def lead_in(sentence: str, expected: bool) -> ObjectiveCue | None:
    """For "By Friday you will be able to". Where objectives are expected, "You will" will do."""
    if purpose := _PURPOSE.search(sentence):
        return ObjectiveCue(sentence[purpose.end() :].lstrip(" :."), sure=True)
    timed = _WHEN.search(sentence)
    promise = _PROMISE.search(sentence)
    if promise is None:
        bare = re.search(r"(?i)\bbe able to\b", sentence) if timed or expected else None
        if bare and (timed or not bare.start()):
            return ObjectiveCue(sentence[bare.end() :].lstrip(" :.…"), sure=True, wants_verbs=True)
        return None
    rest = sentence[promise.end() :].lstrip(" :.…,")
    before = sentence[: promise.start()]
    opens = re.fullmatch(r"(?i)(?:(?:the|each|all|successful|medical) )*", before)
    is_student = promise["learner"].lower() != "you"
    if not (timed or (expected and opens) or (promise["able"] and (not rest or is_student))):
        return None
    if rest.endswith(":"):
        stem = re.sub(r"(?i)\s?(?:do )?the following$", "", rest.rstrip(": "))
        return ObjectiveCue("", sure=True, wants_verbs=not stem, stem=stem)
    return ObjectiveCue(rest, sure=True, wants_verbs=True)


def names_another_list(text: str) -> bool:
    """True of a heading or label such as "Review questions" or "Reading: chapter 3"."""
    label = text.partition(":")[0]
    return len(label.split()) <= _LONGEST_LABEL and bool(_OTHER_LIST.search(label))
