"""The numbers of an automatic list, which Office and browsers draw but files do not store."""

import re
from string import ascii_lowercase

_NUMERALS = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LARGEST_SPELLED = 3999
# The first pattern that is found in a scheme's name decides.
_ALPHABETS = {
    "russian|cyrillic": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "greek": "αβγδεζηθικλμνξοπρστυφχψω",
    "arabicalpha|arabic1": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "arabicabjad|arabic2": "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
    "hebrew2": "אבגדהוזחטיכלמנסעפצקרשת",
    "thailetters|thaialpha": "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ",
    "hindivowels|hindialpha(?!1)": "कखगघङचछजझञटठडढणतथदधन",
    "hindiconsonants|hindialpha1": "अआइईउऊऋऌऍऎएऐऑऒओऔ",
    "ganada|hangul$": "가나다라마바사아자차카타파하",
    "chosung|hangul-consonant": "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
    "iroha": "イロハニホヘトチリヌルヲワカヨタレソツネナラム",
    "aiueo|katakana": "アイウエオカキクケコサシスセソタチツテトナニヌネノ",
    "letter|alpha|latin": ascii_lowercase,
}
# These have no sign beyond their last, so digits follow.
_SERIES = {
    "circle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographtraditional|heavenly": "甲乙丙丁戊己庚辛壬癸",
    "chinese|japanese|taiwanese|ideographdigital|cjk": "一二三四五六七八九十",
    "hebrew": "אבגדהוזחטי",
}


def list_number(number: int, scheme: str) -> str:
    """The scheme is Word's ("upperRoman"), PowerPoint's ("romanUcPeriod") or a style sheet's
    ("upper-roman"). One that is not known gives digits."""
    if not 0 < number <= _LARGEST_SPELLED:
        return str(number)
    text = _spelled(number, scheme.lower())
    return text.upper() if re.search("upper|uc", scheme.lower()) else text


def _spelled(number: int, scheme: str) -> str:
    if "roman" in scheme:
        return _roman(number)
    if "zero" in scheme:
        return f"{number:02}"
    for pattern, letters in _ALPHABETS.items():
        if re.search(pattern, scheme):
            rounds, letter = divmod(number - 1, len(letters))
            # After z, a browser counts aa, ab and Office counts aa, bb.
            if rounds and "-" in scheme:
                return _spelled(rounds, scheme) + letters[letter]
            return letters[letter] * (rounds + 1)
    for pattern, signs in _SERIES.items():
        if re.search(pattern, scheme) and number <= len(signs):
            return signs[number - 1]
    return str(number)


def _roman(number: int) -> str:
    text = ""
    for value, numeral in _NUMERALS:
        times, number = divmod(number, value)
        text += numeral * times
    return text
