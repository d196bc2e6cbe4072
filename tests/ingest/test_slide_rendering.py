import asyncio
import io
import os
import shutil
import sys
from contextlib import suppress
from hashlib import sha256
from uuid import uuid4

import psutil
import pypdfium2 as pdfium
import pytest
from lxml import etree
from PIL import Image, ImageChops
from pptx import Presentation
from pptx.enum.shapes import MSO_SHAPE
from pptx.opc.constants import RELATIONSHIP_TYPE
from reportlab.lib.utils import ImageReader

from journey_files.documents.office.markup import R
from journey_files.documents.office.package import open_package
from journey_ingest.originals import FolderOriginals, name_of
from journey_ingest.parsing.subprocess_runner import run_in_subprocess
from journey_ingest.rendering.deck_copy import copy_for_drawing
from journey_ingest.rendering.model import Box, Contents, PlacedWord, SlideSize
from journey_ingest.rendering.quotes import quoted_words
from journey_ingest.settings import IngestSettings
from journey_ingest.slides.cache import SlideCache
from journey_ingest.slides.marks import with_marks
from journey_ingest.slides.renderer import SlideRenderer, StoredFile
from journey_runtime import Hopeless, Unavailable
from tests.harness.waiting import eventually
from tests.ingest.parsing.files import MATH, Pdf, deck_of, png_of, saved, unzipped, zipped
from tests.ingest.parsing.test_subprocess_runner import is_alive, kill_fork_server
from tests.standins.files import FileServer

SLIDES = [
    ("Renin", ["It cleaves angiotensinogen."], "Confidential"),
    ("Answers", ["The key is B."], ""),
    ("Aldosterone", ["It retains sodium."], ""),
]
EQUATION = f"""
    <mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">
      <mc:Choice Requires="a14"><m:oMath {MATH}/></mc:Choice><mc:Fallback/>
    </mc:AlternateContent>
"""


def colours_in(picture):
    """Those of red, green and blue that cover a fair part of it."""
    image = Image.open(picture).resize((40, 30)).point(lambda value: 255 * (value > 127))
    names = {(255, 0, 0): "red", (0, 255, 0): "green", (0, 0, 255): "blue"}
    return {names[colour] for count, colour in image.getcolors() if colour in names and count > 9}


def add_picture(slide, colour, place=0):
    return slide.shapes.add_picture(png_of(colour), place * 2_000_000, 4_500_000, 2_000_000)


@pytest.fixture
def deck():
    """Its second slide is hidden. The third has a red picture, and a green one that is hidden."""
    made = Presentation(io.BytesIO(deck_of(SLIDES)))
    made.slides[1]._element.set("show", "0")
    add_picture(made.slides[2], "red")
    add_picture(made.slides[2], "lime", 1)._element.nvPicPr.cNvPr.set("hidden", "1")
    return made


@pytest.fixture
async def render(tmp_path):
    """Stores a file, and gives a renderer with these settings."""
    renderers = []
    school = uuid4()

    async def stored(content, **settings):
        file = StoredFile(school, sha256(content).hexdigest())
        originals = FolderOriginals(tmp_path / "originals")
        (tmp_path / "upload").write_bytes(content)
        await originals.add(name_of(*file), tmp_path / "upload")
        chosen = IngestSettings.model_construct(slide_cache=tmp_path / "slides", **settings)
        renderers.append(SlideRenderer(chosen, originals))
        return renderers[-1], file

    yield stored
    for renderer in renderers:
        await renderer.aclose()


async def text_on(renderer, file, number):
    return " ".join(word.text for word in await renderer.words(file, number))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
