"""X02 and X08: values that no patient can have, and labels that none should get."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from journey_contracts.appraisals import Finding
from journey_items.parsed_item import ParsedItem
from journey_items.rules import blocks, warns

_IS = r"(?:\s(?:is|was|of|are|at|level|concentration|rate)\b|:|\s?=){0,3}\s?"
_VALUE = r"(\d{1,4}(?:\.\d+)?)"


class _Limit(NamedTuple):
    """Far outside what is normal: only what nobody survives, or what a slip of the pen gives."""

    name: str
    pattern: str
    least: float
    most: float


_LIMITS = (
    _Limit("a temperature in °C", rf"\btemperature{_IS}{_VALUE}\s?[°º]?\s?C\b", 13, 47),
    _Limit("a temperature in °F", rf"\btemperature{_IS}{_VALUE}\s?[°º]?\s?F\b", 55, 116),
    _Limit("a pulse", rf"\b(?:pulse|heart rate){_IS}{_VALUE}\s?(?:/\s?min|bpm|beats)", 0, 350),
    _Limit("a respiratory rate", rf"\brespirat(?:ions|ory rate){_IS}{_VALUE}\s?/\s?min", 0, 130),
    _Limit("an oxygen saturation", rf"\b(?:oxygen|O2) saturation{_IS}{_VALUE}\s?%", 0, 100),
    _Limit("a blood pH", rf"\b(?:arterial|blood|serum) pH{_IS}{_VALUE}", 6.2, 8),
    _Limit("a serum sodium", rf"\bserum sodium{_IS}{_VALUE}\s?(?:mEq|mmol)/L", 90, 210),
    _Limit("a serum potassium", rf"\bserum potassium{_IS}{_VALUE}\s?(?:mEq|mmol)/L", 0.8, 15),
    _Limit("a hemoglobin", rf"\bha?emoglobin{_IS}{_VALUE}\s?g/dL", 0.5, 28),
    _Limit("a patient's age", rf"\b{_VALUE}-year-old (?:wo)?man\b", 0, 122),
)
_PRESSURE = re.compile(rf"\b(?:blood pressure|BP){_IS}(\d{{2,3}})\s?/\s?(\d{{2,3}})", re.IGNORECASE)
_AFEBRILE = re.compile(r"\bis afebrile\b", re.IGNORECASE)
_LATER = re.compile(
    r"\b(?:later|after|now|ago|today|initially|admission|yesterday)\b", re.IGNORECASE
)
_FEVER = {"C": 38.3, "F": 101}
_TEMPERATURE = re.compile(rf"\btemperature is {_VALUE}\s?[°º]?\s?([CF])\b", re.IGNORECASE)
_PERSON = r"(?:man|woman|male|female|patient|boy|girl|person)"
_LABEL = re.compile(
    rf"""
    \b (?: addicts? | junkie | drug[\s-]seek\w+
         | (?: drug | substance | alcohol | IV ) \s abusers?
         | prostitute | mentally \s retarded | frequent \s flyer
         | non-?compliant (?= \s with )
         | (?: alcoholic | non-?compliant | schizophrenic | demented | senile )
           (?= \s {_PERSON} \b )
         | (?: (?<= \b an \s ) | (?<= known \s ) | (?<= -old \s ) | (?<= chronic \s ) )
           (?: alcoholic | schizophrenic | epileptic )
           (?= [.,;] | \s (?: who | with | is | has | presents | comes | and ) \b ) ) \b
    """,
    re.IGNORECASE | re.VERBOSE,
)


def clinically_sound(parsed: ParsedItem) -> Iterator[Finding]:
    stem = parsed.item.stem
    # A culture or an autoclave has a temperature too.
    of_a_patient = re.search(rf"\b(?:{_PERSON}|he|she|his|her)\b", stem, re.IGNORECASE)
    for limit in _LIMITS if of_a_patient else ():
        for found in re.finditer(limit.pattern, stem, re.IGNORECASE):
            if not limit.least <= float(found[1]) <= limit.most:
                yield blocks("X02", f"{found[1]} is not possible as {limit.name}.")
    for systolic, diastolic in _PRESSURE.findall(stem):
        if int(systolic) <= int(diastolic):
            yield blocks("X02", f"A blood pressure of {systolic}/{diastolic} is not possible.")
    if _AFEBRILE.search(stem) and not _LATER.search(stem):
        for degrees, scale in _TEMPERATURE.findall(stem):
            if float(degrees) >= _FEVER[scale.upper()]:
                yield blocks("X02", f"The patient is afebrile, and has {degrees} °{scale}.")


def fair_description(parsed: ParsedItem) -> Iterator[Finding]:
    if found := _LABEL.search(parsed.item.stem):
        yield warns("X08", f"“{found[0]}” labels a person. Say what they do or have.")


CHECKS = (clinically_sound, fair_description)
