"""Damages a file in small ways. A package's parts are damaged inside it, so that it still opens."""

import re

from tests.ingest.parsing.files import unzipped, zipped

_AWKWARD = (
    *(b"", b"\x00", b"\xff", b"\xed\xa0\x80", b"\r", b"\n\n", b"\t", b" " * 3000, "٣²ß".encode()),
    *(b"-1", b"0", b"1e999", b"nan", b"9" * 5000, b"4294967296", b"0.5", b"null", b"[]", b"{}"),
    *(b'"', b",", b";", b"|", b"<", b">", b"&#0;", b"{", b"}", b"[" * 3000, b"\\", b"%", b"../"),
    *(b"<div>" * 2000, b"> " * 2000, b"*a " * 2000, b"31/02/2027", b"0000-00-00", b"\\ud800"),
)
_PIECES = re.compile(rb"<(\w[\w:]*)\b[^<>]*>[^<>]*</\1>|<[^<>]*/>"), re.compile(rb"(?m)^.*\n")
_VALUES = re.compile(rb'(?<==")[^"<>]*(?=")|(?<=>)[^<>]+(?=<)'), re.compile(rb"\d+|\w+")
# Nothing of ours reads these.
_UNREAD = re.compile(
    "theme|slideLayout|Master|docProps|thumbnail|printer|[Ss]ettings|fontTable|Props|Effects"
)
_NOT_IN_XML = re.compile(rb'[<&"\x00\xff\xed]')
_MAIN = re.compile(r"(document|slide\d+|sheet\d+|item[^/]*)\.xml$")


def mutated(data, chance):
    if not data.startswith(b"PK") or chance.random() < 0.1:
        for _ in range(chance.choice((1, 1, 2, 4))):
            data = _changed(data, chance)
        return data
    parts = unzipped(data)
    read = [each for each in parts if not _UNREAD.search(each)]
    (name,) = chance.choices(read, [10 if _MAIN.search(each) else 1 for each in read])
    if chance.random() < 0.05:
        del parts[name]
    else:
        parts[name] = mutated(parts[name], chance)
    return zipped(parts)


def _changed(data, chance):
    at = chance.randrange(len(data) + 1)
    # Most changes to XML leave it well formed, or they would never get past lxml.
    is_gentle = data.startswith(b"<?xml") and chance.random() < 0.8
    pattern = chance.choice([_PIECES[0], _VALUES[0]] if is_gentle else [*_PIECES, *_VALUES, None])
    awkward = chance.choice([it for it in _AWKWARD if not (is_gentle and _NOT_IN_XML.search(it))])
    found = list(pattern.finditer(data)) if pattern else []
    if not found:
        return chance.choice([data[:at], data[:at] + awkward + data[at + 1 :]])
    (start, end), other = chance.choice(found).span(), chance.choice(found)[0]
    if pattern in _PIECES:
        return data[:start] + chance.choice([b"", other, data[start:end] * 2]) + data[end:]
    return data[:start] + chance.choice([other, awkward]) + data[end:]
