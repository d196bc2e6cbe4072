"""The National Library of Medicine's descriptors and supplementary concepts."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from journey_files.text.large_files import UnreadableText, open_decompressed
from journey_lod_enricher.sources.source import SourceTerm
from journey_terminology.kinds import Kind, mesh_kind

_RECORDS = {
    "DescriptorRecord": ("DescriptorUI", "DescriptorName/String"),
    "SupplementalRecord": ("SupplementalRecordUI", "SupplementalRecordName/String"),
}
_SUPPLEMENTARY_KINDS = {"1": Kind.SUBSTANCE, "3": Kind.DISEASE, "4": Kind.ORGANISM}


def read_mesh_xml(path: Path) -> Iterator[SourceTerm]:
    with open_decompressed(path) as file:
        try:
            for _, element in etree.iterparse(file, tag=list(_RECORDS), resolve_entities=False):
                yield _record(element)
                element.clear()
        except etree.XMLSyntaxError as error:
            raise UnreadableText(f"Its XML is broken at line {error.lineno}.") from None


def _record(element: etree._Element) -> SourceTerm:
    """The terms of its other concepts are narrower than it is, or only related."""

    def texts(path: str) -> list[str]:
        return [node.text.strip() for node in element.iterfind(path) if node.text]

    code, name = ("".join(texts(path)[:1]) for path in _RECORDS[str(element.tag)])
    preferred, other = (f"ConceptList/Concept[@PreferredConceptYN='{answer}']" for answer in "YN")
    kind = _SUPPLEMENTARY_KINDS.get(element.get("SCRClass") or "")
    return SourceTerm(
        f"MESH:{code}",
        name,
        kind or mesh_kind(name, texts("TreeNumberList/TreeNumber")),
        synonyms=texts(f"{preferred}/TermList/Term/String"),
        related=texts(f"{other}/TermList/Term/String"),
        definition=" ".join(texts(f"{preferred}/ScopeNote")),
    )
