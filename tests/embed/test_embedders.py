import asyncio
import logging
import math
import os
import subprocess
import sys
import traceback
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_embed.embedders.minilm import MiniLM
from journey_embed.embedders.voyage import Voyage
from journey_runtime import Hopeless, Unavailable
from journey_text import minilm
from journey_text.windows import windows
from tests.standins.loopback import Rejected, StandIn
from tests.standins.voyage import VoyageStandIn, bag_of_words

PASSAGES = [
    ("Diuretics", "Furosemide blocks sodium reabsorption in the loop of Henle."),
    ("Anticoagulants", "Warfarin antagonises vitamin K and is monitored with the INR."),
    ("Course rules", "Late homework loses ten percent of its marks each day."),
]
FILLER = "The committee met again to discuss parking and the budget. "


def cosine(one, other):
    return sum(a * b for a, b in zip(one, other, strict=True))


async def scores(embedder, query, passages):
    ((wanted,),) = (await embedder.embed_query(query)).vectors
    embedded = await embedder.embed_passages(passages)
    return [max(cosine(wanted, window) for window in passage) for passage in embedded.vectors]


@pytest.fixture
def voyage(stand_in):
    return Voyage(stand_in.key, base_url=stand_in.url)


@pytest.fixture(scope="module")
def local():
    return MiniLM()


@pytest.fixture(params=["local", "voyage"])
def embedder(request):
    return request.getfixturevalue(request.param)


class TestEveryEmbedder:
    async def test_any_text_gives_a_unit_vector_of_the_stated_size(self, embedder):
        passages = [*PASSAGES, ("", ""), ("β-blockers", "心不全 \x00 \ud800")]

        embedded = await embedder.embed_passages(passages)

        assert [len(vector) for (vector,) in embedded.vectors] == [embedder.dimensions] * 5
        assert [math.hypot(*vector) for (vector,) in embedded.vectors] == pytest.approx([1] * 5)
        assert (embedded.tokens > 0) == isinstance(embedder, Voyage)

    async def test_no_passages_give_no_vectors(self, embedder):
        embedded = await embedder.embed_passages([])

        assert (embedded.vectors, embedded.tokens) == ([], 0)

    async def test_a_query_is_nearest_to_the_passage_that_answers_it(self, embedder):
        furosemide, *others = await scores(embedder, "Where does furosemide act?", PASSAGES)

        assert furosemide > max(others) + 0.1

    async def test_the_heading_counts(self, embedder):
        passages = [("Asthma", "Give it twice daily."), ("Gout", "Give it twice daily.")]

        asthma, gout = await scores(embedder, "asthma", passages)

        assert asthma > gout + 0.1

    async def test_the_end_of_a_long_passage_counts(self, embedder):
        passages = [("", FILLER * 70 + PASSAGES[1][1] * 3), ("", FILLER * 73)]

        with_it, without = await scores(embedder, "warfarin and vitamin K", passages)

        assert with_it > without + 0.1

    async def test_a_long_query_is_still_one_vector(self, embedder):
        ((vector,),) = (await embedder.embed_query(FILLER * 40)).vectors

        assert math.hypot(*vector) == pytest.approx(1)

    async def test_a_vector_does_not_depend_on_its_company(self, embedder):
        alone = await embedder.embed_passages(PASSAGES[:1])

        assert alone.vectors[0] == (await embedder.embed_passages(PASSAGES)).vectors[0]


@given(st.integers(0, 300), st.integers(0, 2_000))
def test_windows_fit_start_with_the_heading_overlap_and_miss_nothing(heading_size, text_size):
    heading, text = list(range(-heading_size, 0)), list(range(text_size))

    runs = windows(heading, text, 254)

    front = heading[-63:]
    bodies = [run[len(front) :] for run in runs]
    assert all(len(run) <= 254 and run[: len(front)] == front for run in runs)
    assert {token for body in bodies for token in body} == set(text)
    assert all(len(set(one) & set(following)) >= 42 for one, following in pairwise(bodies))


class RefusingHub(StandIn):
    def serve(self, exchange, content):
        raise Rejected(403, {})


