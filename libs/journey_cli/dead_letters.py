"""journey dlq."""

import os
from collections.abc import Awaitable, Callable, Sequence

from cyclopts import App

from journey_cli.errors import CommandFailed
from journey_cli.running import open_kafka
from journey_runtime.events import dead_letters
from journey_runtime.events.dead_letters import KeptLetter
from journey_runtime.events.kafka import Kafka
from journey_runtime.terminal import AsJson, print_json, print_table, show

app = App(name="dlq", help="List, retry or discard dead letters.")


@app.default
@app.command(name="list")
async def list_letters(*, json: AsJson = False) -> None:
    """List the messages that could not be handled, each with its cause."""
    async with open_kafka(os.environ) as kafka:
        letters = [kept.letter for kept in await dead_letters.read_dead_letters(kafka)]
    if json:
        print_json(letters)
    elif letters:
        print_table(
            ("Id", "Failed (UTC)", "Service", "Topic", "Cause"),
            [(e.id, f"{e.failed_at:%m-%d %H:%M}", e.service, e.topic, e.cause) for e in letters],
        )
    else:
        show("There are no dead letters.")


@app.command
async def retry(letter: str, /, *more: str, json: AsJson = False) -> None:
    """Send letters, by id or `all`, back to their topics. One that fails again gets a new id."""
    await _for_each([letter, *more], dead_letters.retry, "retried", json)


@app.command
async def discard(letter: str, /, *more: str, json: AsJson = False) -> None:
    """Drop letters, by id or `all`."""
    await _for_each([letter, *more], dead_letters.discard, "discarded", json)


async def _for_each(
    ids: Sequence[str], act: Callable[[Kafka, KeptLetter], Awaitable[None]], done: str, json: bool
) -> None:
    async with open_kafka(os.environ) as kafka:
        kept = {each.letter.id: each for each in await dead_letters.read_dead_letters(kafka)}
        chosen = list(kept if "all" in ids else dict.fromkeys(ids))
        if unknown := [each for each in chosen if each not in kept]:
            message = f"There is no dead letter {unknown[0]}. `journey dlq` lists them."
            raise CommandFailed(message, CommandFailed.BAD_INPUT)
        for each in chosen:
            await act(kafka, kept[each])
    if json:
        print_json({done: chosen})
    else:
        show(f"Dead letters {done}: {len(chosen)}")
