import pytest

from journey_llm.quotes import find_quote

TEXT = "Atypical pain is common.\nPrinzmetal’s angina  is a “spasm”\u00a0of the\nartery (K+ < 3.5)."


def test_a_quote_comes_back_in_the_letters_of_the_text():
    found = find_quote(' Prinzmetal\'s angina is a "spasm" of the artery (K+ < 3.5). ', TEXT)

    assert found == TEXT.partition("\n")[2]


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("Aspirin blocks COX", "Drugs\n- Aspirin blocks COX\n- More"),
        ("Aspirin blocks COX", "It is old. Aspirin blocks COX. It is cheap."),
        ("Aspirin blocks COX.", "1) Aspirin blocks COX. It is cheap."),
        ("| Aspirin | COX | 81 mg |", "| Drug | Target | Dose |\n| Aspirin | COX | 81 mg |"),
        (
            "aspirin blocks COX for the life of a platelet",
            "As aspirin blocks COX for the life of a platelet, stop it.",
        ),
    ],
)
def test_a_sentence_a_bullet_a_row_or_a_long_clause_is_a_quote(quote, text):
    assert find_quote(quote, text) == quote


@pytest.mark.parametrize(
    "quote",
    [
        "",
        "angina",
        "Atypical pain",
        "+ < 3.5",
        "Atypical pain is",
        "pain is common.",
        "atypical pain is common.",
        "typical pain is common.",
        "Atypical pain is com",
        "Atypical pain is rare.",
        "Atypical ... is common.",
        "of the artery (K+ > 3.5).",
    ],
)
def test_a_scrap_or_an_altered_sentence_is_not_a_quote(quote):
    assert find_quote(quote, TEXT) is None
