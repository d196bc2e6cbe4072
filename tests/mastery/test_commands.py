"""The two commands that need no stack."""

import csv
import json

import pytest

from journey_cli.errors import CommandFailed
from journey_mastery.commands import calibrate, evaluate
from tests.harness.classroom import table
from tests.mastery.simulated import responses
from tests.shared_data import shared_file


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return tmp_path / name

    return save


@pytest.fixture
def calibrated(capfd):
    def run(*files, **options):
        calibrate(*files, json=True, **options)
        return json.loads(capfd.readouterr().out)

    return run


def test_predictions_keep_the_files_order_and_follow_its_times(saved, tmp_path):
    header, output = ["Student", "Item", "Concept", "Correct", "Time", "Room"], tmp_path / "out.csv"
    train = saved("train.csv", table(header, [["a", "i", "k", 1, "2026-03-01 09:00", ""]]))

    def predicted(*times, **options):
        rows = [
            ["b", "i", "k", it, time, "x"]
            for it, time in zip(("FALSE", 1, 0.6), times, strict=True)
        ]
        evaluate(train, saved("test.csv", table(header, rows)), predictions=output, **options)
        rows = list(csv.DictReader(output.open()))
        assert [list(row.values())[3:6] for row in rows] == [
            [it, t, "x"] for it, t in zip(("FALSE", "1", "0.6"), times, strict=True)
        ]
        return [float(row["p"]) for row in rows]

    last, first, second = chances = predicted("2026-03-13T14:00Z", "2026-03-02", "2026-03-13 09:30")
    assert first < second < last
    assert predicted("13/03/2026 2:00 PM", "02/03/2026", "13/03/2026 9:30") == chances
    assert predicted("100", "9", "20") == chances
    with pytest.raises(CommandFailed, match=r"test.csv: Row 2, Time: .* could be"):
        predicted("01/03/2026", "02/03/2026", "03/04/2026")


def test_responses_read_alike_however_they_are_saved(saved, calibrated):
    scores = responses(40, 5)[0].astype(int).tolist()
    names = [f"Q{n}" for n in range(5)]
    plain = calibrated(saved("a.csv", table(names, scores)))
    assert [each["item"] for each in plain["items"]] == names
    dressed = table(["Student ID", *names], [[f"s{n}", *row] for n, row in enumerate(scores)])
    assert (
        calibrated(saved("b.csv", f"Block 1, results\n\n{dressed.replace(',', ';')}\n", "utf-16"))
        == plain
    )
    letters = saved("c.csv", table(names, [["b" if it else "C" for it in row] for row in scores]))
    for key in (
        table(["Item", "Key"], [[it.lower(), "B"] for it in names]),
        table(names, [["B"] * 5]),
    ):
        keyed = calibrated(letters, key=saved("key.csv", key))
        assert (keyed["kr20"], keyed["items"][0]["b"]) == (plain["kr20"], plain["items"][0]["b"])
    with pytest.raises(CommandFailed, match="give --key"):
        calibrated(letters)
    with pytest.raises(CommandFailed, match="no answer for Q1"):
        calibrated(letters, key=saved("key.csv", "item,key\nQ0,B\n"))


def test_sat12_has_its_known_reliability_and_its_one_miskey(calibrated):
    report = calibrated(
        shared_file("responses/irt/sat12_choices.csv"),
        key=shared_file("responses/irt/sat12_key.csv"),
    )
    flagged = [(it["item"], it["likely_key"]) for it in report["items"] if "miskey" in it["flags"]]
    assert (round(report["kr20"], 3), flagged) == (0.798, [("item32", "3")])


def test_a_file_that_is_not_utf_8_shows_how_it_was_read(saved, capfd):
    calibrate(saved("class.csv", "Student,INR≥4,Q2\na,1,0\nb,0,1\n", "mac_roman"), json=True)
    warning = "class.csv: The text is not UTF-8, so it was read as Windows-1252 (cp1252)."
    assert f'{warning} That gave "INR³4".' in capfd.readouterr().err
