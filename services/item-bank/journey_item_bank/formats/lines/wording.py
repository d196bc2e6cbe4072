"""The words by which a line says what it is."""

import re

LONGEST_QUOTE = 60
_I = re.IGNORECASE
_ANSWER_WORDS = (
    r"(?:the\s+)?(?:(?:correct|right|best)\s+(?:answer|option|choice|response)|answer(?:\s+key)?"
    r"|answer\(s\)|ans|(?:правильный\s+)?ответ|відповідь|respuesta(?:\s+correcta)?|resposta"
    r"|(?:bonne\s+)?réponse|(?:richtige\s+)?antwort|(?:σωστή\s+)?απάντηση|答案|正解|정답|الإجابة)"
)
_LETTER_LED = r"(?=\(?[^\W\d_](?:\s*$|[.),:]|\s+(?:[-–—(]|and\b|because\b)))"
_SHORT = r"(?=\S+(?:\s+\S+){0,3}\s*$)"
ANSWER = re.compile(
    rf"[\s(\[✓✔✅>→]*(?:{_ANSWER_WORDS}\s*[:=：]\s*(?:[-–]\s+)?|ans\.\s*:?\s*"
    rf"|(?:{_ANSWER_WORDS}(?:\s+is\b\s*:?|\s*[-–—]|\t)|(?:key|correct|solution|lösung)\s*[:=\t])\s*"
    rf"(?:{_LETTER_LED}|{_SHORT})"
    rf"|(?:{_ANSWER_WORDS}|key)(?:\s*[.-]\s*|\s+){_LETTER_LED})",
    _I,
)
# These also open sentences, so an option's whole text or its letter has to follow.
MAYBE_ANSWER = re.compile(
    rf"\s*(?:{_ANSWER_WORDS}(?:\s+is\b\s*:?|\s*[-–—]|\t)|(?:key|correct|solution)\s*[:=\t]|[→⇒])\s*",
    _I,
)
ANSWER_IN_LINE = re.compile(
    rf"(?<=\S)(?:(?:\t| {{2}})\s*|\s?(?=[(\[]))(?=[(\[]?{_ANSWER_WORDS}:)", _I
)
_RATIONALE_WORDS = (
    r"(?:(?:answer|general|overall|correct|incorrect)\s+)?(?:rationale|explanation|feedback"
    r"|reason(?:ing)?|justification|discussion|comment(?:ary)?|solution|пояснение|объяснение"
    r"|explicación|explication|erklärung|解析)s?"
)
RATIONALE = re.compile(
    rf"\s*(?:~(?!\s?\d)|~\s|[*_]?{_RATIONALE_WORDS}\s*(?:[:：\t][*_]?|[-–—]\s|$))\s*", _I
)
# Before the options, "Reason:" may be half of an assertion-and-reason stem.
EARLY_RATIONALE = re.compile(r"\s*(?:~(?!\s?\d)|@\s|(?:rationale|explanation|feedback)\s*:)\s*", _I)
RATIONALE_IN_LINE = re.compile(rf"(?<=\S)\s+(?={_RATIONALE_WORDS}:)", _I)
FEEDBACK = re.compile(r"\s*(?:@|\.\.\.(?=\s)|…(?=\s))\s*")
QUIZ_FEEDBACK = re.compile(r"(?:\.\.\.|…|[-+!])\s+")
VERDICT = re.compile(
    r"\s*[(\[]?(?:(?:this\s+)?is\s+)?(?:(?:in)?correct|wrong)(?: answer)?"
    r"\s*(?:[.:,;!)\]–—-]|$|because\b)",
    _I,
)

