"""Objectives against their authors' lists, and Bloom levels against people's labels."""

import csv
import re

from journey_contracts.documents import DocumentKind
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


def bloom():
    with shared_file("items/bloom/objectives.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    even = [row for row in rows if int(row["id"][-1]) % 2 == 0]
    odd = [row for row in rows if int(row["id"][-1]) % 2 == 1]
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
