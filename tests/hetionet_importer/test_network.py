import csv
import json
from uuid import UUID, uuid4

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journey_contracts.graph import BulkPatchIssued
from journey_contracts.standard_terms import PathPurpose
from journey_files.text.large_files import UnreadableText
from journey_graph_writer.validation import validate_patch
from journey_hetionet_importer.metapaths.schemas import as_text, metapath_of
from journey_hetionet_importer.metapaths.walks import best_walks
from journey_hetionet_importer.network.files import read_network
from journey_hetionet_importer.network.matching import CrossReferences, GroundedConcept
from journey_hetionet_importer.network.metagraph import CLINICAL, METAEDGE, METAEDGES
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.school_graph.neighbourhood import UNREACHED, neighbourhood
from journey_hetionet_importer.school_graph.patches import SchoolSubgraph
from journey_hetionet_importer.settings import HetionetSettings
from journey_terminology.starter import starter_vocabulary
from tests.hetionet_importer.sample import NODES, write_sample
from tests.shared_data import shared_file

EDITION = uuid4()
UNCAPPED = {"first_hop_cap": 0, "hub_cap": 0, "side_effects": False}


def concept(number, name, kind, term=None, *codes):
    known = tuple(filter(None, (term, *codes)))
    fields = {"name": name, "type": kind, "term": term, "codes": known, "by_name": True}
    return GroundedConcept(id=UUID(int=number << 100), **fields)


DIGOXIN = concept(3, "Digoxin", "Drug", "MESH:D004077", "DRUGBANK:DB00390")
HYPERTENSION = concept(2, "High blood pressure", "Disease", "MESH:D006973", "UMLS:C0020538")
HEADACHE = concept(1, "Headache", "ClinicalFinding", "MESH:D006261")
PATHWAY = concept(4, "ion transport", "Pathway")
CONCEPTS = DIGOXIN, HYPERTENSION, HEADACHE, PATHWAY


def configured(**options):
    return HetionetSettings.model_construct(**{f"hetionet_{it}": options[it] for it in options})


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    read = read_network(*write_sample(tmp_path_factory.mktemp("sample")), starter_vocabulary())
    return Network.unpack(read.pack())


def share_of(network, concepts, **options):
    references = CrossReferences(network.entities, [False] * len(NODES))
    return SchoolSubgraph(EDITION, network, references.match(concepts), configured(**options))


def graph(share):
    patches = [share.patch(name) for name in share.digests()]
    for patch in patches:
        validate_patch(
            BulkPatchIssued(**dict(patch), owner="hetionet-importer", version=1), uuid4()
        )
    nodes = {node.properties["name"] for patch in patches for node in patch.nodes}
    return nodes, [edge for patch in patches for edge in patch.edges]


def test_a_drug_brings_two_clinical_hops_and_only_its_own_side_effects(network):
    nodes, edges = graph(share_of(network, [DIGOXIN]))
    assert nodes == NODES.keys() - {"digoxin", "warfarin", "ACE"}
    assert {e.start.label for e in edges if e.type == "HAS_SIDE_EFFECT"} == {"SubConcept"}
    assert {e.type for e in edges if e.properties["weak"]} == {"HAS_SIDE_EFFECT", "PRESENTS"}
    assert {e.properties["trigger"] for e in edges} == {str(DIGOXIN.id)}


def test_a_concept_is_one_node_for_all_its_entities_and_says_how_it_matched(network):
    nodes, edges = graph(share_of(network, CONCEPTS))
    assert not nodes & {"hypertension", "Hypertension", "Headache", "Ion transport"}
    assert {e.type for e in edges if e.end.id == str(HYPERTENSION.id)} == {
        "TREATS",
        "HAS_SIDE_EFFECT",
    }
    _, edges = graph(share_of(network, [HEADACHE, PATHWAY], depth=1))
    assert [edge.properties["match"] for edge in edges] == ["string", "direct"]


