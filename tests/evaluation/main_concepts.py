"""A lecture's main concepts, as `journey extract preview` lists them, against its main ideas."""

import csv
from pathlib import Path

from more_itertools import map_reduce

from journey_contracts.base import derived_id
from journey_contracts.documents import DocumentKind
from journey_extract.cli.preview import concepts_of
from journey_extract.reading.builtin.reader import read_chunks
from journey_ingest.chunks.stable_ids import ids_for_new_file
from journey_ingest.parsing.reader import read_file
from journey_terminology.starter import starter_vocabulary
from tests.evaluation.chapters import chapters
from tests.evaluation.concepts import names_of, plain
from tests.evaluation.figures import Figure, share
from tests.shared_data import shared_file

LABELS = Path(__file__).parent / "labels"
TARGET = 0.9


def figures():
    yield from figures_of("development")
    yield from figures_of("held_out", TARGET)


def figures_of(half, target=None):
    with (LABELS / half / "main_ideas.tsv").open(encoding="utf-8") as file:
        lectures = map_reduce(csv.DictReader(file, delimiter="\t"), lambda row: row["file"])
    among_main = 0
    among_all = 0
    sizes = []
    for name, ideas in lectures.items():
        concepts = lecture_concepts(lecture_chunks(name))
        main = [concept for concept in concepts if concept.is_main]
        among_main += sum(is_named(idea, main) for idea in ideas)
        among_all += sum(is_named(idea, concepts) for idea in ideas)
        sizes.append(len(main))
    total = sum(map(len, lectures.values()))
    title = f"Main ideas among a lecture's main concepts ({half.replace('_', ' ')})"
    yield share(title, among_main, total, target)
    yield share("  among its main concepts or its mentions", among_all, total)
    yield Figure(
        f"  main concepts in each of {len(sizes)} lectures", f"{min(sizes)} to {max(sizes)}"
    )


def lecture_chunks(name):
    """A name such as `chapter.md#19.2` is one section of a chapter, which stands for a lecture."""
    file, _, number = name.partition("#")
    path = shared_file(file)
    if number:
        [chapter] = [chapter for chapter in chapters() if chapter.name == path.stem]
        return chapter.section(number).chunks()
    parsed = read_file(path, path.name, DocumentKind.LECTURE)
    return ids_for_new_file(derived_id(path.name), parsed.chunks)


def lecture_concepts(chunks):
    vocabulary = starter_vocabulary(print)
    return concepts_of(read_chunks(chunks, vocabulary), chunks, DocumentKind.LECTURE, vocabulary)


def is_named(idea, concepts):
    """A name must equal one of the idea's wordings. A part of one does not count."""
    wordings = {plain(wording) for wording in (idea["idea"], *idea["also"].split("|"))}
    return any(wordings & names_of(concept) for concept in concepts)
