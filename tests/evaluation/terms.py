"""Grounding lecture terms with the starter vocabulary alone, each with a sentence of context."""

import asyncio
import csv
from collections import Counter
from pathlib import Path

from journey_lod_enricher.lookup.grounding import ground
from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.sources.starter import Starter
from journey_terminology.starter import starter_vocabulary
from tests.evaluation.figures import Figure
from tests.shared_data import shared_file


def figures():
    with shared_file("vocabulary/lecture-terms.tsv").open(encoding="utf-8") as file:
        key = {row["term"]: row["candidates"] for row in csv.DictReader(file, delimiter="\t")}
    lecture = [(term, said, [*ids, key[term]][0]) for term, said, *ids in _rows("lecture_contexts")]
    assert {term for term, *_ in lecture} == key.keys()
    tally = _tally(lecture)
    right = tally["right"]
    yield Figure("Lecture terms grounded rightly", f"{right} of {len(key)}", "56", right >= 56)
    for status, most in (("verified", 0), ("inferred", 1)):
        wrong = tally[status]
        yield Figure(f"  {status} wrongly", str(wrong), f"at most {most}", wrong <= most)
    further = [(term, said, "".join(ids)) for term, said, _, *ids in _rows("further_terms")]
    tally = _tally(further)
    yield Figure("Further terms grounded rightly", f"{tally['right']} of {len(further)}")
    yield Figure("  verified, inferred wrongly", f"{tally['verified']}, {tally['inferred']}")
    yield Figure("  ambiguous, unmappable", f"{tally['ambiguous']}, {tally['unmappable']}")


def _rows(name):
    lines = Path(__file__).with_name(f"{name}.tsv").read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def _tally(cases):
    terminology, tally = Terminology(Starter(starter_vocabulary())), Counter()
    for term, context, ids in cases:
        found = asyncio.run(ground(terminology, term, context=context))
        tally["right" if found.term and found.term.id in ids.split("|") else found.status] += 1
    return tally
