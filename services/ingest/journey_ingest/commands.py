"""`journey ingest`: what needs no running stack."""

import json
import logging
import os
import sys
import warnings
from pathlib import Path
from typing import Annotated, NoReturn

import cyclopts

from journey_ingest.parsing.characters import tidy
from journey_ingest.parsing.parsed import ParsedChunk, ParsedDocument, Unreadable

app = cyclopts.App(name="ingest", help="Read teaching files, with no stack running.")


@app.command
def parse(
    file: Path,
    /,
    *,
    as_json: Annotated[bool, cyclopts.Parameter(name="--json", negative="")] = False,
) -> None:
    """Show the chunks that a file is cut into.

    Parameters
    ----------
    file
        A PDF, PPTX, DOCX, Markdown or text file.
    as_json
        Print the chunks and warnings as JSON.
    """
    document = _read(file)
    text = _as_json(document) if as_json else _as_listing(document)
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, errors="backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:
        # `head` has seen enough. Python flushes once more at exit, so that must go nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _read(file: Path) -> ParsedDocument:
    from journey_ingest.parsing.reader import read_file

    logging.disable(logging.CRITICAL)
    try:
        if file.exists() and not file.is_file():
            _refuse(file, "This is a folder or a device, not a file. Name one file.")
        with warnings.catch_warnings(action="ignore"):
            return read_file(file, file.name)
    except Unreadable as refusal:
        _refuse(file, str(refusal))
    except FileNotFoundError:
        _refuse(file, "No such file. Check the path.")
    except OSError as error:
        _refuse(file, f"The file can't be opened: {error.strerror}.")
    except MemoryError:
        _refuse(file, "Reading the file needs more memory than there is. Split it into parts.")
    except Exception as error:
        _refuse(file, f"The file crashed the parser ({type(error).__name__}). Export it again.")
    finally:
        logging.disable(logging.NOTSET)


def _refuse(file: Path, cause: str) -> NoReturn:
    print(tidy(f"{file}: {cause}"), file=sys.stderr)
    raise SystemExit(2)


def _as_json(document: ParsedDocument) -> str:
    unused = "page" if document.format == "pptx" else "slide"
    chunks = [chunk.model_dump(exclude={unused}) for chunk in document.chunks]
    return json.dumps({"chunks": chunks, "warnings": document.warnings}, indent=2)


def _as_listing(document: ParsedDocument) -> str:
    """Printed as it is, not through rich. Chunks hold no control characters to escape."""
    entries = [_entry(number, chunk) for number, chunk in enumerate(document.chunks, start=1)]
    count = len(document.chunks)
    tokens = sum(chunk.tokens for chunk in document.chunks)
    summary = [
        f"{count} {'chunk' if count == 1 else 'chunks'}, {tokens:,} tokens ({document.format})",
        *(f"Warning: {warning}" for warning in document.warnings),
    ]
    return "\n\n".join([*entries, "\n".join(summary)])


def _entry(number: int, chunk: ParsedChunk) -> str:
    facts = [
        f"slide {chunk.slide}" if chunk.slide else "",
        f"page {chunk.page}" if chunk.page else "",
        chunk.heading,
        f"{chunk.tokens} tokens",
    ]
    label = f"[{number}] " + ", ".join(filter(None, facts))
    return "\n    ".join([label, *chunk.text.split("\n")])
