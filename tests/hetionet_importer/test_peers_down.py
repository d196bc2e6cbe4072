"""lod-enricher and hetionet-importer call nobody. They read extract's events and each other's."""

from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.waiting import until
from tests.hetionet_importer.sample import write_sample
from tests.hetionet_importer.test_grounded_school import load, taught


def test_each_works_without_its_peers_and_shows_a_concept_only_to_its_courses(
    stores, services, tmp_path
):
    with own_corner(stores) as corner, Installation(corner, tmp_path / "home", services) as system:
        system.start_all_but("extract", "hetionet-importer", "lod-enricher")
        system.start("extract", "lod-enricher")
        school = School(system)
        stranger = school.add_person("stranger", "faculty", school.add_course("CV-2"))
        _, digoxin = taught(school, None, "", "Digoxin")
        concept = f"/v1/concepts/{digoxin}"

        system.stop("extract")
        assert school.teacher.get(f"{concept}/term")["status"] == "verified"
        assert "cardiac glycoside" in school.teacher.get(f"{concept}/brief")["text"]

        system.stop("lod-enricher")
        system.start("hetionet-importer")
        write_sample(tmp_path)
        load(system, tmp_path)
        until(lambda: school.teacher.get(f"{concept}/metapaths")["paths"])

        system.start("lod-enricher")
        until(lambda: "[Hetionet" in school.teacher.get(f"{concept}/brief")["text"])
        for route in ("term", "brief", "metapaths"):
            stranger.get(f"{concept}/{route}", 404)