async def test_a_deck_keeps_its_numbers_and_shows_nothing_hidden_or_linked(render, deck, tmp_path):
    slide = deck.slides[2]
    (tmp_path / "private.png").write_bytes(png_of("lime").getvalue())
    with FileServer() as server:
        server.files["/a.png"] = png_of("lime").getvalue()
        for place, address in enumerate(
            [f"{server.url}/a.png", (tmp_path / "private.png").as_uri()]
        ):
            blip = add_picture(slide, "lime", 2 + place)._element.blipFill[0]
            del blip.attrib[R + "embed"]
            blip.set(R + "link", slide.part.relate_to(address, RELATIONSHIP_TYPE.IMAGE, True))
        equation = etree.fromstring(EQUATION)
        equation[1].append(add_picture(deck.slides[0], "blue")._element)
        deck.slides[0].shapes._spTree.append(equation)
        renderer, file = await render(saved(deck))
        texts = await asyncio.gather(*(text_on(renderer, file, number) for number in (1, 2, 3)))
    assert texts == [
        "Renin It cleaves angiotensinogen",
        "Answers The key is B",
        "Aldosterone It retains sodium",
    ]
    contents = await renderer.contents(file)
    assert contents == Contents(unit="slide", count=3, hidden={2})
    assert renderer.notice(file, contents) is None
    assert colours_in(await renderer.picture(file, 1, SlideSize.SMALL)) == {"blue"}
    assert colours_in(await renderer.picture(file, 3, SlideSize.SMALL)) == {"red"}


def test_the_copy_for_libreoffice_holds_no_address_and_no_part_that_is_not_drawn(deck, tmp_path):
    slide = deck.slides[0]
    slide.shapes.title.click_action.hyperlink.address = "https://sample.example/"
    slide.shapes.add_ole_object(io.BytesIO(b"Embedded"), "Package", 0, 0, icon_file=png_of("blue"))
    parts = unzipped(saved(deck))
    parts["ppt/media/image1.png"] = b'<svg><image href="https://sample.example/a.png"/></svg>'
    listing = "ppt/slides/_rels/slide1.xml.rels"
    guise = f'<Relationship Id="a" Type="{RELATIONSHIP_TYPE.THEME}" Target="/{listing}"/></'
    parts[listing] = parts[listing].replace(b"</", guise.encode())
    with open_package(io.BytesIO(zipped(parts)), "damaged") as package:
        copy_for_drawing(package, tmp_path / "copy")
    copy = (tmp_path / "copy").read_bytes()
    assert [
        word for word in (b"sample.example", b"Embedded", b"Confidential") if word in copy
    ] == []
    assert b"angiotensinogen" in copy
    assert png_of("blue").getvalue() in copy


def test_an_equation_that_was_saved_without_a_picture_is_drawn_as_text(deck, tmp_path):
    shapes = deck.slides[0].shapes
    box = shapes.placeholders[1]._element
    formula = f"<m><m:oMath {MATH}><m:r><m:t>CO=HR*SV</m:t></m:r></m:oMath></m>"
    box.txBody[-1].append(etree.fromstring(formula))
    equation = etree.fromstring(EQUATION)
    equation[0][:] = [box]
    shapes._spTree.append(equation)
    with open_package(io.BytesIO(saved(deck)), "damaged") as package:
        copy_for_drawing(package, tmp_path / "copy")
    drawn = Presentation(tmp_path / "copy").slides[0].placeholders[1].text
    assert drawn == "It cleaves angiotensinogen.CO=HR*SV"


async def test_without_libreoffice_a_slide_is_its_own_pictures_less_what_shapes_cover(render, deck):
    covered = add_picture(deck.slides[2], "blue", 2)
    frame = covered.left, covered.top, covered.width, covered.height
    deck.slides[2].shapes.add_shape(MSO_SHAPE.RECTANGLE, *frame)
    renderer, file = await render(saved(deck), libreoffice="not-installed")
    assert "libreoffice-impress" in renderer.notice(file, await renderer.contents(file))
    assert colours_in(await renderer.picture(file, 3, SlideSize.FULL)) == {"red"}
    assert (await renderer.picture(file, 1, SlideSize.FULL)).read_bytes() == b""
    left = Box(0, 0, 0.5, 1)
    for covers, colours in ([], {"red"}), ([left], set()):
        cutout = await renderer.cut_out(file, 3, left, covers, numbered=False)
        assert colours_in(io.BytesIO(cutout.data)) == colours
    assert await renderer.cut_out(file, 1, left, [], numbered=False) is None


