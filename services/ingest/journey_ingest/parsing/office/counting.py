"""The numbers of an automatic list, which Office draws but does not store."""

_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_SPELLED = 3999


def list_number(number: int, scheme: str) -> str:
    """The scheme is Word's ("upperRoman") or PowerPoint's ("romanUcPeriod")."""
    scheme = scheme.lower()
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    if "roman" in scheme:
        text = ""
        for value, numeral in _NUMERALS:
            times, number = divmod(number, value)
            text += numeral * times
    elif "letter" in scheme or "alpha" in scheme:
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        text = str(number)
    return text.upper() if "upper" in scheme or "uc" in scheme else text
