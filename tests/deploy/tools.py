"""The programs that check a deployment's files. conda-forge has all but promtool."""

import shutil
import subprocess

import pytest

from journey_stack.native import downloads, programs
from tools import ROOT

_SPECS = "kubernetes-helm", "docker-compose", "actionlint"


def run_tool(program, *arguments, **options):
    folder = downloads.folder("deployment-tools")
    programs.download("Helm, Compose and actionlint", _SPECS, folder, print)
    found = shutil.which(program, path=folder / "bin") or shutil.which(program)
    command = [found or pytest.skip(f"needs {program}"), *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT, **options)


def output_of(program, *arguments, **options):
    done = run_tool(program, *arguments, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
