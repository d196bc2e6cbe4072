"""PostgreSQL, Java and Maven from conda-forge, with no conda on the machine."""

import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from journey_stack.native import commands, downloads
from journey_stack.store_backend import Report

SPECS = ("postgresql=18", "pgvector", "openjdk=21", "maven")


def prefix() -> Path:
    # Rename it whenever SPECS changes.
    return downloads.folder("postgres18-java21")


def install(report: Report) -> None:
    download("PostgreSQL and Java", SPECS, prefix(), report)


def download(title: str, specs: Sequence[str], folder: Path, report: Report) -> None:
    if downloads.is_complete(folder):
        return
    report(f"Downloading {title} into {folder.parent} (once)")
    # In a process of its own, so that Ctrl-C stops it and the solver's memory is given back.
    commands.run(
        f"download {title} from conda-forge",
        [sys.executable, "-P", "-m", __name__, folder, *specs],
        log=downloads.folder("programs.log"),
        cwd=Path.cwd(),
        cure=downloads.NETWORK_CURE,
    )


async def _solve_and_install(folder: Path, specs: Sequence[str]) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads.folder("conda-index")),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, folder, cache_dir=downloads.folder("conda-packages"), show_progress=False
    )


if __name__ == "__main__":
    target = Path(sys.argv[1])
    downloads.fill_once(target, lambda: asyncio.run(_solve_and_install(target, sys.argv[2:])))
    # rattler's threads can still be calling into Python, and now and then crash its shutdown.
    os._exit(0)
