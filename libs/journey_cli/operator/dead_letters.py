"""journey dlq."""

import os
from collections.abc import Sequence

from cyclopts import App

from journey_cli.errors import BadInput
from journey_cli.operator.services import open_kafka
from journey_runtime.kafka import dead_letters
from journey_runtime.kafka.client import Kafka
from journey_runtime.kafka.dead_letters import StoredDeadLetter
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
    async with open_kafka(os.environ) as kafka:
        chosen = await _chosen(kafka, [letter, *more])
        if "all" not in (letter, *more) and any(stored.is_empty for stored in chosen):
            raise BadInput(dead_letters.NOTHING_TO_RETRY)
        retried = [stored for stored in chosen if not stored.is_empty]
        for stored in retried:
            await dead_letters.retry(kafka, stored)
    _report("retried", retried, json)


@app.command
async def discard(letter: str, /, *more: str, json: AsJson = False) -> None:
    """Drop letters, by id or `all`."""
    async with open_kafka(os.environ) as kafka:
        chosen = await _chosen(kafka, [letter, *more])
        for stored in chosen:
            await dead_letters.discard(kafka, stored)
    _report("discarded", chosen, json)


async def _chosen(kafka: Kafka, ids: Sequence[str]) -> list[StoredDeadLetter]:
    kept = {stored.letter.id: stored for stored in await dead_letters.read_dead_letters(kafka)}
    chosen = list(kept if "all" in ids else dict.fromkeys(ids))
    if unknown := [letter_id for letter_id in chosen if letter_id not in kept]:
        raise BadInput(f"There is no dead letter {unknown[0]}. `journey dlq` lists them.")
    return [kept[letter_id] for letter_id in chosen]


def _report(done: str, letters: Sequence[StoredDeadLetter], json: bool) -> None:
    if json:
        print_json({done: [stored.letter.id for stored in letters]})
    else:
        show(f"Dead letters {done}: {len(letters)}")
