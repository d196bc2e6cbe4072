"""Look-ups in a compiled vocabulary file."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from journey_contracts.concepts import ConceptType
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word, shortens

_TERM = "SELECT term.id, term.name, term.kind, term.trees, term.renown FROM term"
# Names rank by source, then synonyms from the ontologies, then abbreviations.
_MESH_SYNONYM = 1
_LOOSE_SYNONYM = 10
_ABBREVIATION = 100
_SHORTEST_LOOSE_SYNONYM = 10
_REMEMBERED = 20_000
_CLINICAL = (Kind.DISEASE, Kind.FINDING)


@dataclass(frozen=True, slots=True)
class Term:
    id: str
    name: str
    kind: Kind
    trees: tuple[str, ...]
    """MeSH tree numbers. Terms from the other sources have none."""
    renown: int
    """How many other terms are named after it."""

    @property
    def type(self) -> ConceptType:
        if self.kind is Kind.HORMONE and self.is_under("D12"):
            return ConceptType.PROTEIN
        return self.kind.concept_type

    def is_under(self, *branches: str) -> bool:
        return any(number.startswith(branches) for number in self.trees)


class Gene(NamedTuple):
    symbol: str
    name: str
    hgnc: str
    ncbi: str


class Vocabulary:
    """Read-only, and safe to share between threads."""

    def __init__(self, path: Path) -> None:
        address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
        self._file = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._turn = threading.Lock()
        # A document asks about the same few thousand names again and again.
        self._rows = lru_cache(maxsize=_REMEMBERED)(self._read)

    def close(self) -> None:
        self._file.close()

    def term(self, code: str) -> Term | None:
        return next(iter(self._terms(f"{_TERM} WHERE id = ?", code)), None)

    def find(self, name: str) -> Term | None:
        """The one term with this name or synonym. Abbreviations mean too many things to count."""
        # Tetracycline and Tetracyclines fold alike, and the exact spelling tells them apart.
        query = """
            SELECT id, rank FROM name JOIN term ON id = name.term
            WHERE folded = ? AND rank < ? ORDER BY rank, lower(term.name) != ?, id
        """
        named = self._rows(query, fold(name), _ABBREVIATION, name.lower())
        if not named:
            return None
        code, rank = named[0]
        term = self.term(code)
        if term is None or rank <= _MESH_SYNONYM:
            return term
        # Ontologies list related words as synonyms too: "SA node" and "cap" for diseases.
        ambiguous = len(named) > 1 and named[1][1] == rank
        is_short = len(name) < _SHORTEST_LOOSE_SYNONYM and not shortens(name, term.name)
        if rank >= _LOOSE_SYNONYM and (ambiguous or is_short):
            return None
        clinical = term.kind in _CLINICAL
        return None if clinical and self.kind_by_head(name) not in (None, *_CLINICAL) else term

    def is_firm(self, name: str, term: Term) -> bool:
        """Whether it is the term's own name, or one that MeSH gives for exactly that idea."""
        query = "SELECT 1 FROM name WHERE folded = ? AND term = ? AND rank <= ?"
        listed = self._rows(query, fold(name), term.id, _MESH_SYNONYM)
        return bool(listed) or fold(name) == fold(term.name)

    def candidates(self, name: str) -> list[Term]:
        """Every term that the name may mean, likeliest first, abbreviations included."""
        return self._terms(
            f"{_TERM} JOIN name ON name.term = id WHERE folded = ? ORDER BY rank, id", fold(name)
        )

    def is_named_in_mesh(self, name: str, code: str) -> bool:
        """Like `is_firm`, but an abbreviation counts too."""
        query = "SELECT 1 FROM name WHERE folded = ? AND term = ? AND rank % ? <= ?"
        return bool(self._rows(query, fold(name), code, _ABBREVIATION, _MESH_SYNONYM))

    def names_of(self, code: str) -> list[str]:
        """Folded, the firmest first, and without abbreviations."""
        query = "SELECT folded FROM name WHERE term = ? AND rank < ? ORDER BY rank, folded"
        return [name for (name,) in self._rows(query, code, _ABBREVIATION)]

    def names_between(self, first: str, last: str) -> list[str]:
        """Folded names that begin with these letters and end with this word."""
        query = "SELECT DISTINCT folded FROM name WHERE folded BETWEEN ? AND ? AND folded GLOB ?"
        if not last.isalnum():
            return []
        return [name for (name,) in self._rows(query, first, f"{first}\uffff", f"* {last}")]

    def codes_of(self, code: str) -> list[tuple[str, str]]:
        """The term's identifiers in other systems, each after the entry that vouches for it."""
        return self._rows("SELECT voucher, code FROM code WHERE term = ? ORDER BY rowid", code)

    def coded(self, code: str) -> Term | None:
        """The one term that this is the id of, in any of its sources."""
        query = f"""
            {_TERM} WHERE id IN (
                SELECT term FROM code WHERE code = ?1
                AND (voucher = ?1 OR voucher = 'DRUGBANK' OR code GLOB 'NCBIGENE:*'))
        """
        terms = self._terms(query, code)
        return self.term(code) or (terms[0] if len(terms) == 1 else None)

    def gene(self, symbol_or_code: str) -> Gene | None:
        rows = self._rows("SELECT * FROM gene WHERE symbol = ?1 OR hgnc = ?1", symbol_or_code)
        return Gene(*rows[0]) if rows else None

    def long_forms(self, abbreviation: str) -> list[str]:
        """What clinicians use it for, whether or not those are terms."""
        query = "SELECT long FROM abbreviation WHERE short = ? ORDER BY rowid"
        return [long for (long,) in self._rows(query, abbreviation)]

    def short_forms(self, folded_names: Collection[str]) -> list[str]:
        """The abbreviations that clinicians use for any of these. They may mean more things."""
        return sorted({short for name in folded_names for short in self._by_long.get(name, ())})

    @cached_property
    def _by_long(self) -> dict[str, list[str]]:
        shorts = defaultdict(list)
        for short, long in self._read("SELECT short, long FROM abbreviation"):
            shorts[fold(long)].append(short)
        return shorts

    def begins_a_name(self, folded: str) -> bool:
        """Whether a longer name starts with these folded words."""
        query = "SELECT 1 FROM name WHERE folded > ? AND folded < ? LIMIT 1"
        return bool(self._rows(query, f"{folded} ", f"{folded}!"))

    def kind_by_head(self, name: str) -> Kind | None:
        """The kind that a name's main noun implies, whether or not the name is listed."""
        rows = self._rows("SELECT kind FROM head WHERE word = ?", head_word(name))
        return Kind[rows[0][0]] if rows else None

    def parents(self, code: str) -> list[Term]:
        """What the term is a type or a part of."""
        return self._above(code, "parent")

    def children(self, code: str) -> list[Term]:
        return self._below(code, "parent")

    def best_known(self, kind: Kind) -> list[Term]:
        """MeSH's descriptors of a kind that others are named after, the most renowned first."""
        query = f"{_TERM} WHERE kind = ? AND trees != '' AND renown > 0 ORDER BY renown DESC, id"
        return self._terms(query, kind.name)

    def classes(self, drug: str) -> list[Term]:
        """The classes that a drug is in by its action or use."""
        return self._above(drug, "role")

    def members(self, drug_class: str) -> list[Term]:
        return self._below(drug_class, "role")

    def ancestors(self, code: str) -> frozenset[str]:
        """The ids of all that the term is a type, a part or a member of, at any remove."""
        query = """
            WITH RECURSIVE up (id) AS (
                SELECT above FROM link WHERE term = ?
                UNION SELECT above FROM link JOIN up ON link.term = up.id
            )
            SELECT id FROM up
        """
        return frozenset(row[0] for row in self._rows(query, code)) - {code}

    def breadth(self, code: str) -> int:
        """How many MeSH descriptors lie directly below the term."""
        return sum(bool(child.trees) for child in self.children(code))

    def _above(self, code: str, relation: str) -> list[Term]:
        query = f"{_TERM} JOIN link ON above = id WHERE link.term = ? AND relation = ? ORDER BY id"
        return self._terms(query, code, relation)

    def _below(self, code: str, relation: str) -> list[Term]:
        query = f"{_TERM} JOIN link ON link.term = id WHERE above = ? AND relation = ? ORDER BY id"
        return self._terms(query, code, relation)

    def _terms(self, query: str, *values: str) -> list[Term]:
        return [
            Term(code, name, Kind[kind], tuple(trees.split()), renown)
            for code, name, kind, trees, renown in self._rows(query, *values)
        ]

    def _read(self, query: str, *values: str | int) -> list[Any]:
        with self._turn:
            return self._file.execute(query, values).fetchall()


def kinship(first: Term | None, second: Term | None) -> int:
    """2 for siblings in MeSH, 1 for cousins, and otherwise 0."""
    pairs = list(product(first.trees, second.trees)) if first and second else []
    for closeness, steps_up in ((2, 1), (1, 2)):
        if any(a.rsplit(".", steps_up)[0] == b.rsplit(".", steps_up)[0] for a, b in pairs):
            return closeness
    return 0
