import json
import re
from uuid import uuid4

import pytest

from journey_contracts.concepts import TaughtConcept, VerifiedPassage, VerifiedTeaching
from journey_contracts.items import ItemStyle
from journey_generation.vignette.draft import VignetteReply, checked_item
from journey_generation.vignette.writer import write_vignette
from journey_runtime.failures import Hopeless, Unavailable
from tests.standins import claude_replies
from tests.standins.asking import MODEL, asking
from tests.standins.claude import ClaudeStandIn, prompt_of

QUOTE = "Lisinopril inhibits the body’s\nangiotensin-converting enzyme."
RELATED_QUOTE = "Losartan blocks the AT1 receptor."


def passage(quote, before="", after=" It is taken daily.", slide=4):
    return VerifiedPassage(
        chunk=uuid4(),
        document=uuid4(),
        document_title="Antihypertensives",
        heading="Drugs",
        slide=slide,
        text=before + quote + after,
        quote=quote,
        coverage="mechanism",
        confidence=0.9,
    )


def concept(name, *passages):
    return TaughtConcept(id=uuid4(), name=name, type="Drug", passages=passages)


def teaching_of(*passages, related=None):
    losartan = concept("Losartan", passage(RELATED_QUOTE, after=" This aside is unwanted."))
    return VerifiedTeaching(concept=concept("Lisinopril", *passages), related=related or [losartan])


TEACHING = teaching_of(passage(QUOTE), passage("Lisinopril can cause a dry cough.", slide=7))


@pytest.fixture
def stand_in():
    with ClaudeStandIn() as stand_in:
        yield stand_in


@pytest.fixture
async def write(stand_in):
    async with asking(stand_in) as ask:
        yield lambda teaching=TEACHING, seed="one": write_vignette(teaching, ask, MODEL, seed)


def edit_drafts(stand_in, edit, times=99):
    def writer(prompt):
        reply = claude_replies.vignette(prompt)
        if len(stand_in.requests) <= times:
            edit(reply["item"])
        return reply

    stand_in.writers["vignette"] = writer


def cite(number, quote):
    return lambda item: item["sources"].append({"passage": number, "quote": quote})


async def test_an_item_has_five_reasoned_options_and_cites_its_slides(write, stand_in):
    edit_drafts(stand_in, cite(2, "Lisinopril can cause a dry cough."))

    item = await write()

    assert item.style == ItemStyle.VIGNETTE
    assert len([option for option in item.options if option.reason]) == 5
    assert [option.text for option in item.options if option.correct] == ["Lisinopril"]
    assert [(cited.chunk, cited.document, cited.slide, cited.quote) for cited in item.sources] == [
        (own.chunk, own.document, own.slide, own.quote) for own in TEACHING.concept.passages
    ]


async def test_a_retyped_quote_is_stored_once_in_the_passages_own_letters(write, stand_in):
    edit_drafts(stand_in, cite(1, "Lisinopril inhibits the body's angiotensin-converting enzyme."))

    assert [source.quote for source in (await write()).sources] == [QUOTE]


async def test_a_related_concept_brings_only_its_name_and_its_quote(write, stand_in):
    await write()

    assert prompt_of(stand_in.requests[0])["related"] == [
        {"name": "Losartan", "type": "Drug", "teaching_sentence": RELATED_QUOTE}
    ]
    assert "unwanted" not in json.dumps(stand_in.requests)


async def test_plentiful_teaching_is_cut_to_the_budget_with_the_best_first(write, stand_in):
    passages = [passage(QUOTE, after=" More words." * 250) for _ in range(30)]
    related = [concept(f"Drug {number}", passage(RELATED_QUOTE)) for number in range(500)]

    await write(teaching_of(*passages, related=related))

    prompt = prompt_of(stand_in.requests[0])
    assert 3_800 < len(stand_in.requests[0]["messages"][0]["content"]) / 4 < 4_200
    assert [shown["number"] for shown in prompt["passages"]] == [1, 2, 3, 4]
    assert prompt["related"][0]["name"] == "Drug 0"


