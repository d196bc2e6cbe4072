"""Makes .venv, with pip and uv in it. It runs before any install, on the standard library alone."""

import re
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import ROOT

VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
REQUIREMENTS = ROOT / "requirements"
PIP = (PYTHON, "-m", "pip", "--disable-pip-version-check")
UV = (PYTHON, "-m", "uv", "--system-certs")

_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def succeeds(*command: str | Path, cwd: Path = ROOT) -> bool:
    """Its output goes to stderr, which leaves stdout to the command that the user asked for."""
    return subprocess.run(command, cwd=cwd, stdout=sys.stderr).returncode == 0


def ensure_venv() -> None:
    if not (VENV / "pyvenv.cfg").exists():
        say(f"Making .venv with Python {_VERSION}")
        venv.create(VENV, symlinks=True)
    if not PYTHON.exists() or not any(VENV.glob(f"lib/python{_VERSION}*")):
        raise SystemExit(".venv was made with another Python. Remove it, and run make again.")


def ensure_pip() -> None:
    if not _has("pip") and not (_pip_from_python() or _pip_from_system() or _pip_from_debian()):
        raise SystemExit(
            f"{sys.executable} has neither ensurepip nor pip. On Debian or Ubuntu, run "
            f"`sudo apt-get update && sudo apt-get install python{_VERSION}-venv`. "
            "Or name another Python: make PYTHON=/path/to/python"
        )


def ensure_uv() -> bool:
    return _has("uv") or succeeds(*PIP, "install", "--quiet", _pin("uv"))


def pip_has_own_index() -> bool:
    """uv reads none of pip's settings, and so would go past a mirror that they name."""
    settings = subprocess.run([*PIP, "config", "list"], capture_output=True, text=True).stdout
    return bool(re.search(r"(index-url|no-index)=", settings))


def _has(module: str) -> bool:
    return any(VENV.glob(f"lib/*/site-packages/{module}/__main__.py"))


def _pin(name: str) -> str:
    pins = (REQUIREMENTS / "dev.txt").read_text(encoding="utf-8").split()
    return next((word for word in pins if word.startswith(f"{name}==")), name)


def _pip_from_python() -> bool:
    # Debian's explains at length that it is missing, and the next two ways make up for that.
    return subprocess.run([PYTHON, "-m", "ensurepip"], capture_output=True).returncode == 0


def _pip_from_system() -> bool:
    return find_spec("pip") is not None and succeeds(
        sys.executable, "-m", "pip", "--python", PYTHON, "install", "--quiet", _pin("pip")
    )


def _pip_from_debian() -> bool:
    """Debian keeps pip's wheel in a package of its own, which apt fetches without root."""
    if shutil.which("apt-get") is None:
        return False
    say("This Python has no pip, so it comes from the package python3-pip-whl")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not succeeds("apt-get", "download", "-qq", "python3-pip-whl", cwd=folder):
            return False
        if not succeeds("dpkg-deb", "--extract", *folder.glob("*.deb"), folder / "files"):
            return False
        wheel = next(folder.rglob("pip-*.whl"))
        return succeeds(PYTHON, wheel / "pip", "install", "--quiet", "--no-index", wheel)
