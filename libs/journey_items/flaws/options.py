"""N01, N07 to N11, N14, N15 and N22: the options, each alone and beside the others."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from journey_contracts.appraisals import Finding
from journey_contracts.items import LETTERS
from journey_items.parsed_item import ParsedItem, normalized, options_named, words
from journey_items.quantities import quantity
from journey_items.rules import FEWEST_OPTIONS, blocks, too_few_options, warns
from journey_terminology.kinds import Kind
from journey_terminology.prose import english
from journey_terminology.prose.subjects import without_article
from journey_terminology.vocabulary_store import Term

_LONGEST_OPTION = 25
_MOST_SHARED_WORDS = 3

_EXHIBIT = re.compile(
    r"""
    \b (?: (?: is | are ) \s (?: \w+ \s )? (?: shown | pictured | displayed ) (?! \s to \b )
         (?! (?: \s below | \s here )? \s? [:.]? \s* \n )
       | (?: figure | exhibit | image | picture | table | graph ) \s (?-i: [A-Z] | \d ) \b
       | (?: in | see | on ) \s the \s (?: \w+ \s )?
         (?: figure | exhibit | image | picture | photograph | photomicrograph | diagram ) \b )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_THE_OTHERS = r"""
    (?: \s of )? (?: \s (?: the | these | those ) )?
    (?: \s (?: above | other | previous | listed ) )?
    (?: \s (?: above | below | them | these | options? | answers? | choices? | statements?
             | responses? | foregoing ) )
"""
_NONE_OF_THEM = re.compile(
    rf"(?: none | neither ) (?: {_THE_OTHERS} \b .* | \s (?: is | are ) \s (?: correct | true ) )?",
    re.VERBOSE,
)
_ALL_OF_THEM = re.compile(
    rf"""(?: all | any | both | each ) (?: \s (?: three | four ) )?
    (?: {_THE_OTHERS} \b .* | \s (?: is | are ) \s (?: correct | true ) ) | all""",
    re.VERBOSE,
)
_MARK = re.compile(r"[a-h]|[ivx]{1,4}|\d")
_JOINING = english.word_set("""
    and or nor both neither either only but not are is true false correct options option answers
    statements statement
""")
_VAGUE = re.compile(
    r"""
    \b (?<! \b most \s ) (?<! \b more \s ) (?<! \b less \s ) (?<! \b as \s )
    (?: usually | often | frequently | rarely | sometimes | occasionally | seldom | commonly
      | generally | typically | infrequently ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ABSOLUTE = re.compile(r"\b(?:always|never|invariably|absolutely)\b", re.IGNORECASE)
# These also have sober uses, so they count only where they set a distractor apart from the key.
_SWEEPING = re.compile(
    r"""
    \b (?: totally | entirely | exclusively | solely | impossible | everyone | everything | nobody
         | nothing | no \s one
         | every (?! \s (?: \d | other | day | week | month | year | hour | morning | night | two
                          | three | four | five | six | eight | ten ) )
         | (?-i: [Aa]ll ) (?! - | \s trans | \s (?: of \s )? (?: the \s )? four )
         | (?<! - ) only (?= \s \w ) ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_SWEEP = 15
_PRONOUNS = english.word_set("it he she they we there")
_COMMANDS = english.word_set("order give start obtain prescribe administer perform refer begin")
# Of these kinds, what lies below a term in the vocabulary is a sort of it and not a part of it.
_SORTED = {Kind.DRUG, Kind.DRUG_CLASS}


def complete_structure(parsed: ParsedItem) -> Iterator[Finding]:
    item = parsed.item
    if not item.stem:
        yield blocks("N01", "It has no stem.")
    if len(item.options) < FEWEST_OPTIONS:
        yield too_few_options(len(item.options))
    if len(item.keyed) != 1:
        yield blocks("N01", f"It has {len(item.keyed) or 'no'} keys, and needs exactly one.")
    shown = [
        (normalized(option.text), *(image.id for image in option.images)) for option in item.options
    ]
    if empty := options_named(place for place, option in enumerate(shown) if option == ("",)):
        yield blocks("N01", f"{empty}: empty.")
    for repeated, count in Counter(shown).items():
        if count > 1 and repeated != ("",):
            places = (place for place, option in enumerate(shown) if option == repeated)
            yield blocks("N01", f"{options_named(places)} are the same.")
    if not item.exhibits and (found := _EXHIBIT.search(item.stem)):
        yield warns("N01", f"The stem points to an exhibit (“{found[0]}”), and none is attached.")


def is_catch_all(text: str) -> bool:
    plain = " ".join(words(text))
    return bool(_NONE_OF_THEM.fullmatch(plain) or _ALL_OF_THEM.fullmatch(plain))


def no_catch_all(parsed: ParsedItem) -> Iterator[Finding]:
    if which := parsed.options_where(lambda text: _NONE_OF_THEM.fullmatch(" ".join(words(text)))):
        yield blocks("N07", f"{which}: rejecting the others shows no knowledge of the answer.")
    # ALL is a leukaemia.
    if which := parsed.options_where(
        lambda text: text != "ALL" and _ALL_OF_THEM.fullmatch(" ".join(words(text)))
    ):
        yield blocks("N08", f"{which}: knowing two of the others is enough to settle it.")


def no_combinations(parsed: ParsedItem) -> Iterator[Finding]:
    if which := parsed.options_where(lambda text: _combines(text, parsed)):
        yield blocks("N09", f"{which}: a combination of other options or of numbered statements.")
    elif _recombines_the_others(parsed):
        yield warns("N09", "One option joins two of the others.")


def _combines(text: str, parsed: ParsedItem) -> bool:
    tokens = words(text)
    marks = [word for word in tokens if _MARK.fullmatch(word)]
    if len(marks) < 2 or not _JOINING.issuperset(set(tokens) - set(marks)):
        return False
    is_arithmetic = re.search(r"\d[./:–-]\d|[%+=<>]", text)
    if is_arithmetic or not re.search(r"[,&]|\b(?:and|n?or)\b", text, re.IGNORECASE):
        return False
    if all(_is_listed(mark, parsed.item.stem) for mark in marks):
        return True
    if not all(mark.upper() in LETTERS[: len(parsed.texts)] for mark in marks):
        has_numerals = "i" in words(" ".join(parsed.texts))
        return has_numerals and not {"only", "true", "correct"}.isdisjoint(tokens)
    # Where letters are themselves the answers, as blood groups are, they point to no option.
    return not any(len(other) == 1 and other.isalpha() for other in parsed.texts) and not all(
        _JOINING.issuperset(word for word in words(other) if len(word) > 1)
        for other in parsed.texts
    )


def _is_listed(mark: str, stem: str) -> bool:
    return bool(re.search(rf"(?:^|[\s(]){mark}[.):](?!\d)", stem, re.IGNORECASE))


def _recombines_the_others(parsed: ParsedItem) -> bool:
    singles = {normalized(text) for text in parsed.texts}
    for text in singles:
        parts = re.split(r",? and |, ", text.removeprefix("both "))
        if len(parts) > 1 and singles.issuperset(parts):
            return True
    return False


def short_options(parsed: ParsedItem) -> Iterator[Finding]:
    if which := parsed.options_where(lambda text: len(text.split()) > _LONGEST_OPTION):
        yield warns("N10", f"{which}: over {_LONGEST_OPTION} words.")
    columns = zip(*(normalized(text).split() for text in parsed.texts), strict=False)
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    if len(shared) > _MOST_SHARED_WORDS and len(parsed.texts) > 1:
        yield warns("N10", f"Every option opens “{' '.join(shared)}”. Move that into the stem.")


def options_of_one_kind(parsed: ParsedItem) -> Iterator[Finding]:
    forms = {_form(text) for text in parsed.texts if text and not is_catch_all(text)}
    if "names" in forms and forms & {"numbers", "sentences"}:
        yield warns("N11", f"The options mix {' and '.join(sorted(forms))}.")


def _form(text: str) -> str:
    tokens = words(text)
    if quantity(text):
        return "numbers"
    if len(tokens) > 2 and (tokens[0] in _PRONOUNS or english.AUXILIARIES & set(tokens[1:4])):
        return "sentences"
    is_name = 0 < len(tokens) < 3 and text.replace(" ", "").isalpha() and tokens[0] != "no"
    return "names" if is_name and tokens[0] not in _COMMANDS else "phrases"


def no_vague_words(parsed: ParsedItem) -> Iterator[Finding]:
    # A word that every option has decides nothing.
    used = [{word.lower() for word in _VAGUE.findall(text)} for text in parsed.texts]
    places = (place for place, vague in enumerate(used) if vague - set.intersection(*used))
    if which := options_named(places):
        yield warns("N14", f"{which}: readers differ on {_quoted(_VAGUE, parsed.texts)}.")
    elif parsed.is_true_or_false and _VAGUE.search(parsed.item.stem):
        # The statement to be judged stands in for the options.
        yield warns("N14", f"Readers differ on {_quoted(_VAGUE, [parsed.item.stem])}.")


def no_absolute_words(parsed: ParsedItem) -> Iterator[Finding]:
    def sweeps(text: str) -> bool:
        is_plain = len(text.split()) <= _LONGEST_SWEEP and not is_catch_all(text)
        return is_plain and bool(_SWEEPING.search(text)) and not _combines(text, parsed)

    if which := parsed.options_where(_ABSOLUTE.search):
        yield warns("N15", f"{which}: {_quoted(_ABSOLUTE, parsed.texts)} marks it as wrong.")
    elif not _SWEEPING.search(parsed.key) and (which := parsed.options_where(sweeps)):
        quoted = _quoted(_SWEEPING, list(filter(sweeps, parsed.texts)))
        yield warns("N15", f"{which}: {quoted} marks it as wrong.")


def _quoted(pattern: re.Pattern[str], texts: list[str]) -> str:
    found = dict.fromkeys(hit[0].lower() for text in texts for hit in pattern.finditer(text))
    return " or ".join(f"“{word}”" for word in found)


def one_best_answer(parsed: ParsedItem) -> Iterator[Finding]:
    if not parsed.key or (key := _term(parsed.key, parsed)) is None:
        return
    for place, text in enumerate(parsed.texts):
        if normalized(text) == normalized(parsed.key) or (other := _term(text, parsed)) is None:
            continue
        which = options_named([place])
        if other == key:
            yield blocks("N22", f"{which} is another name for the key.")
        elif _is_a_sort_of(key, other, parsed) or _is_a_sort_of(other, key, parsed):
            yield blocks("N22", f"{which} and the key: one is a class that has the other.")


def _term(text: str, parsed: ParsedItem) -> Term | None:
    name = without_article(text).rstrip(".")
    term = parsed.vocabulary.find(name) if 0 < len(name.split()) <= 6 else None
    return term if term and parsed.vocabulary.is_firm(name, term) else None


def _is_a_sort_of(narrow: Term, broad: Term, parsed: ParsedItem) -> bool:
    is_class = narrow.kind in _SORTED and broad.kind is Kind.DRUG_CLASS
    return is_class and broad.id in parsed.vocabulary.ancestors(narrow.id)


CHECKS = (
    *(complete_structure, no_catch_all, no_combinations, short_options, options_of_one_kind),
    *(no_vague_words, no_absolute_words, one_best_answer),
)
