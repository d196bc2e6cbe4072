"""The statements that a full sentence makes."""

import re
from collections.abc import Iterator
from dataclasses import replace

from journey_terminology.prose import english
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.subjects import (
    has_main_verb,
    leading_name,
    opening,
    other_names,
    starts_with_verb,
)
from journey_text import definition_cues
from journey_text.sentences import without_asides

_CONNECTIVE = re.compile(
    r"""
    (?: however | thus | therefore | finally | first | second | third | next | similarly | overall
      | conversely | additionally | furthermore | moreover | importantly | specifically | normally
      | altogether | typically | generally | likewise | also | for \s (?: example | instance )
      | (?: in | by ) \s (?: turn | contrast | addition | general | short | summary | fact )
      | on \s the \s other \s hand ) , \s+
    | (?: remember | note ) \s that \s
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CONDITION = re.compile(
    r"(?:in|during|when|once|if|at|after|as|like|unlike|although|because|within)\s[^,]{3,90},\s+",
    re.IGNORECASE,
)
_NEXT_CLAUSE = re.compile(r";\s+|,\s+(?:whereas|while)\s+")
_PRONOUN = re.compile(r"(?P<pronoun>It|They)\s+(?P<predicate>.+)")
_GENUS_BEFORE = re.compile(r"\b[Aa]n?\s(?:[\w-]+\s){0,3}[\w-]+$")
_RELATIVE = re.compile(r"(?:,?\swhich|\sthat)\s(?P<predicate>.+)")
_IDENTIFYING = re.compile(r"(?P<role>The [^,]{8,}?) (?:is|are) the (?P<rest>.+)")
_APPOSITION = re.compile(r",\s(?P<phrase>an?\s.+)")


def sentence_statements(sentence: str, topic: Statement | None = None) -> list[Statement]:
    """`topic` is the statement just before, whose subject an opening "It" stands for."""
    text = without_asides(sentence)
    if connective := _CONNECTIVE.match(text):
        text = text[connective.end() :]
    found = list(_namings(text, sentence))
    found += _identification(text, sentence)
    if pronoun := _PRONOUN.match(text):
        if topic and topic.plural == (pronoun["pronoun"] == "They"):
            found += predication(topic.subject, pronoun["predicate"], sentence)
        return found
    condition = _CONDITION.match(text)
    clauses = _NEXT_CLAUSE.split(text[condition.end() :] if condition else text)
    for number, clause in enumerate(clauses):
        contextual = bool(condition) or number > 0
        found += (replace(stated, contextual=contextual) for stated in _clause(clause, sentence))
    return found


def predication(subject: str, predicate: str, quote: str) -> list[Statement]:
    """What a verb phrase says of a subject: what it is, or what it does."""
    # The verb is a surer sign of number than the ending of a Latin name.
    verb = predicate.partition(" ")[0]
    plural = verb == "are" or (verb != "is" and english.is_plural(subject))
    if not starts_with_verb(predicate) or definition_cues.IS_CALLED.match(f" {predicate}"):
        return []
    copula = definition_cues.COPULA.match(predicate)
    if copula and (not copula["bare"] or _is_noun_phrase(copula["phrase"], plural)):
        return [Statement(subject, Form.DEFINITION, copula["phrase"], quote, plural)]
    return [Statement(subject, Form.PREDICATE, predicate, quote, plural)]


def _clause(clause: str, quote: str) -> Iterator[Statement]:
    start = opening(clause)
    if start is None:
        return
    found = predication(start.subject, start.predicate, quote)
    if re.match(r"(?:an?|the)\s", start.aside):
        found += predication(start.subject, f"is {start.aside}", quote)
    elif start.aside.startswith("which "):
        found += predication(start.subject, start.aside.removeprefix("which "), quote)
    yield from (replace(statement, aliases=start.aliases) for statement in found)


def _is_noun_phrase(phrase: str, plural: bool) -> bool:
    """Tells "are small cells that ..." from "are small" and from "are released by ..."."""
    words = phrase.replace(",", "").split()
    if not words:
        return False
    if words[0] in english.ARTICLES:
        return True
    if english.is_adverb(words[0]) or english.is_participle(words[0]):
        return False
    run: list[str] = []
    for word in words:
        if word in english.FUNCTION_WORDS or (run and english.is_participle(word)):
            break
        run.append(word)
    if not run or not english.can_be_noun(run[-1]):
        return False
    return english.is_plural(run[-1]) if plural else run[-1].endswith(("ion", "ment", "sis"))


def _identification(text: str, quote: str) -> Iterator[Statement]:
    """From "The middle layer is the myocardium", where the term comes last."""
    parts = _IDENTIFYING.fullmatch(text)
    named = leading_name(parts["rest"]) if parts else None
    if parts is None or named is None:
        return
    name, aliases, rest = named
    if all(map(english.is_everyday, name.split())) or not (not rest or rest.startswith(",")):
        return
    plural = english.is_plural(name)
    yield Statement(name, Form.DEFINITION, parts["role"], quote, plural, aliases, contextual=True)
    if relative := _RELATIVE.match(rest):
        yield from predication(name, relative["predicate"], quote)


def _namings(text: str, quote: str) -> Iterator[Statement]:
    """From "... is called the lumen" and "an enzyme called renin, which ..."."""
    for naming in definition_cues.IS_CALLED.finditer(text):
        before = text[: naming.start()]
        named = leading_name(text[naming.end() :])
        renaming = "also" in naming[0] or naming[0].startswith(",")
        if named is None or renaming or before.count("(") > before.count(")"):
            continue
        name, aliases, rest = named
        aliases += other_names(rest.removeprefix(",").strip().split(",")[0])
        coined = Statement(
            name, Form.DEFINITION, before, quote, english.is_plural(name), aliases, coined=True
        )
        if naming["verb"]:
            # Anything after the name may qualify it: "... is called angina when it is brief".
            finished = not rest or rest.startswith((",", ";", " or "))
            framed = bool(_CONDITION.match(before)) or has_main_verb(before)
            yield replace(coined, contextual=framed or not finished)
        elif (relative := _RELATIVE.match(rest)) and starts_with_verb(relative["predicate"]):
            for statement in predication(name, relative["predicate"], quote):
                # If the sentence's own verb is still to come, the clause's end is uncertain.
                open_ended = not has_main_verb(before)
                yield replace(statement, aliases=aliases, coined=True, contextual=open_ended)
        elif apposition := _APPOSITION.match(rest):
            yield replace(coined, body=apposition["phrase"], contextual=not has_main_verb(before))
        else:
            genus = _GENUS_BEFORE.search(before)
            yield replace(coined, body=genus[0] if genus else before, contextual=True)
