"""The words of objectives and titles, as they are compared."""

from journey_files.documents.html.cells import shown_text
from journey_files.text.characters import fold_heading


def text_key(text: str) -> str:
    """Two statements that differ only in case, spacing, markup or the last full stop are one."""
    return fold_heading(shown_text(text).text).rstrip(".;")
