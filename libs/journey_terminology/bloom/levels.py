"""An objective's level is that of the most demanding thing that it asks the learner to do."""

import re
from collections.abc import Sequence
from itertools import takewhile

from journey_terminology.bloom.clauses import first_verb, main_verbs
from journey_terminology.bloom.verbs import Verb, inflected_verb, noun_level, verb

REMEMBER, UNDERSTAND, APPLY, ANALYZE, EVALUATE, CREATE = range(1, 7)

_LONGEST = 2_000
_WORD = re.compile(r"[a-z]+(?:-[a-z]+)*|[,;:./&]")
_LEAD_IN = re.compile(
    r"""
    ^ (?: (?: by | at | on | upon | after | following | given ) \b [^,:]{0,200} [,:] \s* )?
      (?: [^,;:]{0,120}? \b (?: students? | learners? | participants? | graduates? | you )
          \s (?: will | should | must | can | shall ) \s )?
      (?: (?: be \s | have \s )? (?: the \s | an \s )?
          (?: (?: able | expected | ability | capacity ) \s to | capable \s of ) \b
        | have \s (?= [a-z]+ed \s ) )?
    """,
    re.VERBOSE,
)
# "Demonstrate the ability to design" asks what "design" asks.
_ABILITY = re.compile(
    r"\b(?:demonstrat|develop|show|gain|acquir|display)[a-z]* (?:an |the |their |your )?"
    r"(?:[a-z]+ )?(?:ability|capacity) to\b"
)
_ENDS_AN_OBJECT = frozenset(
    {"of", "in", "for", "to", "with", "on", "that", "which", "by", "about", "through", "using"}
    | {"how", "why", "when", "from", "into", "as", "regarding", ";", ".", ":"}
)
# What these ask for depends on their object: skills, an understanding, a plan.
_LIGHT = frozenset(
    {"acquire", "become", "build", "demonstrate", "develop", "display", "enhance", "exhibit"}
    | {"gain", "give", "improve", "increase", "make", "provide", "show", "offer", "obtain"}
    | {"broaden", "deepen", "expand", "extend", "strengthen", "attain", "write", "prepare"}
    | {"conduct", "undertake", "complete", "perform", "carry", "present"}
)
# To "perform an assessment" of a patient is to follow a procedure.
_PROCEDURAL = frozenset({"conduct", "undertake", "complete", "perform", "carry"})
_MAKING = frozenset({"build", "develop"})
# A bone is identified from memory, but a flaw or a pattern only by taking something apart.
_FINDING = frozenset({"identify", "recognize", "determine", "find"})
_STRUCTURE = frozenset(
    {"differences", "similarities", "relationships", "patterns", "assumptions", "flaws", "errors"}
    | {"bias", "biases", "gaps", "strengths", "weaknesses", "limitations", "implications"}
)
# To compose an account of one's ideas for an audience is to produce something. To communicate
# with a patient or a team is to use a skill.
_TELLING = frozenset({"communicate", "convey", "present", "write"})
_COMPOSITION = frozenset(
    {"ideas", "arguments", "research", "scientific", "audience", "audiences", "reports"}
    | {"writing", "written"}
)
_BEDSIDE = frozenset({"patient", "patients", "families", "team", "teams", "clinical", "rounds"})


def bloom_level(objective: str) -> int:
    """From 1, remember, to 6, create. To name only a topic is to ask that it be understood."""
    text = _LEAD_IN.sub("", " ".join(objective[:_LONGEST].casefold().split()))
    words = _WORD.findall(_ABILITY.sub("", text))
    demands = [_demand(words, at) for at in main_verbs(words)]
    if first_verb(words[:3]) is None and (level := _object_level(words)):
        demands.append(Verb("", level, firm=True))
    firm = [demand.level for demand in demands if demand.firm]
    return max(firm or [demand.level for demand in demands], default=UNDERSTAND)


def _demand(words: Sequence[str], at: int) -> Verb:
    found = inflected_verb(words[at])
    assert found is not None
    rest = words[at + 1 :]
    if found.base in _TELLING and not _COMPOSITION.isdisjoint(rest) and _BEDSIDE.isdisjoint(rest):
        return Verb(found.base, CREATE, firm=False)
    if found.base in _FINDING and not _STRUCTURE.isdisjoint(_object(rest)):
        return Verb(found.base, ANALYZE, firm=True)
    if found.base in _LIGHT:
        found = _by_object(found, rest)
    if "critically" in words[max(at - 1, 0) : at + 2] and found.level < APPLY:
        return Verb(found.base, EVALUATE, firm=True)
    # In "explain and demonstrate", the author has weighed both verbs.
    if at >= 2 and words[at - 1] == "and" and verb(words[at - 2]):
        return found._replace(firm=True)
    return found


def _by_object(light: Verb, rest: Sequence[str]) -> Verb:
    level = _object_level(rest)
    if level is None or (light.base in _PROCEDURAL and level != ANALYZE):
        return light._replace(firm=light.firm or light.base in _MAKING)
    made = light.base in _MAKING and level > APPLY
    return Verb(light.base, CREATE if made else level, firm=True)


def _object_level(words: Sequence[str]) -> int | None:
    """By the last noun that names a process, since "design skills" are skills."""
    levels = list(filter(None, map(noun_level, _object(words))))
    return levels[-1] if levels else None


def _object(words: Sequence[str]) -> list[str]:
    return list(takewhile(lambda word: word not in _ENDS_AN_OBJECT, words))
