import io
import struct

import pytest
from PIL import Image

from journey_files.documents.model import Picture, Text
from journey_files.documents.word import media
from tests.files.word_files import inlines, lines, paragraph, read, run, unread

RED = (255, 0, 0)
BLUE = (0, 0, 255)


def flag(encoding="PNG"):
    """Red on the left, and blue on the right."""
    image = Image.new("RGB", (8, 4), RED)
    image.paste(BLUE, (4, 0, 8, 4))
    file = io.BytesIO()
    image.save(file, encoding)
    return file.getvalue()


def emf(*more):
    head = struct.pack("<2I32x4s44x", 1, 88, b" EMF")
    bitmap = flag("DIB")
    places = (0, 0, 0, 0, 8, 4, 80, 40, 120, len(bitmap) - 40, 0, 0xCC0020, 8, 4)
    drawn = struct.pack("<2I16x14i", 81, 80 + len(bitmap), *places) + bitmap
    return head + drawn + b"".join(more) + struct.pack("<2I12x", 14, 20)


def wmf():
    bitmap = flag("DIB")
    sizes = (0, 4, 8, 0, 0, 4, 8, 0, 0)
    drawn = struct.pack("<IHI9h", 14 + len(bitmap) // 2, 0x0F43, 0xCC0020, *sizes) + bitmap
    return struct.pack("<2H14x", 1, 9) + drawn + struct.pack("<IH", 3, 0)


def picture(crop="", turn="", link='r:embed="a"'):
    fill = f"<pic:blipFill><a:blip {link}/><a:srcRect {crop}/></pic:blipFill>"
    return f"<pic:pic>{fill}<pic:spPr><a:xfrm {turn}/></pic:spPr></pic:pic>"


def drawing(graphic, placing="inline", position="", settings=""):
    return (
        f'<w:r><w:drawing><wp:{placing}>{position}<wp:docPr descr="A strip" {settings}/><a:graphic>'
        f"<a:graphicData>{graphic}</a:graphicData></a:graphic></wp:{placing}></w:drawing></w:r>"
    )


def old_picture(crop="", style="", holder="pict", more=""):
    shape = f'<v:shape alt="A strip" style="{style}"><v:imagedata r:id="a" {crop}/></v:shape>'
    return f"<w:r><w:{holder}><v:shapetype/>{shape}{more}</w:{holder}></w:r>"


def shape(outline, text=""):
    box = text and f"<wps:txbx><w:txbxContent>{paragraph(text)}</w:txbxContent></wps:txbx>"
    return f'<wps:wsp><wps:spPr><a:xfrm/><a:prstGeom prst="{outline}"/></wps:spPr>{box}</wps:wsp>'


def both_ways(new, old):
    return (
        f"<mc:AlternateContent><mc:Choice>{new}</mc:Choice><mc:Fallback>{old}</mc:Fallback>"
        "</mc:AlternateContent>"
    )


def seen(*content, data=None):
    return read(paragraph(*content), media={"a": data or flag()})


def looks(document):
    """The one picture's size, and the colours of its first and last corners."""
    [found] = inlines(document, Picture)
    image = Image.open(io.BytesIO(found.data), formats=["PNG"]).convert("RGB")
    return image.size, image.getpixel((0, 0)), image.getpixel((-1, -1))


@pytest.mark.parametrize(
    "stored",
    [
        drawing(picture()),
        drawing(picture(), "anchor"),
        drawing(f"<wpg:wgp>{picture()}</wpg:wgp>"),
        old_picture(),
        old_picture(holder="object", more='<o:OLEObject ProgID="Equation.3"/>'),
        both_ways(drawing(picture()), old_picture()),
    ],
)
def test_a_picture_is_read_once_however_it_is_stored(stored):
    document = seen("See ", stored)
    assert document.blocks[0].content == [Text("See "), Picture("a", flag(), "A strip")]


def test_a_picture_keeps_its_place_and_a_floating_one_parts_no_word():
    def kinds(placing):
        return list(map(type, seen("1. Wh", drawing(picture(), placing), "ich?").blocks[0].content))

    assert (kinds("inline"), kinds("anchor")) == ([Text, Picture, Text], [Text, Picture])


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (drawing(picture('r="50000"')), ((4, 4), RED, RED)),
        (drawing(picture('l="50%" b="-10000"')), ((4, 4), BLUE, BLUE)),
        (old_picture('cropright="32768f"'), ((4, 4), RED, RED)),
        (old_picture('cropleft=".5" croptop="25%"'), ((4, 3), BLUE, BLUE)),
        (drawing(picture(turn='flipH="1"')), ((8, 4), BLUE, RED)),
        (old_picture(style="width:9pt;flip:x"), ((8, 4), BLUE, RED)),
        (drawing(picture(turn='rot="5400000"')), ((4, 8), RED, BLUE)),
    ],
)
def test_a_picture_is_cropped_and_turned_as_it_is_shown(stored, shown):
    assert looks(seen(stored)) == shown


