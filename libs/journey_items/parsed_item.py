"""An item, taken apart for the rules."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from journey_contracts.formatting import listed
from journey_contracts.items import LETTERS, ItemText
from journey_items.quantities import Quantity, quantities
from journey_terminology.prose import english
from journey_terminology.vocabulary_store import Vocabulary

_SENTENCE_END = re.compile(
    r"""
    (?: (?<= [.?!] ) (?<! \b[A-Z]\. ) (?<! \b(?:Dr|Mr|Ms|St|vs)\. ) (?<! \b(?:e\.g|i\.e|Mrs)\. )
      | (?<= [.?!]["”’')] ) | (?<= (?:\s|°)[A-Z]\. ) (?= \s+ (?:Wh|How|The|In|He|She) )
    ) \s+ | \n\s*
    """,
    re.VERBOSE,
)
_SPEECH = re.compile(r"[\"“][^\"“”\n]{0,400}\?[\"”]")
_QUESTION_WORD = re.compile(r"\b(?:which|what|who|where|when|why|how|following)\b", re.IGNORECASE)
_INSTRUCTION = re.compile(
    r"(?:^|[,:;] )(?:please )?"
    r"(?:select|choose|identify|name|calculate|find|pick|determine|compute|solve|estimate)\b",
    re.IGNORECASE,
)
_ASKING = re.compile(
    r"(?:\w+ )?(?:which|what)\b|(?:who|whom|why|how)\b"
    r"|(?:where|when) (?:is|are|do|does|did|should)\b",
    re.IGNORECASE,
)
_VERDICTS = ({"true", "false"}, {"yes", "no"})
_WORD = re.compile(r"[^\W_]+(?:['’][a-z]+)?")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in english.FUNCTION_WORDS]


def normalized(text: str) -> str:
    """Without case and spacing. Signs, arrows and decimal points carry meaning."""
    return " ".join(text.casefold().split())


@dataclass(frozen=True)
class ParsedItem:
    item: ItemText
    vocabulary: Vocabulary

    @cached_property
    def sentences(self) -> list[str]:
        return [part for part in _SENTENCE_END.split(self.item.stem) if _WORD.search(part)]

    @cached_property
    def questions(self) -> list[str]:
        """Those put to the student, and not what a patient asks."""
        unspoken = _SENTENCE_END.split(_SPEECH.sub('"…."', self.item.stem))
        return [part for part in unspoken if "?" in part]

    @cached_property
    def lead_in(self) -> str:
        """The last question, which a table may follow, or else the sentence to complete."""
        if self.questions:
            return self.questions[-1]
        asking = [
            part for part in self.sentences if _QUESTION_WORD.match(part) or "following" in part
        ]
        last = self.sentences[-1] if self.sentences else ""
        return asking[-1] if asking and "\n" in self.item.stem.partition(asking[-1])[2] else last

    @cached_property
    def puts_a_question(self) -> bool:
        """By a question mark, a question word or an instruction such as "Select"."""
        is_worded_so = _ASKING.match(self.lead_in) or _INSTRUCTION.search(self.lead_in)
        return bool("?" in self.item.stem or is_worded_so)

    @cached_property
    def case(self) -> str:
        """The stem without its lead-in."""
        before, found, after = self.item.stem.rpartition(self.lead_in or "\0")
        return f"{before} {after}".strip() if found else self.item.vignette

    @cached_property
    def texts(self) -> list[str]:
        return [option.text.strip() for option in self.item.options]

    @cached_property
    def quantities(self) -> dict[int, Quantity]:
        return quantities(self.texts)

    @cached_property
    def key(self) -> str:
        """Empty unless there is exactly one."""
        return self.item.keyed[0].text.strip() if len(self.item.keyed) == 1 else ""

    @cached_property
    def distractors(self) -> list[str]:
        return [option.text.strip() for option in self.item.distractors]

    @cached_property
    def is_true_or_false(self) -> bool:
        options = {" ".join(words(text)) for text in self.texts}
        return any(pair <= options for pair in _VERDICTS)

    def options_where(self, test: Callable[[str], object]) -> str:
        """Such as "Options A and C". Empty if the test holds for none."""
        return options_named(place for place, text in enumerate(self.texts) if test(text))


def options_named(places: Iterable[int]) -> str:
    letters = [LETTERS[place] for place in places]
    return f"Option{'s' * (len(letters) > 1)} {listed(letters)}" if letters else ""
