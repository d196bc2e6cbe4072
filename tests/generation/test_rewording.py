from journey_contracts.base import derived_id
from journey_contracts.items import Edit, Option, SharedCase
from journey_generation.runs.run import Draft
from tests.harness.rich_questions import rich_question

BLANK = Draft(case=SharedCase(id=derived_id("case"), position=2))
RICH = BLANK.model_copy(
    update=Edit(**rich_question(derived_id("image"), "a rash")).changes_to(BLANK)
)


def as_written(options):
    return [Option(text=option.text, correct=option.correct) for option in options]


def test_what_a_writer_leaves_as_it_was_keeps_its_formatting():
    assert RICH.reworded(RICH.vignette, RICH.lead_in, as_written(RICH.options)) == RICH
    vignette = RICH.vignette.replace("a rash", "a cough")
    content = RICH.reworded(vignette, RICH.lead_in, as_written(RICH.options)).content
    assert content.rich_vignette[0].content[0].text == "A woman has nausea and a cough."
    assert content.rich_vignette[1:4] == RICH.rich_vignette[1:4]
    assert (content.images, content.case) == (RICH.images, RICH.case)


def test_columns_that_no_longer_hold_for_every_option_are_not_shown():
    options = [*as_written(RICH.options[:2]), Option(text="Nothing changes", correct=False)]
    reworded = RICH.reworded(RICH.vignette, RICH.lead_in, options)
    assert reworded.option_columns == ()
    assert [option.cells for option in reworded.options] == [(), (), ()]