@pytest.mark.parametrize(
    "data", [flag("TIFF"), flag("BMP"), emf(), wmf()], ids=lambda data: data[:2]
)
def test_a_picture_that_no_browser_shows_becomes_a_png(data):
    assert looks(seen(drawing(picture()), data=data)) == ((8, 4), RED, BLUE)


def test_a_radiograph_of_sixteen_bits_keeps_its_greys():
    file = io.BytesIO()
    Image.new("I;16", (2, 2), 0x8000).save(file, "TIFF")
    assert looks(seen(drawing(picture()), data=file.getvalue()))[1] == (128, 128, 128)


@pytest.mark.parametrize(
    ("stored", "data", "cause"),
    [
        (drawing(picture()), emf(struct.pack("<2I", 84, 8)), "EMF"),
        (drawing(picture('r="50000"')), flag()[:50], "damaged"),
        (drawing(picture('l="60000" r="60000"')), None, "damaged"),
        (drawing(picture(link='r:link="linked"')), None, "only linked"),
        (drawing(picture(link='r:embed="b"')), None, "missing"),
        (
            old_picture(holder="object", more='<o:OLEObject ProgID="Equation.DSMT4"/>'),
            b"?",
            "MathType",
        ),
        (old_picture(holder="object", more='<o:OLEObject ProgID="Excel.Sheet"/>'), b"?", "object"),
        (drawing(shape("ellipse"), "anchor"), None, "drawn shape"),
        (drawing(shape("upArrow"), "anchor"), None, "drawn shape"),
        ('<w:r><w:pict><v:line from="0,0" to="9,9"/></w:pict></w:r>', None, "drawn shape"),
        (drawing('<c:chart r:id="b"/>'), None, "chart"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_cannot_be_shown_is_marked_in_its_place(stored, data, cause):
    document = seen(stored, data=data)
    assert cause in unread(document)
    assert not inlines(document, Picture)


def test_a_cover_or_a_label_over_a_picture_is_marked():
    def over(cover):
        return unread(seen(drawing(f"<wpg:wgp>{picture()}{cover}</wpg:wgp>")))

    assert "drawn shape" in over(shape("rect"))
    assert "on or beside a picture" in over(shape("rect", "A"))
    apart = seen(drawing(picture()), drawing(shape("rect", "Aorta"), "anchor"))
    assert "on or beside a picture" in unread(apart)


def test_a_picture_that_floats_far_from_its_paragraph_is_marked():
    def floating(origin, offset):
        distance = f"<wp:posOffset>{offset}</wp:posOffset>"
        position = f'<wp:positionV relativeFrom="{origin}">{distance}</wp:positionV>'
        return "floating" in unread(seen(drawing(picture(), "anchor", position)))

    assert floating("page", 0)
    assert floating("paragraph", 3_000_000)
    assert not floating("paragraph", 50_000)


def test_hidden_pictures_and_rules_leave_no_trace():
    hidden = drawing(picture(), settings='hidden="1"')
    deleted = f"<w:del>{drawing(picture())}</w:del>"
    rule = '<w:r><w:pict><v:rect o:hr="t"/></w:pict></w:r>'
    assert seen("Seen", hidden, deleted, rule).blocks[0].content == [Text("Seen")]


def test_a_text_box_follows_its_paragraph_once():
    text = f"<v:textbox><w:txbxContent>{paragraph('K 6.8')}</w:txbxContent></v:textbox>"
    old = f"<w:r><w:pict><v:shape>{text}</v:shape></w:pict></w:r>"
    for box in (old, both_ways(drawing(shape("rect", "K 6.8"), "anchor"), old)):
        document = seen("Which", box, run(" drug?"))
        assert (lines(document), unread(document)) == (["Which drug?", "K 6.8"], "")


@pytest.mark.parametrize(
    ("fill", "shown", "is_marked"),
    [
        ('<a:solidFill><a:srgbClr val="000080"/></a:solidFill>', ["Renin"], False),
        ('<a:solidFill><a:schemeClr val="lt1"/></a:solidFill>', [], False),
        ("<a:noFill/>", ["Renin"], True),
    ],
)
def test_white_text_in_a_box_depends_on_its_fill(fill, shown, is_marked):
    box = shape("rect", run("Renin", '<w:color w:val="FFFFFF"/>'))
    document = seen(drawing(box.replace("</wps:spPr>", f"{fill}</wps:spPr>")))
    assert lines(document)[1:] == shown
    assert ("White text" in unread(document)) == is_marked


def test_an_arrow_that_is_drawn_in_the_line_is_read():
    assert lines(seen(drawing(shape("downArrow")), " TSH")) == ["↓ TSH"]


def test_the_work_on_one_files_pictures_is_limited(monkeypatch):
    monkeypatch.setattr(media, "_MOST_PIXELS", 10)
    document = seen(*(drawing(picture(f'l="{share}0000"')) for share in (1, 1, 2)))
    assert len(inlines(document, Picture)) == 2
    assert "too many" in unread(document)
