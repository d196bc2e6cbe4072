"""The verbs and the labels that state a relation, and which way each of them points."""

import re
from dataclasses import dataclass

from journey_extract.reading.builtin.relations.related_concepts import EndRole, RelationEnd
from journey_extract.reading.proposal import RelationType


@dataclass(frozen=True, slots=True)
class RelationClaim:
    start: RelationEnd
    type: RelationType
    end: RelationEnd
    hedged: bool = False
    """It is said to be possible, as side effects usually are: "may cause"."""


@dataclass(frozen=True, slots=True)
class RelationCue:
    """Words that have a subject before or above them, and a list after them."""

    words: re.Pattern[str]
    subject: EndRole
    type: RelationType
    listed: EndRole
    from_subject: bool

    def claims(
        self, subjects: list[RelationEnd], listed: list[RelationEnd], hedged: bool = False
    ) -> list[RelationClaim]:
        pairs = (
            (subject, other) if self.from_subject else (other, subject)
            for subject in subjects
            for other in listed
            if subject.fits(self.subject) and subject.key != other.key
        )
        return [RelationClaim(start, self.type, end, hedged) for start, end in pairs]


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?![\w-])", re.VERBOSE | re.IGNORECASE)


_TARGETS, _CAUSES, _CONTRAINDICATES = RelationType
_BE = r"(?: is | are | be ) \s (?: (?: \w+ly | also | often | most \s \w+ ) \s )?"
_A_KIND_OF = rf"{_BE} (?: (?: an? | the | one \s of \s the ) \s )? (?: [\w-]+ \s ){{0,3}}?"
_RANKED = r"""
    (?: (?: the | an? | its | their | other | main | major | key | most | more | less | common
          | important | serious | rare | frequent | possible | potential | typical | leading
          | notable | absolute | relative | primary | usual ) \s ){0,4}
"""
_HARMS = r"(?: (?: adverse | side | unwanted ) [\s-] (?: drug \s )? (?: effects? | reactions? ) )"
_BLOCKER = r"(?: inhibitor | antagonist | agonist | blocker | activator ) s?"
_WHERE = r"(?: in | with | during | for | to )"

_ACTS_ON = r"""
    (?: inhibit | block | target ) (?: s | ing )? | bind (?: s | ing )? (?: \s \w+ly )? (?: \s to )?
    | (?: antagoni[sz] | (?: in )? activat | acetylat ) (?: es? | ing )
    | stimulat (?: es? | ing ) (?= .{1,40} receptor ) | act (?: s | ing )? \s (?: on | at )
"""
_IS_ACTED_ON = rf"{_BE} (?: inhibited | blocked | antagoni[sz]ed | inactivated | targeted ) \s by"
_BRINGS = rf"""
    (?: caus | induc | precipitat | provok | produc ) (?: es? | ing )
    | trigger (?: s | ing )? | lead (?: s | ing )? \s to | result (?: s | ing )? \s in
    | {_BE} (?: one \s of \s )? {_RANKED} (?: causes? | causative \s agents? ) \s of
"""
_COMES_FROM = rf"""
    (?: {_BE} )? (?: caused | induced | triggered | precipitated ) \s (?: \w+ly \s )? by
    | results? \s from | {_BE} (?: due | secondary ) \s to
    | {_BE} {_RANKED} (?: {_HARMS} | complications? ) \s of
"""
_IS_RULED_OUT = rf"""
    (?: {_BE} )? contra-?indicated \s {_WHERE}
    | (?: (?: should | must ) \s be | is | are ) \s (?: best \s )? avoided \s {_WHERE}
    | (?: should | must ) \s (?: not | never ) \s be \s
      (?: used | given | taken | combined | prescribed | administered ) \s {_WHERE}
"""
_RULES_OUT = rf"{_BE} {_RANKED} contra-?indications? \s (?: to | for ) | contraindicates?"
_IS_A_BLOCKER = rf"{_A_KIND_OF} {_BLOCKER} \s (?: of | at )"

ACTS_ON = RelationCue(
    _words(f"{_ACTS_ON} | {_IS_A_BLOCKER}"), EndRole.DRUG, _TARGETS, EndRole.TARGET, True
)
COMES_FROM = RelationCue(_words(_COMES_FROM), EndRole.EFFECT, _CAUSES, EndRole.CAUSE, False)
IS_RULED_OUT = RelationCue(
    _words(_IS_RULED_OUT), EndRole.TREATMENT, _CONTRAINDICATES, EndRole.OBSTACLE, False
)
VERBS = (
    ACTS_ON,
    COMES_FROM,
    IS_RULED_OUT,
    RelationCue(_words(_IS_ACTED_ON), EndRole.TARGET, _TARGETS, EndRole.DRUG, False),
    RelationCue(_words(_BRINGS), EndRole.CAUSE, _CAUSES, EndRole.EFFECT, True),
    RelationCue(_words(_RULES_OUT), EndRole.OBSTACLE, _CONTRAINDICATES, EndRole.TREATMENT, True),
)

_HARM_LABEL = rf"{_RANKED} (?: {_HARMS} | toxicit (?: y | ies ) | ADRs? | AEs? | S/?Es? )"
_CAUSE_LABEL = rf"""
    {_RANKED} (?: causes? | a?etiology | caused \s by | pathogens?
                | causative \s (?: agent | organism ) s? | organisms? )
"""
_OBSTACLE_LABEL = rf"""
    {_RANKED} contra-?indications? | C/?Is? | (?: contra-?indicated | avoid ) (?: \s {_WHERE} )?
"""
_TARGET_LABEL = rf"{_RANKED} (?: molecular \s | drug \s )? targets? | inhibits | blocks"
LABELS = (
    RelationCue(_words(_HARM_LABEL), EndRole.TREATMENT, _CAUSES, EndRole.ILLNESS, True),
    RelationCue(
        _words(rf"{_RANKED} complications?"), EndRole.ILLNESS, _CAUSES, EndRole.ILLNESS, True
    ),
    RelationCue(_words(_CAUSE_LABEL), EndRole.ILLNESS, _CAUSES, EndRole.CAUSE, False),
    RelationCue(
        _words(_OBSTACLE_LABEL), EndRole.TREATMENT, _CONTRAINDICATES, EndRole.OBSTACLE, False
    ),
    RelationCue(_words(_TARGET_LABEL), EndRole.DRUG, _TARGETS, EndRole.TARGET, True),
)
MECHANISM = _words(r"(?: mechanism | mode ) s? (?: \s of \s action )? | MOA | actions?")
# A mechanism given as a noun: "thrombin inhibitor", "inhibition of thrombin".
NAMED_MECHANISM = re.compile(
    rf"""
    (?: an? \s )?
    (?: (?: (?: non-? )? (?: selective | competitive ) | (?: ir )? reversible | direct | potent )
        ,? \s )*
    (?: (?: {_BLOCKER} | inhibition | blockade ) \s (?: of | at ) \s (?P<after> .+ )
      | (?P<before> [^,]+? ) \s (?: {_BLOCKER} | inhibition | blockade ) (?: (?: , | \s that ) .* )?
    )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def label_cue(label: str) -> RelationCue | None:
    return next((cue for cue in LABELS if cue.words.fullmatch(label.strip(" :"))), None)
