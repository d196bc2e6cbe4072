"""MRCONSO.RRF, with the semantic types of MRSTY.RRF if that lies beside it."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from journey_files.text.large_files import UnreadableText, read_lines
from journey_lod_enricher.kinds import kind_of_type
from journey_lod_enricher.sources.source import SourceTerm
from journey_terminology.codes import code_in
from journey_terminology.kinds import Kind

_CUI = 0
_LANGUAGE = 1
_STATUS = 2
_FORM = 4
_PREFERRED = 6
_SOURCE = 11
_CODE = 13
_TEXT = 14
_SUPPRESSED = 16


def read_rrf(path: Path) -> Iterator[SourceTerm]:
    """A release is sorted by CUI, so one concept at a time is in memory."""
    kinds = _kinds_beside(path)
    last = ""
    for cui, group in groupby(_atoms(path), lambda atom: atom[_CUI]):
        if cui <= last:
            raise UnreadableText(f"It is not sorted by CUI: {cui} follows {last}. Sort it.")
        atoms = sorted(group, key=_is_its_name, reverse=True)
        last = cui
        name, *synonyms = dict.fromkeys(atom[_TEXT] for atom in atoms)
        codes = dict.fromkeys(code_in(atom[_SOURCE], atom[_CODE]) for atom in atoms)
        kind = kinds.get(cui, Kind.OTHER)
        yield SourceTerm(f"UMLS:{cui}", name, kind, synonyms, codes=list(filter(None, codes)))


def _atoms(path: Path) -> Iterator[list[str]]:
    for number, line in enumerate(read_lines(path), 1):
        atom = line.rstrip("\n").split("|")
        if len(atom) > _SUPPRESSED:
            if (atom[_LANGUAGE], atom[_SUPPRESSED]) == ("ENG", "N"):
                yield atom
        elif line.strip():
            raise UnreadableText(f"Line {number} has {len(atom)} fields, and MRCONSO has 18.")


def _is_its_name(atom: list[str]) -> tuple[bool, ...]:
    return atom[_STATUS] == "P", atom[_FORM] == "PF", atom[_PREFERRED] == "Y"


def _kinds_beside(path: Path) -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for beside in path.parent.iterdir():
        if beside.name.upper().removesuffix(".GZ") == "MRSTY.RRF":
            for cui, _, rest in (line.partition("|") for line in read_lines(beside)):
                if (kind := kind_of_type(rest[:4])) is not Kind.OTHER:
                    kinds.setdefault(cui, kind)
    return kinds
