"""Voyage's stand-in ranks here, and the verdicts are MiniLM's all the same."""

from uuid import uuid4

from journey_embed.topics import judging

LECTURE = (
    "Macrolides such as azithromycin bind the 50S subunit, and are often prescribed for pneumonia.",
    "In Addison's disease the cortex is destroyed, so cortisol and aldosterone are low.",
    "Hashimoto disease is an autoimmune disease of the thyroid gland, and is rarer in men.",
    "Insulin and glucagon keep the level of glucose in the blood within a narrow range.",
    "Each organ of the CNS has its own blood supply.",
)


async def verdicts(embed, topics, **options):
    return {topic: (await embed.search(topic, **options))["taught"] for topic in topics}


async def listed(embed, topic, **claims):
    body = {"topic": topic, "courses": [str(embed.course)]}
    caller = {"sub": "sample", "role": "admin"} | claims
    return await embed.call("POST", "/internal/topics/passages", caller, 200, json=body)


async def test_a_topic_is_taught_by_its_name_a_synonym_or_its_meaning(embed):
    await embed.add(*LECTURE)
    await embed.work_off()
    taught = "macrolide", "primary adrenal insufficiency", "blood sugar control", "cns"
    assert await verdicts(embed, taught, limit=1) == dict.fromkeys(taught, True)
    untaught = "opioid prescribing", "Graves disease", "MEN", "organization", "of the", "???"
    assert await verdicts(embed, untaught) == dict.fromkeys(untaught, False)
    assert (await embed.search("opioid prescribing"))["items"]
    for topic in (*taught, *untaught):
        assert bool((await listed(embed, topic))["passages"]) == (topic in taught), topic
    (passage,) = (await listed(embed, "blood sugar control"))["passages"]
    assert not passage["names_topic"]


async def test_a_no_has_a_warning_until_the_passages_in_view_have_their_vectors(embed):
    await embed.add(*LECTURE)
    assert "not ready" in (await embed.search("opioid prescribing"))["warnings"][0]
    assert "not ready" in (await listed(embed, "opioid prescribing"))["warnings"][0]
    assert (await embed.search("macrolides"))["warnings"] == []
    assert (await embed.search("opioid prescribing", teaches=[uuid4()]))["warnings"] == []
    assert (await embed.another_school().search("opioid prescribing"))["warnings"] == []
    await embed.work_off()
    assert (await embed.search("opioid prescribing"))["warnings"] == []


async def test_initials_are_listed_only_in_a_course_that_spells_the_topic_out(embed):
    (short,) = await embed.add("ADH opens water channels.", title="Deck")
    other = await embed.add("The adh operon.", "Vasopressin raises blood pressure.")
    found = await listed(embed, "antidiuretic hormone")
    assert {passage["chunk"] for passage in found["passages"]} == {str(short), str(other[1])}
    await embed.add("Nothing is left of it.", version=2)
    assert (await listed(embed, "antidiuretic hormone"))["passages"] == []


async def test_other_schools_other_courses_and_reading_lists_do_not_count(embed):
    await embed.add(*LECTURE)
    await embed.add("Smith J. Opioid prescribing.", title="Pain", heading="Pain > References")
    assert not (await embed.search("opioid prescribing"))["taught"]
    assert not (await embed.another_school().search("macrolides"))["taught"]
    for courses in ([], [uuid4()]):
        assert not (await embed.search("macrolides", teaches=courses))["taught"]
        assert not (await listed(embed, "macrolides", role="faculty", courses=courses))["passages"]


async def test_a_list_goes_beyond_the_best_passages_and_says_when_it_is_cut(embed, monkeypatch):
    await embed.add(*(f"Renin is measured in sample {number}." for number in range(120)))
    whole = await listed(embed, "renin")
    assert (len(whole["passages"]), whole["has_more"]) == (120, False)
    monkeypatch.setattr(judging, "MOST_TOPIC_PASSAGES", 50)
    cut = await listed(embed, "renin")
    assert (len(cut["passages"]), cut["has_more"]) == (50, True)


async def test_without_the_local_model_names_still_count_and_a_no_has_a_warning(start, tmp_path):
    async with start(JOURNEY_MINILM_FOLDER=str(tmp_path)) as embed:
        await embed.add(*LECTURE)
        named = await embed.search("macrolides")
        reworded = await embed.search("blood sugar control")
    assert (named["taught"], named["warnings"], reworded["taught"]) == (True, [], False)
    assert "may have been missed" in reworded["warnings"][0]
