"""Text recognition by the `tesseract` program, where it is installed."""

import io
import os
import shutil
import signal
import subprocess
from dataclasses import dataclass
from typing import TYPE_CHECKING
from xml.etree import ElementTree

if TYPE_CHECKING:
    from PIL.Image import Image

OCR_NAME = "tesseract"

_SECONDS_A_PICTURE = 90.0
# Kept back from the parser's time cap, for the work that follows recognition.
_SPARE_SECONDS = 20.0
_SURE_WORD = 75  # Tesseract's confidence, of 100
_SURE_LINE = 55
_PUNCTUATION = "()[].,;:!?'\""
_LINE_CLASSES = {"ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat"}


class OcrFailed(Exception):
    """Tesseract is missing, failed or ran out of time."""


@dataclass(frozen=True, slots=True)
class OcrWord:
    text: str
    left: float
    right: float
    confidence: float

    @property
    def is_sure(self) -> bool:
        return self.confidence >= _SURE_WORD

    @property
    def is_noise(self) -> bool:
        """As a dashed arrow is read: "=s===p". A number is never taken for noise."""
        text = self.text.strip(_PUNCTUATION)
        if self.is_sure or len(text) <= 2 or any(map(str.isdigit, text)):
            return False
        return 2 * sum(map(str.isalpha, text)) < len(text)


@dataclass(frozen=True, slots=True)
class OcrLine:
    """Measured in pixels from the picture's top left."""

    words: list[OcrWord]
    baseline: float
    slope: float
    height: float
    """From the top of a "d" to the foot of a "p"."""
    paragraph: int
    sideways: bool

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def is_sure(self) -> bool:
        weighted = sum(word.confidence * len(word.text) for word in self.words)
        return weighted >= _SURE_LINE * sum(len(word.text) for word in self.words)


def ocr_available() -> bool:
    return shutil.which(OCR_NAME) is not None


def sure_letters(lines: list[OcrLine]) -> int:
    """How much was read beyond doubt. Specks read as one or two letters, so those don't count."""
    words = (word for line in lines for word in line.words if word.is_sure)
    lengths = (sum(map(str.isalnum, word.text)) for word in words)
    return sum(length for length in lengths if length > 2)


def is_text(lines: list[OcrLine]) -> bool:
    """The grain of a photograph passes for a short word now and then."""
    return sure_letters(lines) >= 6


def seconds_left() -> float:
    """For one picture. The parsing process keeps its time cap as an alarm, which is read here."""
    until_alarm, _ = signal.getitimer(signal.ITIMER_REAL)
    if not until_alarm:
        return _SECONDS_A_PICTURE
    return min(_SECONDS_A_PICTURE, until_alarm - _SPARE_SECONDS)


def recognise(picture: "Image") -> list[OcrLine]:
    """Every line that Tesseract sees in a grey picture, sure or not, in its order of reading."""
    try:
        page = ElementTree.fromstring(_hocr(picture))
    except ElementTree.ParseError as error:
        raise OcrFailed from error
    paragraphs = (element for element in page.iter() if element.get("class") == "ocr_par")
    lines = (
        _line(element, number)
        for number, paragraph in enumerate(paragraphs)
        for element in paragraph
        if element.get("class") in _LINE_CLASSES
    )
    return [line for line in lines if line.words]


def _hocr(picture: "Image") -> bytes:
    seconds = seconds_left()
    if seconds <= 0:
        raise OcrFailed
    file = io.BytesIO()
    picture.save(file, "PPM")
    try:
        return subprocess.run(
            [OCR_NAME, "stdin", "stdout", "-c", "tessedit_create_hocr=1"],
            input=file.getvalue(),
            capture_output=True,
            check=True,
            timeout=seconds,
            # Its threads mostly wait for each other, and other files are being read too.
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        ).stdout
    except (OSError, subprocess.SubprocessError) as error:
        raise OcrFailed from error


def _line(element: ElementTree.Element, paragraph: int) -> OcrLine:
    words = []
    for word in element:
        if text := "".join(word.itertext()).strip():
            facts = _facts(word)
            words.append(OcrWord(text, facts["bbox"][0], facts["bbox"][2], facts["x_wconf"][0]))
    facts = _facts(element)
    _, top, _, bottom = facts["bbox"]
    slope, offset = facts.get("baseline", (0, 0))
    (height,) = facts.get("x_size", [bottom - top])
    return OcrLine(words, bottom + offset, slope, height, paragraph, "textangle" in facts)


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    """hOCR keeps them in the title, as "bbox 0 0 90 20; x_size 18"."""
    facts = (fact.split() for fact in element.get("title", "").split(";"))
    return {name: [float(value) for value in values] for name, *values in facts}
