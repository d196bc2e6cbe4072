"""Pins pyproject.toml's dependencies, for every system and for Python 3.11 and later."""

import argparse

from tools import environment
from tools.environment import UV, succeeds

_COMPILE = (
    *("pip", "compile", "pyproject.toml", "--quiet", "--universal", "--python-version=3.11"),
    *("--python=.venv", "--annotation-style=line", "--custom-compile-command=make lock"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--upgrade", action="store_true", help="do not keep the present pins")
    upgrade = ["--upgrade"] if parser.parse_args().upgrade else []

    environment.ensure_venv()
    environment.ensure_pip()
    runtime = ("--output-file=requirements/runtime.txt",)
    # Tests must run on the versions that users get.
    dev = (
        "--output-file=requirements/dev.txt",
        "--extra=dev",
        "--constraints=requirements/runtime.txt",
        "--no-annotate",
    )
    if not environment.ensure_uv() or not all(
        succeeds(*UV, *_COMPILE, *upgrade, *options) for options in (runtime, dev)
    ):
        raise SystemExit("The dependencies could not be pinned, for the reason above.")


if __name__ == "__main__":
    main()
