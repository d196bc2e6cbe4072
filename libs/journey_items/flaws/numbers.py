"""N12 and N13: options that are numbers, or that have an order of their own."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from journey_contracts.appraisals import Finding
from journey_items.parsed_item import ParsedItem, normalized, options_named
from journey_items.rules import blocks, warns

Rank = tuple[float, ...]

_SERIES = (
    "zero one two three four five six seven eight nine ten eleven twelve",
    "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "0 i ii iii iv v vi vii viii ix x xi xii xiii",
    "never once twice",
    "january february march april may june july august september october november december",
)
_PLACES = {word: place for series in _SERIES for place, word in enumerate(series.split())}
_DECIMAL = r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+"
_VALUE = re.compile(
    rf"""
    (?P<minus> (?<! [\w%] ) (?<! \d \s ) - \s? )?
    (?: (?: (?P<whole> \d+ ) \s )?
        (?P<top> {_DECIMAL} ) \s? (?: / | : | \s in \s ) \s? (?P<bottom> {_DECIMAL} )
      | (?: (?P<factor> {_DECIMAL} ) \s? [x×*] \s? )? 10 \^ [({{]? (?P<power> -? \d\d? ) [)}}]?
      | (?P<root> √ \(? )? (?<! [^\W\d] - )
        (?P<plain> {_DECIMAL} ) (?: st | nd | rd | th )? (?! - [^\W\d] ) )
    | \b (?P<word> {"|".join(_PLACES)} ) \b
    """,
    re.VERBOSE,
)
_RAISED = re.compile("[⁰¹²³⁴-⁹⁻]+")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\s?\{([^{}]*)\}\s?\{([^{}]*)\}")
_APPROXIMATE = re.compile(r"\b(?:about|approximately|around|roughly|exactly|nearly)\b|[~$\\]")
_LIST_OF_NUMBERS = re.compile(r"(?:-?\d,? )+and -?\d(?: only)?")
_LONGEST_OPTION = 300


def consistent_numbers(parsed: ParsedItem) -> Iterator[Finding]:
    found = parsed.quantities
    for (place, first), (other_place, second) in combinations(found.items(), 2):
        if first.unit == second.unit and first.low < second.high and second.low < first.high:
            yield blocks("N12", f"{options_named([place, other_place])} overlap.")
            return
    if len({amount.unit for amount in found.values()}) > 1:
        yield warns("N12", "The numbers are in different units.")
    elif len({amount.is_range for amount in found.values()}) > 1:
        yield warns("N12", "Ranges are mixed with single values.")


def logical_order(parsed: ParsedItem) -> Iterator[Finding]:
    # Such options name statements or roots, and are no sizes.
    if parsed.options_where(_LIST_OF_NUMBERS.fullmatch):
        return
    found = parsed.quantities.values()
    if found and len({quantity.unit for quantity in found} - {""}) <= 1:
        ranks: list[Rank] = [(quantity.low, quantity.high) for quantity in found]
    else:
        ranks = _ranks(parsed.texts)
    if {1, -1} <= {(later > earlier) - (later < earlier) for earlier, later in pairwise(ranks)}:
        yield warns("N13", "The numbers or stages neither rise nor fall throughout. Sort them.")


def _ranks(texts: Sequence[str]) -> list[Rank]:
    """Of the options that differ in their numbers alone, if most do."""
    by_wording = defaultdict[str, list[Rank]](list)
    for text in texts:
        plain = _plain(text[:_LONGEST_OPTION])
        if values := tuple(map(_value, _VALUE.finditer(plain))):
            wording = re.sub(r"s\b|[\s.,()]", "", _VALUE.sub("#", plain))
            by_wording[wording].append(values)
    ranks = max(by_wording.values(), key=len, default=[])
    # Several numbers to an option, as in a set of results, have no one order.
    changing = sum(len(set(column)) > 1 for column in zip(*ranks, strict=False))
    return ranks if 2 * len(ranks) > len(texts) and changing == 1 else []


def _plain(text: str) -> str:
    text = _RAISED.sub(lambda raised: "^" + raised[0], text)
    text = unicodedata.normalize("NFKC", re.sub("(?<=\\d)(?=[¼-¾⅐-⅞])", " ", text))
    text = _LATEX_FRACTION.sub(r" \1/\2", text).translate(str.maketrans("−–⁄", "--/"))
    return normalized(_APPROXIMATE.sub("", text.lower()))


def _value(found: re.Match[str]) -> float:
    def number(name: str, otherwise: float) -> float:
        return float(found[name].replace(",", "")) if found[name] else otherwise

    if found["word"]:
        return _PLACES[found["word"]]
    if found["top"]:
        size = number("whole", 0) + number("top", 0) / (number("bottom", 1) or 1)
    elif found["power"]:
        size = number("factor", 1) * 10 ** number("power", 0)
    else:
        size = number("plain", 0) ** (0.5 if found["root"] else 1)
    return -size if found["minus"] else size


CHECKS = (consistent_numbers, logical_order)