@pytest.mark.parametrize(
    ("limit", "work"),
    [
        ({"parse_seconds": 1.5}, "signal.pause()"),
        ({"parse_megabytes": 256}, "held = b'1' * 300 * 2**20; signal.pause()"),
        ({}, ""),
    ],
    ids=["time", "memory", "no output"],
)
async def test_a_libreoffice_that_fails_is_ended_tried_once_and_told_no_secret(
    render, deck, tmp_path, monkeypatch, limit, work
):
    program = tmp_path / "soffice"
    log = tmp_path / "log"
    program.write_text(
        f"#!{sys.executable}\nimport os, signal\n"
        f"print(os.getpid(), *os.environ, file=open({str(log)!r}, 'a'), flush=True)\n{work}"
    )
    program.chmod(0o700)
    if not limit:
        monkeypatch.setenv("JOURNEY_SECRET", "sample")
        await kill_fork_server()
    content = saved(deck)
    # With time to spare, so that only the conversion can meet the limit.
    renderer, file = await render(content, libreoffice="not-installed")
    await renderer.picture(file, 3, SlideSize.FULL)

    renderer, file = await render(content, libreoffice=str(program), **limit)
    for size in SlideSize:
        assert colours_in(await renderer.picture(file, 3, size)) == {"red"}
    assert "could not draw this file" in renderer.notice(file, await renderer.contents(file))
    (start,) = log.read_text().splitlines()
    process, *variables = start.split()
    assert "JOURNEY_SECRET" not in variables
    with suppress(psutil.NoSuchProcess):
        ended = psutil.Process(int(process))
        await eventually(lambda: not is_alive(ended))
    assert [entry for entry in (tmp_path / "slides").iterdir() if entry.is_dir()] == []


@pytest.mark.parametrize("rotation", [0, 90])
async def test_a_quote_is_marked_where_it_is_on_the_page(render, rotation):
    pdf = pdfium.PdfDocument(Pdf().turn().lines("Renin rises.").lines("Sodium falls.", y=90).data())
    pdf[1].set_rotation(rotation)
    renderer, file = await render(saved(pdf))
    picture = (await renderer.picture(file, 2, SlideSize.SMALL)).read_bytes()
    marked = with_marks(picture, await renderer.words(file, 2), ["sodium falls"])
    before, after = (Image.open(io.BytesIO(data)) for data in (picture, marked))
    assert max(before.size) == 800
    changed = ImageChops.difference(before, after).convert("L").point(lambda value: value > 20)
    # At this size, a point is about a pixel.
    expected = (73, 698, 131, 712) if rotation == 0 else (88, 73, 102, 131)
    assert changed.getbbox() == pytest.approx(expected, abs=6)


async def test_words_keep_their_punctuation(render):
    renderer, file = await render(Pdf().lines("Cushing's (ACTH-dependent)", "syndrome.").data())
    spelled = "".join(word.text + word.after for word in await renderer.words(file, 1))
    assert spelled == "Cushing's (ACTH-dependent) syndrome."


async def test_figures_are_found_with_their_own_captions_and_without_logos(render):
    pdf = Pdf(size=(1000, 1000))

    def draw(colour, *place):
        pdf.canvas.drawImage(ImageReader(png_of(colour)), *place)

    for _ in range(3):
        draw("black", 800, 850, 150, 150)
        pdf.turn()
    draw("red", 100, 700, 300, 100)
    draw("red", 100, 600, 300, 100)
    draw("blue", 100, 200, 300, 200)
    draw("black", 900, 900, 20, 20)
    captions = ["Figure 1: The nephron.", "Figure 2: The glomerulus."]
    pdf.lines(captions[0], x=100, y=580).lines(captions[1], x=500, y=380)
    renderer, file = await render(pdf.data())
    assert await renderer.figures(file, {4: captions[::-1]}) == [
        (4, (0.1, 0.2, 0.4, 0.4), captions[0]),
        (4, (0.1, 0.6, 0.4, 0.8), captions[1]),
    ]


