"""The relations that one sentence states."""

import re
from collections.abc import Iterator

from journey_extract.reading.builtin.relations import cues
from journey_extract.reading.builtin.relations.cues import RelationClaim, RelationCue
from journey_extract.reading.builtin.relations.lists import leading_list, whole_list
from journey_extract.reading.builtin.relations.related_concepts import (
    EndFinder,
    EndRole,
    RelationEnd,
)
from journey_terminology.prose import english

_CLAUSE_BREAK = re.compile(r";\s|,\s(?:whereas|while)\s|,?\sbecause\s(?!of\b)")
_OPENER = re.compile(
    r"""
    (?: (?: however | thus | therefore | \w+ly | also | in | by | for | at | on | unlike | like | as
          | over | with | during | when ) \b [^,]{0,70} ,
      | (?: note | remember ) \s that | because ) \s
    """,
    re.VERBOSE | re.IGNORECASE,
)
_DOUBT = re.compile(
    r"""
    \b (?: not | no | never | neither | nor | none | cannot | \w+n[’']t | rarely | seldom | hardly
         | unlikely | without | might | could | would | possibly | perhaps | probably | if
         | whether | thought | believed | suggest\w* | suspect\w* | hypothes\w+ | propos\w+
         | claim\w* | myth | misconception | false | wrongly | except | fails? | once | unclear ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HELPING = re.compile(
    r"""
    (?: ^ | \s )
    (?: can | may | will | also | often | sometimes | all | both | then | thereby | thus
      | [a-z]+ (?<! ma ) (?<! ega ) (?<! fami ) ly | (?: is | are ) \s known \s to ) $
    """,
    re.VERBOSE | re.IGNORECASE,
)
_POSSIBLE = re.compile(r"\b(?:can|may|sometimes|occasionally)\b", re.IGNORECASE)
_APPOSITION = re.compile(r",\s(?:an?|the)\s[^,]{3,60},$")
_JOINT = re.compile(r"(?:,?\s(?:and|but|by)|,)$")
_DEFINING = re.compile(
    r"(?:is|are)\s(?:an?\s)?(?:(?:class|classification|group|family|type)\sof\s)?(?P<genus>.+)"
)
_RELATIVE = re.compile(r",?\s(?:that|which)$")
_NEW_SUBJECT = re.compile(r"\b(?:that|which|who|when|where|while|although|since|it|they|to)\b")
_LISTING = re.compile(
    r"""
    (?P<label> .{2,60}? ) (?: \s (?: of | to | for | with ) \s (?P<subject> .{2,90}? ) )?
    \s (?: may \s | can \s )? (?: includes? | are | is ) :? \s (?P<listed> .+ )
    """,
    re.VERBOSE,
)
_WARNING = re.compile(
    r"""
    (?: avoid | (?: do \s not | don[’']t | never ) \s (?: use | give | prescribe | combine ) )
    (?: \s (?P<subject> .{2,90}? ) )?? \s (?: in | with | during | to ) \s (?P<listed> .+ )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_COPULA = re.compile(r"\s(?:is|are)\s")
_PRONOUN = re.compile(r"it|they|(?:this|these|the) (?:drugs?|agents?|class)", re.IGNORECASE)
_LONGEST_SUBJECT = 14


class SentenceRelations:
    """`topic` is what a missing subject stands for, and `last` what "it" or "they" does."""

    def __init__(
        self, text: str, ends: EndFinder, topic: list[RelationEnd], last: list[RelationEnd]
    ) -> None:
        self._ends = ends
        self._topic = topic
        self._last = last
        self._clauses = [_without_opener(clause) for clause in _CLAUSE_BREAK.split(text)]
        self.looks_back = False
        """Whether its subject is a pronoun, so that a quote needs the sentence before."""
        self.subjects = self._opening(self._clauses[0], EndRole.CAUSE)[0]

    def claims(self) -> Iterator[RelationClaim]:
        for number, clause in enumerate(self._clauses):
            if number:
                self._last = self._opening(self._clauses[number - 1], EndRole.CAUSE)[0]
            yield from self._listing(clause)
            yield from self._warning(clause)
            yield from self._classing(clause)
            for cue in cues.VERBS:
                for verb in cue.words.finditer(clause):
                    yield from self._stated(cue, verb)

    def _stated(self, cue: RelationCue, verb: re.Match[str]) -> list[RelationClaim]:
        before = verb.string[: verb.start()].strip()
        after = verb.string[verb.end() :]
        if _DOUBT.search(before) or (_DOUBT.search(verb[0]) and cue is not cues.IS_RULED_OUT):
            return []
        listed = leading_list(after, cue.listed, self._ends)
        if not listed:
            return []
        subjects = self._subjects_of(cue, verb[0].lower().split()[0], before)
        return cue.claims(subjects, listed, hedged=bool(_POSSIBLE.search(before)))

    def _subjects_of(self, cue: RelationCue, first: str, before: str) -> list[RelationEnd]:
        """`first` is the verb's first word, and `before` all of the clause before it."""
        modal = False
        while helping := _HELPING.search(before):
            modal |= helping[0].strip() in english.AUXILIARIES
            before = before[: helping.start()]
        participle = first.endswith("ing")
        if not before:
            return [] if participle else self._topic
        if not participle and (subjects := self._named(_RELATIVE.sub("", before), cue.subject)):
            return subjects
        subjects, rest = self._opening(before, cue.subject)
        defined = _DEFINING.fullmatch(_RELATIVE.sub("", rest))
        if defined and (_RELATIVE.search(rest) or first.endswith("ed")):
            # "Gout is an arthritis caused by", but not "is a risk in infections caused by".
            plain_genus = english.FUNCTION_WORDS.isdisjoint(defined["genus"].split())
            return subjects if plain_genus else []
        if not _JOINT.search(rest) or _NEW_SUBJECT.search(rest.replace("binds to", "binds")):
            return self._just_before(before) if first == "caused" else []
        # A further verb of the same subject agrees with the first.
        agrees = modal or first.endswith("s") == rest.split()[0].endswith("s")
        return subjects if participle or agrees or rest.split()[0] in ("is", "are") else []

    def _named(self, phrase: str, role: EndRole) -> list[RelationEnd]:
        if _PRONOUN.fullmatch(phrase):
            self.looks_back |= self._clauses[0].startswith(phrase)
            return self._last or self._topic
        return whole_list(_APPOSITION.sub("", phrase), role, self._ends)

    def _opening(self, clause: str, role: EndRole) -> tuple[list[RelationEnd], str]:
        """The clause's subject, and the rest of the clause from its verb on."""
        words = clause.split()
        for count, word in enumerate(words[:_LONGEST_SUBJECT]):
            if word.lower() not in english.AUXILIARIES and not english.verb_base(word):
                continue
            if count == 0 and english.is_present_verb(word) and not self._is_a_name(words):
                return self._topic, clause
            phrase = _HELPING.sub("", " ".join(words[:count]))
            if subjects := self._named(phrase, role):
                return subjects, " ".join(words[count:])
        return [], ""

    def _is_a_name(self, words: list[str]) -> bool:
        return len(words) > 1 and words[1] in ("of", *english.AUXILIARIES)

    def _just_before(self, before: str) -> list[RelationEnd]:
        """The illness in "... such as colitis caused by"."""
        words = before.split()
        for start in range(max(1, len(words) - 4), len(words)):
            starts_phrase = words[start - 1] in english.FUNCTION_WORDS - {"of", "in", "to"}
            name = " ".join(words[start:])
            if starts_phrase and (end := self._ends.named(name, EndRole.ILLNESS)):
                return [end]
        return []

    def _listing(self, clause: str) -> list[RelationClaim]:
        """From "The adverse effects of lithium include ..."."""
        parts = _LISTING.fullmatch(clause)
        cue = cues.label_cue(parts["label"]) if parts else None
        if parts is None or cue is None or _DOUBT.match(parts["listed"]):
            return []
        subjects = self._last or self._topic
        if parts["subject"]:
            subjects = self.subjects = self._named(parts["subject"], cue.subject)
        else:
            self.subjects = subjects
        listed = leading_list(parts["listed"], cue.listed, self._ends, labelled=True)
        return cue.claims(subjects, listed)

    def _warning(self, clause: str) -> list[RelationClaim]:
        """From "Avoid beta blockers in asthma"."""
        cue = cues.IS_RULED_OUT
        parts = _WARNING.fullmatch(clause)
        if parts is None:
            return []
        subjects = self._named(parts["subject"], cue.subject) if parts["subject"] else self._topic
        return cue.claims(subjects, leading_list(parts["listed"], cue.listed, self._ends))

    def _classing(self, clause: str) -> list[RelationClaim]:
        """From "Dabigatran is a direct thrombin inhibitor"."""
        subject, *rest = _COPULA.split(clause, maxsplit=1)
        if not rest or not (targets := mechanism_targets(rest[0], self._ends)):
            return []
        return cues.ACTS_ON.claims(self._named(subject, EndRole.DRUG), targets)


def mechanism_targets(phrase: str, ends: EndFinder) -> list[RelationEnd]:
    parts = cues.NAMED_MECHANISM.fullmatch(phrase)
    if parts is None:
        return []
    if parts["after"]:
        return leading_list(parts["after"], EndRole.TARGET, ends)
    return whole_list(parts["before"], EndRole.TARGET, ends)


def _without_opener(clause: str) -> str:
    opener = _OPENER.match(clause)
    return clause[opener.end() :] if opener and not _DOUBT.search(opener[0]) else clause
