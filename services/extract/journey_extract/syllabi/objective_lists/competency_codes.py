"""The competency codes that authors attach to objectives."""

import re

_DOMAINS = {
    "PC": r"patient care(?: and procedural skills)?",
    "MK": r"medical knowledge",
    "PBLI": r"practice[- ]based learning(?: (?:and|&) improvement)?",
    "ICS": r"interpersonal (?:(?:and|&) communication skills|skills (?:and|&) communication)",
    "PROF": r"professionalism",
    "SBP": r"systems?[- ]based practice",
}
ACGME_PREFIXES = (*_DOMAINS, "PBL", "IPCS", "PRO")
_PREFIX = "|".join(sorted((*ACGME_PREFIXES, "KP", "IPC", "PPD"), key=len, reverse=True))
_NUMBER = r"[\s.-]?(?P<number>\d{1,2}(?:\.\d{1,2}){0,2}[a-z]?)"
_CODE = re.compile(rf"(?P<prefix>{_PREFIX})(?:{_NUMBER})?")
# These say nothing without a number.
_NUMBERED = re.compile(rf"(?P<prefix>EPA|PCRS|LCME|[EM]?PO|PLO|CLO|ILO|P){_NUMBER}s?")
_FRAMEWORK = re.compile(
    r"(?i)^(?:(?:ACGME|AAMC|core|competenc(?:y|ies)|domains?|maps to|codes?)\b[\s:]*)+"
)
_BLOOM_TAG = re.compile(r"(?i)bloom\b.*")
_BRACKETS = re.compile(r"\s?[(\[]([^()\[\]]{1,160})[)\]]")
_LEADING = re.compile(r"([A-Z]{1,4}[\s.-]?\d[\d.]{0,7}[a-z]?|[A-Z]{2,4}(?=:))[\s:.)–—-]+")
_TRAILING = re.compile(r"(?:(?<=\.) | [–—-] )([^.–—]{2,120}(?:\.\d+)*)\.?$")


def codes_in(text: str) -> tuple[str, ...]:
    """Empty unless the text is nothing but codes and the names of competencies."""
    codes: list[str] = []
    prefix = ""
    for part in re.split(r"[,;/]", _FRAMEWORK.sub("", text.strip(" .:"))):
        part = part.strip()
        if found := _CODE.fullmatch(part) or _NUMBERED.fullmatch(part):
            prefix = found["prefix"]
            codes.append(prefix + (found["number"] or ""))
        elif prefix and re.fullmatch(r"\d{1,2}(?:\.\d{1,2})?", part):
            codes.append(prefix + part)
        elif domain := _domain(part):
            codes.append(domain)
        elif part:
            return ()
    return tuple(dict.fromkeys(codes))


def group_codes(label: str) -> tuple[str, ...]:
    """For a heading over some objectives, such as "2. Medical Knowledge (MK)"."""
    rest, codes = without_codes(re.sub(r"^(?:\d+|[A-Z]|[IVX]+)[.)] ", "", label))
    return codes or codes_in(re.sub(r"(?i) (?:objectives|goals)$", "", rest.rstrip(":")))


def without_codes(text: str) -> tuple[str, tuple[str, ...]]:
    codes: list[str] = []

    def take(found: re.Match[str]) -> str:
        named = codes_in(found[1])
        # In "pyruvate carboxylase (PC) deficiency", it is an abbreviation.
        within = found.start() > 0 and found.string[found.end() :].lstrip()[:1].isalpha()
        if within and not any(map(str.isdigit, found[1])):
            return found.group()
        codes.extend(named)
        return "" if named or _BLOOM_TAG.match(found[1]) else found.group()

    if (leading := _LEADING.match(text)) and codes_in(leading[1]):
        codes += codes_in(leading[1])
        text = text[leading.end() :]
    text = _TRAILING.sub(take, _BRACKETS.sub(take, text))
    return text.strip(), tuple(dict.fromkeys(codes))


def _domain(name: str) -> str | None:
    for code, pattern in _DOMAINS.items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            return code
    return None
