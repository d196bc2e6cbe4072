from collections import defaultdict

import pytest

from journey_contracts.base import derived_id
from journey_contracts.concepts import (
    ConceptType,
    Coverage,
    TaughtConcept,
    VerifiedPassage,
    VerifiedTeaching,
)
from journey_contracts.items import ItemStyle
from journey_contracts.standard_terms import ConceptPath
from journey_generation.builtin_drafter.drafter import SHELLS, RecallRequest, draft_recall
from journey_generation.runs.run import Declined
from journey_runtime import Hopeless

HORMONES = {
    "Oxytocin": "Oxytocin triggers ejection of milk from the breast.",
    "Calcitonin": "Calcitonin restrains osteoclasts in bone.",
    "Melatonin": "Melatonin sets the circadian rhythm.",
    "Leptin": "Leptin signals satiety to the hypothalamus.",
    "Aldosterone": "Aldosterone retains sodium in the collecting duct.",
}
SECRETIN = {"Secretin": "Secretin stimulates release of bicarbonate from the pancreas."}
DRUGS = {
    "Furosemide": "Furosemide: blocks NKCC2 in the thick ascending limb",
    "Atorvastatin": "Atorvastatin lowers cholesterol.",
    "Digoxin": "Digoxin strengthens contraction.",
    "Metoprolol": "Metoprolol slows the heart.",
    "Warfarin": "Warfarin prolongs clotting.",
}


def concept(name, text, aliases=(), heading=""):
    passage = VerifiedPassage(
        chunk=derived_id(name),
        document=derived_id("lecture"),
        document_title="Lecture",
        heading=heading,
        slide=7,
        text=text,
        quote=text,
        coverage=Coverage.MECHANISM,
        confidence=0.9,
    )
    return TaughtConcept(
        id=derived_id(name), name=name, aliases=aliases, type=ConceptType.OTHER, passages=(passage,)
    )


@pytest.fixture
def draft(vocabulary):
    def draft(taught, shells=SHELLS, aliases=(), headings=()):
        """The first concept is the one asked about, and the nearest others come next."""
        (name, text), *others = taught.items()
        under = defaultdict(str, headings)
        related = tuple(concept(other, said, heading=under[other]) for other, said in others)
        asked = concept(name, text, aliases, under[name])
        teaching = VerifiedTeaching(concept=asked, related=related)
        return draft_recall(teaching, vocabulary, RecallRequest(shells)).content

    return draft


def key(item):
    return next(option for option in item.options if option.correct)


def wrong(item):
    return {option.text for option in item.options if not option.correct}


def test_a_sentence_becomes_a_closed_question_that_cites_it(draft):
    item = draft(SECRETIN | HORMONES)
    assert item.style is ItemStyle.RECALL
    assert item.stem == (
        "Which of the following hormones stimulates release of bicarbonate from the pancreas?"
    )
    assert key(item).text == "Secretin"
    assert [(source.quote, source.slide) for source in item.sources] == [(SECRETIN["Secretin"], 7)]


def test_the_four_distractors_are_of_the_keys_own_kind(draft):
    chosen = wrong(draft(SECRETIN | DRUGS | HORMONES))
    assert len(chosen) == 4
    assert chosen <= set(HORMONES)


def test_each_reason_quotes_what_the_course_says_of_that_option(draft):
    taught = SECRETIN | HORMONES
    assert all(taught[option.text] in option.reason for option in draft(taught).options)


def test_a_slide_fragment_becomes_a_natural_question(draft):
    assert draft(DRUGS).stem == (
        "Which of the following drugs blocks NKCC2 in the thick ascending limb?"
    )


def test_a_drug_with_the_same_mechanism_is_never_a_distractor(draft):
    taught = {
        "Lisinopril": "Lisinopril blocks the conversion of angiotensin I to angiotensin II.",
        "Enalapril": "Enalapril is taken twice a day.",
        "Captopril": "Captopril alters taste.",
    }
    assert wrong(draft(taught | DRUGS)) <= set(DRUGS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Cholecystokinin", "Cholecystokinin adds bicarbonate to the juice of the pancreas."),
        ("Gastrointestinal hormones", "Gastrointestinal hormones come from the gut wall."),
        ("Metabolic hormones", "Metabolic hormones are messengers that steer the use of fuel."),
    ],
    ids=["the course says the same of it", "a parent", "an umbrella term"],
)
def test_an_option_that_could_be_defended_is_left_out(draft, name, text):
    assert wrong(draft(SECRETIN | {name: text} | HORMONES)) <= set(HORMONES)


def test_a_drug_taught_beside_the_key_without_a_mechanism_is_left_out(draft):
    taught = {
        "Ethosuximide": "Ethosuximide blocks T-type calcium channels in the thalamus.",
        "Valproate": "Valproate harms the fetus.",
    }
    item = draft(taught | DRUGS, headings=dict.fromkeys(taught, "Anticonvulsants"))
    assert wrong(item) <= set(DRUGS)


