"""The trap files against their right reading, and every real file as it is and saved otherwise."""

import tempfile
from pathlib import Path

from journey_files.documents.model import UnreadableDocument
from journey_ingest.parsing.reader import read_file
from tests.evaluation.figures import Figure, share
from tests.evaluation.traps import TRAPS
from tests.shared_data import shared_file

TRUE_REASONS = {"password-protected.pdf": "password", "scanned-no-text.pdf": "scan"}
WEST = "windows-1252"


def figures():
    paths = [p for p in sorted(shared_file("documents").glob("*/*")) if p.suffix != ".json"]
    read, refused = {}, {}
    for path in paths:
        try:
            read[path] = read_file(path, path.name)
        except UnreadableDocument as refusal:
            refused[path.name] = str(refusal)

    by_name = {f"{path.parent.name}/{path.name}": document for path, document in read.items()}
    yield from _all("Traps read rightly", {trap.title: trap.holds(by_name) for trap in TRAPS})
    true = {name: TRUE_REASONS.get(name, "\0") in reason for name, reason in refused.items()}
    yield from _all(
        "Real files read, or refused for a true reason", dict.fromkeys(read, True) | true
    )
    yield Figure("  refused", ", ".join(refused) or "none")
    same = {
        f"{path.name}, {way}": _reading(data, name) == document.chunks
        for path, document in read.items()
        for way, data, name in _saved_otherwise(path)
    }
    yield from _all("Files saved in another way that read the same", same)


def _all(title, results):
    yield share(title, sum(results.values()), len(results), 1)
    yield from (Figure(f"  {name}", "wrong") for name, right in results.items() if not right)


def _saved_otherwise(path):
    data = path.read_bytes()
    yield "named in capitals", data, path.name.upper()
    yield "with no suffix", data, path.stem
    if path.suffix == ".md":
        text = data.decode()
        for encoding in ("utf-8-sig", "utf-16"):
            yield encoding, text.encode(encoding), path.name
        if text == text.encode(WEST, "replace").decode(WEST):
            yield WEST, text.encode(WEST), path.name
        for way, ending in (("CRLF", "\r\n"), ("CR", "\r")):
            yield way, text.replace("\r\n", "\n").replace("\n", ending).encode(), path.name


def _reading(data, name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        path.write_bytes(data)
        return read_file(path, name).chunks
