"""Installs the pinned requirements and this checkout into .venv, unless nothing has changed."""

import argparse
import hashlib

from tools import ROOT, environment
from tools.environment import PIP, PYTHON, REQUIREMENTS, UV, VENV, say, succeeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pins", choices=["runtime", "dev"])
    pins = parser.parse_args().pins

    environment.ensure_venv()
    stamp = VENV / "journey-installed"
    # The development pins include the runtime's.
    if stamp.exists() and stamp.read_text() in (_fingerprint(pins), _fingerprint("dev")):
        return
    stamp.unlink(missing_ok=True)
    say(f"Installing requirements/{pins}.txt into .venv")
    environment.ensure_pip()
    wanted = ("--no-deps", "--requirement", f"requirements/{pins}.txt", "--editable", ".")
    if not (_install_with_uv(wanted) or succeeds(*PIP, "install", *wanted)):
        raise SystemExit("The install failed, for the reason above. Running make again resumes it.")
    succeeds(PYTHON, "-m", "compileall", "-q", "-j0", "contracts", "libs", "services")
    stamp.write_text(_fingerprint(pins))


def _fingerprint(pins: str) -> str:
    """By content, as git changes files' times, and by place, as the install points at it."""
    files = [ROOT / "pyproject.toml", REQUIREMENTS / f"{pins}.txt"]
    return hashlib.sha256(bytes(ROOT) + b"".join(file.read_bytes() for file in files)).hexdigest()


def _install_with_uv(wanted: tuple[str, ...]) -> bool:
    """Several times faster than pip."""
    if environment.pip_has_own_index() or not environment.ensure_uv():
        return False
    if succeeds(*UV, "pip", "install", "--python", ".venv", "--compile-bytecode", *wanted):
        return True
    say("uv failed, so pip tries, with its own proxy and certificate settings")
    return False


if __name__ == "__main__":
    main()
