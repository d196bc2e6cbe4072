from journey_contracts.items import Argument, ItemContent, ItemStyle, Option
from journey_items.explanations import without_outdated

LIVER = Option(text="Liver", correct=True, reason="It makes bile.")
STOMACH = Option(
    text="Stomach",
    correct=False,
    reason="It makes acid.",
    misconception="confused_concepts",
    evidence_rule="Takes acid for bile.",
)
LUNG = Option(text="Lung", correct=False, reason="It makes surfactant.")
BEFORE = ItemContent(
    style=ItemStyle.RECALL,
    lead_in="Which organ makes bile?",
    options=(LIVER, STOMACH, LUNG),
    rationale="Hepatocytes secrete it.",
    argument=Argument(**dict.fromkeys(Argument.model_fields, "The student knows it.")),
)


def changed(model, **changes):
    return model.model_copy(update=changes)


def cleared(*options, before=BEFORE, **changes):
    return without_outdated(before, changed(before, options=options, **changes))


def test_a_new_distractor_loses_what_was_said_of_the_old_one_and_nothing_else_is_lost():
    content, parts = cleared(LIVER, changed(STOMACH, text="Spleen"), LUNG)
    assert content == changed(BEFORE, options=(LIVER, Option(text="Spleen", correct=False), LUNG))
    assert parts == ("the reason for B",)


def test_a_new_key_loses_the_rationale_and_the_argument_unless_they_are_rewritten():
    options = changed(LIVER, text="Gallbladder"), STOMACH, LUNG
    assert cleared(*options).parts == ("the reason for A", "the rationale", "the argument")
    assert "the rationale" not in cleared(*options, rationale="It stores bile.").parts


def test_reasons_that_stay_behind_when_two_options_swap_are_cleared():
    swapped = LIVER, changed(STOMACH, text="Lung"), changed(LUNG, text="Stomach")
    assert cleared(*swapped).parts == ("the reason for B", "the reason for C")


def test_reordering_clears_only_what_names_a_letter():
    assert cleared(LUNG, STOMACH, changed(LIVER, text="liver.")).parts == ()
    for rationale, parts in [("Option A is right.", ("the rationale",)), ("Not (B).", ())]:
        before = changed(BEFORE, rationale=rationale)
        assert cleared(LUNG, STOMACH, LIVER, before=before).parts == parts


def test_a_rationale_that_names_a_removed_option_is_cleared():
    before = changed(BEFORE, rationale="The stomach makes none.")
    assert cleared(LIVER, LUNG, before=before).parts == ("the rationale",)


def test_marking_a_first_key_clears_nothing():
    keyless = changed(BEFORE, options=(changed(LIVER, correct=False), STOMACH, LUNG))
    assert cleared(LIVER, STOMACH, LUNG, before=keyless).parts == ()
