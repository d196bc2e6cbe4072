import codecs
import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_files.text import large_files
from journey_files.text.decoding import decode

ENCODINGS = {
    "UTF-8": str.encode,
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 LE": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}
PHRASES = [
    *("25 µg", "µ", "5µg/kg", "37 °C", "±2", "7.4 ± 0.05", "1.73 m² 2", "½ tablet", "10–20 mg"),
    *("“first pass”", "O’Neil", "…", "José García", "Zoë Müller", "ÉMILE CÔTÉ", "Guðmundsdóttir"),
    *("João Conceição", "Šimon Žák", 'id;"€5";1,5;;;', "Cortisol raises blood glucose. " * 100),
]
in_each_encoding = pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)


@in_each_encoding
def test_a_dose_in_micrograms_is_read_rightly(encode):
    assert decode(encode("25 µg")).text == "25 µg"


@in_each_encoding
@given(phrases=st.lists(st.sampled_from(PHRASES), min_size=1), joint=st.sampled_from(" \n\t,"))
def test_short_and_long_western_text_is_read_rightly(encode, phrases, joint):
    text = joint.join(phrases)
    assert decode(encode(text)).text == text


@pytest.mark.parametrize(
    "data",
    [
        "25 μg".encode("utf-16-le"),
        "25 µg".encode("utf-32"),
        "Доза 25 мкг".encode("cp1251"),
        "剂量 25 μg".encode("gb18030"),
        "Hold at INR ≥ 4".encode("mac_roman"),
        "25 µg daily ".encode() + b"\x96",
    ],
)
def test_what_would_be_garbled_is_refused(data):
    assert decode(data) is None


@in_each_encoding
@pytest.mark.parametrize("opening", range(20, 28))
def test_a_large_file_is_read_wherever_its_opening_ends(encode, opening, tmp_path, monkeypatch):
    monkeypatch.setattr(large_files, "_OPENING_BYTES", 2 * opening)
    lines = ["Ménière’s “25 µg”\n"] * 20
    (path := tmp_path / "terms.gz").write_bytes(gzip.compress(encode("".join(lines))))
    assert list(large_files.read_lines(path)) == lines


@pytest.mark.parametrize(
    ("data", "quoted"),
    [
        ("Stop at INR≥4\nThen wait".encode("mac_roman"), '"at INR³4"'),
        ("Name,Email\nJiří Dvořák,jd@school.example".encode("cp1250"), '"Jiøí Dvoøák"'),
        ("“Zoë”;Give 25 µg daily;x".encode("cp1252"), '"25 µg daily", "“Zoë”"'),
    ],
)
def test_a_guess_is_shown_by_the_words_that_it_gave(data, quoted):
    warning = decode(data).warning
    assert f"That gave {quoted}." in warning
    assert "save the file as UTF-8" in warning


def test_a_late_symbol_is_quoted_before_many_accents_and_the_warning_stays_short():
    names = "\n".join(f"{'x' * 500}{letter}{'x' * 500}" for letter in "àáâäåçèéêëìíñòóö")
    warning = decode(f"{names}\nINR³4".encode("cp1252")).warning
    assert 'That gave "INR³4", ' in warning
    assert len(warning) < 550


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_gets_no_warning(encoding):
    assert decode("INR≥4".encode(encoding)).warning is None
