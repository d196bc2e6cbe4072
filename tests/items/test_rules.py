"""Each rule on an item that breaks it, and on a near one that does not. A star marks the key."""

import pytest

from journey_contracts.base import derived_id
from journey_contracts.items import Argument, ItemContent, ItemText, Option, Source
from journey_items.checks import check_item
from journey_items.duplicates import repeats_by_wording
from journey_items.flaws.design import Design
from journey_items.quantities import in_numeric_order
from journey_items.rules import RULES, status_of

ASKS = "Which drug is most appropriate?"
DRUGS = "*Digoxin|Warfarin|Insulin"
CASE = "A 61-year-old woman has had palpitations for two days, and her pulse is irregular. "
LISTED = "Consider: I. Fever II. Rash III. Cough. Which are expected?"


def item(stem, options):
    written = (Option(text=it.lstrip("*"), correct=it.startswith("*")) for it in options.split("|"))
    return ItemText(lead_in=stem, options=tuple(written))


@pytest.mark.parametrize(
    ("finding", "stem", "options"),
    [
        ("N01 blocks", ASKS, "*Digoxin|Warfarin"),
        ("N01 blocks", ASKS, "*Digoxin|*Warfarin|Insulin"),
        ("N01 blocks", ASKS, "*Digoxin|Warfarin|  warfarin"),
        ("N01 blocks", ASKS, "*Digoxin||Insulin"),
        ("N01 warns", "Her ECG is shown. " + ASKS, DRUGS),
        ("N02 warns", "Which drug fills the gap in ____?", DRUGS),
        ("N02 warns", CASE + "The best drug for her is", DRUGS),
        ("N03 blocks", "Which of the following is true of asthma?", DRUGS),
        ("N03 blocks", "Does insulin lower glucose?", "*Yes|No|Unknown"),
        ("N04 blocks", "Which drug is NOT renally cleared?", DRUGS),
        ("N04 blocks", "All of these need monitoring except which?", DRUGS),
        ("N04 warns", "Which drug does not cross the placenta?", DRUGS),
        ("N05 warns", "A 70-year-old man has edema. Which drug blocks the sodium pump?", DRUGS),
        ("N06 warns", "What is the diagnosis? " + ASKS, DRUGS),
        ("N06 warns", "He rests. " * 160 + ASKS, DRUGS),
        ("N06 warns", "Bleeding is not unusual. " + ASKS, DRUGS),
        ("N07 blocks", ASKS, DRUGS + "|None of these."),
        ("N08 blocks", ASKS, DRUGS + "|All the above"),
        ("N09 blocks", ASKS, DRUGS + "|Both A and C"),
        ("N09 blocks", LISTED, "*I and II only|II and III|I, II, and III"),
        (
            "N10 warns",
            ASKS,
            "*She should be given rest|She should be given salt|She should be given air",
        ),
        ("N11 warns", ASKS, "*Digoxin|Warfarin|It is given by mouth"),
        ("N12 blocks", "How often?", "*Under 15%|10–30%|Over 40%"),
        ("N12 blocks", "How long?", "*1-3 days|48-96 hours|2-3 weeks"),
        ("N12 warns", "How much?", "*5 mg|10 mg|1 g"),
        ("N13 warns", "How many?", "*1,200|35|400"),
        ("N13 warns", "How many?", "*3 × 10⁵ per mL|2 × 10⁹ per mL|9 × 10² per mL"),
        ("N13 warns", "How much?", "*1½ tablets|½ tablet|2 tablets"),
        ("N13 warns", "What is the risk?", "*1 in 4|1 in 200|1 in 2"),
        ("N13 warns", "Which stage?", "*Stage III|Stage I|Stage IV"),
        ("N13 warns", "Which arch?", "*The third arch|The first arch|The sixth arch"),
        ("N13 warns", "What is next?", "*Repeat in 6 weeks|Repeat in 2 weeks|Repeat in 9 weeks"),
        ("N03 warns", "The adrenal cortex:", "*Makes cortisol|Stores iodine|Lacks vessels"),
        ("N03 warns", CASE, DRUGS),
        ("N18 warns", "What is next?", "*Biopsy (core needle)|Excision of the lump|Observation"),
        ("N18 warns", "Why?", "*Shock|Loss of blood from the gut|Loss of salt in the urine"),
        ("N20 warns", "Which?", "*Renal artery|Renal vein|Splenic artery|Portal sinus"),
        ("N14 warns", "What happens?", "*It heals|It seldom heals|It spreads"),
        ("N15 warns", "What happens?", "*It heals|It never heals|It spreads"),
        ("N16 blocks", "The swelling is an", "*Aneurysm|Hernia|Lipoma"),
        ("N16 warns", "The swelling is a", "*Hernia|Aneurysm|Lipoma"),
        ("N17 warns", "What happens?", "*Pulse increases|Pulse decreases|Pulse is unchanged|Fever"),
        ("N18 warns", "What is next?", "Rest|Fluids|*Immediate needle decompression of the chest"),
        ("N19 warns", "She fainted twice. What is it?", "*Fainting|Seizure|Stroke"),
        ("N20 warns", "What is found?", "*Fever, rash|Fever, cough|Pain, rash|Fever, itch"),
        ("N22 blocks", "What is it?", "*Myocardial infarction|Heart attack|Pericarditis"),
        ("N22 blocks", ASKS, "*Warfarin|An anticoagulant|Insulin"),
        ("X02 blocks", CASE + "Her blood pressure is 80/130 mm Hg. " + ASKS, DRUGS),
        ("X02 blocks", CASE + "Her temperature is 98.6 °C. " + ASKS, DRUGS),
        ("X02 blocks", CASE + "She is afebrile. Temperature is 39.5 C. " + ASKS, DRUGS),
        ("X08 warns", CASE + "She is a known alcoholic. " + ASKS, DRUGS),
    ],
)
def test_a_flaw_is_found_under_its_own_rule(vocabulary, finding, stem, options):
    found = check_item(item(stem, options), vocabulary).findings
    assert finding in [f"{each.rule} {each.severity}" for each in found]


