"""A package that one of pyproject.toml's lists lacks is skipped without a word."""

import pytest

from journey_runtime.registry import load_service
from tests.packaging.project import PACKAGE_FOLDERS, PACKAGES, PYPROJECT, SERVICES, package_of
from tools import ROOT

ENTRY_POINTS = PYPROJECT["project"]["entry-points"]
LINTER = PYPROJECT["tool"]["importlinter"]


def test_the_wheel_lists_every_package():
    listed = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    assert sorted(listed) == PACKAGE_FOLDERS


def test_every_service_has_an_entry_point_under_its_own_name():
    expected = {name: f"{package_of(name)}.service:service" for name in SERVICES}
    assert ENTRY_POINTS["journey.services"] == expected
    assert [load_service(name).name for name in SERVICES] == SERVICES


def test_every_services_commands_have_an_entry_point():
    files = ROOT.glob("services/*/*/commands.py")
    expected = {f"{file.parent.name}.commands:app" for file in files}
    assert set(ENTRY_POINTS["journey.commands"].values()) == expected


def test_import_linter_reads_every_package_and_has_a_layer_for_it():
    layers = [layer.split(" | ") for layer in LINTER["contracts"][0]["layers"]]
    assert sorted(LINTER["root_packages"]) == sorted(PACKAGES)
    assert sorted(name for layer in layers for name in layer) == sorted(PACKAGES)
    assert sorted(layers[0]) == sorted(map(package_of, SERVICES))


@pytest.mark.parametrize("package", PACKAGE_FOLDERS)
def test_every_source_folder_is_a_package_and_is_marked_as_typed(package):
    top = ROOT / package
    above = {folder for file in top.rglob("*.py") for folder in file.parents}
    folders = [folder for folder in above if folder.is_relative_to(top)]
    assert [folder for folder in folders if not (folder / "__init__.py").exists()] == []
    assert (top / "py.typed").exists()


def test_every_service_has_a_readme():
    assert [
        name for name in SERVICES if not (ROOT / "services" / name / "README.md").exists()
    ] == []
