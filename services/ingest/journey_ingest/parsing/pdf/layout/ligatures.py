"""Some exporters store the joined letters "ti" as a digit or a sign: "infec0on", "ac;ve"."""

import re

from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.pdf.layout.paragraphs import PdfParagraph

_PROOF = re.compile(r"(?<=[a-z]{2})([\d!#$%&*+;<=>?@])(?:on|ons|onal|ve|vely|veness)\b")
_LEAST_PROOFS = 2
_WARNING = (
    'the font stores joined letters wrongly. "ti" was repaired, but others, such as "tt" and '
    '"ft", may be misspelt. The original file would read better than this PDF.'
)


def repair_ligatures(paragraphs: list[PdfParagraph], outline: Outline) -> None:
    proofs = [sign for paragraph in paragraphs for sign in _PROOF.findall(paragraph.text)]
    if len(proofs) < _LEAST_PROOFS:
        return
    inside_a_word = re.compile(
        rf"(?<=[A-Za-z][a-z])[{re.escape(''.join(set(proofs)))}](?=[a-z]{{2}})"
    )
    for paragraph in paragraphs:
        paragraph.text, repairs = inside_a_word.subn("ti", paragraph.text)
        if repairs:
            outline.warn_on_page(paragraph.page, _WARNING)
