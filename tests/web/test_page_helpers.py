import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_web.concept_map import MapNeighbour, laid_out, neighbours_of
from journey_web.links import local_path, page_for
from journey_web.rendering.environment import templates
from journey_web.rendering.filters import unit_names
from journey_web.rendering.highlighting import marked

ID = "0" * 8 + "-0000" * 3 + "-" + "0" * 12


def test_a_quote_is_found_whatever_its_case_and_spacing():
    pieces = marked(
        "Digoxin (a drug)\nslows the heart.", ["DRUG) slows", "slows the", "absent", " "]
    )
    assert pieces == [("Digoxin (a ", False), ("drug)\nslows the", True), (" heart.", False)]


@given(st.text(), st.lists(st.text()))
def test_highlighting_changes_no_text(text, quotes):
    assert "".join(piece for piece, _ in marked(text, [*quotes, text[1:5]])) == text


@pytest.mark.parametrize(
    ("path", "page"),
    [
        (f"/v1/review/tasks?course={ID}", f"/review?course={ID}"),
        (f"/v1/courses/{ID}/ilos/{ID}/mappings", f"/courses/{ID}/ilos/{ID}"),
        (f"/v1/students/{ID}/root-causes", f"/students/{ID}"),
        ("//elsewhere.example/v1/alerts", "/"),
    ],
)
def test_a_path_of_the_api_leads_to_its_page(path, page):
    assert page_for(path) == page


@pytest.mark.parametrize(
    "target", ["//a.example", "/\\a.example", "/\t/a.example", "https://a", None]
)
def test_signing_in_never_leads_to_another_site(target):
    assert local_path(target) == "/"


def test_hetionets_edges_are_told_apart_and_are_not_crowded_out():
    own, gene = (
        {"id": "D1", "name": "Lisinopril", "concept": ID},
        {"id": "G1", "name": "ACE", "concept": None},
    )
    further = {"source": gene | {"id": "G2"}, "type": "BINDS", "target": gene}
    paths = [{"edges": [{"source": own, "type": "BINDS", "target": gene}, further]}] * 2
    related = [{"id": str(n), "name": f"Drug {n}", "reason": "same_system"} for n in range(30)]
    structure = {"prerequisites": [], "prerequisite_of": [], "related": related}
    found = neighbours_of({"id": ID, "relations": []}, structure, {"entities": [], "paths": paths})
    binding = MapNeighbour("ACE", None, "binds", leads_here=False, from_hetionet=True)
    assert found[30:] == [binding]
    drawn = laid_out(found)
    assert binding in [each for each, *_ in drawn.placed]
    assert len({place[1:] for place in drawn.placed}) == len(found) - drawn.left_out == 20


def test_every_template_compiles():
    names = templates().list_templates()
    assert len([templates().get_template(name) for name in names]) > 80


def test_units_of_one_name_are_told_apart_by_what_is_above_them():
    rows = [
        ("md", None, "program", "MD"),
        ("y1", "md", "year", "First year"),
        ("y2", "md", "year", "Second year"),
        ("p1", "y1", "phase", "Basics"),
        ("p2", "y2", "phase", "Basics"),
        ("b1", "p1", "block", "Organs"),
        ("b2", "p2", "block", "Organs"),
        ("b3", "p2", "block", "Cells"),
    ]
    units = [dict(zip(("id", "parent", "kind", "name"), row, strict=True)) for row in rows]
    assert unit_names(units, "block") == {
        "b1": "Organs (First year)",
        "b2": "Organs (Second year)",
        "b3": "Cells",
    }
