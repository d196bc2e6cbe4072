import asyncio

import pytest

from journey_embed.names.store import neighbours_query


async def near(embed, *names, least_cosine=0.6):
    reply = await embed.ask("names/neighbours", names=names, least_cosine=least_cosine)
    return [(pair["name"], pair["near"]) for pair in reply["pairs"]]


async def test_a_name_finds_its_own_schools_names_from_this_call_and_earlier_ones(embed):
    await near(embed.another_school(), "acute heart failure")
    assert await near(embed, "heart failure", "renal clearance") == []
    assert await near(embed, "Heart Failure", "heart failure syndrome") == [
        ("Heart Failure", "heart failure"),
        ("Heart Failure", "heart failure syndrome"),
        ("heart failure syndrome", "Heart Failure"),
        ("heart failure syndrome", "heart failure"),
    ]


async def test_a_name_has_five_neighbours_at_most(embed):
    await near(embed, *(f"clotting factor {number}" for number in range(9)))
    assert len(await near(embed, "clotting factor")) == 5


async def test_a_name_is_paid_for_once_and_sent_with_nothing_in_front(embed, stand_in):
    await near(embed, "loop diuretic", "loop diuretic")
    await near(embed, "loop diuretic", "statin")
    sent = stand_in.requests_of(None)
    assert [request["input"] for request in sent] == [["loop diuretic"], ["statin"]]
    assert await embed.paid_tokens() == 6


async def test_of_two_callers_at_once_one_sees_the_others_name(embed):
    for word in ("mitral", "aortic", "tricuspid", "pulmonary"):
        one, other = await asyncio.gather(near(embed, word), near(embed, word.upper()))
        assert one or other


async def test_odd_names_are_taken(embed):
    assert await near(embed) == []
    long = " ".join(f"word{number}" for number in range(2000))
    pairs = await near(embed, "", "nul\x00 byte", "byte nul", long, least_cosine=0.99)
    assert ("nul\x00 byte", "byte nul") in pairs


async def test_after_a_change_of_model_names_are_compared_only_once_embedded_again(start):
    async with start() as embed:
        await near(embed, "heart failure")
        await embed.work_off()
    async with start(JOURNEY_VOYAGE_MODEL="voyage-4-lite") as embed:
        assert await near(embed, "Heart Failure") == []
        await embed.work_off()
        assert await near(embed, "Heart Failure") == [("Heart Failure", "heart failure")]
        assert await embed.column("model", "names") == ["voyage-4-lite"] * 2


async def test_cosines_come_in_the_order_of_their_pairs_and_a_text_is_paid_for_once(embed):
    pairs = [("left atrium", "renal tubule"), ("left atrium", "left atrium")]
    reply = await embed.ask("texts/cosines", pairs=pairs)
    assert reply == {"model": "voyage-4", "cosines": pytest.approx([0, 1])}
    assert await embed.paid_tokens() == 6


async def test_an_outage_asks_for_patience_and_a_bad_key_is_named(start, stand_in):
    asked = {"names": ["statin"], "least_cosine": 0.8, "pairs": [("statin", "fibrate")]}
    for path in ("names/neighbours", "texts/cosines"):
        async with start() as embed:
            stand_in.fail_next("503")
            assert "Voyage is overloaded" in (await embed.ask(path, 503, **asked))["detail"]
            await embed.ask(path, 403, sender="ingest", **asked)
        async with start(JOURNEY_VOYAGE_API_KEY="wrong") as embed:
            assert "API key" in (await embed.ask(path, 422, **asked))["detail"]


@pytest.mark.parametrize("size", [384, 1024])
async def test_the_hnsw_index_can_serve_the_names_under_row_level_security(embed, size):
    async with embed.runtime.work(embed.institution) as work:
        await work.db.execute("SET LOCAL enable_sort = off")
        plan = await work.db.fetch(f"EXPLAIN {neighbours_query(size)}", [embed.course], "model", 0)
    assert f"Index Scan using names_of_{size}" in str([row[0] for row in plan])
