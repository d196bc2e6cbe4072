"""Makes an environment that holds one service, with only the packages that it needs."""

import argparse
import json
import shutil
import sys
import tomllib
import venv
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import ROOT
from tools.environment import REQUIREMENTS, say, succeeds

_PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
_ENTRY_POINTS = _PYPROJECT["project"]["entry-points"]
_LOAD = """
import sys, journey_cli.main, journey_cli.operator.services, journey_runtime.consumer.polling
journey_cli.operator.services.chosen_services(sys.argv[1:])
"""
SERVICES = sorted(_ENTRY_POINTS["journey.services"])


def dependencies_of(service: str) -> list[str]:
    return sorted({*_group("runtime"), *_group(service)})


def _group(name: str) -> Iterator[str]:
    for entry in _PYPROJECT["dependency-groups"][name]:
        yield from [entry] if isinstance(entry, str) else _group(entry["include-group"])


def write_project(service: str, folder: Path) -> None:
    """A project like the whole one, with the other services and their dependencies left out."""
    packages = [
        package
        for package in _PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
        if not package.startswith("services/") or package.startswith(f"services/{service}/")
    ]
    for package in packages:
        shutil.copytree(
            ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    tables = {
        "build-system": _PYPROJECT["build-system"],
        "project": {
            **{key: _PYPROJECT["project"][key] for key in ("name", "version", "requires-python")},
            "dependencies": dependencies_of(service),
        },
        "project.scripts": {"journey": "journey_cli.main:main_of_one_service"},
        "tool.hatch.build.targets.wheel": {"packages": packages},
    }
    prefix = f"journey_{service.replace('-', '_')}."
    for group, entries in _ENTRY_POINTS.items():
        tables[f'project.entry-points."{group}"'] = {
            name: target for name, target in entries.items() if target.startswith(prefix)
        }
    # JSON's strings and lists are TOML's too.
    lines = (
        line
        for title, table in tables.items()
        for line in (f"[{title}]", *(f"{key} = {json.dumps(table[key])}" for key in table))
    )
    (folder / "pyproject.toml").write_text("\n".join(lines), encoding="utf-8")


def _require_replaceable(folder: Path) -> None:
    is_empty = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_empty and not (folder / "journey-service").exists():
        raise SystemExit(f"{folder} already holds something else. Name a new or empty folder.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="make service", description=__doc__)
    parser.add_argument("name")
    parser.add_argument("into")
    arguments = parser.parse_args()
    if arguments.name not in SERVICES or not arguments.into:
        raise SystemExit(
            f"Run `make service NAME=service INTO=folder`. The services are {', '.join(SERVICES)}."
        )
    folder = Path(arguments.into).expanduser().absolute()
    _require_replaceable(folder)
    say(f"Installing {arguments.name} into {folder}")
    # An earlier install gives way, and whatever else its owner has put beside it stays.
    for part in ("bin", "lib"):
        shutil.rmtree(folder / part, ignore_errors=True)
    venv.create(folder, symlinks=True)
    (folder / "journey-service").write_text(arguments.name, encoding="utf-8")
    with TemporaryDirectory() as scratch:
        # pip stays outside, as the service has no use for it.
        installer = Path(scratch, "installer")
        project = Path(scratch, "project")
        write_project(arguments.name, project)
        if not succeeds(sys.executable, "-m", "venv", installer) or not succeeds(
            *(installer / "bin" / "pip", "--disable-pip-version-check", "--python", folder),
            *("install", "--quiet", "--no-compile", project),
            *("--constraint", REQUIREMENTS / "runtime.txt"),
        ):
            raise SystemExit("The install failed, for the reason above.")
    # This shows that it loads, and compiles what it loads: the rest would be a sixth of the size.
    if not succeeds(folder / "bin" / "python", "-I", "-c", _LOAD, arguments.name):
        raise SystemExit("The service does not load, for the reason above.")
    say(f"Start it with {folder / 'bin' / 'journey'} run {arguments.name}")


if __name__ == "__main__":
    main()
