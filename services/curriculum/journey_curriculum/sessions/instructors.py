"""Turns instructors' names into ids. Only accounts stores names, so a guest's is sent there."""

import re
import unicodedata
from collections.abc import Iterable
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.base import derived_id
from journey_contracts.calls.accounts import INSTRUCTORS, Guest, Instructor, InstructorsRequest
from journey_files.text.characters import tidy
from journey_runtime import ServiceContext

_LONGEST_NAME = 255
_ADDRESS = re.compile(r"[^\s<(,;@]{1,100}@[^\s>),;]+")
# Such as a department or a role, which may have commas of its own.
_ASIDE = re.compile(r"\([^()@]*\)")
_TITLES = frozenset(
    [
        "dr",
        "drs",
        "prof",
        "professor",
        "mr",
        "mrs",
        "ms",
        "mx",
        "md",
        "phd",
        "mbbs",
        "mph",
        "msc",
        "pharmd",
        "facp",
    ]
)
# These are titles only in capitals, as Do and Ma are also surnames.
_DEGREES = frozenset(["DO", "MA", "PA", "RN", "NP", "JD", "BS", "BA", "MBA", "DDS", "DVM", "EdD"])
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})


class UnclearName(ValueError):
    """Its message says how to write the name."""


def _words(name: str) -> list[str]:
    """Without accents, titles, degrees and what is in brackets."""
    plain = re.sub(r"\(.*?\)|[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name))
    # M.D. and Ph.D. are one word each.
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=\w)\.(?=\w\b)", "", plain))
    kept = (word.casefold() for word in words if word not in _DEGREES)
    return [word for word in kept if word not in _TITLES]


def _name_key(name: str) -> str:
    """The same for "Dr. Ana M. Ruiz" and "Ruiz, Ana"."""
    family, _, given = name.partition(",")
    words = _words(f"{family} {given}" if _is_suffix(given) else f"{given} {family}")
    full = [word for word in words if len(word) > 1]
    return " ".join(full if len(full) > 1 else words)


def _is_suffix(text: str) -> bool:
    return _SUFFIXES.issuperset(_words(text))


def _initials(name: str) -> set[str]:
    return {word for word in _words(name) if len(word) == 1}


class Directory:
    """A school's instructors. A name that none of them has becomes a new guest."""

    def __init__(self, institution: UUID, instructors: Iterable[Instructor] = ()) -> None:
        self._institution = institution
        self.new_guests: dict[UUID, Guest] = {}
        self._know(instructors)

    def _know(self, instructors: Iterable[Instructor]) -> None:
        self.known = {person.id: person for person in instructors}
        self._by_name = map_reduce(self.known.values(), lambda person: _name_key(person.name))
        self._by_address = {
            person.email.casefold(): person.id for person in self.known.values() if person.email
        }

    async def load(self, ctx: ServiceContext) -> None:
        """Hold no work."""
        self._know(await ctx.call(INSTRUCTORS, InstructorsRequest()))

    async def save_guests(self, ctx: ServiceContext) -> None:
        """Hold no work."""
        if self.new_guests:
            request = InstructorsRequest(new_guests=tuple(self.new_guests.values()))
            self._know(await ctx.call(INSTRUCTORS, request))

    def names_in(self, listed: str) -> list[str]:
        """A comma may stand between two people, or within "Ruiz, Ana, MD"."""
        names: list[str] = []
        for part in re.split(r"[;|\n]", _ASIDE.sub("", listed)):
            is_known = _name_key(part) in self._by_name
            for piece in [part] if is_known else re.split(r" and |[&/]", part):
                names += [piece] if _name_key(piece) in self._by_name else _at_commas(piece)
        return [name.strip(" ,") for name in names if _words(name)]

    def names_on(self, line: str) -> list[str]:
        """A form's line has one person, unless commas part several."""
        is_known = _name_key(line) in self._by_name
        pieces = [] if is_known else [piece.strip() for piece in _at_commas(line) if _words(piece)]
        return pieces if len(pieces) > 1 else [line]

    def identify(self, name: str) -> UUID:
        """Takes a name, an e-mail address, or both."""
        if address := _ADDRESS.search(name):
            if person := self._by_address.get(address[0].casefold()):
                return person
            raise UnclearName(
                f"No one on the staff has the address {address[0]}. For a guest, give only a name."
            )
        if not _words(name) or len(name) > _LONGEST_NAME:
            raise UnclearName(f'"{name}" is not the name of one person.')
        match self._called(name):
            case [instructor]:
                return instructor.id
            case []:
                # From the name, so that a dry run and its import agree.
                key = derived_id(self._institution, "guest", _name_key(name))
                if key not in self.known:
                    self.new_guests.setdefault(key, Guest(id=key, name=tidy(name)))
                return key
        raise UnclearName(f'Several people are called "{name}". Give an e-mail address.')

    def name_of(self, key: UUID) -> str:
        return self.known[key].name if key in self.known else self.new_guests[key].name

    def exported(self, key: UUID) -> str:
        """With an address, where the name alone would be read as someone else."""
        person = self.known[key]
        is_clear = self._called(person.name) == [person] or person.email is None
        return person.name if is_clear else f"{person.name} <{person.email}>"

    def _called(self, name: str) -> list[Instructor]:
        """Staff come before guests, and those who are active before those who have left."""
        initials = _initials(name)
        namesakes = [
            person
            for person in self._by_name.get(_name_key(name), ())
            if not initials or _initials(person.name) in (initials, set())
        ]
        ranked = map_reduce(namesakes, lambda person: (person.email is not None, person.active))
        return ranked[max(ranked)] if ranked else []


def _at_commas(text: str) -> list[str]:
    names: list[str] = []
    lacks_given_name = False
    for piece in text.split(","):
        words = _words(piece)
        has_title = re.match(r"\s*(dr|prof|professor)\b", piece, re.IGNORECASE)
        if names and (_is_suffix(piece) or (lacks_given_name and not has_title)):
            names[-1] += f",{piece}"
            lacks_given_name = lacks_given_name and not words
        else:
            names.append(piece)
            lacks_given_name = len(words) == 1
    return names
