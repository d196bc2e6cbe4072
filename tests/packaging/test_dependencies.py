import re
import sys
import tomllib
from functools import cache
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.packaging.imports import modules_of
from tests.packaging.project import PACKAGE_FOLDERS, PACKAGES, PYPROJECT, SERVICES, imported_in
from tools import ROOT
from tools.service import dependencies_of

RUNTIME = [Requirement(line) for line in PYPROJECT["project"]["dependencies"]]
DEV = [Requirement(line) for line in PYPROJECT["project"]["optional-dependencies"]["dev"]]

USED_WITHOUT_AN_IMPORT = {
    "fastapi-offline": "the gateway serves its Swagger UI files",
    "fontpkg-dm-mono": "pages are set in it",
    "fontpkg-lora": "pages and reports are set in it",
    "fontpkg-source-sans-3": "pages and reports are set in it",
    "httptools": "uvicorn parses HTTP with it",
    "neo4j-rust-ext": "the Neo4j driver packs values with it",
    "pip": "it fetches the starter vocabulary",
    "python-multipart": "FastAPI reads uploads with it",
    "tzdata": "zoneinfo reads it where the system has no time zones",
}


def names(requirements):
    return {canonicalize_name(each.name) for each in requirements}


distributions = cache(metadata.packages_distributions)


def providers(modules):
    """The distributions behind each outside package among these."""
    known = distributions()
    ours = {*PACKAGES, "tests", "tools", *sys.stdlib_module_names}
    tops = {module.partition(".")[0] for module in modules} - ours
    return {top: set(map(canonicalize_name, known.get(top, ()))) for top in tops}


def pin_lines(name):
    lines = (ROOT / "requirements" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [pin for line in lines if (pin := line.partition("#")[0].strip())]


def test_the_dependencies_are_what_the_source_imports():
    needed, declared = providers(imported_in(*PACKAGE_FOLDERS)), names(RUNTIME)
    assert [top for top, choices in needed.items() if not choices & declared] == []
    assert declared - set().union(*needed.values()) <= USED_WITHOUT_AN_IMPORT.keys()


@pytest.mark.parametrize("service", SERVICES)
def test_a_services_own_dependencies_are_what_it_can_import(service):
    needed = providers(modules_of(service))
    declared = names(map(Requirement, dependencies_of(service)))
    in_every_service = names(map(Requirement, PYPROJECT["dependency-groups"]["runtime"]))
    assert [top for top, choices in needed.items() if not choices & declared] == []
    unused = declared - in_every_service - set().union(*needed.values())
    assert unused <= USED_WITHOUT_AN_IMPORT.keys()
    assert declared <= names(RUNTIME)


def test_the_contracts_install_alone_with_the_same_version_and_pydantic():
    contracts = tomllib.loads((ROOT / "contracts/pyproject.toml").read_text())["project"]
    assert contracts["version"] == PYPROJECT["project"]["version"]
    (pydantic,) = contracts["dependencies"]
    assert pydantic in PYPROJECT["project"]["dependencies"]


def test_tests_and_tools_import_only_what_is_declared():
    declared = names(RUNTIME + DEV)
    needed = providers(imported_in("tests", "tools"))
    # Its benchmark installs it apart, for that run alone.
    del needed["neo4j_graphrag"]
    assert [top for top, choices in needed.items() if not choices & declared] == []


def test_the_contracts_import_only_pydantic_and_the_standard_library():
    tops = {module.partition(".")[0] for module in imported_in("contracts")}
    assert tops - sys.stdlib_module_names == {"journey_contracts", "pydantic"}


@pytest.mark.parametrize(("name", "wanted"), [("runtime", RUNTIME), ("dev", RUNTIME + DEV)])
def test_the_pins_meet_the_dependencies(name, wanted):
    pins = [Requirement(line) for line in pin_lines(name)]
    for requirement in wanted:
        matching = [pin for pin in pins if names([pin]) == names([requirement])]
        versions = [specifier.version for pin in matching for specifier in pin.specifier]
        assert versions, f"{requirement} is not pinned: run `make lock`"
        assert all(version in requirement.specifier for version in versions), "run `make lock`"


def test_tests_run_on_the_versions_that_users_get():
    def versions(name):
        return {line.partition(" ;")[0] for line in pin_lines(name)}

    assert versions("runtime") <= versions("dev")


@pytest.mark.parametrize("name", ["runtime", "dev"])
def test_a_pin_is_a_name_and_a_version_with_no_address_or_path(name):
    lines = pin_lines(name)
    assert lines
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; [^/]+)?", line)] == []
