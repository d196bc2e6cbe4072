"""Nodes, edges and versions in one form, whether they come from Postgres or from Neo4j."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from journey_graph.layout import BASE_LABEL, lay_out
from journey_sync_retry.store import StoredPatch

# Stands for the aggregate of a node or edge that names none.
_STRAY = "(no aggregate)"


class Fact(NamedTuple):
    aggregate: str
    element: str
    content: str


def patch_facts(stored: StoredPatch, owner: str) -> Iterator[Fact]:
    nodes, edges = lay_out(stored.patch, str(stored.institution), owner)
    for node in nodes.values():
        yield node_fact([BASE_LABEL, *node.labels], node.properties)
    for edge in edges:
        yield edge_fact(*edge)


def node_fact(labels: list[str], properties: Mapping[str, Any]) -> Fact:
    name = f"node {_short(properties.get('uid', ':'.join(labels)))}"
    content = repr((sorted(set(labels)), sorted(properties.items())))
    return Fact(str(properties.get("aggregate", _STRAY)), name, content)


def edge_fact(start: str, kind: str, end: str, properties: Mapping[str, Any]) -> Fact:
    name = f"edge {_short(start)} -{kind}-> {_short(end)}"
    content = repr((start, end, sorted(properties.items())))
    return Fact(str(properties.get("aggregate", _STRAY)), name, content)


def _short(uid: object) -> str:
    """Without its institution, which the aggregate shows."""
    return str(uid).split("/", 1)[-1]