class TestMiniLM:
    async def test_unrelated_words_are_far_apart_so_no_padding_is_averaged_in(self, local):
        near, far = await scores(
            local, "heart attack", [("", "cardiac arrest"), ("", "tax return")]
        )

        assert near > 0.5
        assert far < 0.15

    async def test_a_window_holds_256_tokens(self, local):
        embedded = await local.embed_passages([("", "heart " * 254), ("", "heart " * 255)])

        assert [len(passage) for passage in embedded.vectors] == [1, 2]

    async def test_a_query_does_not_wait_for_a_document(self, local):
        document = asyncio.create_task(local.embed_passages([("Minutes", FILLER * 400)]))

        for _ in range(2):
            await asyncio.create_task(local.embed_query("parking"))

        assert not document.done()
        assert len((await document).vectors[0]) > 10

    def test_a_cached_model_needs_neither_the_hub_nor_its_client(self, monkeypatch):
        folder = minilm.download()
        monkeypatch.setitem(sys.modules, "huggingface_hub", None)
        reports = []

        assert (minilm.download(reports.append), reports) == (folder, [])

    async def test_the_operators_folder_is_used_instead_of_the_cache(self, tmp_path, monkeypatch):
        folder = minilm.download()
        monkeypatch.setenv("JOURNEY_CACHE", str(tmp_path))

        embedded = await MiniLM(folder).embed_query("heart")

        assert (len(embedded.vectors[0][0]), list(tmp_path.iterdir())) == (384, [])

    async def test_a_folder_with_missing_or_damaged_files_is_named(self, tmp_path):
        embedder = MiniLM(tmp_path)
        with pytest.raises(Hopeless, match=r"has no tokenizer\.json"):
            await embedder.embed_query("heart")

        (tmp_path / "onnx").mkdir()
        for name in (minilm.TOKENIZER, minilm.WEIGHTS):
            (tmp_path / name).write_text("not a model")
        with pytest.raises(Hopeless, match="damaged"):
            await embedder.embed_query("heart")

    def test_a_hub_that_refuses_the_download_is_not_waited_for(self, tmp_path):
        program = "from journey_text.minilm import download; download()"
        settings = {"JOURNEY_CACHE": str(tmp_path), "HF_HOME": str(tmp_path)}

        with RefusingHub() as hub:
            settings |= {"HF_ENDPOINT": hub.url, "HF_HUB_DISABLE_TELEMETRY": "1"}
            command = [sys.executable, "-c", program]
            ran = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)

        assert "Hopeless: The embedding model" in ran.stderr.splitlines()[-1]


class TestVoyage:
    async def test_requests_name_their_input_type_and_forbid_truncation(self, voyage, stand_in):
        await scores(voyage, "warfarin", PASSAGES[:1])

        assert [(sent["input_type"], sent["truncation"]) for sent in stand_in.requests] == [
            ("query", False),
            ("document", False),
        ]
        assert stand_in.requests[1]["input"] == ["\n\n".join(PASSAGES[0])]

    @pytest.mark.parametrize(("count", "filler"), [(1_001, 0), (12, 800)])
    async def test_too_much_for_one_request_is_split_and_kept_in_order(
        self, stand_in, count, filler
    ):
        voyage = Voyage(stand_in.key, "voyage-4-large", stand_in.url)
        texts = [f"drug{number} {FILLER * filler}" for number in range(count)]

        embedded = await voyage.embed_passages([("", text) for text in texts])

        assert (len(embedded.vectors), len(stand_in.requests) > 1) == (count, True)
        assert embedded.tokens == sum(math.ceil(len(text) / 4) for text in texts)
        for place in (0, 1, -2, -1):
            assert embedded.vectors[place][0] == pytest.approx(bag_of_words(texts[place]), abs=1e-6)

    @pytest.mark.parametrize("fault", ["429", "500", "503", "529", "short-count", "broken-body"])
    async def test_a_passing_fault_is_left_for_the_caller_to_wait_out(
        self, voyage, stand_in, fault
    ):
        stand_in.retry_after = 42
        stand_in.fail_next(fault)

        with pytest.raises(Unavailable) as raised:
            await voyage.embed_passages(PASSAGES)

        assert raised.value.retry_after == (42 if fault == "429" else None)
        assert len(stand_in.requests) == 1
        assert len((await voyage.embed_passages(PASSAGES)).vectors) == 3

    async def test_a_server_that_has_gone_is_unavailable(self):
        with VoyageStandIn() as gone:
            voyage = Voyage(gone.key, base_url=gone.url)

        with pytest.raises(Unavailable, match="connection"):
            await voyage.embed_query("heart")

    @pytest.mark.parametrize("key", ["wrong", "", "pasted-with-its-newline\n"])
    async def test_a_bad_key_names_its_setting(self, stand_in, key):
        with pytest.raises(Hopeless, match="JOURNEY_VOYAGE_API_KEY"):
            await Voyage(key, base_url=stand_in.url).embed_query("heart")

    async def test_an_unknown_model_is_named(self, stand_in):
        with pytest.raises(Hopeless, match="voyage-99"):
            await Voyage(stand_in.key, "voyage-99", stand_in.url).embed_query("heart")

    async def test_a_base_url_without_its_version_says_so(self, stand_in):
        with pytest.raises(Hopeless, match="end in /v1"):
            await Voyage(stand_in.key, base_url=stand_in.url.removesuffix("/v1")).embed_query("a")

    async def test_a_passage_too_long_to_read_fails_instead_of_being_cut(self, voyage):
        with pytest.raises(Hopeless, match="longer than it can read"):
            await voyage.embed_passages([("", FILLER * 3_000)])

    @pytest.mark.parametrize("fault", ["400", "403"])
    async def test_neither_text_nor_key_reaches_a_log(self, voyage, stand_in, caplog, fault):
        caplog.set_level(logging.DEBUG)
        stand_in.fail_next(fault)

        with pytest.raises(Hopeless) as raised:
            await voyage.embed_passages(PASSAGES)

        written = caplog.text + "".join(traceback.format_exception(raised.value))
        assert "Furosemide" not in written
        assert stand_in.key not in written
