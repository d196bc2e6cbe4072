import pytest

from journey_contracts.concepts import ConceptType
from journey_contracts.standard_terms import ConceptGrounded, Relation
from journey_lod_enricher.lookup.grounding import ground
from journey_school.concept_briefs import LONGEST, concept_brief


@pytest.mark.parametrize(
    ("name", "context", "status", "term"),
    [
        ("Heart attacks", "", "verified", "MESH:D009203"),
        ("tetracyclines", "", "verified", "MESH:D013754"),
        ("tetracycline", "", "verified", "MESH:D013752"),
        ("MI", "", "inferred", "MESH:D009203"),
        ("MI", "Mitral insufficiency (MI) gives a murmur.", "inferred", "MESH:D008944"),
        ("MS", "The mitral valve is narrow in MS.", "inferred", "MESH:D008946"),
        ("MS", "", "ambiguous", None),
        ("LAD", "The LAD is a coronary artery.", "ambiguous", None),
        ("SA node", "", "inferred", "MESH:D012849"),
        ("S. aureus", "", "inferred", "MESH:D013211"),
        ("beta blockers", "", "inferred", "MESH:D000319"),
        ("antihypertensive medications", "", "inferred", "MESH:D000959"),
        ("carpal tunnel", "", "unmappable", None),
        ("cold", "", "ambiguous", None),
        ("'; DROP TABLE term; * [", "", "unmappable", None),
    ],
)  # fmt: skip
async def test_a_name_is_grounded_only_as_surely_as_it_can_be(
    terminology, name, context, status, term
):
    found = await ground(terminology, name, context=context)
    assert (found.status, found.term and found.term.id) == (status, term)
    assert bool(found.candidates) == (status != "unmappable")


async def test_a_term_of_another_type_goes_to_a_person(terminology):
    found = await ground(terminology, "lisinopril", ConceptType.ANATOMY)
    assert (found.status, found.candidates[0].name) == ("ambiguous", "Lisinopril")


async def test_an_abbreviation_means_what_the_concept_is_also_called(terminology):
    found = await ground(terminology, "AS", aliases=["ankylosing spondylitis"])
    assert found.term.id == "MESH:D013167"


async def test_a_term_has_the_codes_that_its_sources_agree_on(terminology):
    term = (await ground(terminology, "hypertension")).term
    assert term.ids.items() >= {"ICD10CM": "I10", "UMLS": "C0020538", "DOID": "DOID:10763"}.items()
    assert "C0497247" in term.other_ids["UMLS"]
    assert (await ground(terminology, "ACE", ConceptType.GENE)).term.ids["NCBIGENE"] == "1636"


async def test_a_brief_keeps_to_its_length_and_marks_what_is_weak(terminology):
    term = (await ground(terminology, "lisinopril")).term
    names = tuple(f"A long name of something, number {n}" for n in range(6))
    weak = Relation(phrase="has on its label", names=names, total=263, weak=True)
    firm = Relation(phrase="treats", names=names, total=6, weak=False)
    grounding = ConceptGrounded.model_construct(definition=term.definition, parents=term.parents)
    brief = concept_brief("Lisinopril", "It lowers blood pressure. " * 40, grounding, [weak, firm])
    assert LONGEST * 0.75 < len(brief) <= LONGEST
    first, parents, treats, label = brief.splitlines()
    assert first.endswith("pressure.")
    assert "nhibitor" in parents
    assert (treats[:18], "weak]" in label) == ("Treats [Hetionet]:", True)
