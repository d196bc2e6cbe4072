"""An item, taken apart for the rules."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from journey_contracts.items import LETTERS, ItemText
from journey_terminology.prose import english
from journey_terminology.vocabulary import Vocabulary

_SENTENCE_END = re.compile(
    r"""
    (?: (?<= [.?!] ) (?<! \b[A-Z]\. ) (?<! \b(?:Dr|Mr|Ms|St|vs)\. ) (?<! \b(?:e\.g|i\.e|Mrs)\. )
      | (?<= [.?!]["”’')] ) | (?<= (?:\s|°)[A-Z]\. ) (?= \s+ (?:Wh|How|The|In|He|She) )
    ) \s+ | \n\s*
    """,
    re.VERBOSE,
)
_SPEECH = re.compile(r"[\"“][^\"“”\n]{0,400}\?[\"”]")
_ASKS = re.compile(r"\b(?:which|what|who|where|when|why|how|following)\b", re.IGNORECASE)
_VERDICTS = ({"true", "false"}, {"yes", "no"})
_WORD = re.compile(r"[^\W_]+(?:['’][a-z]+)?")


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in english.FUNCTION_WORDS]


def evened(text: str) -> str:
    """Without case and spacing. Signs, arrows and decimal points carry meaning."""
    return " ".join(text.casefold().split())


@dataclass(frozen=True)
class Reading:
    item: ItemText
    vocabulary: Vocabulary

    @cached_property
    def sentences(self) -> list[str]:
        return [each for each in _SENTENCE_END.split(self.item.stem) if _WORD.search(each)]

    @cached_property
    def questions(self) -> list[str]:
        """Those put to the student, and not what a patient asks."""
        unspoken = _SENTENCE_END.split(_SPEECH.sub('"…."', self.item.stem))
        return [each for each in unspoken if "?" in each]

    @cached_property
    def lead_in(self) -> str:
        """The last question, which a table may follow, or else the sentence to complete."""
        if self.questions:
            return self.questions[-1]
        asking = [each for each in self.sentences if _ASKS.match(each) or "following" in each]
        last = self.sentences[-1] if self.sentences else ""
        return asking[-1] if asking and "\n" in self.item.stem.partition(asking[-1])[2] else last

    @cached_property
    def case(self) -> str:
        """The stem without its lead-in."""
        before, found, after = self.item.stem.rpartition(self.lead_in or "\0")
        return f"{before} {after}".strip() if found else self.item.vignette

    @cached_property
    def texts(self) -> list[str]:
        return [option.text.strip() for option in self.item.options]

    @cached_property
    def key(self) -> str:
        """Empty unless there is exactly one."""
        return self.item.keyed[0].text.strip() if len(self.item.keyed) == 1 else ""

    @cached_property
    def distractors(self) -> list[str]:
        return [option.text.strip() for option in self.item.distractors]

    @cached_property
    def is_true_or_false(self) -> bool:
        said = {" ".join(words(text)) for text in self.texts}
        return any(pair <= said for pair in _VERDICTS)

    def those(self, test: Callable[[str], object]) -> str:
        """Such as "Options A and C". Empty if the test holds for none."""
        return named(place for place, text in enumerate(self.texts) if test(text))


def named(places: Iterable[int]) -> str:
    letters = [LETTERS[place] for place in places]
    if len(letters) < 2:
        return f"Option {letters[0]}" if letters else ""
    return f"Options {', '.join(letters[:-1])} and {letters[-1]}"