async def test_a_huge_passage_is_cut_around_its_teaching_sentence(write, stand_in):
    await write(teaching_of(passage(QUOTE, "Before. " * 9_000, " After." * 9_000)))

    (shown,) = prompt_of(stand_in.requests[0])["passages"]
    assert f"Before. {QUOTE} After." in shown["text"]
    assert len(shown["text"]) < 16_000


async def test_the_same_seed_gives_the_same_item_for_one_payment(write, stand_in):
    assert await write() == await write()
    assert len(stand_in.requests) == 1


async def test_other_seeds_vary_the_case_and_the_place_of_the_key(write, stand_in):
    items = [await write(seed=str(seed)) for seed in range(20)]

    cases = [prompt_of(request)["suggested_case"] for request in stand_in.requests]
    assert len(cases) == 20
    assert len({case["setting"] for case in cases}) > 3
    assert len({[option.correct for option in item.options].index(True) for item in items}) > 3


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (lambda item: item["options"].pop(), "4 options instead of 5"),
        (lambda item: item["options"][1].update(text=" LISINOPRIL"), "repeated"),
        (lambda item: item["options"][1].update(text=" "), "empty"),
        (lambda item: item["options"][1].update(correct=True), "2 options as correct"),
        (lambda item: item["options"][0].update(correct=False), "0 options as correct"),
        (lambda item: item["options"][2].update(reason=""), "no reason"),
        (lambda item: item.update(lead_in="The drug is"), "question mark"),
        (lambda item: item.update(vignette=""), "no vignette"),
        (lambda item: item.update(sources=[]), "no source"),
        (cite(2, QUOTE), "letter for letter"),
        (cite(0, "Lisinopril can cause a dry cough."), "letter for letter"),
        (cite(3, RELATED_QUOTE), "letter for letter"),
    ],
)
async def test_a_faulty_draft_is_asked_for_again_with_its_fault(write, stand_in, edit, fault):
    edit_drafts(stand_in, edit, times=1)

    item = await write()

    _, second = stand_in.requests
    assert fault in prompt_of(second)["earlier_faults"][0]
    assert (len(item.options), len(item.sources)) == (5, 1)


async def test_a_cut_off_and_a_malformed_reply_are_survived(write, stand_in):
    stand_in.fail_next("cut-off", "malformed")

    assert (await write()).sources[0].quote == QUOTE
    assert stand_in.requests[1]["max_tokens"] > stand_in.requests[0]["max_tokens"]


async def test_three_invented_quotes_end_the_run_without_repeating_any_text(write, stand_in):
    stand_in.fail_next(*["invented-quote"] * 4)

    with pytest.raises(Hopeless, match=r"3 tries.*letter for letter") as raised:
        await write()

    assert stand_in.pending_faults == ["invented-quote"]
    assert claude_replies.INVENTED_QUOTE not in str(raised.value)


@pytest.mark.parametrize(
    ("fault", "failure", "cause"), [("refusal", Hopeless, "bio"), ("429", Unavailable, "rate")]
)
async def test_a_refusal_or_a_busy_service_is_not_retried(write, stand_in, fault, failure, cause):
    stand_in.fail_next(fault)

    with pytest.raises(failure, match=cause):
        await write()

    assert len(stand_in.requests) == 1


async def test_claude_may_say_that_no_fair_item_can_be_written(write, stand_in):
    stand_in.writers["vignette"] = lambda _: {"obstacle": "no_testable_fact", "item": None}

    with pytest.raises(Hopeless, match="Confirm a passage that explains"):
        await write()

    assert len(stand_in.requests) == 1


async def test_with_no_verified_passage_claude_is_not_asked(write, stand_in):
    with pytest.raises(Hopeless, match="No verified passage"):
        await write(teaching_of())

    assert stand_in.requests == []


async def test_the_example_in_the_prompt_passes_the_checks(write, stand_in):
    await write()
    system = stand_in.requests[0]["system"][0]["text"]
    text, reply = re.search(r'Passage 2 reads: "(.*?)".*```json(.*)```', system, re.DOTALL).groups()

    item = checked_item(VignetteReply.model_validate_json(reply).item, {2: passage(text)}, "seed")

    assert [option.text for option in item.options if option.correct] == ["Pyridoxine"]
