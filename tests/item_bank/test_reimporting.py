"""What a file's questions make of those that the bank has, with no stack."""

from dataclasses import replace
from uuid import uuid4

import pytest

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import derived_id
from journey_contracts.items import (
    ItemContent,
    ItemText,
    ItemUse,
    Option,
    Provenance,
    SharedCase,
    row_text,
)
from journey_contracts.rich_text import Paragraph, Table, TableCell, TextRun, plain_text
from journey_files.imports.changes import Changes
from journey_item_bank.classification.duplicates import only_share_a_case
from journey_item_bank.formats.entries import FileEntry
from journey_item_bank.imports.matching import digest_of, lookalikes, match
from journey_item_bank.imports.plan import ImportPlanner
from journey_item_bank.imports.shared_cases import case_ids
from journey_item_bank.items.content import UnkeyedContent, with_keys
from journey_item_bank.items.version import Version, item_changed
from journey_items.checks import check_item
from journey_items.rules import blocks
from journey_terminology.starter import starter_vocabulary

DRUGS = "Amiloride", "Furosemide", "Mannitol"
CASE = "A 70-year-old woman has had swollen ankles and breathlessness at night for a week."
COURSE = uuid4()


def paragraph(text, **style):
    return Paragraph(content=(TextRun(text=text, **style),))


TABLE = Table(rows=(tuple(TableCell(content=(TextRun(text=text),)) for text in ("K", "6.8")),))


def entry(lead_in="Which is a loop diuretic?", options=DRUGS, keys=(1,), place="row 2", **more):
    said = {name: more.pop(name) for name in ("id", "remarks", "key_doubt") if name in more}
    listed = tuple(Option(text=text, correct=at in keys) for at, text in enumerate(options))
    item = ItemText(lead_in=lead_in, options=listed, **more)
    return FileEntry(**{"id": "Q-1"} | said, place=place, item=item)


def planned(entries, bank=(), *, file="a", rich=False, places=None, course=COURSE):
    matched = match(entries, bank, places or {})
    ids = case_ids(entries, matched, bank, derived_id(course, file))
    return list(map(ImportPlanner(uuid4(), ItemUse.SECURE, (), ids, rich).plan, entries, matched))


def banked(*entries, **options):
    return [
        Version(
            **dict(plan.after),
            course=COURSE,
            outside_id=plan.entry.id,
            requested_by="",
            provider="import",
            imported_in=uuid4(),
            appraisal=Appraisal(),
        )
        for plan in planned(entries, **options)
    ]


def again(first, second, **options):
    return planned([second], banked(first), file="b", **options)[0]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (entry(keys=()), "marks no option"),
        (entry(keys=(0, 2)), "marks A and C as right"),
        (entry(keys=(), key_doubt="“B” may be a letter or an option."), "may be a letter"),
    ],
)
def test_a_question_without_one_key_gets_none_and_no_event_carries_it(question, cause):
    (draft,) = banked(question)
    stored = Version.model_validate_json(draft.model_dump_json())
    assert (type(stored.content), stored.content.keyed) == (UnkeyedContent, [])
    assert cause in stored.key_doubt
    assert item_changed(stored) is None
    assert "needs a key" in stored.not_in_bulk


def test_the_corrected_file_gives_the_key_and_keeps_the_reasons():
    first = entry(keys=())
    explained = first.item.options[1].model_copy(update={"reason": "It acts on the loop."})
    options = (first.item.options[0], explained, first.item.options[2])
    first = replace(first, item=first.item.model_copy(update={"options": options}))
    after = again(first, entry()).after
    assert (type(after.content), after.version) == (ItemContent, 2)
    assert (after.content.key.text, after.content.key.reason) == (DRUGS[1], "It acts on the loop.")


@pytest.mark.parametrize("keys", [(), (0, 2)])
def test_a_copy_without_one_key_never_takes_the_key_away(keys):
    same = again(entry(), entry(keys=keys))
    assert (same.change, "key stays" in same.notes[0]) == ("unchanged", True)

    moved = again(entry(), entry(options=("Furosemide", "Amiloride", "Mannitol"), keys=keys)).after
    assert (moved.content.key_letter, "earlier key was kept" in moved.remarks[0]) == ("A", True)

    gone = again(entry(), entry(options=("Amiloride", "Bumetanide", "Mannitol"), keys=keys))
    assert (gone.change, "none of its options" in gone.notes[0]) == ("unchanged", True)


def test_a_new_key_clears_the_old_rationale_unless_its_authors_own_file_states_it():
    (held,) = banked(entry(rationale="It acts on the loop."))
    rekeyed = {"keys": (0,), "rationale": held.content.rationale}
    files = entry(**rekeyed), entry(keys=(0,)), entry(id=str(held.item), **rekeyed)
    plans = [planned([file], [held])[0] for file in files]
    assert [plan.after.content.rationale for plan in plans] == [held.content.rationale, "", ""]
    assert "the rationale" in plans[-1].notes[0]


