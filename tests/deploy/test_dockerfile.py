import re

from tests.packaging.project import PACKAGE_FOLDERS
from tools import ROOT

DOCKERFILE = (ROOT / "deploy" / "Dockerfile").read_text(encoding="utf-8")


def copied():
    lines = re.findall(r"^COPY (?!--from)(.+)", DOCKERFILE, re.MULTILINE)
    return {source for line in lines for source in line.split()[:-1]}


def test_the_build_sees_exactly_the_files_that_it_copies():
    rules = (ROOT / ".dockerignore").read_text(encoding="utf-8").splitlines()
    assert "*" in rules
    assert {rule[1:] for rule in rules if rule.startswith("!")} == copied()
    assert [source for source in copied() if not (ROOT / source).exists()] == []


def test_the_build_copies_every_package():
    assert {folder.split("/")[0] for folder in PACKAGE_FOLDERS} <= copied()


def test_the_image_runs_as_an_ordinary_user():
    last_stage = DOCKERFILE.rpartition("\nFROM ")[2]
    assert int(re.findall(r"^USER (.+)", last_stage, re.MULTILINE)[-1]) > 0
