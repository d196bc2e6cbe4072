"""What a file would give if it were uploaded, with no stack."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from uuid import UUID

import numpy
from more_itertools import map_reduce

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType
from journey_contracts.documents import Chunk, DocumentKind
from journey_contracts.syllabi import StatedSession, Syllabus
from journey_extract.cli.inputs import patient_llm, read_parsed
from journey_extract.concepts.concept_ids import concept_id
from journey_extract.main_concepts.ranking import Ranking
from journey_extract.main_concepts.standing import ranked_confidence
from journey_extract.reading.llm.prompt import CourseContext
from journey_extract.reading.proposal import GroupReading, Proposal
from journey_extract.reading.readers import choose_reader
from journey_extract.settings import ExtractSettings
from journey_extract.syllabi.reader import read_syllabus
from journey_llm.client import open_llm
from journey_runtime.settings import Settings, load_settings
from journey_runtime.terminal import note, print_json, print_table, progress_bars
from journey_school.vectors import Matrix
from journey_terminology.starter import starter_vocabulary
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.minilm import Encoder, MiniLmSettings, download

_NOWHERE = UUID(int=0)


class _ModelSettings(Settings, MiniLmSettings):
    pass


class PreviewedConcept(Model):
    name: str
    aliases: tuple[str, ...]
    confidence: float
    """Of the passage that teaches it best."""
    type: ConceptType
    term: str | None
    quote: str
    passages: int
    is_main: bool
    """An upload would ask a teacher to confirm it. The others are mentions."""


class FilePreview(Syllabus):
    concepts: tuple[PreviewedConcept, ...]


def print_preview(source: str, as_json: bool, environment: Mapping[str, str]) -> None:
    settings = load_settings(ExtractSettings, environment, "extract")
    parsed = read_parsed(source)
    chunks = parsed.identified()
    with closing(starter_vocabulary(note)) as vocabulary, progress_bars() as bars:
        task = bars.add_task("Reading passages", total=None)

        def progress(done: int) -> None:
            bars.update(task, completed=done, total=len(chunks))

        provider, found = asyncio.run(_read(chunks, vocabulary, settings, progress))
        concepts = concepts_of(found.proposals, chunks, parsed.kind, vocabulary)
    syllabus = read_syllabus(chunks, parsed.kind, plans=found.plans)
    unread = [f"A passage was not read. {cause}" for cause in dict.fromkeys(found.unread.values())]
    changes = {"provider": provider, "warnings": (*syllabus.warnings, *unread)}
    preview = FilePreview(**dict(syllabus) | changes, concepts=concepts)
    for warning in preview.warnings:
        note(f"Warning: {warning}")
    if as_json:
        print_json(preview)
    else:
        _print_tables(preview)


def concepts_of(
    proposals: Sequence[Proposal],
    chunks: Sequence[Chunk],
    kind: DocumentKind,
    vocabulary: Vocabulary,
) -> tuple[PreviewedConcept, ...]:
    """Each once, by rank."""
    ranked = sorted(proposals, key=lambda proposal: -proposal.confidence)
    together = map_reduce(ranked, lambda proposal: concept_id(_NOWHERE, proposal, _NOWHERE))
    ranking = Ranking(together, chunks, kind, vocabulary)
    concepts = []
    for key, place in ranking.places(_vectors(ranking.texts)).items():
        best, *others = together[key]
        names = dict.fromkeys(
            name for proposal in (best, *others) for name in (proposal.name, *proposal.aliases)
        )
        facts = {
            "aliases": tuple(names)[1:],
            "passages": len(others) + 1,
            "confidence": ranked_confidence(best.confidence, place.is_main),
            "is_main": place.is_main,
        }
        concepts.append(PreviewedConcept(**dict(best) | facts))
    return tuple(concepts)


def _vectors(texts: Sequence[str]) -> Matrix | None:
    """By the built-in model, which is loaded only for a file that has too many concepts."""
    if not texts:
        return None
    folder = load_settings(_ModelSettings, os.environ, "embed").minilm_folder
    encoder = Encoder(folder or download(note))
    return numpy.array([encoder.vector(encoder.windows("", text)[0]) for text in texts])


async def _read(
    chunks: Sequence[Chunk],
    vocabulary: Vocabulary,
    settings: ExtractSettings,
    progress: Callable[[int], None],
) -> tuple[str, GroupReading]:
    async def no_course() -> CourseContext:
        return CourseContext(title="")

    async with open_llm(settings) as llm:
        reader = choose_reader(llm, settings.reading_model, vocabulary)
        found = GroupReading()
        for group in reader.groups(chunks):
            found.add(await reader.read(group, patient_llm, no_course))
            progress(group[-1].position + 1)
        return reader.provider, found


def _session_row(session: StatedSession) -> tuple[str, str, str]:
    date = session.date or session.date_as_written or ""
    return str(session.week or ""), str(date), session.title


def _print_tables(preview: FilePreview) -> None:
    if preview.type:
        note(f"A syllabus of the type {preview.type}.")
    if preview.sessions:
        print_table(("Week", "Date", "Session"), list(map(_session_row, preview.sessions)))
    if preview.objectives:
        objectives = [(str(objective.bloom), objective.text) for objective in preview.objectives]
        print_table(("Bloom", "Objective"), objectives)
    if not preview.concepts:
        note("It was not found to teach any concept.")
        return
    for title, is_main in (("Main concept", True), ("Mention", False)):
        concepts = [
            (f"{concept.confidence:.2f}", concept.name, concept.type, ", ".join(concept.aliases))
            for concept in preview.concepts
            if concept.is_main == is_main
        ]
        if concepts:
            print_table(("Confidence", title, "Type", "Also called"), concepts)