_FIELD = r"(?:title|folder|category|type|points)"
FIELD = re.compile(rf"\s*({_FIELD})\s*:\s*(.*?)(?=\b{_FIELD}\s*:|$)", _I | re.DOTALL)
NUMBER_AFTER_FIELDS = re.compile(r"\s(?=\d{1,5}[.)](?:\s|$))")
_EXAMVIEW = r"(?:PTS|DIF|REF|OBJ|TOP|MSC|NAT|STA|LOC|NOT|BLM)"
NOTE = re.compile(
    rf"\s*(?:(?-i:{_EXAMVIEW})|references?|ref|source|(?:learning |educational )?objectives?|lo"
    r"|difficulty(?: level)?|topic|tags?|keywords?|bloom(?:['’]s)?(?: level| taxonomy)?|author"
    r"|cognitive level|lecture|marks?|page(?: ref)?|quiz (?:title|description))\s*:",
    _I,
)
# In a stem, the other notes may be data, as "Objective:" and "Source:" are.
NOTE_IN_STEM = re.compile(
    r"\s*(?:(?:learning|educational) (?:objective|outcome)s?|difficulty(?: level)?|topic|keywords?"
    r"|bloom(?:['’]s)?(?: level| taxonomy)?|cognitive level)\s*:\s*[^\s?][^?]*$",
    _I,
)
NOTE_IN_LINE = re.compile(rf"(?<=\S)\s+(?={_EXAMVIEW}:)")
_POINTS = r"[(\[]\d+(?:\.\d+)?\s*(?:points?|pts?|marks?)\.?[)\]]"
POINTS = re.compile(rf"^\s*{_POINTS}[\s:.]*|(?<=[?.:])\s*{_POINTS}\s*$", _I)
TRUE_OR_FALSE = re.compile(r"\s*\(?(?:t|true)\s*(?:/|or|\s)\s*(?:f|false)\)?[.:?]?\s*", _I)

KEY_HEADING = re.compile(
    r"[\W_]*(?:[\w ’'-]{1,40}[:–—-]\s*|(?:\w+\s+){1,4}(?=answers?\b|key\b))?"
    r"(?:(?:correct\s+)?answers?(?:\s+(?:key|sheet|list))?|keys?|solutions?|mark(?:ing)? scheme"
    r"|ответы|ключ|відповіді|respuestas|respostas|gabarito|réponses|corrigé|lösungen|antworten"
    r"|απαντήσεις|答案|정답)"
    r"(?:\s+(?:and|&|with|to|for)\s[^.?]{1,50}|\s*[(:–—-][^.?]{1,50})?[\W_]*",
    _I,
)
NO_KEY_HEADING = re.compile(r"\b(?:incorrect|wrong|other|your|all|short|long|the right)\b", _I)
SECTION = re.compile(
    r"\s*+(?:(?:section|part|chapter|unit|block|week|module|paper|version)\s+(?:\d+|[a-z]|[ivx]+|one|two"
    r"|three|four|five)\b(?![^.?]*\b(?:is|are|of the)\b)|multiple[- ]choice\b|short[- ]answer\b"
    r"|essay(?: questions?)?\W*$|true/false\W*$|\W*end of (?:the )?\w+\W*$|page \d+(?: of \d+)?$"
    r"|[-_=*─—]{3,}\s*$)",
    _I,
)
INSTRUCTION = re.compile(
    r"\b(?:instructions?\s*:|directions?\s*:|(?:choose|select|circle|mark|pick|identify|tick) "
    r"(?:only )?(?:the|one|your)\b[^.]{0,30}\b(?:answer|option|response|choice|letter)"
    r"|answer (?:all|each|every)|(?:each|every) (?:question|item)|best answer|good luck|scantron"
    r"|answer sheet|(?:are|is) worth|(?:points?|marks?) each|this (?:exam|test|quiz|paper)"
    r"|you have \d+|time allowed|student (?:id|number))|\b(?:name|date)\s*:?\s*_",
    _I,
)
PATIENT = re.compile(
    r"\s*(?:an?|mrs?\.?|ms\.?|(?!th)\w+(?: \w+)?(?:,| is))\s[^.?]{0,40}?"
    r"(?:\w[- ](?:year|yr|month|week|day|hour)s?[- ]old|\d ?y/?o\b|aged \d)",
    _I,
)
REASONING = re.compile(r"\b(?:answer|(?:in)?correct|option|choice|because)\b", _I)
OPTIONS_BELOW = re.compile(r"\s*(?:options|(?:answer )?choices|answers|select one):\s*$", _I)
TASK = re.compile(
    r"\s*(?:define|explain|describe|discuss|list|name|state|give|outline|calculate|compare|draw"
    r"|suggest|what|why|how|which)\b",
    _I,
)
NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def number_in(word: str) -> int:
    return int(word) if word.isdecimal() else NUMBER_WORDS.index(word.lower()) + 1


def quoted(text: str) -> str:
    return f"“{text[:LONGEST_QUOTE]}{'…' * (len(text) > LONGEST_QUOTE)}”"
