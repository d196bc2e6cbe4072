"""A plausible chunk graph for any batch: each passage builds on the one before it."""

from itertools import pairwise


def reply(prompt):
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