@pytest.mark.parametrize("rotation", [0, 180])
async def test_a_cutout_is_the_same_whatever_its_covers_hide(render, rotation):
    crop = Box(0.1, 0.1, 0.5, 0.3)
    cover = Box(0.19, 0.18, 0.3, 0.22)

    async def cut(label, covers):
        pdf = Pdf(size=(1000, 1000))
        if rotation:
            pdf.canvas.setPageRotation(rotation)
            pdf.canvas.transform(-1, 0, 0, -1, 1000, 1000)
        renderer, file = await render(pdf.lines(label, x=200, y=800).data())
        return (await renderer.cut_out(file, 1, crop, covers, numbered=True)).data

    covered = await cut("Cortex", [cover])
    assert covered == await cut("Medulla", [cover])
    assert Image.open(io.BytesIO(await cut("Medulla", []))).convert("L").getextrema()[0] < 50
    assert Image.open(io.BytesIO(covered)).size == pytest.approx((1568, 784), abs=3)


async def test_a_picture_is_drawn_once_and_again_if_the_cache_is_emptied(render, tmp_path):
    renderer, file = await render(Pdf().lines("Renin rises.").data())
    picture = await renderer.picture(file, 1, SlideSize.FULL)
    (tmp_path / "originals").rename(tmp_path / "away")
    drawn = (await renderer.picture(file, 1, SlideSize.FULL)).read_bytes()
    (tmp_path / "away").rename(tmp_path / "originals")
    shutil.rmtree(tmp_path / "slides")
    assert await renderer.picture(file, 1, SlideSize.FULL) == picture
    assert picture.read_bytes() == drawn != b""


async def test_sixty_pages_asked_for_at_once_are_drawn_in_a_few_processes(render, monkeypatch):
    running = []
    counts = []

    async def counted(request):
        running.append(request)
        counts.append(len(running))
        try:
            return await run_in_subprocess(request)
        finally:
            running.remove(request)

    monkeypatch.setattr("journey_ingest.slides.renderer.run_in_subprocess", counted)
    pdf = Pdf(size=(1000, 50))
    for number in range(1, 61):
        pdf.lines(f"Page {number}", y=20).turn()
    renderer, file = await render(pdf.data())
    texts = await asyncio.gather(*(text_on(renderer, file, number) for number in range(1, 61)))
    assert texts == [f"Page {number}" for number in range(1, 61)]
    assert (len(counts), max(counts)) == (1 + 15, 2)


async def test_replicas_may_share_a_cache_and_schools_share_nothing(render):
    content = Pdf().lines("Renin rises.").data()
    one, file = await render(content)
    other, _ = await render(content)
    assert (
        await asyncio.gather(text_on(one, file, 1), text_on(other, file, 1)) == ["Renin rises"] * 2
    )
    with pytest.raises((Hopeless, Unavailable)):
        await one.picture(file._replace(institution=uuid4()), 1, SlideSize.FULL)


async def test_a_full_cache_loses_what_was_viewed_longest_ago_and_no_other_file(tmp_path):
    cache = SlideCache(tmp_path, most_bytes=20)
    (tmp_path / "notes.txt").write_bytes(bytes(100))

    async def add(name):
        async with cache.scratch_folder() as folder:
            (folder / name).write_bytes(bytes(10))
            cache.keep("key", folder)

    await add("viewed")
    await add("stale")
    for file in tmp_path.iterdir():
        os.utime(file, (0, 0))
    cache.find("key", "viewed")
    await add("new")
    assert [name for name in ("viewed", "stale", "new") if not cache.find("key", name)] == ["stale"]
    assert (tmp_path / "notes.txt").exists()


@pytest.mark.parametrize(
    ("page", "quote", "marked"),
    [
        ("Prorenin becomes renin", "Renin", "renin"),
        (
            "The \ufb01rst gluco corticoid acts",
            "first glucocorticoid.",
            "\ufb01rst gluco corticoid",
        ),
        ("Low Ca2 raises PTH", "low Ca²⁺", "Low Ca2"),
        ("So ACTH 12 raises it too Next", "ACTH raises it too", "ACTH 12 raises it too"),
        ("Last it acts on the", "It acts on the liver to raise glucose.", "it acts on the"),
        ("Right box Title Left box", "Left box\nRight box", "Right box Left box"),
        ("Blood in the heart", "Glucose is made in the liver.", ""),
        ("", "Glucose", ""),
    ],
)
def test_a_quote_is_found_though_the_page_spells_it_differently(page, quote, marked):
    words = [PlacedWord(text, Box(0, 0, 0, 0)) for text in page.split()]
    assert " ".join(words[index].text for index in quoted_words(words, [quote])) == marked
