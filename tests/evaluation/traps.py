"""What the awkward files must say, and must not, going by the notes that come with them."""

import re
from typing import NamedTuple


class Trap(NamedTuple):
    file: str
    pattern: str
    times: int = 1
    number: int | None = None
    """The page or slide."""

    @property
    def title(self):
        return f"{self.file}: {self.pattern!r} {self.times} times"

    def holds(self, documents):
        chunks = documents[self.file].chunks
        here = [each for each in chunks if self.number in (None, each.slide or each.page)]
        # A heading with nothing under it is also its chunk's text.
        parts = dict.fromkeys(part for each in here for part in (each.heading, each.text))
        return len(re.findall(self.pattern, "\n".join(parts), re.MULTILINE)) == self.times


SLIDES, SYLLABUS, PAGES = "made/slide-traps.pptx", "made/syllabus-traps.docx", "made/page-traps.pdf"
TRAPS = [
    Trap(SLIDES, "Renin cleaves angiotensinogen", number=1),
    Trap(SLIDES, "Aldosterone acts on principal cells", number=2),
    Trap(SLIDES, "150 x 10⁹/L", number=3),
    Trap(SLIDES, "50 µg", number=3),
    Trap(SLIDES, "Cardiac output is given by CO=HR×SV", number=4),
    Trap(SLIDES, r"\w", times=0, number=5),
    Trap(SLIDES, r"Loop diuretic \| Bumetanide", number=6),
    Trap(SLIDES, "Speaker notes", times=0, number=7),
    Trap(SYLLABUS, "MED 501 Renal Physiology"),
    Trap(SYLLABUS, r"^1\. \w[\s\S]+^2\. \w"),
    Trap(SYLLABUS, "week seven"),
    Trap(SYLLABUS, "six|50 mg|(?i:hidden)", times=0),
    Trap(SYLLABUS, "10⁹/L"),
    Trap(SYLLABUS, "50 µg"),
    Trap(SYLLABUS, r"Nephron\nTubule"),
    Trap(SYLLABUS, "C=UV/P"),
    Trap(SYLLABUS, r"1 \| Clearance"),
    Trap(PAGES, r"(?i)insulin[\s\S]+glucagon", number=1),
    Trap(PAGES, r"(?i)glucagon[\s\S]+insulin", times=0, number=1),
    Trap(PAGES, "Describe the phases of the cardiac cycle", number=2),
    Trap(PAGES, "10⁹/L", number=3),
    Trap(PAGES, "Heart failure", number=4),
    Trap(PAGES, "Plasma concentration", number=5),
    Trap("awkward/footnotes.docx", r"^Fin\.$"),
    Trap("awkward/text-box.docx", "Datum plane"),
    Trap("awkward/smartart-and-shapes.pptx", "Smart Art"),
    Trap("lectures/phylogenetics-beamer.pdf", "di erences|diﬀ", times=0),
    Trap("lectures/epidemiology-study-design.pdf", "Iden0fy", times=0),
]
