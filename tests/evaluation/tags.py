"""The USMLE tags of exam questions, as `journey item-bank tag` gives them."""

import csv
import json
from pathlib import Path

from journey_contracts.items import ItemText, Option
from journey_item_bank.classification.offline import OfflineTagger
from journey_item_bank.formats.entries import FileEntry
from journey_terminology.starter import starter_vocabulary
from tests.evaluation.figures import share
from tests.shared_data import shared_file

TARGETS = {"discipline": 0.70, "system": 0.66}


def figures(halves=("development", "held_out")):
    tagger = OfflineTagger(starter_vocabulary(), print)
    for half in halves:
        for axis, cases in (("discipline", disciplines(half)), ("system", systems(half))):
            judged = [
                (getattr(tagger.tag(FileEntry(None, "", item)), axis) in labels, len(labels))
                for item, labels in cases
            ]
            title = f"Questions with the right {axis}, {half.replace('_', '-')}"
            yield share(title, sum(right for right, _ in judged), len(judged), TARGETS[axis])
            single = [right for right, labels in judged if labels == 1]
            yield share(f"{title}, with one label", sum(single), len(single))


def disciplines(half):
    wanted = {row["id"] for row in _labels(half, "disciplines")}
    with shared_file("items/tags/disciplines.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["id"] in wanted]
    return [
        (
            _item(row["stem"], {key: row[key] for key in "ABCD"}, row["answer"]),
            row["label"].split("|"),
        )
        for row in rows
    ]


def systems(half):
    labels = {row["id"]: row["system"].split("|") for row in _labels(half, "systems")}
    with shared_file("items/medqa/items.jsonl").open(encoding="utf-8") as file:
        rows = [row for row in map(json.loads, file) if row["id"] in labels]
    return [
        (_item(row["question"], row["options"], row["answer_idx"]), labels[row["id"]])
        for row in rows
    ]


def _labels(half, name):
    with (Path(__file__).parent / "labels" / half / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def _item(stem, options, key):
    lettered = (Option(text=text, correct=letter == key) for letter, text in options.items())
    return ItemText(lead_in=stem, options=tuple(lettered))
