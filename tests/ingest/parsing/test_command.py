import json
import subprocess
import sys

import pytest
from pptx import Presentation

from tests.ingest.parsing.files import Pdf, saved


def parse(*arguments):
    program = "from journey_ingest.commands import app; app()"
    command = [sys.executable, "-c", program, "parse", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_json_gives_a_null_page_where_the_format_has_none(tmp_path):
    (tmp_path / "a.md").write_text("# Kidney\n\nRenin rises.")
    assert json.loads(parse(tmp_path / "a.md", "--json").stdout) == {
        "kind": "lecture",
        "chunks": [{"text": "Renin rises.", "heading": "Kidney", "page": None, "tokens": 3}],
        "warnings": [],
    }


def test_json_gives_a_slide_in_place_of_a_page_for_a_deck(tmp_path):
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text = "Renin"
    (tmp_path / "a.pptx").write_bytes(saved(deck))
    assert json.loads(parse("--json", tmp_path / "a.pptx").stdout)["chunks"] == [
        {"text": "Renin", "heading": "Renin", "slide": 1, "tokens": 1}
    ]


def test_the_listing_takes_no_text_for_markup_or_escapes(tmp_path):
    (tmp_path / "a.txt").write_text("See [/bold] and [red]this\x1b[2J :smile:")
    listing = parse(tmp_path / "a.txt").stdout
    assert "See [/bold] and [red]this[2J :smile:" in listing
    assert "\x1b" not in listing


@pytest.mark.parametrize(
    ("name", "cause"), [("cut.pdf", "truncated"), ("no\nsuch.pdf", "No such file"), (".", "folder")]
)
def test_a_bad_file_gives_one_line_on_stderr_and_exit_two(tmp_path, name, cause):
    (tmp_path / "cut.pdf").write_bytes(Pdf().lines("Renin").data()[:300])
    result = parse(tmp_path / name, "--json")
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in line
