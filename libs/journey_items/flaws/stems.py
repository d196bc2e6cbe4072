"""N02 to N06: the stem and its lead-in."""

import re
from collections.abc import Iterator

from journey_contracts.appraisals import Finding
from journey_items.parsed_item import ParsedItem, content_words
from journey_items.rules import blocks, warns

_LONGEST_STEM = 300
_THINNEST_CASE = 12
# With fewer telling words than this, an unfinished sentence names a topic and asks nothing.
_FEWEST_TO_POSE = 4

_BLANK = re.compile(r"_{2,}|(?<![^\W_])_(?![^\W_])|\[blank\]|\(\s{2,}\)", re.IGNORECASE)
# An unfinished sentence that says what kind of thing finishes it: a name, a place or a cause.
_AWAITS_AN_ANSWER = re.compile(
    r"""\b (?: is | are | was | were | be | called | by | of | in | into | to | from | as | at | on
              | for | with | through | the | an?
              | because | (?: if | when ) (?: \s \w+ ){1,2} ) \W* $""",
    re.IGNORECASE | re.VERBOSE,
)
_TRUTH = r"(?:not\s)?(?:most\s(?:likely\s)?)?(?:true|false|correct|incorrect|wrong|accurate)"
_ASKS_FOR_TRUTH = re.compile(
    rf"""
    \b (?: is | are | be ) \s {_TRUTH} (?= \s* [?:.,]? \s* $
         | \s (?: about | of | regarding | concerning | for | with | in | except | statement ) \b )
    | \b (?: true | false | correct | incorrect ) \s statements? \b
    | \b true \s? (?: or | / ) \s? false \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_FOR_STATEMENT = re.compile(
    r"\bwhich\b(?: \w+){0,5} statements?\b(?! by )(?!.*\b(?:physician|respon|appropriate))",
    re.IGNORECASE,
)
_HAS_A_FOCUS = re.compile(r"\bbest (?:describes|explains|interpretation)\b", re.IGNORECASE)
_CAPITAL_NEGATIVE = re.compile(r"\b(?:NOT|LEAST|FALSE|INCORRECT|NEVER|CANNOT|WRONG|UNTRUE)\b")
_EXCEPT = re.compile(r"\bexcept\b|\bwith the exception\b", re.IGNORECASE)
_NEGATIVE = re.compile(
    r"""
    \b (?: not (?! \s only ) | (?<! at \s ) least (?! [\s-] squares ) | cannot | incorrect
         | untrue | unlikely | (?: is | are ) \s wrong
         | (?<! or \s ) false (?! [\s-] (?: pos | neg ) ) ) \b
    | \w+ n['’]t \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DOUBLE_NEGATIVE = re.compile(
    r"\bnot (?:be )?(?:un(?!d[ei]r|dergo|til|i[oflqtv])|non|in(?=frequent|correct|approp))\w{4,}",
    re.IGNORECASE,
)
_PATIENT = re.compile(r"\b\d+[- ](?:year|month|week|day)s?[- ]old\b", re.IGNORECASE)
_SIDE_CLAUSE = re.compile(r"(?<=\w),? (?:who|when|if|but|because|although) [^,]*")
_CONDITION = re.compile(r"(?:if|when|assuming|given|although|because|since)\b[^,]*,", re.IGNORECASE)


def closed_lead_in(parsed: ParsedItem) -> Iterator[Finding]:
    if _BLANK.search(parsed.item.stem):
        yield warns("N02", "The stem has a blank to fill. Put a question.")
    elif not parsed.puts_a_question and _is_unfinished(parsed.lead_in):
        yield warns("N02", "The stem is a sentence to complete. Put a question.")


def _is_unfinished(sentence: str) -> bool:
    return sentence.endswith("...") or not sentence.rstrip("\"”’')").endswith((".", "!"))


def focused_lead_in(parsed: ParsedItem) -> Iterator[Finding]:
    lead_in = parsed.lead_in
    if parsed.is_true_or_false:
        yield blocks("N03", "It is a true-or-false question. Ask for the one best answer.")
    elif _ASKS_FOR_STATEMENT.search(lead_in) and _HAS_A_FOCUS.search(lead_in):
        yield warns("N03", "It asks for a statement. Ask for the finding or mechanism itself.")
    elif _ASKS_FOR_TRUTH.search(lead_in) or _ASKS_FOR_STATEMENT.search(lead_in):
        yield blocks("N03", "It asks which statement holds, which needs the options in view.")
    elif _poses_no_problem(parsed):
        yield warns("N03", "The stem names a topic, and only the options show what is asked.")


def _poses_no_problem(parsed: ParsedItem) -> bool:
    lead_in = parsed.lead_in
    if parsed.puts_a_question or _BLANK.search(parsed.item.stem):
        return False
    if not _is_unfinished(lead_in):
        return True
    if _PATIENT.search(parsed.item.stem):
        return False
    return len(content_words(lead_in)) < _FEWEST_TO_POSE or not _AWAITS_AN_ANSWER.search(lead_in)


def positive_lead_in(parsed: ParsedItem) -> Iterator[Finding]:
    # A negative in a condition describes the case: "If she is not treated, which ...".
    opening = _CONDITION.match(parsed.lead_in)
    question = parsed.lead_in[opening.end() if opening else 0 :]
    shouted = None if question.isupper() else _CAPITAL_NEGATIVE.search(question)
    if found := _EXCEPT.search(question) or (None if "true or" in question.lower() else shouted):
        yield blocks("N04", f"The lead-in asks for the wrong option (“{found[0]}”).")
    elif not question.endswith(".") and (found := _NEGATIVE.search(_SIDE_CLAUSE.sub("", question))):
        yield warns("N04", f"The lead-in has a negative (“{found[0]}”), which is easy to miss.")


def vignette_that_matters(parsed: ParsedItem) -> Iterator[Finding]:
    refers_to_case = re.search(r"\b(?:this|these|his|her|he|she)\b", parsed.lead_in, re.IGNORECASE)
    is_thin = len(parsed.case.split()) < _THINNEST_CASE
    if _PATIENT.search(parsed.case) and is_thin and not refers_to_case:
        yield warns("N05", "The case has no findings, and the question stands without it.")


def lean_stem(parsed: ParsedItem) -> Iterator[Finding]:
    if (length := len(parsed.item.stem.split())) > _LONGEST_STEM:
        yield warns("N06", f"The stem has {length} words. Cut it to {_LONGEST_STEM}.")
    if len(parsed.questions) > 1:
        yield warns("N06", "The stem puts more than one question.")
    stacked = len(_NEGATIVE.findall(parsed.lead_in)) > 1
    if stacked or _DOUBLE_NEGATIVE.search(parsed.item.stem):
        yield warns("N06", "The stem stacks one negative on another.")


CHECKS = (closed_lead_in, focused_lead_in, positive_lead_in, vignette_that_matters, lean_stem)
