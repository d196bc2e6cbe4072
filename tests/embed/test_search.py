from uuid import uuid4

import pytest

from journey_embed.search.fusion import Ranking, Way, fuse
from journey_embed.search.store import nearest_query


def test_agreement_beats_one_first_place_and_equal_scores_share_a_rank():
    lone, agreed, twin = uuid4(), uuid4(), uuid4()
    text, vectors = Ranking({lone: 9, agreed: 5, twin: 5}), Ranking({agreed: 0.4})
    assert fuse({Way.TEXT: text, Way.VECTORS: vectors}) == [
        (agreed, pytest.approx((1 + 21 / 22) / 2), {"text": 2, "vectors": 1}),
        (lone, pytest.approx(0.5), {"text": 1}),
        (twin, pytest.approx(21 / 22 / 2), {"text": 2}),
    ]


async def test_a_hit_gives_its_place_and_the_rankings_that_found_it(embed):
    place = {"heading": "Renin", "slide": 4, "page": None, "transcribed_by": "tesseract"}
    await embed.add("It cleaves angiotensinogen.", **place)
    await embed.work_off()
    found = await embed.search("renin")
    (hit,) = found["items"]
    assert hit.items() >= place.items()
    assert hit["ranks"] == {"text": 1, "vectors": 1}
    assert (hit["score"], found["warnings"]) == (pytest.approx(1), [])


async def test_one_who_teaches_nothing_finds_nothing(embed):
    await embed.add("Renin cleaves angiotensinogen.")
    await embed.work_off()
    assert (await embed.search("renin", teaches=[]))["items"] == []


async def test_a_query_is_plain_text_whatever_it_holds(embed):
    await embed.add("Renin cleaves angiotensinogen.")
    long = " ".join(f"w{number}" for number in range(700))
    for query in ("!renin", "renin & (:* <-> '", '"renin" -renin \\', "<renin>", f"{long} renin"):
        assert [hit["ranks"] for hit in (await embed.search(query))["items"]] == [{"text": 1}]
    for query in ("???", "of the", "x" * 4000, "🫀"):
        assert (await embed.search(query))["items"] == []
    for query in (" ", "a\x00b", "x" * 4001):
        await embed.search(query, 422)


async def test_search_answers_without_its_provider_and_says_so(embed, stand_in):
    await embed.add("Renin cleaves angiotensinogen.")
    await embed.work_off()
    for fault, cause in (("503", "overloaded or down"), ("403", "billing")):
        stand_in.fail_next(fault)
        found = await embed.search("renin")
        assert [hit["ranks"] for hit in found["items"]] == [{"text": 1}]
        assert cause in found["warnings"][0]
    stand_in.fail_next("503")
    await embed.search("renin", 503, by="vectors")


async def test_a_new_model_takes_over_in_the_background_while_search_answers(start):
    async def found(embed):
        hits = (await embed.search("renin release"))["items"]
        return [(hit["document_title"], set(hit["ranks"])) for hit in hits]

    async with start() as embed:
        await embed.add("Renin release", title="Old")
        await embed.work_off()
        # This leaves a job that is about no document.
        await embed.ask("names/neighbours", names=["renin"], least_cosine=1)
    async with start(JOURNEY_VOYAGE_MODEL="voyage-4-lite") as embed:
        assert await embed.column("model", "vectors") == ["voyage-4"]
        assert await found(embed) == [("Old", {"text"})]
        await embed.work_off()
        assert await found(embed) == [("Old", {"text", "vectors"})]
        assert await embed.column("model", "vectors") == ["voyage-4-lite"]


async def test_a_passage_that_waits_for_its_vectors_does_not_lose_by_it(embed):
    await embed.add("A release of calcium starts a contraction.", title="Embedded")
    await embed.work_off()
    await embed.add("Renin release", title="Waiting")
    hits = (await embed.search("renin release"))["items"]
    assert [hit["document_title"] for hit in hits] == ["Waiting", "Embedded"]


async def test_a_new_version_pays_for_what_changed_and_drops_what_it_left(embed, stand_in):
    await embed.add("kept", "dropped")
    await embed.work_off()
    await embed.add("kept", "added", version=2)
    await embed.work_off()
    assert stand_in.requests_of("document")[-1]["input"] == ["added"]
    assert len(await embed.column("model", "vectors")) == 2


@pytest.mark.parametrize("size", [384, 1024])
async def test_the_hnsw_index_can_serve_the_search_under_row_level_security(embed, size):
    async with embed.runtime.work(embed.institution) as work:
        await work.db.execute("SET LOCAL enable_sort = off")
        plan = await work.db.fetch(f"EXPLAIN {nearest_query(size)}", str([1] * size), "model", None)
    assert f"Index Scan using vectors_of_{size}" in str([row[0] for row in plan])


async def test_a_large_scope_goes_through_the_index_and_finds_the_same(embed, monkeypatch):
    await embed.add("Renin rises in shock.", "Renin falls.", "Calcium starts a contraction.")
    await embed.add("Renin elsewhere.", title="Other", course=uuid4())
    await embed.work_off()
    scopes = None, [embed.course]
    compared = [await embed.search("renin shock", teaches=it, by="vectors") for it in scopes]
    assert [len(each["items"]) for each in compared] == [4, 3]
    monkeypatch.setattr("journey_embed.search.store.MOST_COMPARED", 0)
    assert [
        await embed.search("renin shock", teaches=it, by="vectors") for it in scopes
    ] == compared
