"""The rules that need no model, on items that people labelled for flaws and on MedQA."""

import json
import zlib
from collections import Counter

from journey_contracts.items import LETTERS, ItemText, Option
from journey_items.checks import check_item
from journey_terminology.starter import starter_vocabulary
from tests.evaluation.figures import Figure
from tests.shared_data import shared_file

# The rules that have a test of their own in code, with their labels.
LABELS_OF_RULE = {
    "N02": ("no_fill_in_blank",),
    "N03": ("focused_stem", "true_false_format", "problem_in_stem"),
    "N04": ("avoid_negatives",),
    "N07": ("no_none_of_the_above",),
    "N08": ("no_all_of_the_above",),
    "N09": ("avoid_k_type",),
    "N13": ("ordered_options",),
    "N14": ("no_vague_terms",),
    "N15": ("no_absolute_terms",),
    "N18": ("equal_length_options",),
    "N19": ("avoid_repetition",),
    "N20": ("no_convergence_cues",),
}
# Of these, code catches one narrow form, and the rest takes a model.
LABELS_OF_JUDGED_RULE = {
    "N06": ("clear_language", "no_extraneous_info"),
    "N11 N16": ("grammatical_consistency",),
    "N17": ("no_logical_cues",),
    "N22": ("single_best_answer",),
}


def figures():
    vocabulary = starter_vocabulary()
    checked = [(check_item(item, vocabulary).findings, *rest) for item, *rest in labelled()]
    unread = [(findings, labels, True) for findings, labels, is_held_out in checked if is_held_out]
    score, measured = _f1(unread, LABELS_OF_RULE)
    name = "Flaws found without a model, on the held-out half: F1"
    yield Figure(name, measured, "at least 0.55", score >= 0.55)
    for rule, labels in LABELS_OF_RULE.items():
        yield Figure(f"  {rule}", _f1(unread, {rule: labels})[1])
    every = LABELS_OF_RULE | LABELS_OF_JUDGED_RULE
    yield Figure("  with the labels that take a model", _f1(unread, every)[1])
    items = medqa()
    blocked = sum(
        any(each.blocks for each in check_item(item, vocabulary).findings)
        for item in items.values()
    )
    measured = f"{blocked / len(items):.1%} ({blocked} of {len(items)})"
    yield Figure("MedQA items blocked", measured, "under 3%", blocked < 0.03 * len(items))


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def as_item(stem, choices, answer):
    options = (
        Option(text=str(text), correct=letter == answer)
        for letter, text in zip(LETTERS, choices, strict=False)
    )
    return ItemText(lead_in=stem.strip(), options=tuple(options))


def medqa():
    return {
        each["id"]: as_item(each["question"], each["options"].values(), each["answer_idx"])
        for each in lines_of(shared_file("items/medqa/items.jsonl"))
    }


def labelled():
    for name in ("course", "benchmark"):
        for each in lines_of(shared_file(f"items/flaws/{name}-items.jsonl")):
            is_held_out = zlib.crc32(str(each["id"]).encode()) % 2 == 1
            item = as_item(each["question"], each["choices"], each["answer"])
            yield item, each["labels"], is_held_out


def _f1(checked, labels_of_rule):
    """An item counts once for each rule of which it has a label, as flawed if any says so."""
    counts = Counter()
    for findings, labels, _ in checked:
        for rules, names in labels_of_rule.items():
            if given := [labels[name] for name in names if name in labels]:
                counts[any(each.rule in rules for each in findings), any(given)] += 1
    found, alarms, missed = counts[True, True], counts[True, False], counts[False, True]
    score = 2 * found / (2 * found + alarms + missed)
    return score, f"{score:.2f} ({found} found, {alarms} false, {missed} missed)"
