"""How often a link that is preselected for a person is right.

The limits were chosen on the first half of each set. The second half was not looked at.
"""

import asyncio
import json
from contextlib import closing
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import docx
import numpy

from journey_contracts.base import derived_id
from journey_contracts.courses import ItemGist, Objective
from journey_contracts.documents import DocumentKind
from journey_curriculum.settings import CurriculumSettings
from journey_curriculum.suggestions.ilo_ranking import fitting_ilos, rank_ilos
from journey_curriculum.suggestions.objective_concepts import find_concepts
from journey_curriculum.teaching.schemas import KnownConcept
from journey_extract.reading.builtin.reader import read_chunks
from journey_extract.syllabi.reader import read_syllabus
from journey_ingest.chunks.stable_ids import ids_for_new_file
from journey_ingest.parsing.reader import read_file
from journey_item_bank.formats.detection import read_items
from journey_items.alignment import align
from journey_runtime.terminal import note
from journey_terminology.bloom.levels import bloom_level
from journey_terminology.names import fold
from journey_terminology.starter import starter_vocabulary
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import share
from tests.evaluation.mapping import Embedder, courses
from tests.shared_data import shared_file

# Model-labelled before any score was seen: for each question of the course's two exams, the places
# of the objectives that it tests, counted through the handouts and then the deck.
_TESTED = """
    0,1 1,7,11,12 0,2 1,6 42 4,48 8,11,12 11 17 19,20 19,21,22 42,43 48 34,48,52 25,30,52,53 35 36
    37,41 28,29 26,27,28 31 24,34,52 26 24,25,34 2,12 13,14 7,8,10 42
    2,43 8,11 51 34,48 35 37,41
"""
_ADDRESSING = CurriculumSettings.model_fields["addressing_cosine"].default


class Taught(NamedTuple):
    objectives: list[str]
    concepts: list[KnownConcept]


class Question(NamedTuple):
    gist: ItemGist
    right: set[int]
    """The places of the objectives that it tests."""


def _concepts(chunks):
    with closing(starter_vocabulary(note)) as vocabulary:
        proposals = sorted(read_chunks(chunks, vocabulary), key=lambda found: found.confidence)
    best = {proposal.term or fold(proposal.name): proposal for proposal in proposals}
    return [
        KnownConcept(id=derived_id(key), name=proposal.name, aliases=proposal.aliases)
        for key, proposal in best.items()
    ]


def _chunks(path, kind=DocumentKind.LECTURE):
    return ids_for_new_file(derived_id(path.name), read_file(path, path.name, kind).chunks)


def _objectives(chunks):
    return [stated.text for stated in read_syllabus(chunks, DocumentKind.LECTURE).objectives]


@cache
def real_course():
    folder = shared_file("course")
    files = [*sorted(folder.glob("*.pdf")), folder / "adrenals-and-growth.pptx"]
    documents = [_chunks(path) for path in files]
    concepts = {concept.id: concept for chunks in documents for concept in _concepts(chunks)}
    taught = Taught(
        [text for chunks in documents for text in _objectives(chunks)], [*concepts.values()]
    )
    gists = [*_exam(folder / "exam.docx"), *_exam(folder / "final-exam.docx")]
    labels = [{*map(int, places.split(","))} for places in _TESTED.split()]
    return taught, [Question(*pair) for pair in zip(gists, labels, strict=True)]


def _exam(path):
    """Its keys are in bold, which no import takes for a key."""
    paragraphs = docx.Document(path).paragraphs
    bold = (it.text.split() for it in paragraphs if any(r.bold and r.text.strip() for r in it.runs))
    for entry in read_items(path.read_bytes()).entries:
        options = [option.text.split() for option in entry.item.options]
        yield ItemGist(stem=entry.item.stem, key=" ".join(next(it for it in bold if it in options)))