def test_a_plain_questions_digest_is_what_the_first_release_stored():
    options = ",".join(
        f'{{"text":"{text}","correct":{correct},"reason":"","misconception":null,'
        '"evidence_rule":"","images":[]}'
        for text, correct in (("x", "true"), ("y", "false"))
    )
    stored = f'{{"vignette":"","lead_in":"Why?","options":[{options}],"rationale":"","images":[]}}'
    assert digest_of(entry("Why?", "xy", keys=(0,))) == derived_id("Q-1", stored, "", ())


def rich_entry():
    vignette, columns = (paragraph(CASE, italic=True), TABLE), ("Na", "K")
    rows = [("↑", "↓"), ("↓", "↑"), ("↑", "↑")]
    options = tuple(
        Option(text=row_text(columns, row), cells=row, correct=row == rows[0]) for row in rows
    )
    item = ItemText(
        vignette=plain_text(vignette),
        rich_vignette=vignette,
        lead_in="She takes a drug.\n\nWhat is expected?",
        options=options,
        option_columns=columns,
        case=SharedCase(id=uuid4(), position=2),
    )
    return FileEntry("Q-1", "row 2", item)


def flattened(question, old="", new=""):
    vignette, _, lead_in = question.item.stem.replace(old, new).rpartition("\n\n")
    return entry(
        lead_in, [option.text for option in question.item.options], (0,), vignette=vignette
    )


@pytest.mark.parametrize("holds_rich_text", [False, True])
def test_a_copy_that_has_only_the_words_leaves_tables_columns_and_the_case(holds_rich_text):
    first = rich_entry()
    assert again(first, flattened(first), rich=holds_rich_text).change == "unchanged"
    plan = again(first, flattened(first, "expected", "likely"), rich=holds_rich_text)
    lead_in = "She takes a drug.\n\nWhat is likely?"
    assert plan.after.content == plan.stored.content.model_copy(update={"lead_in": lead_in})


def test_a_plain_copy_with_another_paragraph_keeps_the_table_beside_it():
    first = rich_entry()
    content = again(first, flattened(first, "70", "80")).after.content
    assert content.rich_vignette[:2] == (paragraph(CASE.replace("70", "80")), TABLE)
    assert (content.vignette, content.case) == (plain_text(content.rich_vignette), None)


def test_only_a_format_that_has_emphasis_takes_it_away():
    bold = entry(rich_lead_in=(paragraph("Which is a loop diuretic?", bold=True),))
    assert again(bold, entry()).change == "unchanged"
    assert again(bold, entry(), rich=True).after.content.rich_lead_in is None
    added = again(entry(), bold, rich=True).after
    assert (added.version, "formatted" in added.cells()["Formatting"]) == (2, True)


def on_case(vignette=CASE):
    case = derived_id(vignette)
    return [
        entry(
            lead_in,
            id=f"Q-{position}",
            place=f"row {position}",
            vignette=vignette,
            case=SharedCase(id=case, position=position),
        )
        for position, lead_in in enumerate(["Which drug helps most?", "Which spares potassium?"], 1)
    ]


def cases_of(plans):
    return {plan.after.content.case.id for plan in plans}


def test_a_case_keeps_its_id_when_its_file_comes_again_and_shares_it_with_no_other():
    bank = banked(*on_case())
    own = {version.content.case.id for version in bank}
    assert len(own) == 1
    assert cases_of(planned(on_case())) == own
    assert own.isdisjoint(cases_of(planned(on_case(), file="b")))
    assert own.isdisjoint(cases_of(planned(on_case(), course=uuid4())))
    corrected = on_case(CASE.replace("70", "80"))
    assert cases_of(planned(corrected, bank, file="b")) == own
    # The question that is left behind still has the old words.
    assert own.isdisjoint(cases_of(planned(corrected[:1], bank, file="b")))


@pytest.mark.parametrize(
    ("misread", "right"),
    [
        ({"options": ("25 mg", "250 mg", "5 mg")}, {"options": ("25 µg", "250 µg", "5 µg")}),
        ({"lead_in": "Which is not a loop diuretic?"}, {}),
        ({"place": "question 1"}, {"vignette": CASE, "place": "question 2"}),
        (
            {"lead_in": "Is 105 high?", "options": ("12", "14")},
            {"lead_in": "Is 10⁵ high?", "options": ("1/2", "1/4")},
        ),
    ],
)
def test_a_file_that_was_misread_corrects_its_questions_though_they_have_no_ids(misread, right):
    (held,) = banked(entry(id=None, **misread))
    places = {held.item: misread.get("place", "row 2")}
    (plan,) = planned([entry(id=None, **right)], [held], places=places)
    assert (plan.change, plan.after.item, plan.after.version) == ("changed", held.item, 2)
    assert planned([entry(id=None, **right)], [held])[0].change == "added"


