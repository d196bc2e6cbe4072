"""Windows metafiles (EMF, WMF). A pasted screenshot is often one that only holds a bitmap."""

import io
import struct
from collections.abc import Iterator

from PIL import Image

_EMF_SIGNATURE = b" EMF"
_PLACEABLE = b"\xd7\xcd\xc6\x9a"
_PLACEABLE_BYTES = 22
_WMF_HEADS = (b"\x01\x00\x09\x00", b"\x02\x00\x09\x00")
_WMF_HEAD_BYTES = 18
_MOST_RECORDS = 1000

_EMF_STRETCH_DIBITS = 81
_EMF_COMMENT = 70
# Records that draw nothing: the header, the end, coordinates, modes, colours, pens and clipping.
_EMF_SETTINGS = {1, *range(9, 15), *range(16, 23), 24, 25, 27, 30, 33, 34, 37, 38, 39, 40, 48, 49}
_EMF_SETTINGS |= {52, 58, 75, 82, 95, 98, 115}
# Where the source's height and the bitmap are, by the record's type.
_WMF_BITMAPS = {0x0F43: (12, 28), 0x0B41: (10, 26)}
_WMF_SETTINGS = {0x0000, 0x001E, 0x0035, 0x00F7, *range(0x0102, 0x0108), 0x0127, 0x012C, 0x012D}
_WMF_SETTINGS |= {0x012E, 0x01F0, 0x0201, 0x0209, 0x020B, 0x020C, 0x0234, 0x0416, 0x0626}
_WMF_SETTINGS |= {0x02FA, 0x02FB, 0x02FC}


def is_metafile(data: bytes) -> bool:
    return data[40:44] == _EMF_SIGNATURE or data.startswith((_PLACEABLE, *_WMF_HEADS))


def only_bitmap(data: bytes) -> Image.Image | None:
    """None unless one whole bitmap is all that it draws, since a label over it would be lost."""
    try:
        if data[40:44] == _EMF_SIGNATURE:
            return _from_emf(data)
        if is_metafile(data):
            return _from_wmf(data[_PLACEABLE_BYTES:] if data.startswith(_PLACEABLE) else data)
    except struct.error:
        pass
    return None


def _from_emf(data: bytes) -> Image.Image | None:
    drawn = [
        (kind, record)
        for kind, record in _emf_records(data)
        if kind not in _EMF_SETTINGS and kind != _EMF_COMMENT
    ]
    if [kind for kind, _ in drawn] != [_EMF_STRETCH_DIBITS]:
        return None
    [(_, record)] = drawn
    width, height, head, head_size, bits, bits_size = struct.unpack_from("<2i4I", record, 40)
    shown_width, shown_height = struct.unpack_from("<2i", record, 72)
    if min(shown_width, shown_height) <= 0:
        return None
    return _whole(record[head : head + head_size] + record[bits : bits + bits_size], width, height)


def _emf_records(data: bytes) -> Iterator[tuple[int, bytes]]:
    start = 0
    for _ in range(_MOST_RECORDS):
        if start >= len(data):
            return
        kind, size = struct.unpack_from("<2I", data, start)
        yield kind, data[start : start + size]
        start += size
    raise struct.error("too many records for a bitmap")


def _from_wmf(data: bytes) -> Image.Image | None:
    drawn = [(kind, record) for kind, record in _wmf_records(data) if kind not in _WMF_SETTINGS]
    if len(drawn) != 1 or drawn[0][0] not in _WMF_BITMAPS:
        return None
    [(kind, record)] = drawn
    sizes, bitmap = _WMF_BITMAPS[kind]
    height, width, _, _, shown_height, shown_width = struct.unpack_from("<6h", record, sizes)
    return _whole(record[bitmap:], width, height) if min(shown_width, shown_height) > 0 else None


def _wmf_records(data: bytes) -> Iterator[tuple[int, bytes]]:
    start = _WMF_HEAD_BYTES
    for _ in range(_MOST_RECORDS):
        words, kind = struct.unpack_from("<IH", data, start)
        if kind == 0:
            return
        yield kind, data[start : start + 2 * words]
        start += 2 * words
    raise struct.error("too many records for a bitmap")


def _whole(bitmap: bytes, width: int, height: int) -> Image.Image | None:
    image = Image.open(io.BytesIO(bitmap), formats=["DIB"])
    return image if image.size == (width, height) else None
