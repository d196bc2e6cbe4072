"""Makes a chunk graph from files, with no stack."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from journey_extract.chunk_graph.assembly import GraphJudgement, assemble
from journey_extract.chunk_graph.judges import choose_judge
from journey_extract.chunk_graph.llm.provider import OnBatchDone
from journey_extract.chunk_graph.textbook import glossary
from journey_extract.chunk_graph.textbook.book import Book, Slice
from journey_extract.chunk_graph.textbook.dictionary import Dictionary
from journey_extract.cli.chunk_graph_inputs import (
    EarlierSlices,
    read_dictionary,
    read_earlier,
    read_slice,
)
from journey_extract.cli.inputs import patient_llm, refuse
from journey_extract.settings import ExtractSettings
from journey_llm.client import open_llm
from journey_runtime.settings import load_settings
from journey_runtime.terminal import note, print_json, progress_bars


def print_graph(
    parsed: str,
    dictionary_file: Path | None,
    saved_file: Path | None,
    earlier_files: Sequence[Path],
    environment: Mapping[str, str],
) -> None:
    settings = load_settings(ExtractSettings, environment, "extract")
    part = read_slice(parsed)
    earlier = read_earlier(earlier_files, part)
    with progress_bars() as bars:
        task = bars.add_task("Finding concepts and exercises", total=None)
        if dictionary_file:
            dictionary = read_dictionary(dictionary_file, part)
        else:
            dictionary = _built_dictionary(part, earlier, settings.teaches_threshold)
        if saved_file:
            _save(dictionary, saved_file)
        book = Book(part, dictionary, earlier.slices)

        def progress(done: int, total: int) -> None:
            bars.update(task, description="Asking Claude", completed=done, total=total)

        bars.update(task, description="Linking passages")
        judgement = asyncio.run(_judged(book, settings, progress))
    graph = assemble(book, judgement, earlier.ids)
    for warning in graph.warnings:
        note(f"Warning: {warning}")
    print_json(graph)


def _built_dictionary(part: Slice, earlier: EarlierSlices, threshold: float) -> Dictionary:
    if not glossary.is_english(part.chunks):
        return glossary.extended(earlier.concepts, part.slug, glossary.marked_terms(part))

    # The reader's lexicon takes seconds to load, and a run with a dictionary does without it.
    from journey_extract.reading.builtin.reader import read_chunks
    from journey_terminology.starter import starter_vocabulary

    with closing(starter_vocabulary(note)) as vocabulary:
        proposals = read_chunks(part.chunks, vocabulary)
    taught = [proposal for proposal in proposals if proposal.confidence >= threshold]
    found = [glossary.FoundTerm(term.name, term.aliases, term.definition) for term in taught]
    # The reader knows medicine. In a short text on something else it may find nothing.
    return glossary.extended(earlier.concepts, part.slug, found or glossary.marked_terms(part))


def _save(dictionary: Dictionary, path: Path) -> None:
    try:
        path.write_text(dictionary.model_dump_json(indent=2) + "\n", "utf-8")
    except OSError as error:
        refuse(f"{path} can't be written: {error.strerror}.")


async def _judged(book: Book, settings: ExtractSettings, progress: OnBatchDone) -> GraphJudgement:
    async with open_llm(settings) as llm:
        return await choose_judge(llm, settings.reading_model).judge(book, patient_llm, progress)
