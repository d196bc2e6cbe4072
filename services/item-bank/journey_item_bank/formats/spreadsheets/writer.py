from collections.abc import Sequence

from journey_contracts.items import LETTERS
from journey_files.spreadsheets.csv_export import csv_file
from journey_item_bank.formats.entries import FileEntry, Images
from journey_item_bank.formats.spreadsheets import headings


def write_csv(entries: Sequence[FileEntry], images: Images) -> bytes:
    """A shared case heads each of its stems."""
    width = max([headings.USUAL_OPTIONS, *(len(entry.item.options) for entry in entries)])
    further = (headings.VERSION, headings.RATIONALE, headings.CATEGORY, headings.TAGS)
    question = (headings.ID, headings.STEM, *headings.OPTIONS[:width], headings.ANSWER)
    columns = (*question, *further, *headings.REASONS[:width])

    def cells(entry: FileEntry) -> list[object]:
        item = entry.item
        padding = [""] * (width - len(item.options))
        lettered = zip(LETTERS, item.options, strict=False)
        return [
            entry.label,
            item.stem,
            *(
                option.text or headings.IMAGE_OPTION * bool(option.images)
                for option in item.options
            ),
            *padding,
            ",".join(letter for letter, option in lettered if option.correct),
            entry.version,
            item.rationale,
            entry.category,
            "".join(f"{tag};" for tag in entry.tags),
            *(option.reason for option in item.options),
            *padding,
        ]

    return csv_file([column.heading for column in columns], map(cells, entries))
