"""The statements of slides, where a label or the title stands in for the subject."""

import re
from dataclasses import replace

from journey_terminology.prose import english
from journey_terminology.prose.clauses import predication
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.subjects import has_main_verb, starts_with_verb, whole_name
from journey_text.sentences import without_asides

_LABELLED = re.compile(r"(?P<label>[^:=—]{2,80}?)(?::\s+|\s[=–-]\s|\s?—\s?)(?P<rest>\S.*)")
_FACET = re.compile(
    r"""
    (?: (?: main | key | major | common | clinical | adverse | side | drug | primary ) [\s-] )*
    (?: mechanisms? (?: \s of \s action )? | moa | actions? | functions? | roles? | definition
      | description | meaning | effects? | causes? | features? | findings? | signs? | symptoms?
      | uses? | indications? | contraindications? | interactions? | treatment | management
      | diagnosis | examples? | class | site (?: \s of \s \w+ )? | source | location | target
      | toxicity | pathophysiology | pathogenesis | presentation | overview | notes? | dos(?:e|ing)
      | cautions? | monitoring | complications? | a?etiology | labs? | structure | summary )
    """,
    re.VERBOSE | re.IGNORECASE,
)
TITLE_NUMBER = re.compile(r"^(?:(?:chapter|lecture|part|unit)\s+)?\d[\d.]*:?\s+", re.IGNORECASE)


def is_facet(label: str) -> bool:
    """True of "Mechanism" and "Adverse effects", which name a side of a subject."""
    return bool(_FACET.fullmatch(label.strip()))


def title_subject(heading: str) -> tuple[str, str]:
    """The phrase that the innermost title is about, and the facet of it that the title names."""
    facet = ""
    for title in reversed(heading.split(" > ")):
        title = TITLE_NUMBER.sub("", title.strip())
        if is_facet(title):
            facet = facet or title
            continue
        labelled = _LABELLED.fullmatch(title)
        if labelled and is_facet(labelled["rest"]):
            return labelled["label"], labelled["rest"]
        return title, facet
    return "", facet


def labelled(line: str) -> tuple[str, str] | None:
    """Splits "Furosemide: blocks NKCC2" into its label and the rest."""
    parts = _LABELLED.fullmatch(line)
    if parts and (is_facet(parts["label"]) or whole_name(parts["label"])):
        return parts["label"].strip(), parts["rest"]
    return None


def fragment_statements(label: str, fragment: str, quote: str, facet: str = "") -> list[Statement]:
    """What a fragment says of the subject that the label names."""
    named = whole_name(label)
    text = without_asides(fragment)
    if named is None or len(text.split()) < 2:
        return []
    subject, aliases = named
    plural = english.is_plural(subject)
    text = uncapitalised(text)
    if predicate := as_predicate(text, plural):
        found = predication(subject, predicate, quote)
    elif has_main_verb(text):
        # A whole sentence under the label is about it, but doesn't describe it.
        found = [Statement(subject, Form.NOTE, text, quote, plural, contextual=True)]
    elif text.split()[0] in english.ARTICLES or facet.lower() == "definition":
        found = [Statement(subject, Form.DEFINITION, text, quote, plural)]
    else:
        found = [Statement(subject, Form.NOTE, text, quote, plural)]
    return [replace(statement, aliases=aliases, facet=facet) for statement in found]


def as_predicate(fragment: str, plural: bool) -> str | None:
    """The fragment as a verb phrase, if it is one or lacks only its "is"."""
    first, second, *_ = [*fragment.lower().split(), "", ""]
    if starts_with_verb(fragment, plural):
        return _with_last_and(fragment, plural)
    if english.is_participle(first) and second in english.PREPOSITIONS:
        return _with_last_and(f"{'are' if plural else 'is'} {fragment}", plural)
    return None


def agreeing(fragment: str, plural: bool) -> str:
    """A cell that several rows share has its verbs in one number, whatever their subjects'."""
    if starts_with_verb(fragment, plural) or not starts_with_verb(fragment, not plural):
        return fragment
    parts = re.split(r"((?:,| and) )", fragment)
    for number, part in enumerate(parts):
        verb, _, rest = part.partition(" ")
        if english.is_present_verb(verb, not plural) and starts_with_verb(part, not plural):
            parts[number] = f"{english.in_other_number(verb.lower())} {rest}"
    return "".join(parts)


def _with_last_and(predicate: str, plural: bool) -> str:
    """Slides join verbs with a bare comma: "binds iron, starves bacteria"."""
    start, comma, last = predicate.rpartition(", ")
    if comma and starts_with_verb(last, plural):
        later = last.split(" and ")[1:]
        if not any(starts_with_verb(part, plural) for part in later):
            return f"{start} and {last}"
    return predicate


def uncapitalised(text: str) -> str:
    """Lowers an opening capital, unless the word may be a proper name or an abbreviation."""
    first = text.split()[0].rstrip(",")
    ordinary = english.is_everyday(first.split("-")[0]) or english.verb_base(first)
    if first == "A" or (ordinary and first[1:].islower()):
        return text[0].lower() + text[1:]
    return text
