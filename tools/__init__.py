"""Development scripts, run through the Makefile. They are not part of the wheel."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