def test_an_illness_that_many_organisms_cause_is_no_clue(draft):
    taught = {"Escherichia coli": "Escherichia coli is a rod that causes urinary tract infections."}
    with pytest.raises(Declined, match="no verified sentence"):
        draft(taught)


def test_a_bullet_on_the_cause_is_a_clue_and_one_on_the_treatment_is_not(draft):
    others = {
        name: f"{name} is covered in the next lecture."
        for name in ("Gout", "Psoriasis", "Osteomyelitis", "Bronchiectasis")
    }
    title = {"Pernicious anemia": "Pernicious anemia"}
    cause = "Cause: autoimmune loss of gastric parietal cells and intrinsic factor"
    item = draft({"Pernicious anemia": cause} | others, headings=title)
    assert item.stem.startswith("Which of the following conditions best matches")
    treatment = "Treatment: lifelong monthly injections of hydroxocobalamin into muscle"
    with pytest.raises(Declined, match="no verified sentence"):
        draft({"Pernicious anemia": treatment} | others, headings=title)


def test_a_hormone_taught_beside_the_key_may_share_a_single_action(draft):
    taught = {
        "Inhibin": "Inhibin suppresses release of follitropin from the pituitary gland.",
        "Estradiol": "Estradiol thickens the endometrium.",
    }
    item = draft(taught | HORMONES, headings=dict.fromkeys(taught, "Ovarian hormones"))
    assert wrong(item) <= set(HORMONES)


def test_a_synonym_of_the_key_is_left_out(draft):
    taught = {
        "Adrenaline": "Adrenaline is secreted by chromaffin cells of the medulla during fright.",
        "Epinephrine": "Epinephrine dilates bronchi.",
    }
    assert wrong(draft(taught | HORMONES)) <= set(HORMONES)


def test_nothing_that_the_source_sentence_names_is_offered(draft):
    sentence = "Secretin stimulates release of bicarbonate from the pancreas, but gastrin does not."
    taught = {"Secretin": sentence, "Gastrin": "Gastrin acidifies the stomach."}
    assert wrong(draft(taught | HORMONES)) <= set(HORMONES)


@pytest.mark.parametrize(
    "sentence",
    [
        "Secretin stimulates release of this fluid from the ducts of the pancreas.",
        "Secretin does not stimulate release of acid from the stomach.",
        "Secretin may stimulate release of bicarbonate from the pancreas.",
        "Secretin plays a role in the function of the pancreas and the duodenum.",
        "Secretin releases more bicarbonate from the ducts of the pancreas.",
        "In newborn rats, secretin stimulates growth of the ducts of the pancreas.",
        "Secretin aids digestion.",
        "The duodenum makes secretin when acid arrives from the stomach.",
    ],
)
def test_a_vague_hedged_or_dangling_sentence_is_declined(draft, sentence):
    with pytest.raises(Declined, match="no verified sentence describes it"):
        draft({"Secretin": sentence} | HORMONES)


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("Thyrotropin", "Thyrotropin drives uptake of iodide by follicles of the thyroid."),
        ("Vasopressin", "Vasopressin is an antidiuretic hormone that opens renal aquaporins."),
        (
            "Parathyroid hormone",
            "Parathyroid hormone binds the PTH receptor of osteoblasts in bone.",
        ),
    ],
    ids=["a root", "a synonym", "an abbreviation"],
)
def test_a_sentence_that_gives_the_name_away_is_declined(draft, name, sentence):
    with pytest.raises(Declined, match="gives its name away"):
        draft({name: sentence} | HORMONES, aliases=("PTH",) if " " in name else ())


def test_a_use_or_side_effect_does_not_single_out_a_drug(draft):
    with pytest.raises(Declined):
        draft({"Amlodipine": "Amlodipine causes headache, flushing and ankle edema."} | DRUGS)


def test_a_second_clause_and_a_citation_are_trimmed_off(draft):
    sentence = (
        "Secretin also stimulates release of bicarbonate from the pancreas (Figure 4) "
        "and gastrin increases acid."
    )
    assert draft({"Secretin": sentence} | HORMONES).stem == draft(SECRETIN | HORMONES).stem


def test_all_options_take_the_number_of_the_questions_verb(draft):
    item = draft(
        {
            "Basophils": "Basophils contain large granules of histamine and heparin.",
            "Osteoclast": "The osteoclast resorbs bone.",
            "Hepatocyte": "The hepatocyte makes albumin.",
            "Erythrocytes": "Erythrocytes carry oxygen.",
            "Astrocyte": "The astrocyte buffers potassium.",
        }
    )
    assert item.stem.startswith("Which of the following cells contain ")
    assert wrong(item) == {"Osteoclasts", "Hepatocytes", "Erythrocytes", "Astrocytes"}


def test_the_vocabulary_fills_in_when_the_course_has_too_few_of_a_kind(draft):
    item = draft(
        {
            "Median nerve": "The median nerve crosses the wrist deep to the flexor retinaculum.",
            "Axillary nerve": "The axillary nerve supplies the deltoid muscle.",
            "Ulnar nerve": "The ulnar nerve supplies the interossei.",
        }
    )
    assert all(text.endswith(" nerve") for text in wrong(item))
    radial = next(option for option in item.options if option.text == "Radial nerve")
    assert "Brachial Plexus" in radial.reason