@pytest.mark.parametrize(
    ("stem", "options"),
    [
        (CASE + "She does not smoke and has never had surgery. " + ASKS, DRUGS),
        (CASE + "She asks, “Will I not get better?” " + ASKS, DRUGS),
        (CASE + ASKS + "\nSodium | 140\nPotassium | 4.1", DRUGS),
        ("If she is not treated, which is most likely?", "*Stroke|Sepsis|Asthma"),
        ("Which needs at least two doses?", DRUGS),
        ("Which are reduced?", "*Factors II and VII|Factors V and VIII|Factors XI and XII"),
        ("Which groups can she receive?", "A|B|*A and O|AB"),
        ("What is it?", "AML|*ALL|CML"),
        ("What is next?", "*No further tests|Colonoscopy now|Barium swallow"),
        (ASKS, "*Imatinib|All-trans retinoic acid|5-Fluorouracil"),
        ("What is found?", "*Sodium ↑|Sodium ↓|Urea ↑"),
        ("What is the risk?", "*Under 10%|10–20%|Over 20%"),
        ("When?", "*12 hours|2 days|1 week"),
        ("What is the value?", "0.75|*1/2|0.25"),
        ("What is found?", "*High Na, low K|High Na, high K|Low Na, low K|Low Na, high K"),
        ("Choose the drug that slows the atrioventricular node.", DRUGS),
        ("Which drug slows the atrioventricular node.", DRUGS),
        ("How many?", "2 × 10⁹ per mL|*3 × 10⁵ per mL|9 × 10² per mL"),
        ("Which stage?", "Stage II|*Stage IV|Stage IX"),
        ("What is it?", "*It may heal|It is most often fatal|It is spread by air"),
        (CASE + "She has no liver disease. What failed?", "*Liver|Kidney|Heart"),
        (CASE + "C-peptide is low. What is insulin?", "*A peptide|A steroid|An amine"),
        ("Which?", "*Renal artery|Renal vein|Splenic artery|Splenic vein"),
        (CASE + "She has alcoholic cirrhosis. " + ASKS, DRUGS),
        ("A culture grows when the temperature is 60 C. What is it?", "*Bacillus|Yeast|Mold"),
    ],
)
def test_a_sound_item_has_no_finding(vocabulary, stem, options):
    assert check_item(item(stem, options), vocabulary).findings == ()


def test_a_sentence_to_complete_that_poses_its_problem_is_open_but_focused(vocabulary):
    stem = "The drug that slows conduction through the atrioventricular node is"
    assert [each.rule for each in check_item(item(stem, DRUGS), vocabulary).findings] == ["N02"]


def test_a_rule_that_takes_judgement_is_not_checked_by_code_alone(vocabulary):
    appraisal = check_item(item(ASKS, DRUGS), vocabulary)
    statuses = {rule: status_of(rule, appraisal.findings, appraisal.checked) for rule in RULES}
    assert len(statuses) == 30
    assert {statuses[rule] for rule in ("N21", "N22", "X01", "X02", "X05", "X07")} == {
        "not checked"
    }
    assert statuses["N07"] == "passed"


def test_a_generated_item_is_held_to_its_sources_and_its_design(vocabulary):
    chunk, same = derived_id("chunk"), "The same words again."
    content = ItemContent(
        **dict(item(ASKS, DRUGS)),
        style="vignette",
        sources=(Source(chunk=chunk, document=chunk, document_title="A", quote="Not there."),),
        argument=Argument(**dict.fromkeys(Argument.model_fields, same)),
    )
    found = check_item(content, vocabulary, Design(None, 3, False, {chunk: "Text."})).findings
    assert [f"{each.rule} {each.severity}" for each in found] == [
        *("N01 blocks", "N06 warns", "X01 blocks", "X03 blocks", "X03 warns"),
        *("X04 warns", "X05 warns", "X06 warns"),
    ]


def test_numbers_are_sorted_only_when_they_share_a_unit():
    assert in_numeric_order(["50%", "5%", "12.5%"]) == [1, 2, 0]
    assert in_numeric_order(["5 mg", "1 g", "2 mg"]) is None
    assert in_numeric_order(["2", "Digoxin", "1"]) is None


def test_a_changed_age_is_a_duplicate_but_a_changed_key_only_looks_alike():
    stems = [CASE + ASKS, CASE.replace("61", "64") + ASKS, CASE + ASKS, "What lowers glucose?"]
    keys = [DRUGS, DRUGS, "Digoxin|*Warfarin|Insulin", DRUGS]
    found = repeats_by_wording(
        [(str(n), item(*it)) for n, it in enumerate(zip(stems, keys, strict=True))]
    )
    assert [[(it.item, it.is_same) for it in each] for each in found] == [
        [],
        [("0", True)],
        [("0", False)],
        [],
    ]
