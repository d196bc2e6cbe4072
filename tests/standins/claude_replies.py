"""Replies made from the prompt by plain rules, so that any small lecture goes the whole way."""

import re
from itertools import pairwise

INVENTED_QUOTE = "This sentence is found in no passage at all."
PICTURE_TEXT = "Ivabradine blocks the funny current of the sinoatrial node."
STATEMENT = re.compile(
    r"\W*(?:(?:The|An?) )?(?P<name>\w[\w'’-]*(?: [\w'’-]+){0,4}?)\**(?: \([^)]*\))?"
    r" (?P<verb>is|are|inhibits?|blocks?) (?P<rest>\S.*)"
)
NOT_NAMES = re.compile(r"(?i)(it|its|they|their|this|these|that|those|there|here|what|which)\b")


def reading(prompt):
    """Each sentence like "X is ...", "X are ...", "X inhibits ..." or "X blocks ..." teaches X."""
    return {
        "passages": [
            {"number": passage["number"], "concepts": list(_concepts(passage["text"]))}
            | {"relations": [], "objectives": [], "sessions": []}
            for passage in prompt["passages"]
        ]
    }


def _concepts(text):
    for sentence in re.split(r"(?<=[.!?])\s+|\n", text):
        statement = STATEMENT.fullmatch(sentence.strip())
        if not statement or NOT_NAMES.match(statement["name"]):
            continue
        defines = statement["verb"] in ("is", "are")
        yield {
            "quote": statement.group(),
            "name": statement["name"][0].upper() + statement["name"][1:],
            "aliases": [],
            "type": _type(statement, defines),
            "definition": statement.group(),
            "coverage": "definition" if defines else "mechanism",
            "tags": [
                {"axis": "system", "code": "CV", "confidence": 0.9},
                {"axis": "discipline", "code": "PHAR", "confidence": 0.9},
                {"axis": "task", "code": "MK_NORMAL", "confidence": 0.9},
            ],
            "confidence": 0.95,
        }


def _type(statement, defines):
    if re.search(r"(inhibitor|blocker|diuretic|agonist)s$", statement["name"]):
        return "PharmacologicClass"
    if not defines or re.search(r"inhibitor|blocker|diuretic|agonist|drug", statement["rest"]):
        return "Drug"
    return "Other"


def with_invented_quotes(value):
    if isinstance(value, list):
        return [with_invented_quotes(part) for part in value]
    if isinstance(value, dict):
        return {
            name: INVENTED_QUOTE if name == "quote" else with_invented_quotes(part)
            for name, part in value.items()
        }
    return value


def chunk_graph(prompt):
    """Each passage builds on the one before it."""
    passages = prompt["passages"]
    shown = [each["n"] for each in (*prompt["earlier"][-1:], *passages)]
    edges = [
        {"source": source, "target": target, "type": "PREREQUISITE", "weight": 0.75}
        for source, target in pairwise(shown)
    ]
    edges += [
        {"source": exercise["n"], "target": exercise["in"], "type": "TESTS", "weight": 0.9}
        for exercise in prompt["exercises"]
    ]
    difficulties = [
        {"passage": each["n"], "difficulty": min(5, 1 + len(each.get("defines", ())))}
        for each in passages
    ]
    return {"difficulties": difficulties, "edges": edges}


def picture(prompt):
    """It can't see, so every picture says the same."""
    return {"lines": [PICTURE_TEXT], "diagram": ""}


def ranking(prompt):
    """The last candidate suits everything."""
    ranked = [{"candidate": len(prompt["candidates"]), "confidence": 0.8}]
    return {"rankings": [{"statement": int(n), "ranked": ranked} for n in prompt["statements"]]}
