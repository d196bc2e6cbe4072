from itertools import permutations
from uuid import uuid4

from journey_contracts.concepts import ChunkLinked, ConceptChanged, ConceptLink

INFARCTION, HEART, OTHER = uuid4(), uuid4(), uuid4()


def concept(key, name, *aliases, version=1, **state):
    return ConceptChanged(
        concept=key, version=version, name=name, aliases=aliases, type="Other", **state
    )


def linked(chunk, *concepts, version=1, confidence=0.8, verified=False):
    links = [ConceptLink(concept=key, confidence=confidence, verified=verified) for key in concepts]
    return ChunkLinked(chunk=chunk, version=version, links=links)


async def taught(embed, query, **more):
    return [hit["text"] for hit in (await embed.search(query, by="concepts", **more))["items"]]


async def test_any_name_of_a_concept_puts_the_passage_that_teaches_it_first(embed):
    texts = "Ischaemia kills myocytes.", "The heart has four chambers.", "Antibodies attack it."
    teaching, anatomy, _ = await embed.add(*texts)
    await embed.take(
        concept(INFARCTION, "Myocardial infarction", "heart attack", "MI"),
        concept(HEART, "Heart"),
        linked(teaching, INFARCTION),
        linked(anatomy, HEART),
    )
    await embed.work_off()
    for query in ("heart attack", "What are Heart-Attacks?", "mi", "myocardial infarction"):
        assert (await embed.search(query))["items"][0]["text"] == texts[0]
        assert await taught(embed, query) == [texts[0]]


async def test_a_name_that_is_a_small_part_of_a_question_does_not_decide_it(embed):
    texts = "The heart has four chambers.", "Digoxin slows the heart through vagal tone."
    anatomy, _ = await embed.add(*texts)
    await embed.take(concept(HEART, "Heart"), linked(anatomy, HEART))
    others = [f"Sample {number} on digoxin, vagal tone and the heart." for number in range(3)]
    await embed.add(*others, title="Others")
    await embed.work_off()
    hits = (await embed.search("How does digoxin raise vagal tone and slow the heart?"))["items"]
    assert (hits[-1]["text"], hits[-1]["ranks"]["concepts"]) == (texts[0], 1)


async def test_verified_links_rank_first_and_then_the_more_confident(embed):
    unsure, sure, verified = await embed.add("unsure", "sure", "verified")
    await embed.take(
        concept(HEART, "Heart"),
        linked(unsure, HEART, confidence=0.6),
        linked(sure, HEART, confidence=1),
        linked(verified, HEART, confidence=0, verified=True),
    )
    assert await taught(embed, "heart") == ["verified", "sure", "unsure"]


async def test_the_highest_versions_hold_in_any_order(embed):
    for order in list(permutations(range(4)))[::3]:
        school = embed.another_school()
        (chunk,) = await school.add("teaching")
        events = [
            concept(HEART, "Old name"),
            linked(chunk, HEART, version=2),
            concept(HEART, "New name", version=2),
            linked(chunk),
        ]
        await school.take(*(events[place] for place in order))
        assert await taught(school, "new name") == ["teaching"]
        assert await taught(school, "old name") == []


async def test_a_merged_concept_lends_its_names_until_the_merge_is_undone(embed):
    kept, merged = await embed.add("kept", "merged")
    await embed.take(
        concept(INFARCTION, "Myocardial infarction"),
        linked(kept, INFARCTION),
        linked(merged, OTHER, confidence=0.7),
        concept(OTHER, "Coronary", version=2, merged_into=INFARCTION),
    )
    assert await taught(embed, "coronary") == ["kept", "merged"]
    assert await taught(embed, "myocardial infarction") == ["kept", "merged"]
    await embed.take(concept(OTHER, "Coronary", version=3))
    assert await taught(embed, "coronary") == ["merged"]
    await embed.take(concept(OTHER, "Coronary", version=4, gone=True))
    assert await taught(embed, "coronary") == []


async def test_an_abbreviation_that_is_also_grammar_counts_only_alone(embed):
    (chunk,) = await embed.add("teaching")
    await embed.take(concept(OTHER, "Aortic stenosis", "AS"), linked(chunk, OTHER))
    assert await taught(embed, "AS") == ["teaching"]
    assert await taught(embed, "known as a statin") == []


async def test_links_keep_to_the_callers_school_and_courses(embed):
    (ours,) = await embed.add("ours")
    (hidden,) = await embed.add("hidden", title="Hidden", course=uuid4())
    await embed.take(concept(HEART, "Heart"), linked(ours, HEART), linked(hidden, HEART))
    await embed.another_school().take(concept(HEART, "Cor", version=2))
    assert await taught(embed, "heart", teaches=[embed.course]) == ["ours"]
    assert await taught(embed, "cor") == []
