"""Vocabularies that an operator has loaded. Each is compiled to a file of its own in one folder."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from journey_lod_enricher.kinds import may_be_one
from journey_lod_enricher.sources.source import NameMatch, SourceTerm
from journey_terminology.codes import system_of
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, is_abbreviation

SUFFIX = ".sqlite"
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    CREATE TABLE record (id TEXT PRIMARY KEY, name TEXT, whole TEXT);
    CREATE TABLE name (folded TEXT, record TEXT, firm INTEGER);
    CREATE TABLE code (code TEXT, record TEXT);
    CREATE TABLE origin (format TEXT, records INTEGER);
"""
_INDEXES = """
    CREATE INDEX name_by_text ON name (folded);
    CREATE INDEX code_by_code ON code (code);
"""
# More than this many that cite one code are kinds of it, or its products.
_MOST_CITING = 50


def compile_records(records: Iterable[SourceTerm], format_name: str, target: Path) -> int:
    """Returns how many there were. Nothing changes if there are none, or if reading fails."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix="loading-") as scratch:
        draft = Path(scratch) / target.name
        count = 0
        with closing(sqlite3.connect(draft)) as file, file:
            file.executescript(_SCHEMA)
            for record in records:
                count += _add(file, record)
            file.execute("INSERT INTO origin VALUES (?, ?)", (format_name, count))
            file.executescript(_INDEXES)
        if count:
            draft.replace(target)
    return count


def _add(file: sqlite3.Connection, record: SourceTerm) -> int:
    row = record.id, record.name, json.dumps(record)
    if not file.execute("INSERT OR IGNORE INTO record VALUES (?, ?, ?)", row).rowcount:
        return 0
    names = {fold(name): False for name in record.related}
    names |= {fold(name): True for name in (record.name, *record.synonyms) if name}
    file.executemany(
        "INSERT INTO name VALUES (?, ?, ?)",
        [(name, record.id, firm) for name, firm in names.items()],
    )
    file.executemany("INSERT INTO code VALUES (?, ?)", [(code, record.id) for code in record.codes])
    return 1


class LoadedFile:
    def __init__(self, path: Path) -> None:
        self.name = path.name.removesuffix(SUFFIX)
        self._file = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro&immutable=1", uri=True)
        self.format, self.records = self._file.execute("SELECT * FROM origin").fetchone()

    def close(self) -> None:
        self._file.close()

    async def named(self, text: str) -> list[NameMatch]:
        query = "SELECT whole, firm FROM name JOIN record ON id = record WHERE folded = ?"
        rows = self._file.execute(query, [fold(text)]).fetchall()
        return [NameMatch(self._record(packed), bool(firm)) for packed, firm in rows]

    async def about(self, term: SourceTerm, codes: Collection[str]) -> list[SourceTerm]:
        """By its id, else by a code that it alone cites, else by the term's name."""
        if by_id := [record for code in codes if (record := self.by_code(code))]:
            return by_id
        names = {fold(name) for name in (term.name, *term.synonyms) if not is_abbreviation(name)}
        for code in codes:
            query = "SELECT whole FROM code JOIN record ON id = record WHERE code = ? LIMIT ?"
            rows = self._file.execute(query, [code, _MOST_CITING])
            citing = [self._record(packed) for (packed,) in rows]
            # A disease cites the broad descriptor that it is filed under, so its name must agree.
            same = [record for record in citing if fold(record.name) in names or not record.name]
            if not same and system_of(code) == "DRUGBANK":
                same = [record for record in citing if record.kind is Kind.DRUG]
            if found := _only(same, term):
                return found
        return await self._by_name(term, codes)

    def by_code(self, code: str) -> SourceTerm | None:
        row = self._file.execute("SELECT whole FROM record WHERE id = ?", [code]).fetchone()
        return self._record(row[0]) if row else None

    async def _by_name(self, term: SourceTerm, codes: Collection[str]) -> list[SourceTerm]:
        systems = {system_of(code) for code in codes}

        async def called(names: Iterable[str]) -> list[SourceTerm]:
            records = {
                record.id: record
                for name in names
                for record, _ in await self.named(name)
                if fold(record.name) == fold(name) and may_be_one(term.kind, record.kind)
                # It would contradict the id that the term has in that system.
                if system_of(record.id) not in systems
            }
            return _only(list(records.values()), term)

        # MeSH lists narrower ideas among a descriptor's names, and the ontologies do not.
        synonyms = () if system_of(term.id) == "MESH" else term.synonyms
        return await called([term.name]) or await called(synonyms)

    def _record(self, packed: str) -> SourceTerm:
        record = SourceTerm(*json.loads(packed))
        query = "SELECT name FROM record WHERE id = ? AND name != ''"
        above = [
            name for parent in record.parents for (name,) in self._file.execute(query, [parent])
        ]
        return record._replace(kind=Kind(record.kind), parents=above)


def _only(records: list[SourceTerm], term: SourceTerm) -> list[SourceTerm]:
    exact = [record for record in records if fold(record.name) == fold(term.name)] or records
    return exact if len(exact) == 1 else []


def loaded_paths(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{SUFFIX}"))
