import asyncio
import json
import logging
import subprocess
import sys
import traceback
from dataclasses import replace

import httpx2
import pytest
from pydantic import BaseModel, Field

from journey_llm.errors import BadReply, CutOff, Malformed, Refused
from journey_llm.requests import LlmRequest
from journey_llm.usage import DEFAULT_PRICES, Usage
from journey_runtime import Hopeless, Unavailable
from tests.standins.asking import MODEL, connected
from tests.standins.claude import ClaudeStandIn


class Reading(BaseModel):
    """The stand-in knows a request's kind by this name."""

    echo: str = Field(min_length=1)


PRIVATE = "Lisinopril inhibits ACE."
QUESTION = LlmRequest("Echo. " * 1000, json.dumps({"echo": PRIVATE}), Reading, 1000, MODEL, "low")


@pytest.fixture
def stand_in():
    with ClaudeStandIn() as stand_in:
        stand_in.writers["reading"] = lambda prompt: prompt
        yield stand_in


@pytest.fixture
async def claude(stand_in):
    async with connected(stand_in.key, stand_in.url) as claude:
        yield claude


async def test_the_answer_is_the_text_block_and_not_the_thinking_before_it(claude, stand_in):
    answer = await claude.ask(QUESTION)

    assert answer.value == Reading(echo=PRIVATE)
    assert stand_in.requests[0]["output_config"]["effort"] == "low"


async def test_the_system_prompt_is_written_to_the_cache_and_then_read_from_it(claude):
    first, second = (await claude.ask(QUESTION)).usage, (await claude.ask(QUESTION)).usage

    assert (first.cache_write_tokens, first.cache_read_tokens) == (1500, 0)
    assert (second.cache_write_tokens, second.cache_read_tokens) == (0, 1500)
    assert (first.input_tokens, first.output_tokens) == (9, 29)
    assert first.dollars == pytest.approx((9 * 2 + 1500 * 2.5 + 29 * 10) / 1e6)
    assert second.dollars == pytest.approx((9 * 2 + 1500 * 0.2 + 29 * 10) / 1e6)


async def test_a_model_with_no_price_has_tokens_but_no_dollars(claude):
    usage = (await claude.ask(replace(QUESTION, model="claude-opus-4-8"))).usage

    assert (usage.model, usage.output_tokens, usage.dollars) == ("claude-opus-4-8", 29, None)


def test_a_long_prompt_costs_more_where_the_price_says_so():
    def dollars(tokens):
        usage = Usage(model="claude-haiku-5-5", input_tokens=tokens, output_tokens=0)
        return DEFAULT_PRICES[usage.model].dollars(usage)

    assert (dollars(100_000), dollars(200_000)) == pytest.approx((0.01, 0.1))


def test_everything_that_affects_the_reply_changes_the_fingerprint():
    changes = {"system": "s", "user": "u", "reply": Usage, "max_tokens": 1}
    changes |= {"model": "m", "effort": None}

    changed = {replace(QUESTION, **{name: value}).fingerprint for name, value in changes.items()}

    assert len(changed - {QUESTION.fingerprint}) == 6
    assert replace(QUESTION).fingerprint == QUESTION.fingerprint


@pytest.mark.parametrize(
    "fault", ["429", "500", "529", "broken-stream", "early-end", "stream-error"]
)
async def test_a_passing_fault_is_left_for_the_caller_to_wait_out(claude, stand_in, fault):
    stand_in.retry_after = 42
    stand_in.fail_next(fault)

    with pytest.raises(Unavailable) as raised:
        await claude.ask(QUESTION)

    assert raised.value.retry_after == (42 if fault == "429" else None)
    assert len(stand_in.requests) == 1
    assert (await claude.ask(QUESTION)).value.echo == PRIVATE


async def test_a_server_that_has_gone_is_unavailable():
    with ClaudeStandIn() as gone:
        pass

    async with connected(gone.key, gone.url) as claude:
        with pytest.raises(Unavailable, match="connection"):
            await claude.ask(QUESTION)


async def test_a_silent_server_is_unavailable(claude, stand_in, monkeypatch):
    monkeypatch.setattr("journey_llm.providers.anthropic._TIMEOUT", 0.1)
    stand_in.hold()

    with pytest.raises(Unavailable, match="in time"):
        await claude.ask(QUESTION)


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("refusal", Refused),
        ("cut-off", CutOff),
        ("context-window", CutOff),
        ("schema-failed", Malformed),
        ("malformed", Malformed),
    ],
)
async def test_a_bad_reply_says_what_it_cost(claude, stand_in, fault, kind):
    stand_in.fail_next(fault)

    with pytest.raises(kind) as raised:
        await claude.ask(QUESTION)

    assert raised.value.usage.dollars > 0
    assert getattr(raised.value, "category", None) == ("bio" if kind is Refused else None)


