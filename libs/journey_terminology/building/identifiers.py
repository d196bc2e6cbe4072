"""Each term's identifiers in other systems, and the human genes."""

from collections import Counter
from collections.abc import Iterator

from journey_terminology.building.entries import Entry
from journey_terminology.building.merging import Merger
from journey_terminology.codes import code_in, system_of
from journey_terminology.name_conflicts import opposites
from journey_terminology.names import fold

# A term, the entry that vouches for a code, and the code.
Vouched = tuple[str, str, str]


def ontology_codes(merger: Merger) -> Iterator[Vouched]:
    """From one entry of each source, and never one that is only a kind of the term."""
    for term, entries in merger.joined.items():
        best: dict[str, Entry] = {}
        own = fold(entries[0].name)
        for entry in sorted(entries, key=lambda source: fold(source.name) != own):
            if entry.id == term or _is_the_same(entry, entries[0]):
                best.setdefault(system_of(entry.id), entry)
        for entry in best.values():
            yield from ((term, entry.id, code) for code in dict.fromkeys([entry.id, *entry.codes]))


def _is_the_same(entry: Entry, term: Entry) -> bool:
    ours = {fold(name) for name in (term.name, *term.synonyms)}
    theirs = {fold(name) for name in (entry.name, *entry.synonyms)}
    is_shared = fold(entry.name) in ours or fold(term.name) in theirs
    return (is_shared or entry.id.startswith("CHEBI")) and not opposites(entry.name, term.name)


def drugbank_codes(merger: Merger, table: str) -> Iterator[Vouched]:
    """By name: DrugBank's links to ChEBI are often to a salt or an ion."""
    named = {fold(term.name): term.id for term in merger.terms.values() if term.is_chemical}
    for entries in merger.joined.values():
        for entry in entries[1:]:
            if entry.id.startswith("CHEBI"):
                named.setdefault(fold(entry.name), entries[0].id)
    for line in table.splitlines()[1:]:
        drug, system, name, _ = line.split("\t")
        if system == "NAME" and (term := named.get(fold(name))):
            yield term, "DRUGBANK", f"DRUGBANK:{drug}"


def genes(table: str) -> Iterator[tuple[str, str, str, str]]:
    """The symbol, the name, and the codes of HGNC and NCBI."""
    for line in table.splitlines()[1:]:
        code, symbol, name, status, _, ncbi, *_ = line.split("\t")
        if status == "Approved" and ncbi:
            yield symbol, name, code, f"NCBIGENE:{ncbi}"


def mesh_links(table: str, gene_table: str) -> Iterator[Vouched]:
    """From a descriptor to its one gene, structure or kind of cell."""
    ncbi = {code: number for _, _, code, number in genes(gene_table)}
    rows = (line.split("\t") for line in table.splitlines())
    links = [
        (f"MESH:{descriptor}", code)
        for _, descriptor, _, system, value, *_ in rows
        if system in ("HGNC", "UBERON", "CL") and (code := code_in(system, value))
    ]
    counted = Counter((term, system_of(code)) for term, code in links)
    for term, code in links:
        if counted[term, system_of(code)] == 1:
            yield from ((term, code, known) for known in (code, ncbi.get(code)) if known)
