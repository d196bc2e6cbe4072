"""The wording that defines a term, or that gives one its name."""

import re

import regex

from journey_text.words import any_phrase

_CALLED = r"(?:called|termed|(?:known|referred[ ]to)[ ](?:\w+ly[ ])?as)"
_REFERS_TO = r"(?:refers?[ ]to|means)"

# By language: what follows a term that is being defined, and what comes before one.
_AFTER_TERM = {
    "en": rf"(?:is|are) (?:a|an|the|defined as)|{_REFERS_TO}",
    "ru": r"[—–-] это|—|представля[ею]т собой|называ[ею]тся|называют",
    "de": r"(?:ist|sind) (?:eine?|der|die|das)|bezeichnet",
    "fr": r"(?:est|sont) (?:une?|le|la|les|des)|désigne",
    "es": r"(?:es|son) (?:una?|el|la|los|las)|se define como",
    "zh": r"是指|是一种",
}
_BEFORE_TERM = {
    "en": rf"{_CALLED}(?: an?| the)?",
    "ru": r"называ[ею]тся|называют|называем\w+",
    "de": r"hei(?:ß|ss)t|nennt man|sogenannte[nrs]?",
    "fr": r"appelée?s?|s['’]appelle",
    "es": r"se (?:llama|denomina)|llamad[oa]s?",
    "zh": r"称为|叫做",
}
ARTICLES = {
    "en": r"an?|the",
    "de": r"eine?|der|die|das",
    "fr": r"une?|les?|la",
    "es": r"una?|el|los|las",
}

# In any of those languages, with no grammar.
_FLAGS = regex.IGNORECASE | regex.V1
ARTICLE = regex.compile(f"{any_phrase(ARTICLES)} ", _FLAGS)
MEANS = regex.compile(rf" ?(?:\((?P<alias>[^()]{{1,60}})\) ?)?{any_phrase(_AFTER_TERM)}", _FLAGS)
CALLED = regex.compile(any_phrase(_BEFORE_TERM), _FLAGS)
ENDS_IN_CALLED = regex.compile(f"{any_phrase(_BEFORE_TERM)} ?$", _FLAGS)

# In English, for readers that know which words are nouns and verbs.
DEFINING_VERB = re.compile(r" (?:is the|refers to|is defined as) ")
COPULA = re.compile(
    rf"""
    (?: (?: is | are | can \s be ) \s+ (?: \w+ly \s+ )? (?: defined | described ) \s as
      | {_REFERS_TO} | describes
      | is (?: \s simply )? (?= \s (?: an? | the ) \s )
      | (?P<bare> is | are )
    ) \s+ (?P<phrase> .+ )
    """,
    re.VERBOSE,
)
IS_CALLED = re.compile(
    rf"""
    (?: \s (?P<verb> is | are ) | , )? \s (?: (?: \w+ly | also | often | sometimes ) \s )?
    {_CALLED} \s
    """,
    re.VERBOSE,
)
OTHER_NAME = re.compile(
    rf"""
    (?: (?: (?: also | sometimes | often | commonly | formerly ) \s+ )* {_CALLED} | or ) \s+
    (?: the \s+ | an? \s+ )? (?P<name> .+ )
    """,
    re.VERBOSE,
)
TERM_FOLLOWS = re.compile(
    rf"""
    \b (?: {_CALLED} | named | defined \s as | th(?:is|ese) \s (?:is|are) (?= \s the \s )
         | the \s term )
    \s (?: (?: an? | the ) \s )? ["“]?
    """,
    re.VERBOSE | re.IGNORECASE,
)
GLOSS_FOLLOWS = re.compile(
    r"""  , \s (?: which \s (?: is | are | refers? | means? | occurs? | describes? ) | in \s which
                 | meaning | whereby | or \s (?= [^,.]{3,40} , ) | an? \s (?= \w+ \s (?: \w+ \s )?
                   (?: that | which | in \s which | of | characteri[sz]ed | caused ) \s ) )
        | \s \( (?: the | an? | i\.e\., ) \s
        | — (?: the | an? ) \s
        | \s (?: occurs? | develops? | results? ) \s when \s
        | \s refers? \s to \s""",
    re.VERBOSE,
)
