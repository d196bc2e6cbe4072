"""`journey lod-enricher`: looking terms up, and loading vocabularies. Neither needs a stack."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import cyclopts

from journey_cli.errors import BadInput, CommandFailed
from journey_contracts.concepts import ConceptType
from journey_files.text.large_files import UnreadableText, encoding_warning
from journey_lod_enricher.formats.detection import Format, format_of
from journey_lod_enricher.lookup.grounding import LONGEST_NAME, Grounding, ground
from journey_lod_enricher.settings import SourceSettings
from journey_lod_enricher.sources import file_store
from journey_lod_enricher.sources.file_store import LoadedFile
from journey_lod_enricher.sources.installed import open_terminology
from journey_lod_enricher.sources.umls import open_umls
from journey_runtime import Unavailable
from journey_runtime.settings import load_settings
from journey_runtime.terminal import AsJson, note, print_json, print_table, progress_bars, show
from journey_terminology.starter import starter_vocabulary

app = cyclopts.App(name="lod-enricher", help="Look up standard terms, or load vocabularies.")


@app.command
def lookup(
    term: str,
    /,
    *more: str,
    context: str = "",
    type: ConceptType = ConceptType.OTHER,
    json: AsJson = False,
) -> None:
    """Find each term's standard identifiers.

    Parameters
    ----------
    context
        A sentence or two that uses the terms. It decides between meanings.
    type
        What kind of thing the terms are, if you know.
    """
    terms = [term, *more]
    if not all(0 < len(name.strip()) <= LONGEST_NAME for name in terms):
        raise BadInput(f"A term has 1 to {LONGEST_NAME} characters.")
    try:
        found = list(zip(terms, asyncio.run(_look_up(terms, type, context)), strict=True))
    except Unavailable as outage:
        raise CommandFailed(f"Nothing was looked up: {outage}.") from None
    if json:
        print_json([_as_json(*pair) for pair in found])
        return
    for name, grounding in found:
        show(f"{name}: {grounding.status}. {grounding.reason}", style="bold")
        for candidate in [grounding.term] if grounding.term else grounding.candidates:
            show(f"  {candidate.name}: {', '.join(candidate.codes)}")


@app.command
def load(path: Path, /, *more: Path, json: AsJson = False) -> None:
    """Add vocabulary files, or all that a folder holds. A file replaces the last of its name.

    It reads OBO, MeSH XML, UMLS's MRCONSO.RRF, the DrugBank vocabulary, and the identifier tables
    of DrugCentral and SIDER, with or without gzip.
    """
    folder = _settings().folder
    loaded = []
    for file, known in list(_recognised([path, *more])):
        with progress_bars() as bars:
            records = bars.track(known.read(file), description=f"Reading {known.name}")
            try:
                count = file_store.compile_records(
                    records, known.name, folder / _stored_name(file.name)
                )
            except UnreadableText as fault:
                raise _refusal(file, fault) from None
        if not count:
            raise _refusal(file, f"It looks like {known.name}, but holds no terms.")
        note(f"{file.name}: {count:,} terms ({known.name})")
        if warning := encoding_warning(file):
            note(f"{file.name}: {warning}")
        loaded.append({"file": file.name, "format": known.name, "terms": count})
    if json:
        print_json(loaded)


@app.command
def unload(name: str, /) -> None:
    """Take a loaded file away again."""
    stored = _settings().folder / _stored_name(Path(name).name)
    if not stored.is_file():
        message = f"{name} is not loaded. `journey lod-enricher sources` lists what is."
        raise BadInput(message)
    stored.unlink()


@app.command
def sources(*, json: AsJson = False) -> None:
    """List the files that are loaded."""
    settings = _settings()
    rows = []
    for path in file_store.loaded_paths(settings.folder):
        with closing(LoadedFile(path)) as file:
            rows.append({"file": file.name, "format": file.format, "terms": file.records})
    if json:
        print_json({"umls": settings.umls_api_key is not None, "loaded": rows})
        return
    umls = "and UMLS are" if settings.umls_api_key else "is"
    show(f"The starter vocabulary {umls} in use. Loaded files: {len(rows)}")
    if rows:
        print_table(("File", "Format", "Terms"), [list(row.values()) for row in rows])


def _settings() -> SourceSettings:
    return load_settings(SourceSettings, os.environ, "lod-enricher")


def _stored_name(name: str) -> str:
    return name.removesuffix(".gz") + file_store.SUFFIX


def _refusal(file: Path, cause: object) -> BadInput:
    return BadInput(f"{file} was not loaded. {cause}")


def _recognised(paths: Sequence[Path]) -> Iterator[tuple[Path, Format]]:
    for path in paths:
        count = 0
        for file in sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]:
            try:
                yield file, format_of(file)
                count += 1
            except UnreadableText as fault:
                if file == path:
                    raise _refusal(file, fault) from None
                note(f"{file.name} is no vocabulary that can be read, and is passed over.")
        if not count:
            raise _refusal(path, "It holds no vocabulary file.")


async def _look_up(terms: Sequence[str], type: ConceptType, context: str) -> list[Grounding]:
    settings = _settings()
    vocabulary = starter_vocabulary(note)
    async with open_umls(settings) as umls:
        with open_terminology(vocabulary, settings.folder, umls.fetch if umls else None) as sources:
            return [await ground(sources, term, type, context) for term in terms]


def _as_json(term: str, grounding: Grounding) -> dict[str, Any]:
    found = grounding.term
    return {
        "term": term,
        "status": grounding.status,
        "name": found.name if found else None,
        "ids": found.ids if found else {},
        "other_ids": found.other_ids if found else {},
        "reason": grounding.reason,
        "candidates": [
            candidate.model_dump(include={"id", "name", "kind", "ids"})
            for candidate in grounding.candidates
        ],
    }