def test_a_lone_organ_gets_well_known_distractors_from_its_own_system(draft):
    item = draft({"Ureter": "The ureter is a muscular tube that drains urine to the bladder."})
    assert {"Uterus", "Ovary"} <= wrong(item)


def test_an_enzyme_of_the_keys_own_family_is_not_offered_untaught(draft):
    sentence = "Chymotrypsin cuts peptide bonds next to aromatic amino acids."
    item = draft({"Chymotrypsin": f"{sentence} Trypsin and pepsin come later."})
    assert "next to aromatic" in item.stem
    assert wrong(item).isdisjoint({"Trypsin", "Pepsin", "Renin"})


def test_an_enzymes_substrate_gives_its_name_away(draft):
    with pytest.raises(Declined, match="gives its name away"):
        draft({"Lactase": "Lactase splits lactose at the brush border of the jejunum."})


def test_a_vague_second_action_does_not_rule_out_a_neighbouring_hormone(draft):
    taught = {
        "Inhibin": "Inhibin suppresses pituitary follitropin and also contributes to fertility.",
        "Estradiol": "Estradiol thickens the endometrium.",
    }
    item = draft(taught | HORMONES, headings=dict.fromkeys(taught, "Ovarian hormones"))
    assert wrong(item) <= set(HORMONES)


def test_one_product_does_not_single_out_a_gland(draft):
    with pytest.raises(Declined, match="no verified sentence"):
        draft({"Parotid gland": "The parotid gland secretes amylase into watery saliva."})


def test_what_switches_an_enzyme_on_does_not_single_it_out(draft):
    with pytest.raises(Declined, match="no verified sentence"):
        draft({"Phosphorylase": "Phosphorylase is activated by calcium ions in skeletal muscle."})


def test_a_measure_of_another_organ_system_is_not_offered(draft):
    taught = {
        "Cardiac output": "Cardiac output is the volume of blood that a ventricle ejects a minute.",
        "Body temperature": "Body temperature is the degree of warmth of the core.",
    }
    assert "Body temperature" not in wrong(draft(taught))


def test_a_trailing_clause_that_gives_the_name_away_is_dropped(draft):
    sentence = SECRETIN["Secretin"].replace(".", ", acting on secretin receptors.")
    assert draft({"Secretin": sentence} | HORMONES).stem == draft(SECRETIN | HORMONES).stem


def test_a_reason_reads_a_table_row_out_by_its_column_titles(draft):
    row = "Digoxin | Sodium pump | Nausea"
    table = f"Drug | Target | Adverse effects\n{row}"
    item = draft(DRUGS | {"Digoxin": table})
    reason = next(option.reason for option in item.options if option.text == "Digoxin")
    assert reason == (
        "Digoxin does not fit. A table in the course lists it with "
        "“Sodium pump” under Target and “Nausea” under Adverse effects."
    )


def test_with_too_few_safe_options_it_declines_and_says_what_to_confirm(draft):
    with pytest.raises(Hopeless, match=r"“Secretin”.*not four options.*Confirm more"):
        draft(SECRETIN | DRUGS)


def test_a_drug_listed_under_its_class_gets_hetionets_alternatives_as_distractors(vocabulary):
    table = "Lisinopril | 10 mg daily\nEnalapril | 5 mg daily\nCaptopril | 25 mg twice daily"
    listed = concept("Lisinopril", table, heading="3.1 ACE Inhibitors > Doses")
    paths = [
        ConceptPath(purpose="alternatives", sentence=f"{drug} treats it", end=drug, weak=False)
        for drug in ("Ramipril", "Amlodipine", "Metoprolol", "Clonidine", "Hydrochlorothiazide")
    ]
    teaching = VerifiedTeaching(concept=listed, related=())
    shell, item, informing = draft_recall(teaching, vocabulary, RecallRequest(paths=paths))
    assert (shell, item.stem) == (
        "drug_class",
        "Which of the following drugs is one of the ACE inhibitors?",
    )
    assert [path.end for path in informing] == ["Amlodipine", "Metoprolol", "Clonidine"]
    assert wrong(item) > {path.end for path in informing}
    assert "Ramipril" not in wrong(item)
    stray = concept("Warfarin", f"{table}\nWarfarin | interacts", heading="ACE Inhibitors")
    with pytest.raises(Declined):
        draft_recall(
            VerifiedTeaching(concept=stray, related=()), vocabulary, RecallRequest(paths=paths)
        )


def test_a_drugs_use_is_asked_against_drugs_of_other_fields(draft):
    taught = {
        "Oseltamivir": "Oseltamivir is used to treat influenza.",
        "Zidovudine": "Zidovudine ends a growing chain of DNA.",
    }
    item = draft(taught | DRUGS, shells=["indication"])
    assert (item.stem, key(item).text) == (
        "Which of the following drugs is used to treat influenza?",
        "Oseltamivir",
    )
    assert "Zidovudine" not in wrong(item)
