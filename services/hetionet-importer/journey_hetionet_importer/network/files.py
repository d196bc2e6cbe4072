"""Reads the official tables of nodes and edges."""

import datetime
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy

from journey_contracts.base import storable
from journey_files.text.large_files import UnreadableText, first_lines, read_columns
from journey_hetionet_importer.network.matching import code_of
from journey_hetionet_importer.network.metagraph import KIND, METAEDGES, METANODES
from journey_hetionet_importer.network.network import Entities, Network
from journey_terminology.names import fold
from journey_terminology.vocabulary_store import Vocabulary

MOST_ENTITIES = 200_000
MOST_EDGES = 5_000_000
_LONGEST_ID = 100
_LONGEST_NAME = 255
_KINDS = {name.casefold(): number for name, number in KIND.items()}
_METAEDGES = {metaedge.code.casefold(): number for number, metaedge in enumerate(METAEDGES)}


def read_network(nodes: Path, edges: Path, vocabulary: Vocabulary) -> Network:
    with _reading(nodes, "nodes"):
        ids, names, kinds = _nodes(nodes)
    with _reading(edges, "edges"):
        rows = numpy.unique(numpy.frombuffer(_edges(edges, ids, kinds), numpy.int64))
    columns = numpy.unravel_index(rows, (len(METAEDGES), len(ids), len(ids)))
    coded = [vocabulary.coded(code) if (code := code_of(entity)) else None for entity in ids]
    entities = Entities(
        loaded_on=datetime.datetime.now(datetime.UTC).date(),
        ids=ids,
        names=names,
        kinds=kinds,
        terms=[term.id if term else None for term in coded],
        namesakes=[
            None if term else _namesake(name, kind, vocabulary)
            for term, name, kind in zip(coded, names, kinds, strict=True)
        ],
    )
    return Network(entities, *(column.astype(numpy.int32) for column in columns))


@contextmanager
def _reading(path: Path, what: str) -> Iterator[None]:
    try:
        if first_lines(path)[0].startswith("version https://git-lfs"):
            raise UnreadableText("It is only a Git LFS pointer. Download the file itself.")
        yield
    except UnreadableText as fault:
        raise UnreadableText(f"The {what} file can't be read. {fault}") from None


def _nodes(path: Path) -> tuple[list[str], list[str], list[int]]:
    """In order of id, so that the order of the file's rows changes nothing."""
    nodes: dict[str, tuple[str, int]] = {}
    for line, (entity, name, kind) in read_columns(path, "id", "name", "kind"):
        number = _KINDS.get(kind.casefold())
        if number is None or not entity.startswith(f"{METANODES[number].name}::"):
            raise UnreadableText(f"Line {line} has no kind of Hetionet's, or not that of its id.")
        if len(entity) > _LONGEST_ID or entity != storable(entity) or not name:
            raise UnreadableText(f"Line {line} has no name, or an id that is not Hetionet's.")
        nodes[entity] = storable(name)[:_LONGEST_NAME], number
        if len(nodes) > MOST_ENTITIES:
            raise UnreadableText(f"It has over {MOST_ENTITIES:,} nodes.")
    if not nodes:
        raise UnreadableText("It has a header and no rows.")
    ids = sorted(nodes)
    return ids, [nodes[entity][0] for entity in ids], [nodes[entity][1] for entity in ids]


def _edges(path: Path, ids: Sequence[str], kinds: Sequence[int]) -> "array[int]":
    """Each as one number, which sorts by metaedge, source and target."""
    places = {entity: place for place, entity in enumerate(ids)}
    size = len(ids)
    ends = [(KIND[metaedge.source], KIND[metaedge.target]) for metaedge in METAEDGES]
    edges = array("q")
    for line, (start, code, end) in read_columns(path, "source", "metaedge", "target"):
        metaedge = _METAEDGES.get(code.casefold())
        source = places.get(start)
        target = places.get(end)
        if metaedge is None:
            raise UnreadableText(f'Line {line} has the unknown metaedge "{code[:20]}".')
        if source is None or target is None:
            raise UnreadableText(f"Line {line} names a node that is not in the nodes file.")
        if (kinds[source], kinds[target]) != ends[metaedge]:
            raise UnreadableText(f"Line {line} joins kinds of node that {code} does not.")
        edges.append((metaedge * size + source) * size + target)
        if len(edges) > MOST_EDGES:
            raise UnreadableText(f"It has over {MOST_EDGES:,} edges.")
    if not edges:
        raise UnreadableText("It has a header and no rows.")
    return edges


def _namesake(name: str, kind: int, vocabulary: Vocabulary) -> str | None:
    """A gene's symbol is too often another thing's abbreviation."""
    term = None if kind == KIND["Gene"] else vocabulary.find(name)
    # MeSH lists narrower ideas, such as a side effect's variants, among a descriptor's names.
    is_same = term and (fold(term.name) == fold(name) or kind != KIND["Side Effect"])
    return term.id if term and is_same and vocabulary.is_firm(name, term) else None
