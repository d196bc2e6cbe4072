"""Remarks on what may still show a student the key, in a file of any format, once it is read."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from journey_contracts.items import LETTERS, ItemText
from journey_item_bank.formats.entries import ItemFile
from journey_item_bank.formats.keys.stated_answers import other_key_in
from journey_item_bank.formats.lines import wording

_FEWEST_FOR_A_HABIT = 3
_FEWEST_FOR_A_PLACE = 10
_SHORTEST_NAME = 4
# These are marks even in one question. Any other word or sign has to be the file's habit.
_MARK = re.compile(
    r"(?:^|\s)(?:\[[xX ]\]|[(\[](?:[TF]|true|false|[+-]?\d+ ?(?:points?|pts?|marks?))[)\]]"
    r"|[☐☒☑✗✘❌←⇐◄★#]+|<[-=<]+|!+)(?=\s|$)|\s[+0]$"
    r"|[(\[](?:see|slides?|page|lecture|pp?\.)\s[^()]{1,40}[)\]]$",
    re.IGNORECASE,
)
_STATED_ANSWER = re.compile(
    r"(?:^|[?.:(\[]\s*)((?:(?:correct |right )?answer|ans|key)\s*[:=] *(?!_)\w.*)",
    re.IGNORECASE | re.MULTILINE,
)
_LAST_LETTER = re.compile(r"(?:\?\s+|\s[(\[])[(\[]?([A-Za-z])[)\]]?$")
_AUTHORS_NOTE = re.compile(
    r"[(\[][^()\[\]]{0,40}\b(?:(?:do not|don['’]t) use(?! an?\b)|disputed|to ?do:"
    r"|check (?:the )?key|needs? (?:review|checking))[^()\[\]]{0,40}[)\]]",
    re.IGNORECASE,
)


def remark_on_leaks(file: ItemFile) -> None:
    """Our own exports have versions, and only repeat what the bank holds."""
    items = {place: entry.item for place, entry in enumerate(file.entries) if entry.version is None}
    keyed = {place: item for place, item in items.items() if len(item.keyed) == 1}
    oddities = {place: _oddities(item) for place, item in keyed.items() if len(item.options) > 2}
    counts = Counter(oddity for found in oddities.values() for oddity in found)
    enough = max(_FEWEST_FOR_A_HABIT, len(oddities) / 2)
    for place, item in items.items():
        habits = [oddity for oddity in oddities.get(place, ()) if counts[oddity] >= enough]
        remarks = [*(habits or _marks(item))[:1], *_in_stem(item), *_in_rationale(item)]
        if remarks:
            entry = file.entries[place]
            file.entries[place] = replace(entry, remarks=(*entry.remarks, *remarks))
    letters = {_key_letter(item) for item in keyed.values()}
    if len(letters) == 1 and len(keyed) >= _FEWEST_FOR_A_PLACE:
        file.remark(f"Every key is option {letters.pop()}, and students see options in this order.")


def _key_letter(item: ItemText) -> str:
    lettered = zip(LETTERS, item.options, strict=False)
    return "".join(letter for letter, option in lettered if option.correct)


def _traits(text: str) -> set[str]:
    words = text.split()
    traits = {"is in capitals"} if text.isupper() else set()
    if len(words) > 1:
        traits |= {f"begins with “{words[0][:20]}”", f"ends in “{words[-1][-20:]}”"}
    if text and not text[0].isalnum():
        traits.add(f"begins with “{text[0]}”")
    if text and not text[-1].isalnum():
        traits.add("ends in brackets" if text[-1] in ")]" else f"ends in “{text[-1]}”")
    return traits


def _oddities(item: ItemText) -> list[str]:
    """A remark for each trait that the key alone has, or alone lacks."""
    key = _traits(item.keyed[0].text)
    others = [_traits(option.text) for option in item.options if not option.correct]
    found = [f"Only the key {trait}" for trait in sorted(key.difference(*others))]
    found += (f"Each wrong option {trait}" for trait in sorted(set.intersection(*others) - key))
    return [f"{oddity}, here and in much of the file. That may give it away." for oddity in found]


def _marks(item: ItemText) -> list[str]:
    """With no key yet, a mark on any one option may be the key's."""
    found = (_MARK.search(option.text) for option in item.options)
    marks = [mark[0].strip() if mark and mark[0] != mark.string else "" for mark in found]
    for place, mark in enumerate(marks):
        others = {*marks[:place], *marks[place + 1 :]}
        is_suspect = item.options[place].correct or not item.keyed
        # Points of 0 mark the wrong options. On one option alone, a 0 is its text.
        is_apart = len(others) == 1 and mark not in others and mark != "0"
        if is_suspect and is_apart and not item.option_columns:
            sign = mark or others.pop()
            return [f"“{sign}” sets option {LETTERS[place]} apart. That may give the key away."]
    return []


def _in_stem(item: ItemText) -> Iterator[str]:
    stem = item.stem
    suspects = [stated[1] for stated in _STATED_ANSWER.finditer(stem)]
    _, question_mark, ending = stem.rpartition("?")
    last = _LAST_LETTER.search(stem)
    letters = _key_letter(item) or LETTERS[: len(item.options)]
    if last and last[1].upper() in letters and (item.keyed or question_mark):
        suspects.append(last[0].strip("? \n"))
    if question_mark and any(_words(ending) == _words(key.text) != "" for key in item.keyed):
        suspects.append(ending.strip())
    suspects += (
        line for line in stem.splitlines() if wording.NOTE.match(line) and _names_key(line, item)
    )
    if suspects:
        yield f"“{suspects[0][: wording.LONGEST_QUOTE]}” in its stem may give the key away."
    if any(_names_key(image.alt, item) for image in item.images):
        yield "An image's description names the key, and a screen reader would read it out."
    if note := _AUTHORS_NOTE.search(stem):
        yield f"“{note[0][: wording.LONGEST_QUOTE]}” in its stem may be a note for its authors."


def _in_rationale(item: ItemText) -> Iterator[str]:
    others = set(LETTERS[: len(item.options)]) - set(_key_letter(item))
    if item.keyed and (other_key := other_key_in(item.rationale, others)):
        yield f"Its key is {_key_letter(item)}, but its explanation says “{other_key}”."


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _names_key(text: str, item: ItemText) -> bool:
    padded = f" {_words(text)} "
    named = [
        option
        for option in item.options
        if len(name := _words(option.text)) >= _SHORTEST_NAME and f" {name} " in padded
    ]
    return len(named) == 1 and named[0].correct
