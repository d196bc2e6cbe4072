"""Reads and checks the files that the command is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import regex
from pydantic import ValidationError

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk, DocumentKind
from journey_contracts.token_count import count_tokens
from journey_extract.chunk_graph.schemas import ChunkGraph, ChunkNode, ConceptNode, chunk_id
from journey_extract.chunk_graph.textbook.book import Slice, local_start
from journey_extract.chunk_graph.textbook.dictionary import (
    Dictionary,
    DictionaryEntry,
    DictionaryTerm,
)
from journey_extract.cli.inputs import read_json, read_parsed, refuse
from journey_runtime.failures.validation import invalid_fields

_CURE = "Give it the output of `journey ingest parse FILE --kind textbook --json`."
_CHUNK_ID = regex.compile(r"(?P<slug>.+):c:(?P<start>[0-9]{1,18})")


@dataclass
class EarlierSlices:
    """What the graphs of earlier slices hold."""

    slices: list[Slice] = field(default_factory=list)
    concepts: list[DictionaryEntry] = field(default_factory=list)
    ids: set[str] = field(default_factory=set)


def read_slice(source: str) -> Slice:
    parsed = read_parsed(source)
    chunks = parsed.identified()
    if parsed.kind is not DocumentKind.TEXTBOOK:
        refuse(f"The input was not parsed as a textbook. {_CURE}")
    if not parsed.slug or any(chunk.local_start is None for chunk in chunks):
        refuse(f"The input lacks its slug or a passage's local_start. {_CURE}")
    if any(local_start(before) >= local_start(after) for before, after in pairwise(chunks)):
        refuse(f"The input's passages are not in the order of their local_start. {_CURE}")
    return Slice(parsed.slug, parsed.slice_token_start, chunks)


def read_dictionary(path: Path, part: Slice) -> Dictionary:
    try:
        dictionary = Dictionary.model_validate_json(read_json(str(path)))
    except ValidationError as error:
        refuse(f"{path} is not a dictionary of concepts ({invalid_fields(error)}).")
    for entry in dictionary.concepts:
        if entry.concept_id.startswith((f"{part.slug}:c:", f"{part.slug}:q:")):
            refuse(f"In {path}, \"{entry.concept_id}\" has the form of a chunk's or exercise's id.")
    return dictionary


def read_earlier(paths: Sequence[Path], part: Slice) -> EarlierSlices:
    earlier = EarlierSlices()
    passages: dict[str, dict[int, ChunkNode]] = {}
    for path in paths:
        for node in _read_graph(path).chunk_graph_patch.nodes:
            if isinstance(node, ChunkNode):
                slug, start = _place(path, node, part)
                passages.setdefault(slug, {})[start] = node
            elif isinstance(node, ConceptNode) and node.id not in earlier.ids:
                earlier.concepts.append(_entry(path, node))
            earlier.ids.add(node.id)
    for slug, nodes in passages.items():
        chunks = [_chunk(start, nodes[start]) for start in sorted(nodes)]
        earlier.slices.append(Slice(slug, 0, chunks))
    return earlier


def _read_graph(path: Path) -> ChunkGraph:
    try:
        return ChunkGraph.model_validate_json(read_json(str(path)))
    except ValidationError as error:
        refuse(f"{path} is not the output of this command ({invalid_fields(error)}).")


def _place(path: Path, node: ChunkNode, part: Slice) -> tuple[str, int]:
    place = _CHUNK_ID.fullmatch(node.id)
    if place is None or chunk_id(place["slug"], int(place["start"])) != node.id:
        refuse(f'In {path}, "{node.id}" is not the id of a chunk.')
    slug = place["slug"]
    start = int(place["start"])
    if slug == part.slug and start >= part.token_start:
        refuse(
            f"{path} is not an earlier slice: its chunk {node.id} does not come before this "
            f"slice, whose slice_token_start is {part.token_start}."
        )
    return slug, start


def _entry(path: Path, node: ConceptNode) -> DictionaryEntry:
    try:
        term = DictionaryTerm(primary=node.text, aliases=node.aliases)
        return DictionaryEntry(concept_id=node.id, term=term, definition=node.definition)
    except ValidationError as error:
        refuse(f'In {path}, the concept "{node.id}" is faulty ({invalid_fields(error)}).')


def _chunk(start: int, node: ChunkNode) -> Chunk:
    return Chunk(
        id=derived_id(node.id),
        position=start,
        heading=node.heading,
        text=node.text,
        tokens=count_tokens(node.text),
        local_start=start,
    )
