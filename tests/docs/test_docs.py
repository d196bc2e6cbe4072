"""The docs' links lead somewhere, their commands exist, and the example for producers runs."""

import re
import shlex

import pytest

from journey_cli.main import build_app
from journey_contracts import AttemptsRecorded
from journey_runtime.kafka.delivery import read_event
from journey_runtime.kafka.envelope import CloudEvent
from tools import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("services/*/README.md")]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
_CODE_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", _CODE_BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    text = _CODE_BLOCK.sub("", page.read_text())
    for target in re.findall(r'(?:\]\(|<img src=")(?!\w+:)([^)"\s]+)', text):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def commands(page, program):
    """The words of each use of the program, in a code block or between backticks."""
    start = rf"(?:^ {{4}}|^|`|\| |; )(?:[A-Z_]+=\S+ )*(?:\.venv/bin/)?{program} "
    for command in re.findall(rf"{start}([a-z][^`|#>;)\n]*)", page.read_text(), re.MULTILINE):
        yield shlex.split(command.rstrip("\\ "))


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {index, *(target for target, _ in links(index))}
    assert set(ROOT.glob("docs/**/*.md")) - listed == set()


@each_page
def test_every_command_and_flag_exists(page):
    for words in commands(page, "journey"):
        chain, apps, rest = build_app().parse_commands(words)
        assert chain, words
        command = apps[-1]
        flags = {word.partition("=")[0] for word in rest if re.match(r"--?[a-z]", word)}
        if command.default_command:
            arguments = command.assemble_argument_collection()
            flags -= {name for argument in arguments for name in argument.names}
        else:
            assert all(word.startswith("-") for word in rest), words
        assert flags <= {"--help"}, words
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert {words[0] for words in commands(page, "make")} <= set(targets)


def test_the_example_for_outside_producers_prints_an_event_that_is_taken(capsys):
    page = (ROOT / "docs" / "integrate" / "events.md").read_text()
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    exec(example, {})
    message = CloudEvent.read({}, capsys.readouterr().out.encode())
    (attempt,) = read_event(message, {AttemptsRecorded.event_type: AttemptsRecorded}).attempts
    assert (attempt.student, attempt.item, attempt.option) == ("1001", "Q17", "C")
