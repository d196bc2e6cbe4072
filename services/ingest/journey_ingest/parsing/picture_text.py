"""What OCR reads in a slide's picture: the paragraphs of a text, or the labels of a diagram."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from statistics import mean

from more_itertools import split_when
from PIL.Image import Image

from journey_ingest.parsing import ocr
from journey_ingest.parsing.ocr import OcrLine, OcrWord
from journey_ingest.parsing.prose.hyphens import Dehyphenator

_MOST_PIXELS = 16_000_000
_SMALL_SIDE = 1200  # pixels; below it, enlarging helps
# Of its words. With more it is a diagram, whose arrows and outlines are taken for letters.
_MOST_DOUBT_IN_A_TEXT = 0.15
_SURE_IN_A_DIAGRAM = 90  # Tesseract's confidence, of 100
_FEWEST_LETTERS = 3
# In heights of a line.
_WIDEST_SPACE = 1.0
_WIDEST_LEADING = 1.6


def read_picture(image: Image) -> list[str]:
    """Empty where nothing is read with confidence, or nothing could be read."""
    picture = image.convert("L")
    if max(picture.size) < _SMALL_SIDE:
        picture = picture.resize((2 * picture.width, 2 * picture.height))
    elif (excess := picture.width * picture.height / _MOST_PIXELS) > 1:
        picture = picture.reduce(int(excess**0.5) + 1)
    try:
        return text_of(ocr.recognise(picture))
    except ocr.OcrFailed:
        return []


def text_of(seen: Sequence[OcrLine]) -> list[str]:
    lines = [line for line in seen if line.is_sure and ocr.sure_letters([line])]
    if not ocr.is_text(lines):
        return []
    doubts = [not word.is_sure for line in seen for word in line.words]
    return _labels(seen) if mean(doubts) > _MOST_DOUBT_IN_A_TEXT else _paragraphs(lines)


def _paragraphs(seen: Sequence[OcrLine]) -> list[str]:
    lines = [
        replace(line, words=[word for word in line.words if not word.is_noise]) for line in seen
    ]
    dehyphenator = Dehyphenator(line.text for line in lines)
    paragraphs = groupby(lines, key=lambda line: line.paragraph)
    return [dehyphenator.join(line.text for line in paragraph) for _, paragraph in paragraphs]


def _labels(lines: Sequence[OcrLine]) -> list[str]:
    """A label is cut where a word is in doubt, so that no sentence is made by leaving one out."""
    texts = []
    for label in _stacked([phrase for line in lines for phrase in _phrases(line)]):
        words = (word for phrase in label for word in phrase.words)
        for is_sure, run in groupby(words, _is_sure):
            text = " ".join(word.text for word in run)
            if is_sure and sum(map(str.isalpha, text)) >= _FEWEST_LETTERS:
                texts.append(text)
    return list(dict.fromkeys(texts))


def _is_sure(word: OcrWord) -> bool:
    return word.confidence >= _SURE_IN_A_DIAGRAM and word.text.lstrip("(")[:1].isalnum()


def _phrases(line: OcrLine) -> Iterator[OcrLine]:
    """Tesseract makes one line of all the labels that stand at one height."""
    space = _WIDEST_SPACE * line.height
    for words in split_when(line.words, lambda before, after: after.left - before.right > space):
        yield replace(line, words=words)


def _stacked(phrases: Sequence[OcrLine]) -> list[list[OcrLine]]:
    labels: list[list[OcrLine]] = []
    for phrase in phrases:
        if label := next((label for label in labels if _is_under(phrase, label[-1])), None):
            label.append(phrase)
        else:
            labels.append([phrase])
    return labels


def _is_under(lower: OcrLine, upper: OcrLine) -> bool:
    leading = (lower.baseline - upper.baseline) / max(1, min(lower.height, upper.height))
    left = max(lower.words[0].left, upper.words[0].left)
    right = min(lower.words[-1].right, upper.words[-1].right)
    return left < right and 0 < leading < _WIDEST_LEADING
