"""What a document states about a drug's target, a cause or a contraindication.

A wrong edge is worse than none, so whatever is negated, doubted, asked or unclear gives nothing.
The confidences rank claims. They are set by rule, and are not measured probabilities.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.relations import slides
from journey_extract.reading.builtin.relations.cues import RelationClaim
from journey_extract.reading.builtin.relations.lists import without_brackets
from journey_extract.reading.builtin.relations.related_concepts import (
    EndFinder,
    EndRole,
    RelationEnd,
)
from journey_extract.reading.builtin.relations.sentences import SentenceRelations
from journey_extract.reading.proposal import Proposal, ProposedRelation, RelationType
from journey_terminology.prose.english import is_everyday
from journey_terminology.prose.passages import LONGEST_SENTENCE, teaching_lines
from journey_terminology.prose.tables import CELL_BREAK
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.sentences import sentences, without_asides

_STATED = 0.85
_POSSIBLE = 0.75
_LONGEST_BULLET = 10
_LONGEST_SUBHEADING = 3
_LABELLED = re.compile(r"(?P<label>[^:—]{2,60}?)(?::\s|\s[–-]\s|\s?—\s?)(?P<rest>\S.*)")
# Under these labels, the drugs that are listed are not the ones being taught.
_OTHER_DRUGS = re.compile(r"interaction|indication|cause|etiology|example", re.IGNORECASE)
_ASKING = re.compile(r"\?$|^(?:which|what)\b|\b(?:true or false|of the following)\b", re.IGNORECASE)


def stated_relations(
    chunks: Sequence[Chunk], proposals: Sequence[Proposal], vocabulary: Vocabulary
) -> list[ProposedRelation]:
    """Takes all of one document's chunks, as a name defined in one is used in others."""
    ends = EndFinder(chunks, proposals, vocabulary)
    relations: list[ProposedRelation] = []
    for chunk in chunks:
        found: dict[tuple[str, RelationType, str], ProposedRelation] = {}
        for claim, quote in _Passage(chunk, ends).claims():
            relation = ProposedRelation(
                chunk=chunk.id,
                start=claim.start.named,
                type=claim.type,
                end=claim.end.named,
                confidence=_POSSIBLE if claim.hedged else _STATED,
                quote=quote,
            )
            found.setdefault((claim.start.key, claim.type, claim.end.key), relation)
        relations += found.values()
    return relations


class _Passage:
    """Reads a chunk line by line, keeping track of what its bullets are about."""

    def __init__(self, chunk: Chunk, ends: EndFinder) -> None:
        self._chunk = chunk
        self._ends = ends
        self._topic, self._aspect = slides.title_topic(chunk.heading, ends)
        self._in_options = False

    def claims(self) -> Iterator[tuple[RelationClaim, str]]:
        lines = teaching_lines(self._chunk.text, self._chunk.heading)
        for is_table, run in groupby(lines, lambda line: CELL_BREAK in line):
            if is_table:
                yield from slides.table_claims(list(run), self._topic, self._ends)
            else:
                yield from (found for line in run for found in self._line(line))

    def _line(self, line: str) -> Iterator[tuple[RelationClaim, str]]:
        parts = sentences(line)
        # The one-line answers that follow a question may be its wrong options.
        offered = self._in_options and len(parts) == 1
        self._in_options = offered or bool(_ASKING.search(parts[-1]))
        if offered:
            return
        last: list[RelationEnd] = []
        position = previous = 0
        for number, quote in enumerate(parts):
            position = line.index(quote, position)
            if len(quote) > LONGEST_SENTENCE or _ASKING.search(quote):
                last = []
                continue
            text = without_brackets(without_asides(quote))
            noted = self._note(text) if number == 0 else None
            if noted is not None:
                yield from ((claim, quote) for claim in noted)
                continue
            # Once a paragraph has moved to another subject, its title no longer says who acts.
            topic = self._topic if number == 0 else last
            sentence = SentenceRelations(text, self._ends, topic, last)
            if sentence.looks_back and last:
                quote = line[previous : position + len(quote)]
            else:
                previous = position
            yield from ((claim, quote) for claim in sentence.claims())
            last = sentence.subjects

    def _note(self, text: str) -> list[RelationClaim] | None:
        """What a label or a bullet says. None if the text is to be read as a sentence."""
        if slides.is_aspect(text):
            self._aspect = text
            return []
        if labelled := _LABELLED.fullmatch(text):
            return self._labelled(labelled["label"], labelled["rest"])
        count = len(text.split())
        if self._aspect and count <= _LONGEST_BULLET:
            if listed := self._item(text):
                return listed
        elif self._aspect:
            self._aspect = ""
        if count <= _LONGEST_SUBHEADING and not _OTHER_DRUGS.search(self._aspect):
            self._change_topic(text)
        return None

    def _item(self, text: str) -> list[RelationClaim]:
        return slides.labelled_claims(self._aspect, text, self._topic, self._ends)

    def _labelled(self, label: str, rest: str) -> list[RelationClaim] | None:
        if slides.is_aspect(label):
            self._aspect = ""
            stated = SentenceRelations(rest, self._ends, self._topic, []).claims()
            return [*slides.labelled_claims(label, rest, self._topic, self._ends), *stated]
        subjects = slides.subjects_named(label, self._ends)
        if any(subject.fits(EndRole.TREATMENT) for subject in subjects):
            # Under "Adverse effects", each line may be one drug's.
            listed = slides.labelled_claims(self._aspect, rest, subjects, self._ends)
            if listed or not (listed := self._item(label)):
                self._topic = subjects
            return [*listed, *slides.mechanism_claims(rest, subjects, self._ends)]
        if not subjects and label.istitle() and label.isalpha() and not is_everyday(label):
            self._topic = []  # Likely a drug that the vocabulary lacks, with lines of its own.
        stated = SentenceRelations(rest, self._ends, subjects, []).claims()
        return [*self._item(label), *stated]

    def _change_topic(self, text: str) -> None:
        """A drug's name alone on a line heads the lines below it."""
        subjects = slides.subjects_named(text, self._ends)
        if any(subject.fits(EndRole.TREATMENT) for subject in subjects):
            self._topic = subjects
            self._aspect = ""
