"""The Makefile's refusals, in a copy that has no .venv."""

import os
import re
import shutil
import subprocess

import pytest

from tools import ROOT


@pytest.fixture
def make(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "tools", tmp_path / "tools")

    def run(*arguments, **variables):
        return subprocess.run(
            ["make", *arguments],
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], **variables},
            capture_output=True,
            text=True,
        )

    return run


def test_make_alone_lists_the_targets(make):
    listed = set(re.findall(r"^  make ([a-z-]+) +[A-Z]", make().stdout, re.MULTILINE))
    assert listed >= {"demo", "down", "test", "check", "test-live", "bench", "generated", "compose"}


@pytest.mark.parametrize("only", ["JOURNEY_ANTHROPIC_API_KEY", "JOURNEY_VOYAGE_API_KEY"])
def test_live_tests_are_refused_with_one_key_before_anything_is_installed(make, tmp_path, only):
    done = make("test-live", **{only: "a-key"})
    assert done.returncode != 0
    assert "Set both JOURNEY_ANTHROPIC_API_KEY and JOURNEY_VOYAGE_API_KEY" in done.stderr
    assert not (tmp_path / ".venv").exists()


def test_the_live_evaluation_is_refused_without_a_key(make):
    done = make("eval-live")
    assert done.returncode != 0
    assert "Set JOURNEY_ANTHROPIC_API_KEY" in done.stderr


def test_a_python_that_does_not_suit_is_named(make):
    done = make("demo", "PYTHON=false")
    assert done.returncode != 0
    assert "PYTHON is false, which is not Python 3.11 or later" in done.stderr
