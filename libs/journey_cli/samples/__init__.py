"""The demo's sample lecture, syllabus and spreadsheets."""

import shutil
from pathlib import Path


def sample_table(kind: str) -> Path:
    return Path(__file__).parent / f"sample-{kind}.csv"


def write_samples(folder: Path) -> list[Path]:
    """Writes both into the folder, and gives the lecture first."""
    from journey_cli.samples.deck import write_deck

    here = Path(__file__).parent
    lecture = folder / "sample-lecture.pptx"
    syllabus = folder / "sample-syllabus.md"
    folder.mkdir(parents=True, exist_ok=True)
    write_deck(here / "lecture.toml", lecture)
    shutil.copyfile(here / syllabus.name, syllabus)
    return [lecture, syllabus]