def test_a_remark_reaches_a_draft_that_lost_a_part_in_silence_and_outlasts_an_export():
    lost = ("A picture could not be read.",)
    after = again(entry(), entry(remarks=lost)).after
    assert (after.version, after.remarks) == (2, lost)
    (held,) = banked(entry(remarks=lost))
    assert planned([entry(remarks=lost)], [held])[0].change == "unchanged"
    assert planned([entry(id=str(held.item), rationale="Why.")], [held])[0].after.remarks == lost
    assert planned([entry(rationale="Why.")], [held])[0].after.remarks == ()


def test_questions_on_one_case_are_duplicates_only_by_their_own_words():
    first, second = (question.item for question in on_case())
    assert only_share_a_case(first, second)
    assert not only_share_a_case(first, first)
    assert not only_share_a_case(first, second.model_copy(update={"vignette": "Another."}))
    headed = [item.model_copy(update={"case": None}) for item in (first, second)]
    assert only_share_a_case(headed[0], with_keys(headed[1], 0))


@pytest.fixture(scope="module")
def vocabulary():
    opened = starter_vocabulary(print)
    yield opened
    opened.close()


@pytest.mark.parametrize(
    "question",
    [
        entry(options=(*DRUGS, "All of the above")),
        entry(options=(*DRUGS, "None of the above")),
        entry(options=(*DRUGS, "Both A and B")),
        entry("Each is a diuretic EXCEPT which?"),
        entry("Furosemide is a loop diuretic.", ("True", "False")),
    ],
)
def test_style_blocks_what_a_model_wrote_and_only_warns_on_a_schools_own(question, vocabulary):
    (own,) = banked(question)
    own = own.model_copy(update={"appraisal": check_item(question.item, vocabulary)})
    strict = {finding.rule for finding in own.appraisal.findings if finding.blocks}
    assert strict
    assert (own.blocking, strict <= {finding.rule for finding in own.findings}) == ([], True)
    by_a_model = Provenance(notes=("Written elsewhere by a model, and cites no passage.",))
    for generated in {"original_concept": uuid4()}, {"provenance": by_a_model}:
        assert {found.rule for found in own.model_copy(update=generated).blocking} >= strict


@pytest.mark.parametrize("rule", ["N01", "N22", "X02"])
def test_what_makes_a_question_wrong_blocks_a_schools_own_too(rule):
    (own,) = banked(entry())
    appraisal = Appraisal(findings=(blocks(rule, "A and B are the same."),))
    assert [found.rule for found in own.model_copy(update={"appraisal": appraisal}).blocking] == [
        rule
    ]


def test_a_reworded_stem_corrects_its_question_in_a_known_file_and_is_only_named_in_another():
    nerves = "Radial", "Axillary", "Ulnar"
    kept = entry(id=None)
    first = entry("Which nerve supplies the deltoid?", nerves, id=None, place="row 3")
    second = entry("Which nerve supplies the deltoid and teres minor?", nerves, id=None, place="3")
    one_import = {"imported_in": uuid4()}
    bank = [version.model_copy(update=one_import) for version in banked(kept, first)]
    assert [plan.change for plan in planned([kept, second], bank)] == ["unchanged", "changed"]

    other_key = entry("Which nerve supplies the triceps?", nerves, (0,), id=None, place="3")
    assert planned([kept, other_key], bank)[1].change == "added"
    (alone,) = planned([second], bank)
    (lookalike,) = lookalikes([second], [None], bank)
    assert alone.change == "added"
    assert "Which nerve supplies the deltoid?" in alone.beside(lookalike).notes[0]
    assert lookalikes([first, second], [bank[1], None], bank) == [None, None]


def test_a_dry_run_tells_of_other_formatting_in_words():
    bold = entry(rich_lead_in=(paragraph("Which is a loop diuretic?", bold=True),))
    italic = entry(rich_lead_in=(paragraph("Which is a loop diuretic?", italic=True),))
    changes = Changes()
    again(bold, italic, rich=True).record(changes)
    (field,) = changes.listed[0].shown.fields
    assert (field.old, field.new) == ("formatted text", "formatted text, not as before")


def test_an_outdated_export_names_its_question_and_both_versions():
    (held,) = banked(entry())
    exported = replace(entry("Which acts on the loop?", id=str(held.item)), version=1)
    (plan,) = planned([exported], [held.model_copy(update={"version": 2})])
    assert plan.change == "outdated"
    assert "loop diuretic?” The file has version 1, and the bank has version 2" in plan.notes[0]
