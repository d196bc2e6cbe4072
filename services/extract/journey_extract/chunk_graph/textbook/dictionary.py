"""The concepts that a chunk graph may name."""

from collections import Counter
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from journey_contracts.base import Model
from journey_extract.chunk_graph.textbook import cues
from journey_text.mentions import Matcher

# It bounds the work for each word of the text, which keeps matching linear.
LONGEST_TERM = 500


def _refuse_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty")
    return text


_Filled = Annotated[str, AfterValidator(_refuse_blank)]
_Wording = Annotated[str, Field(max_length=LONGEST_TERM), AfterValidator(_refuse_blank)]


class DictionaryTerm(Model):
    primary: _Wording
    aliases: tuple[_Wording, ...] = ()


class DictionaryEntry(Model):
    concept_id: _Filled
    term: DictionaryTerm
    definition: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.term.primary, *self.term.aliases)


class Dictionary(Model):
    concepts: tuple[DictionaryEntry, ...]

    def matcher(self) -> Matcher:
        return Matcher((name, entry.concept_id) for entry in self.concepts for name in entry.names)

    @model_validator(mode="after")
    def _each_id_once(self) -> Self:
        for concept_id, times in Counter(entry.concept_id for entry in self.concepts).items():
            if times > 1:
                raise ValueError(f'{times} concepts have the concept_id "{concept_id}"')
        return self


def is_findable(name: str) -> bool:
    """Matching ignores case, so a name such as P, AS or WHO would be found everywhere."""
    fits = len(name.strip()) > 1 and len(name) <= LONGEST_TERM
    return fits and not cues.EMPTY_WORD.fullmatch(name)
