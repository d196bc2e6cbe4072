"""What a process loads, seen from a new interpreter each time."""

import json
import os
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

from tests.packaging.imports import import_graph
from tests.packaging.project import PACKAGE_FOLDERS, SERVICES, package_of
from tools import ROOT

HEAVY = {"anthropic", "voyageai", "onnxruntime", "pdfplumber", "pptx"}
_TELL_AT_EXIT = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
"""
_EACH_IN_A_FORK = """
import os
from journey_cli.operator.services import chosen_services
for name in sys.argv[1:]:
    if not os.fork():
        chosen_services([name])
        print(*sys.modules, flush=True)
        os._exit(0)
    os.wait()
"""


def run(code, *arguments, **variables):
    command = [sys.executable, "-c", _TELL_AT_EXIT + code, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    assert done.returncode == 0, done.stderr
    return done.stdout, set(done.stderr.splitlines()[-1].split())


def test_running_a_service_loads_no_other_and_no_heavy_sdk():
    printed, _ = run(_EACH_IN_A_FORK, *SERVICES)
    for name, loaded in zip(SERVICES, printed.splitlines(), strict=True):
        assert {*loaded.split()} & {*map(package_of, SERVICES), *HEAVY} == {package_of(name)}


def test_parsing_a_file_loads_neither_fastapi_nor_kafka(tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text("# Digoxin\n\nDigoxin inhibits the sodium pump of the heart's muscle cells.\n")
    printed, loaded = run(
        "from journey_cli.main import main; main()",
        *("ingest", "parse", str(notes), "--json"),
        JOURNEY_HOME=str(tmp_path / "home"),
    )
    assert json.loads(printed)["chunks"][0]["heading"] == "Digoxin"
    assert loaded & {"journey_ingest", "fastapi", "aiokafka"} == {"journey_ingest"}


def test_no_module_imports_itself_in_a_circle():
    graph = import_graph()
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_import_linter_names_each_import_that_goes_up_or_sideways(tmp_path):
    wrong = {
        "journey_review": "journey_ingest",
        "journey_cli": "journey_embed",
        "journey_llm": "journey_graph",
        "journey_runtime": "journey_stack",
        "journey_contracts": "journey_runtime",
    }
    for folder in PACKAGE_FOLDERS:
        copy = tmp_path / Path(folder).name
        shutil.copytree(ROOT / folder, copy, ignore=shutil.ignore_patterns("__pycache__"))
    for importer, imported in wrong.items():
        (tmp_path / importer / "planted.py").write_text(f"import {imported}\n")
    linter = Path(sys.executable).with_name("lint-imports")
    done = subprocess.run(
        [linter, "--no-cache", "--config", ROOT / "pyproject.toml"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    for importer, imported in wrong.items():
        assert f"{importer}.planted -> {imported}" in done.stdout
