"""Replies to the item workflow's prompts, of about the length that a model would write."""

import random
import re

SPARE_DISTRACTORS = ("Allopurinol", "Ceftriaxone", "Levothyroxine", "Omeprazole", "Sertraline")
PASSING = {
    "remarks": "It is sound, and the weakest distractor is still tempting.",
    "flaws": [],
    "faithfulness": 1,
    "contextual_recall": 0.9,
    "answer_relevancy": 1,
    "distractor_plausibility": [0.8, 0.7, 0.9, 0.7],
    "bloom_alignment": True,
    "clinical_accuracy": 1,
}
_FINDINGS = """
    rash cough fever tremor nausea headache jaundice pallor wheeze bruising dizziness insomnia
    itching hoarseness cramps thirst swelling weakness numbness sweating chills fatigue vertigo
"""
_VIGNETTE_WORDS = 165


class ItemWriter:
    """The concept is the key. To solve an item it recalls what it wrote the case for."""

    def __init__(self):
        self._keys = {}
        kinds = "plan vignette lead_in options tags solution rewrite critique request"
        self.writers = {kind: getattr(self, kind) for kind in kinds.split()}

    def plan(self, prompt):
        sentence, shell = prompt["sentences"][0]["text"], list(prompt["shells"])[-1]
        categories = list(prompt["misconception_categories"])[:4]
        return {
            "obstacle": None,
            "sentences": [1],
            "testing_point": sentence,
            "key_facts": [sentence],
            "shell": shell,
            "bloom": 3,
            "misconceptions": [
                {"category": each, "belief": "It is taken for another thing of the same kind."}
                for each in categories
            ],
        }

    def vignette(self, prompt):
        passage, case = prompt["passages"][0], prompt["suggested_case"]
        quote = prompt["plan"]["key_facts"][0]
        if quote not in passage["text"] or len(re.findall(r"\S*\w\S*", quote)) < 8:
            quote = passage["text"]
        clue = re.sub(re.escape(prompt["concept"]), "it", quote[:300], flags=re.IGNORECASE)
        text = (
            f"A {case['age']}-year-old {case['sex']} patient is seen at {case['setting']}. "
            f"The physician explains that {clue.replace('?', '.')}"
        )
        draw = random.Random(prompt["variant"] + str(prompt["teacher_says"]))
        while len(text.split()) < _VIGNETTE_WORDS:
            first, second = draw.sample(_FINDINGS.split(), 2)
            text += f" There is {first} for {draw.randint(2, 9)} days without {second}."
        return {"obstacle": None, "sources": [{"passage": 1, "quote": quote}], "vignette": text}

    def lead_in(self, prompt):
        lead_in = "Which of the following is the physician describing?"
        return {"answer_with_options_covered": prompt["concept"], "lead_in": lead_in}

    def options(self, prompt):
        key = self._keys[prompt["vignette"][:400]] = prompt["concept"]
        names = {}
        for name in (key, *prompt["neighbours"], *SPARE_DISTRACTORS):
            names.setdefault(name.casefold(), name)
        parts = ("claim", "data", "warrant", "backing", "rebuttal", "qualifier")
        return {
            "reasoning": "The passage gives the answer, and its neighbours are the confusions. "
            * 6,
            "options": [option(name, name == key) for name in list(names.values())[:5]],
            "argument": {
                part: f"This sentence stands for the {part} of the argument about {key}, in full."
                for part in parts
            },
        }

    def tags(self, prompt):
        return {"bloom": 3, "miller": 2, "difficulty": "medium", "acgme": "MK", "epa": None}

    def solution(self, prompt):
        key = self._keys.get(prompt["stem"][:400])
        letters = [letter for letter, text in prompt["options"].items() if text == key] or ["A"]
        reasoning = "The description fits one of the options, and none of the others. " * 3
        return {"reasoning": reasoning, "answer": letters[0], "also_defensible": [], "flaws": []}

    def rewrite(self, prompt):
        """It drops catch-all options, and adds a sentence for an edit."""
        item = prompt["item"]
        options = [
            option("Montelukast", False) if "of the above" in each["text"] else each
            for each in item["options"]
        ]
        vignette = item["vignette"] + (" She is pregnant." if "edit_wanted" in prompt else "")
        return item | {"reasoning": "One thing changes.", "vignette": vignette, "options": options}

    def critique(self, prompt):
        distractors = len(prompt["item"]["options"]) - 1
        return PASSING | {
            "distractor_plausibility": (PASSING["distractor_plausibility"] * 7)[:distractors]
        }

    def request(self, prompt):
        return {"count": 2, "concepts": ["Digoxin"], "scope": "chosen", "difficulty": "hard"}


def option(text, correct):
    return {
        "text": text,
        "correct": correct,
        "misconception": None if correct else "confused_concepts",
        "evidence_rule": f"A student who chooses {text} takes the description to be of it.",
        "reason": f"The description {'is' if correct else 'is not'} of it, as the course teaches "
        "in the passage that explains how it acts and what follows from that.",
    }
