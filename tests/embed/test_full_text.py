import math
import random
from collections import Counter

import asyncpg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journey_embed.words import words_of


async def best(embed, query, most=10, courses=None, budget=1000):
    async with embed.runtime.work(embed.institution) as work:
        rows = await work.db.fetch(
            "SELECT * FROM best_by_words($1, $2, $3, $4)", query, courses, most, budget
        )
    return {row["passage"]: row["score"] for row in rows}


def bm25(texts, query):
    """Every text's score, the slow and plain way."""
    counts = [Counter(text.split()) for text in texts]
    mean = sum(count.total() for count in counts) / len(counts)
    scores = [0] * len(texts)
    for word in set(query):
        having = sum(word in count for count in counts)
        rarity = math.log(1 + (len(texts) - having + 0.5) / (having + 0.5))
        for place, count in enumerate(counts):
            damping = 1.2 * (0.25 + 0.75 * count.total() / mean)
            scores[place] += rarity * count[word] * 2.2 / (count[word] + damping)
    return scores


async def test_the_best_passages_are_those_of_plain_bm25_also_after_a_new_version(embed):
    chance = random.Random(1)
    words = [str(number) for number in range(1, 80)]

    def some(count):
        return chance.choices(words, [1 / int(word) for word in words], k=count)

    texts = sorted({" ".join(some(chance.randint(5, 40))) for _ in range(150)})
    await embed.add(*texts[:100])
    texts = texts[50:]
    chunks = await embed.add(*texts, version=2)
    for query in [some(chance.randint(1, 8)) for _ in range(25)]:
        expected = dict(zip(chunks, bm25(texts, query), strict=True))
        found = await best(embed, " ".join(query), most=3)
        leading = sorted(filter(None, expected.values()), reverse=True)[:3]
        assert list(found.values()) == pytest.approx(leading)
        assert found == pytest.approx({chunk: expected[chunk] for chunk in found})


async def test_past_its_budget_it_still_finds_the_rare_the_repeated_and_the_combined(embed):
    common = [f"{word} {number}" for word in ("heart", "kidney") for number in range(100)]
    *_, rare, repeated, both = await embed.add(*common, "renin", "heart heart", "heart kidney")
    assert (await best(embed, "heart kidney renin", 3, budget=10)).keys() == {rare, repeated, both}
    assert [*await best(embed, "heart", 1, budget=10)] == [repeated]


async def test_another_schools_text_is_neither_found_nor_counted(embed):
    await embed.add("Renin cleaves angiotensinogen.", "Aldosterone retains sodium.")
    before = await best(embed, "renin sodium")
    other = embed.another_school()
    await other.add("Renin, renin and renin.", "Renin again.", course=embed.course)
    assert len(before) == 2
    assert await best(embed, "renin sodium") == before
    assert await best(embed, "renin sodium", courses=[embed.course]) == before
    assert await best(embed.another_school(), "renin") == {}


async def test_the_function_gives_nothing_outside_a_school(embed):
    await embed.add("Renin cleaves angiotensinogen.")
    async with embed.runtime.database.connection() as db:
        assert await db.fetch("SELECT * FROM best_by_words('renin', NULL, 5, 100)") == []


async def test_the_function_reads_its_own_tables_whatever_the_callers_path(embed):
    await embed.add("Renin cleaves angiotensinogen.")
    async with embed.runtime.work(embed.institution) as work:
        await work.db.execute("CREATE TEMP TABLE wordings (LIKE embed.wordings) ON COMMIT DROP")
        assert len(await work.db.fetch("SELECT * FROM best_by_words('renin', NULL, 5, 100)")) == 1


async def test_the_function_uses_the_index_that_row_level_security_would_shut_out(embed):
    await embed.add("Renin.", *(f"Sample {number}." for number in range(1500)))
    admin = await asyncpg.connect(embed.admin_url)
    await admin.execute("VACUUM ANALYZE embed.wordings")
    await admin.close()
    scans = "SELECT pg_stat_get_xact_numscans('wordings_by_stem'::regclass)"
    async with embed.runtime.work(embed.institution) as work:
        before = await work.db.fetchval(scans)
        await work.db.fetch("SELECT * FROM best_by_words('renin', NULL, 5, 100)")
        assert await work.db.fetchval(scans) > before


async def test_a_withdrawn_document_leaves_none_of_its_words(embed):
    await embed.add("Renin cleaves angiotensinogen.")
    await embed.add(version=2)
    assert await embed.column("stem", "stem_counts") == []
    assert await embed.column("words", "word_counts") == [0]
    assert await best(embed, "renin") == {}


async def test_other_spellings_of_a_word_are_found(embed):
    spellings = {
        "anemia": "Anaemia is common.",
        "beta lactam": "β-lactams are old.",
        "meniere": "MÉNIÈRE’S disease",
        "potassium": "the sodium/potassium pump",
        "IL-6": "IL6 is a cytokine.",
        "t3": "T₃ is active.",
        "inhibition": "Statins <inhibit> a reductase.",
        "ventricles": "a thick ventricle",
        "сердце": "СЕРДЦЕ бьётся",
        "心脏": "这是心脏病",
    }
    chunks = await embed.add(*spellings.values())
    for query, chunk in zip(spellings, chunks, strict=True):
        assert list(await best(embed, " ".join(words_of(query)))) == [chunk], query


async def test_a_single_letter_tells_two_cells_apart(embed):
    _, t_cells = await embed.add("B cells mature.", "T cells mature.")
    assert next(iter(await best(embed, " ".join(words_of("What are T cells?"))))) == t_cells


@settings(max_examples=50)
@given(st.text())
def test_any_text_gives_words_that_hold_no_syntax_and_fit_an_index(text):
    for word in words_of(text * 30):
        assert not set(word) & set(" '\"\\&|!:*()<>\x00")
        assert 0 < len(word.encode()) < 2000