async def test_bounds_that_the_service_cannot_enforce_are_checked_here(claude):
    with pytest.raises(Malformed, match="echo"):
        await claude.ask(replace(QUESTION, user='{"echo": ""}'))


async def test_a_nul_in_a_reply_is_replaced_so_that_it_can_be_stored(claude):
    answer = await claude.ask(replace(QUESTION, user=json.dumps({"echo": "a\0b \\u0000 \\\0"})))

    assert answer.value.echo == "a\ufffdb \\u0000 \\\ufffd"


@pytest.mark.parametrize(
    ("fault", "cure"),
    [("400", "rejected"), ("402", "credit"), ("403", "permissions"), ("spend-limit", "limit")],
)
async def test_what_waiting_cannot_cure_is_hopeless(claude, stand_in, fault, cure):
    stand_in.fail_next(fault)

    with pytest.raises(Hopeless, match=cure) as raised:
        await claude.ask(QUESTION)

    assert not isinstance(raised.value, BadReply)


async def test_an_unknown_model_is_named(claude):
    with pytest.raises(Hopeless, match='no model named "claude-3-opus"'):
        await claude.ask(replace(QUESTION, model="claude-3-opus"))


@pytest.mark.parametrize("key", ["wrong", "", "pasted-with-its-newline\n", "“curly”"])
async def test_a_bad_key_names_its_setting(stand_in, key):
    async with connected(key, stand_in.url) as claude:
        with pytest.raises(Hopeless, match="JOURNEY_ANTHROPIC_API_KEY"):
            await claude.ask(QUESTION)


@pytest.mark.parametrize("fault", ["400", "429", "malformed"])
async def test_neither_text_nor_key_reaches_a_log_or_a_traceback(claude, stand_in, caplog, fault):
    caplog.set_level(logging.DEBUG)
    stand_in.fail_next(fault)

    with pytest.raises((Hopeless, Unavailable)) as raised:
        await claude.ask(QUESTION)

    written = caplog.text + "".join(traceback.format_exception(raised.value)) + repr(QUESTION)
    assert "Lisinopril" not in written
    assert stand_in.key not in written


async def test_a_held_call_delays_no_other_and_uses_up_no_fault(claude, stand_in):
    hold = stand_in.hold("reading")
    stand_in.fail_next("529", kind="vignette")
    held = asyncio.create_task(claude.ask(QUESTION))
    assert await asyncio.to_thread(hold.arrived.wait, 30)

    await claude.ask(QUESTION)
    assert not held.done()
    hold.release()

    assert (await held).value.echo == PRIVATE
    assert stand_in.pending_faults == ["529"]


def _with_schema(schema):
    return {"output_config": {"format": {"type": "json_schema", "schema": schema}}}


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"temperature": 0}, "temperature"),
        ({"tool_choice": {"type": "any"}}, "tool_choice"),
        ({"thinking": {"type": "disabled"}}, "thinking"),
        ({"messages": [{"role": "assistant", "content": "{"}]}, "prefill"),
        (_with_schema({"type": "object"}), "additionalProperties"),
        (_with_schema({"type": "number", "minimum": 0}), "minimum"),
        (_with_schema({"$ref": "#/$defs/A", "$defs": {"A": {"$ref": "#/$defs/A"}}}), "recursion"),
    ],
)
def test_the_stand_in_rejects_what_the_service_rejects(stand_in, change, complaint):
    body = {"model": MODEL, "max_tokens": 9, "messages": [{"role": "user", "content": "{}"}]}
    headers = {"authorization": f"Bearer {stand_in.key}", "anthropic-version": "2026-10-21"}

    reply = httpx2.post(f"{stand_in.url}/v1/messages", json=body | change, headers=headers)

    assert reply.status_code == 400
    assert complaint in reply.json()["error"]["message"]


def test_no_heavy_library_is_loaded_before_the_first_call():
    program = """
import sys
import journey_extract.reading.llm.reader
from journey_llm.client import LlmClient
from journey_embed.embedders.minilm import MiniLM
from journey_embed.embedders.voyage import Voyage
LlmClient("anthropic", None, {}), MiniLM(), Voyage("key")
print(*sys.modules)
import journey_generation.writers.llm
print(*sys.modules.keys() - {"numpy"})  # Neo4j's driver loads it.
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())

    heavy = {"anthropic", "voyageai", "onnxruntime", "tokenizers", "huggingface_hub", "numpy"}
    assert loaded & heavy == set()
