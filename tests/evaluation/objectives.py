"""Objectives against their authors' lists, and Bloom levels against people's labels."""

import csv
import re

from more_itertools import chunked

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk, DocumentKind
from journey_extract.syllabi.findings import wording
from journey_extract.syllabi.reader import read_syllabus
from journey_terminology.bloom.levels import UNDERSTAND, bloom_level
from journey_terminology.bloom.verbs import verb
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import share
from tests.shared_data import shared_file

LEVELS = ("remember", "understand", "apply", "analyze", "evaluate", "create")


def figures():
    for kind in (DocumentKind.LECTURE, DocumentKind.TEXTBOOK):
        yield from objectives(kind)
    yield from bullets()
    yield from bloom()


def objectives(kind):
    """An objective counts only if every word of it is the authors' own."""
    right = listed = found = 0
    for chapter in chapters():
        wanted = {wording(text) for section in chapter.sections for text in section["objectives"]}
        read = [wording(each.text) for each in read_syllabus(chapter.chunks(kind), kind).objectives]
        right += len(wanted & set(read))
        listed += len(wanted)
        found += len(read)
    yield share(f"Authors' objectives found, cut as a {kind}", right, listed, 0.98)
    yield share(f"Objectives found that are the authors', cut as a {kind}", right, found, 0.95)


def halves():
    """Those with even ids, whose errors were read, and those with odd ids."""
    with shared_file("items/bloom/objectives.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [[row for row in rows if int(row["id"][-1]) % 2 == rest] for rest in (0, 1)]


def bullets():
    """Real objectives of any wording, six to a slide, with no bullet marks."""
    for title, rows in zip(("even ids", "odd ids, held out"), halves(), strict=True):
        texts = [" ".join(row["objective"].split()) for row in rows]
        kept = sum(map(kept_on_a_slide, chunked(texts, 6)))
        yield share(f"Bullets kept as objectives: {title}", kept, len(texts), 0.98)


def kept_on_a_slide(texts):
    """A bullet is kept if an objective comes from its line, and has not swallowed the next."""
    place = {"heading": "Learning objectives", "slide": 1}
    slide = Chunk(id=derived_id(0), position=0, text="\n".join(texts), tokens=1, **place)
    found = read_syllabus([slide], DocumentKind.LECTURE).objectives
    quotes = {objective.quote for objective in found}
    return sum(text[:1000] in quotes for text in texts)


def bloom():
    even, odd = halves()
    rows = even + odd
    yield agreement("Bloom level agrees with a label", bloom_level, rows, 0.78)
    yield agreement("  on even ids, whose errors were read", bloom_level, even)
    yield agreement("  on odd ids, which were not", bloom_level, odd)
    yield agreement("  by the first verb alone, with the same lexicon", first_verb_level, rows)


def agreement(title, level_of, rows, at_least=None):
    agreed = sum(row[LEVELS[level_of(row["objective"]) - 1]] == "1" for row in rows)
    return share(title, agreed, len(rows), at_least)


def first_verb_level(objective):
    verbs = filter(None, map(verb, re.findall(r"[a-z]+", objective.lower())))
    return next((each.level for each in verbs), UNDERSTAND)
