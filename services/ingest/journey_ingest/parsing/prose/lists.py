"""Where one item of text ends and the next starts, with only the characters to go by."""

import re

BULLETS = "•◦▪▫■□●○‣⁃∙·►▶▸➢➤❖◆◇♦⬥⧫✓✔❑❒⮚"
# A dash before a number may be a minus sign, so it stays.
_BULLET = re.compile(rf"[{BULLETS}]\s*|[*\ufffd]\s+|[-–—]\s+(?![\d\s])")
_WRAP = re.compile(r"(?<![.!?:])\n(?= *(?:[a-z]+\b(?![.)] )|\([^)]{3}))|(?<=,)\n")
_NUMBER = re.compile(r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|[A-H][.)](?= [A-Z\d])|[-–])\s")


def starts_item(text: str) -> bool:
    return bool(_BULLET.match(text) or _NUMBER.match(text))


def without_bullet(text: str) -> str:
    """Numbers stay, as other text may refer to them."""
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def cell_text(paragraphs: list[str]) -> str:
    """A table row is one line, so a cell's paragraphs are set apart by semicolons."""
    texts = [text for paragraph in paragraphs if (text := paragraph.strip())]
    ended = [text if text.endswith(tuple(".,:;?!/")) else text + ";" for text in texts[:-1]]
    return " ".join(ended + texts[-1:])


def unwrapped(text: str) -> list[str]:
    """The lines of a paragraph with forced breaks. One in mid-sentence only wraps the line."""
    lines = _WRAP.sub(" ", text).split("\n")
    return [line.strip() for line in lines if line.strip()]
