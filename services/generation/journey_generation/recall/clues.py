"""Chooses the statements that could single a concept out, and trims them to stand alone."""

import re
from dataclasses import dataclass

from journey_generation.recall.course import Answer, Said
from journey_generation.recall.roots import content_words
from journey_terminology.kinds import Kind
from journey_terminology.prose import english
from journey_terminology.prose.mentions import mentions
from journey_terminology.prose.phrases import is_hedged, points_elsewhere
from journey_terminology.prose.statement import Form
from journey_terminology.vocabulary import Vocabulary

_LONGEST_CLUE = 34
_NEW_THOUGHT = re.compile(
    r"""
    ; | : \s | \s? — | \s – \s
    | ,? \s (?: but | because | whereas | although | though | so (?! \s that ) | since ) \s
    | , \s (?: which | while | where | as | with | thus | hence | yet | meaning | making | for ) \s
    | ,? \s and \s (?: it | they | this | these | its | their | there | so | thus | hence ) \s
    | , \s and \s (?: the | an? | when | if | in | as ) \s
    """,
    re.VERBOSE,
)
_LEADING_CONNECTIVE = re.compile(r"^((?:is |are |has |have )?)(?:also|then|thus|therefore) ")
_UNFIT = re.compile(
    r"""
    \b (?: not | no | never | neither | nor | cannot | except | least | unlike | without
         | also | however | then | now | today | currently | recently | still
         | important | essential | crucial | critical | vital | interesting | key | role
         | named | name | word | discovered | approved | some | many | various | variety | several
         | numerous | certain | number \s of | one \s of | one | called | known \s as | termed ) \b
    | n’t | n't | [?!“”"\[\]|→←↑↓=<>] | \.\s | https?:
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COMPARISON = re.compile(
    r"\b(?:more|less|fewer|(?:larg|small|thick|thinn|great|high|fast|slow)er)\b"
)
_DRUG_ACTION = re.compile(
    r"""
    \b (?: block | inhibit | bind | antagoni[sz] | agonis | activat | inactivat | disrupt | interfer
         | intercalat | stimulat | potentiat | acetylat | chelat | donat | open | target | releas
         | convert | sequest | neutrali[sz] | interact ) \w*
    """,
    re.VERBOSE,
)
_SHARED_BY_MANY = re.compile(
    r"adverse|side|toxicity|contraind|interaction|caution|monitor|dos|use|indication|treatment"
    r"|management|complication|note",
    re.IGNORECASE,
)
_WEAK_VERB = re.compile(
    r"""
    (?: \w+ly \s )?
    (?: (?: is | are ) \s (?: \w+ly \s )? (?: associated | involved | related | linked | used
            | considered | classified | divided | regulated | affected | given | able | available )
      | (?: var(?:y|ies) | depends? | plays? | contributes? | requires? | needs? | tends? | do(?:es)?
            | appears? | seems? | remains? | becomes? | continues? | differs? | affects? ) ) \b
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Clue:
    said: Said
    form: Form
    text: str
    strength: int
    """Its telling words, with those that are medical terms counted twice."""


def clues(key: Answer, vocabulary: Vocabulary) -> list[Clue]:
    """From the key's own verified passages, definitions first and then the most telling."""
    verified = {passage.chunk for passage in key.passages}
    found = (_clue(said, key, vocabulary) for said in key.said if said.passage.chunk in verified)
    return sorted(
        filter(None, found), key=lambda clue: (clue.form is not Form.DEFINITION, -clue.strength)
    )


def _clue(said: Said, key: Answer, vocabulary: Vocabulary) -> Clue | None:
    statement = said.statement
    if statement.contextual or _SHARED_BY_MANY.search(statement.facet):
        return None
    text = trimmed(statement.body)
    if not _stands_alone(text) or (statement.form is Form.PREDICATE and _WEAK_VERB.match(text)):
        return None
    # Drugs share their uses and side effects widely. Only a mechanism singles one out.
    if key.kind in (Kind.DRUG, Kind.DRUG_CLASS) and not _DRUG_ACTION.search(text):
        return None
    told = set(content_words(text))
    technical = {word for name, _ in mentions(text, vocabulary) for word in content_words(name)}
    technical |= {word for word in told if not english.is_everyday(word)}
    strength = len(told) + len(technical & told)
    enough = 5 if statement.form is Form.DEFINITION else 6
    if strength < enough or (not technical and statement.form is not Form.DEFINITION):
        return None
    return Clue(said, statement.form, text, strength)


def trimmed(body: str) -> str:
    """The first thought of a phrase."""
    masked = re.sub(r"\([^()]*\)", lambda brackets: "#" * len(brackets[0]), body)
    cut = _NEW_THOUGHT.search(masked)
    text = body[: cut.start()] if cut else body
    return _LEADING_CONNECTIVE.sub(r"\1", text).strip(" ,")


def _stands_alone(text: str) -> bool:
    parts = text.split()
    if not 2 < len(parts) <= _LONGEST_CLUE or text.count("(") != text.count(")"):
        return False
    if parts[-1] in english.FUNCTION_WORDS or (_COMPARISON.search(text) and "than" not in parts):
        return False
    return not (points_elsewhere(text) or is_hedged(text) or _UNFIT.search(text))
