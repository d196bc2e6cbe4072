"""What the checkout holds, found from its folders and not from pyproject.toml."""

import ast
import tomllib

from tools import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def _with_python(*patterns):
    folders = (folder for pattern in patterns for folder in ROOT.glob(pattern))
    return sorted(str(each.relative_to(ROOT)) for each in folders if any(each.rglob("*.py")))


SERVICES = [folder.removeprefix("services/") for folder in _with_python("services/*/")]
PACKAGE_FOLDERS = _with_python("contracts/*/", "libs/*/", "services/*/*/")
PACKAGES = [folder.rpartition("/")[2] for folder in PACKAGE_FOLDERS]


def package_of(service):
    return f"journey_{service.replace('-', '_')}"


def imported_in(*folders):
    """Each absolute import's module, also those inside functions."""
    modules = set()
    for file in (file for folder in folders for file in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    return modules
