"""Concepts, as `journey extract preview` lists them, against the authors' glossaries."""

import re
from functools import cache
from typing import NamedTuple

from journey_contracts.documents import DocumentKind
from journey_extract.cli.preview import concepts_of
from journey_extract.reading.builtin.reader import read_chunks
from journey_terminology.starter import starter_vocabulary
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import Figure, share

MOST_PER_THOUSAND_WORDS = 30


class Reading(NamedTuple):
    words: int
    glossary: list[str]
    concepts: tuple

    def found(self):
        names = set().union(*map(names_of, self.concepts))
        return [term for term in self.glossary if spellings(term) & names]

    def is_key_term(self, concept):
        return any(spellings(term) & names_of(concept) for term in self.glossary)


def figures():
    readings = [reading(number) for number in range(len(chapters()))]
    yield recall("Glossary terms found", readings, 0.75)
    yield recall("  in the first chapter of each book, whose misses were read", readings[::2])
    yield recall("  in the second, whose misses were not", readings[1::2])
    each = [1000 * len(one.concepts) / one.words for one in readings]
    whole = 1000 * sum(len(one.concepts) for one in readings) / sum(one.words for one in readings)
    yield Figure(
        "Concepts per 1,000 words",
        f"{whole:.1f} (chapters: {min(each):.1f} to {max(each):.1f})",
        f"at most {MOST_PER_THOUSAND_WORDS}",
        max(each) <= MOST_PER_THOUSAND_WORDS,
    )
    for title, is_main in (("main concepts", True), ("mentions", False)):
        are_key = [
            one.is_key_term(concept)
            for one in readings
            for concept in one.concepts
            if concept.is_main == is_main
        ]
        yield share(f"Glossary terms among the {title}", sum(are_key), len(are_key))


@cache
def reading(number):
    chapter = chapters()[number]
    glossary = [entry["term"] for section in chapter.sections for entry in section["glossary"]]
    chunks = chapter.chunks()
    vocabulary = starter_vocabulary(print)
    concepts = concepts_of(
        read_chunks(chunks, vocabulary), chunks, DocumentKind.TEXTBOOK, vocabulary
    )
    return Reading(len(chapter.text.split()), glossary, concepts)


def recall(title, readings, at_least=None):
    found = sum(len(one.found()) for one in readings)
    return share(title, found, sum(len(one.glossary) for one in readings), at_least)


def names_of(concept):
    return {plain(name) for name in (concept.name, *concept.aliases)}


def spellings(term):
    """With and without what stands in brackets. A part of a term never counts for the whole."""
    return {plain(term), plain(re.sub(r"\(.*?\)", " ", term))}


def plain(name):
    """Only case, punctuation and a plural's s are forgiven, and not by the product's own rules."""
    return " ".join(word.removesuffix("s") for word in re.findall(r"\w+", name.lower()))
