"""What the service asks of the parser's process. A format's library is imported only there."""

from pathlib import Path

from pydantic_core import to_json

from journey_ingest.parsing.file_types import container_of
from journey_ingest.parsing.subprocess_runner import IsolatedRequest
from journey_ingest.rendering.model import CONTENTS_FILE, FIGURES_FILE, PDF_FILE, Box, Contents


class RenderRequest(IsolatedRequest):
    folder: Path
    """Where it writes its files."""


class ListContents(RenderRequest):
    def run(self) -> None:
        from journey_ingest.rendering.decks import deck_contents
        from journey_ingest.rendering.pages import count_pages

        match container_of(self.path):
            case "pdf":
                contents = Contents(unit="page", count=count_pages(self.path))
            case "zip":
                contents = deck_contents(self.path)
            case "other":
                contents = Contents()
        (self.folder / CONTENTS_FILE).write_text(contents.model_dump_json(), encoding="utf-8")


class ConvertDeck(RenderRequest):
    starts_programs = True

    program: str

    def run(self) -> None:
        from journey_ingest.rendering.libreoffice import convert_deck

        convert_deck(self.program, self.path, self.folder / PDF_FILE)


class DrawPages(RenderRequest):
    numbers: tuple[int, ...]

    def run(self) -> None:
        from journey_ingest.rendering.pages import draw_pages

        draw_pages(self.path, self.numbers, self.folder)


class DrawOwnPictures(RenderRequest):
    numbers: tuple[int, ...]

    def run(self) -> None:
        from journey_ingest.rendering.decks import draw_own_pictures

        draw_own_pictures(self.path, self.numbers, self.folder)


class FindFigures(RenderRequest):
    captions: dict[int, list[str]]

    def run(self) -> None:
        from journey_ingest.rendering.figures import find_figures

        figures = list(find_figures(self.path, self.captions))
        (self.folder / FIGURES_FILE).write_bytes(to_json(figures))


class SaveDiagrams(RenderRequest):
    left_out: frozenset[int]
    most: int

    def run(self) -> str:
        from journey_ingest.rendering.diagrams import save_diagrams

        return save_diagrams(self.path, self.folder, self.left_out, self.most).model_dump_json()


class CutOut(RenderRequest):
    number: int | None
    """The page of a PDF. None if the file is a slide's picture."""
    crop: Box
    covers: tuple[Box, ...]
    numbered: bool

    def run(self) -> str:
        """Gives the name of the picture's file."""
        from journey_ingest.parsing import pictures
        from journey_ingest.rendering import cutouts

        if self.number is None:
            image = cutouts.part_of_picture(self.path, self.crop)
        else:
            image = cutouts.part_of_pdf(self.path, self.number, self.crop)
        cutouts.paint_covers(image, self.crop, self.covers, self.numbered)
        return pictures.save(image, self.folder)