def test_depth_caps_scope_and_the_commercial_setting_bound_the_share(network):
    assert share_of(network, [DIGOXIN], depth=1, side_effects=False).sizes == (3, 3)
    assert share_of(network, [HYPERTENSION], depth=1, first_hop_cap=2).sizes == (4, 4)
    assert share_of(network, [], scope="full").sizes == (len(NODES), len(network.sources))
    lawful = network.without_non_commercial()
    nodes, edges = graph(share_of(lawful, [], scope="full", commercial=True))
    assert not [name for name in nodes if NODES[name].startswith(("Compound", "Side"))]
    assert {edge.type for edge in edges} == {"ASSOCIATES", "PRESENTS", "PARTICIPATES"}


@settings(max_examples=40)
@given(*[st.lists(st.sampled_from(CONCEPTS), unique=True)] * 2)
def test_a_blocks_digest_changes_just_when_its_patch_does(network, before, after):
    old, new = share_of(network, before), share_of(network, after)
    for name in old.digests() | new.digests():
        is_same = old.digests().get(name) == new.digests().get(name)
        assert is_same == (old.patch(name) == new.patch(name))
    assert share_of(network, after[::-1]).digests() == new.digests()


def test_an_alternative_treats_the_same_disease_by_a_known_other_target(network):
    walks = best_walks(network, [network.places[NODES["digoxin"]]], 5)
    paths = [metapath_of(network, walk, {}) for walk in walks]
    by_purpose = {it: [path.sentence for path in paths if path.purpose == it] for it in PathPurpose}
    assert by_purpose["alternatives"] == [
        "digoxin treats hypertension; other drug treats hypertension; other drug binds ACE"
    ]
    assert [it.in_words.end for it in paths if it.purpose == "alternatives"] == ["other drug"]
    assert by_purpose["mechanism"][0].startswith("digoxin binds ATP1A1; hypertension is associated")
    assert "CYP3A4" not in as_text(paths)
    effects = [path for path in paths if path.weak]
    assert [path.edges[0].target.name for path in effects] == ["Hypertension", "Nausea"]


@pytest.mark.parametrize(
    ("edge", "cause"),
    [
        (("digoxin", "CxD", "ACE"), "Line 2 has the unknown metaedge"),
        (("digoxin", "CbG", "nothing"), "not in the nodes file"),
        (("ACE", "CbG", "digoxin"), "joins kinds of node"),
    ],
)
def test_a_wrong_edge_is_refused_by_its_line(tmp_path, edge, cause):
    with pytest.raises(UnreadableText, match=cause):
        read_network(*write_sample(tmp_path, [edge]), starter_vocabulary())


def test_every_metaedge_has_its_published_direction():
    published = json.loads(shared_file("hetionet/hetionet-v1.0-metagraph.json").read_text())
    ends = {(source, target) for source, target, *_ in published["metaedge_tuples"]}
    with shared_file("hetionet/metaedges.tsv").open() as file:
        rows = {code: name for name, code, *_ in list(csv.reader(file, delimiter="\t"))[1:]}
    assert rows.keys() == METAEDGE.keys()
    for metaedge in METAEDGES:
        assert (metaedge.source, metaedge.target) in ends
        assert rows[metaedge.code].startswith(metaedge.source)
        assert rows[metaedge.code].endswith(metaedge.target)


def test_uncapped_neighbourhoods_have_the_reference_sizes():
    files = (shared_file(f"hetionet/hetionet-v1.0-{it}") for it in ("nodes.tsv", "edges.sif.gz"))
    whole = read_network(*files, starter_vocabulary())
    complete = tuple(METAEDGE.keys() - {"AeG", "GpBP", "GpCC", "GpMF"})
    diseases = [at for key, at in whole.places.items() if key.startswith("Disease")]
    treating = [*diseases, *numpy.unique(whole.sources[whole.metaedges == METAEDGE["CtD"]])]
    hypertension = [whole.places["Disease::DOID:10763"]]
    for seeds, metaedges, sizes in (
        ([whole.places["Compound::DB00722"]], CLINICAL, (1508, 1910)),
        (hypertension, CLINICAL, (3594, 15659)),
        (hypertension, complete, (20446, 134494)),
        (treating, CLINICAL, (10161, 79954)),
        (treating, (*CLINICAL, "CcSE"), (15206, 217488)),
        (treating, complete, (28506, 965600)),
    ):
        options = configured(metaedges=metaedges, **UNCAPPED)
        reach = neighbourhood(whole, dict.fromkeys(seeds, 0), options)
        assert tuple((each != UNREACHED).sum() for each in reach) == sizes
