import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_terminology.names import fold, head_word, is_abbreviation


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Iron-deficiency anaemia", "iron deficiency anemia"),
        ("Oedema", "edema"),
        ("diarrhoea", "diarrhea"),
        ("ACE inhibitors", "ace inhibitor"),
        ("coronary arteries", "Coronary Artery"),
        ("viruses", "virus"),
        ("villi", "villus"),
        ("atria", "atrium"),
        ("vertebrae", "vertebra"),
        ("reflexes", "reflex"),
        ("β-blockers", "beta blocker"),
        ("Cushing’s disease", "Cushing disease"),
        ("Guillain-Barré", "guillain barre"),
        ("type II diabetes", "Type 2 diabetes"),
        ("IGF1", "IGF-1"),
        ("Ca²⁺", "Ca2+"),
        ("Purkinje fibres", "purkinje fiber"),
        ("Инфаркт Миокарда", "инфаркт миокарда"),
    ],
)
def test_two_spellings_of_a_name_fold_alike(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("type 1 diabetes", "type 2 diabetes"),
        ("angiotensin I", "angiotensin II"),
        ("Rh+", "Rh-"),
        ("Rh-", "Rh"),
        ("CD4+ T cell", "CD4− T cell"),
        ("↑ potassium", "↓ potassium"),
        ("0.5 mg", "5 mg"),
        ("α cell", "β cell"),
        ("ileum", "ileus"),
        ("ileum", "ilium"),
        ("AIDS", "aid"),
        ("STEMI", "NSTEMI"),
        ("心不全", "腎不全"),
        ("दिल", "दाल"),
        ("???", "!!!"),
    ],
)
def test_names_that_contrast_stay_apart(one, other):
    assert fold(one) != fold(other)


@given(st.text(min_size=1).filter(str.isalnum))
def test_no_word_in_any_script_folds_to_nothing(word):
    assert fold(word)


def test_abbreviations_are_told_from_words():
    names = ["ADH", "cAMP", "ARBs", "T3", "Insulin", "renin", "DIURETICS"]
    assert list(filter(is_abbreviation, names)) == ["ADH", "cAMP", "ARBs", "T3"]


def test_the_head_of_a_name_is_its_main_noun():
    names = ["mitral valves", "loop of Henle", "Factor VIII", "vitamin K"]
    assert [head_word(name) for name in names] == ["valve", "loop", "factor", "vitamin"]