def chapter_course(chapter):
    """A question tests the objectives of its own section, by its authors' key."""
    objectives, questions = [], []
    for section in chapter.sections:
        if section["title"] == "Introduction":
            continue
        own = set(range(len(objectives), len(objectives) + len(section["objectives"])))
        objectives += section["objectives"]
        for asked in section["questions"]:
            if asked["kind"] == "multiple-choice" and asked.get("answer"):
                key = asked["options"][ord(asked["answer"]) - ord("A")]
                questions.append(Question(ItemGist(stem=asked["stem"], key=key), own))
    return objectives, questions


def vignettes():
    lines = shared_file("items/medqa/items.jsonl").read_text("utf-8").splitlines()
    return [ItemGist(stem=row["question"], key=row["answer"]) for row in map(json.loads, lines)]


async def aligned(taught, gists, embed):
    """Each question's alignment. An objective's id is made from its place."""
    tags = await find_concepts(taught.objectives, taught.concepts, embed, _ADDRESSING)
    unset = dict.fromkeys(("code", "session", "week", "bloom"))
    objectives = [
        Objective(id=derived_id(at), text=text, concepts=[it.target for it in tags[text]], **unset)
        for at, text in enumerate(taught.objectives)
    ]
    return await align(gists, objectives, taught.concepts, embed)


async def _fitting_places(taught, questions, embed):
    """For each question, the objectives that would be preselected had it been written for them."""
    pairs = list(product(range(len(questions)), range(len(taught.objectives))))
    gists = [
        questions[number].gist.model_copy(update={"objective": derived_id(place), "concepts": ()})
        for number, place in pairs
    ]
    places = [set() for _ in questions]
    for (number, place), alignment in zip(pairs, await aligned(taught, gists, embed), strict=True):
        if alignment.objectives[0].fits:
            places[number].add(place)
    return places


async def _questions(title, sets, embed):
    rightly = []
    wrongly = []
    for taught, questions in sets:
        fitting = await _fitting_places(taught, questions, embed)
        for question, places in zip(questions, fitting, strict=True):
            rightly.append(bool(places & question.right))
            wrongly.append(bool(places - question.right))
    return [
        share(f"{title}: a right objective would pass", sum(rightly), len(rightly)),
        share("  a wrong one would", sum(wrongly), len(wrongly)),
    ]


def _preselected(title, outcomes):
    chosen = [is_right for fits, is_right in outcomes if fits]
    return [
        share(f"{title}: preselected", len(chosen), len(outcomes)),
        share("  and right", sum(chosen), len(chosen) or 1),
    ]


async def preselected_ilos(objectives, ilos, embed):
    """For each objective, the place of its first ILO, and whether that is preselected."""
    shares = await rank_ilos(objectives, [bloom_level(it) for it in objectives], ilos, embed)
    first = shares.argmax(axis=1)
    fits = await fitting_ilos(objectives, ilos, embed)
    return list(zip(first, fits[numpy.arange(len(first)), first], strict=True))


async def _ilos(half, embed):
    own = [
        (fits, first == right)
        for course in half
        for right, (first, fits) in zip(
            course.right, await preselected_ilos(course.objectives, course.ilos, embed), strict=True
        )
    ]
    foreign = [
        fits
        for course, other in permutations(half, 2)
        for _, fits in await preselected_ilos(course.objectives, other.ilos, embed)
    ]
    wrongly = share(
        "Objectives under another chapter's ILOs: preselected", sum(foreign), len(foreign)
    )
    return [*_preselected("Objectives under their chapter's ILOs", own), wrongly]


def figures():
    return asyncio.run(_figures(Embedder()))


async def _figures(embed):
    taught, questions = real_course()
    books = []
    for chapter in chapters()[1::2]:
        objectives, asked = chapter_course(chapter)
        if asked:
            books.append((Taught(objectives, _concepts(chapter.chunks())), asked))
    cases = [Question(gist, set()) for gist in vignettes()[1::2]]
    strays = await _fitting_places(taught, cases, embed)
    return [
        *await _questions("A real course's exam questions", [(taught, questions[1::2])], embed),
        *await _questions("Chapters' questions", books, embed),
        share(
            "USMLE vignettes on any subject, in that course: an objective would pass",
            sum(map(bool, strays)),
            len(cases),
        ),
        *await _ilos(courses(lambda section: section["objectives"])[1::2], embed),
    ]
