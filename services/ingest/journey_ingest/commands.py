"""`journey ingest`. Each command imports late, so that `parse` starts quickly, with no stack."""

import json
import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal, NoReturn
from uuid import UUID

from cyclopts import App, Parameter

from journey_contracts.documents import DocumentKind
from journey_files.documents.model import UnreadableDocument
from journey_files.text.characters import tidy
from journey_ingest.documents.kinds import kind_of
from journey_ingest.parsing.model import MAX_FILE_BYTES, ParsedChunk, ParsedDocument
from journey_ingest.parsing.text.textbook_slices import SLUG_RULE, is_slug, slug_of
from journey_runtime.terminal import Switch

app = App(name="ingest", help="Read teaching files, or read stored ones again.")

_STANDARD_INPUT = Path("-")


@app.command
def parse(
    file: Annotated[Path, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    kind: Literal["lecture", "syllabus", "textbook", "clinical_guide"] | None = None,
    slug: str | None = None,
    as_json: Annotated[bool, Parameter(name="--json", negative="")] = False,
) -> None:
    """Show the chunks that a file is cut into.

    Parameters
    ----------
    file
        A PDF, PPTX, DOCX, HTML, Markdown or text file, a slice of a textbook as JSON, or - for
        standard input.
    kind
        By default a lecture or a syllabus, by its content.
        A textbook is cut into passages of 150 to 400 words, with no overlap.
    slug
        A textbook's name in the ids of its chunk graph. By default, the slice's or the file's.
    as_json
        Print the chunks and warnings as JSON.
    """
    if slug is not None and not is_slug(slug):
        _refuse("--slug", f"It must be {SLUG_RULE}.")
    document = _read(file, DocumentKind(kind or DocumentKind.LECTURE))
    if kind is None and document.kind is DocumentKind.LECTURE:
        document = document.model_copy(update={"kind": kind_of(document.chunks, file.name)})
    slug = slug or document.slug or slug_of(file.stem)
    text = _as_json(document, slug) if as_json else _as_listing(document)
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, errors="backslashreplace").decode(encoding), flush=True)
    except BrokenPipeError:
        # `head` has seen enough. Python flushes once more at exit, so that must go nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@app.command
def replay(
    *,
    course: str | None = None,
    document: UUID | None = None,
    every: Annotated[Switch, Parameter(name="--all")] = False,
    operator: Switch = False,
    institution: UUID | None = None,
    json: Switch = False,
) -> int:
    """Read stored originals again with the present parser. The services must be up.

    A document whose chunks differ gets its next version. Exits with 1 if one can't be read.

    Parameters
    ----------
    course
        Only this course, by its code or id.
    document
        Only this document.
    every
        Also the documents that the present parser has read.
    operator
        Every school, with the operator's secret. This is the default when nobody is signed in.
    institution
        Only this school, with the operator's secret.
    json
        Print JSON.
    """
    from journey_ingest.parser_replays import client

    scope = client.ReplayScope(course, document, every)
    replayed = client.replay(scope, operator, institution)
    client.summarise(replayed, scope, json)
    return 1 if any(turn["outcome"] == "failed" for turn in replayed) else 0


def _read(file: Path, kind: DocumentKind) -> ParsedDocument:
    from journey_ingest.parsing.reader import read_file

    name = "Standard input" if file == _STANDARD_INPUT else str(file)
    logging.disable(logging.CRITICAL)
    try:
        with _on_disk(file) as path, _bar() as show, warnings.catch_warnings(action="ignore"):
            return read_file(path, file.name, kind, on_progress=show)
    except UnreadableDocument as refusal:
        _refuse(name, str(refusal))
    except FileNotFoundError:
        _refuse(name, "No such file. Check the path.")
    except OSError as error:
        _refuse(name, f"The file can't be opened: {error.strerror}.")
    except MemoryError:
        _refuse(name, "Reading the file needs more memory than there is. Split it into parts.")
    except Exception as error:
        _refuse(name, f"The file crashed the parser ({type(error).__name__}). Export it again.")
    finally:
        logging.disable(logging.NOTSET)


@contextmanager
def _on_disk(file: Path) -> Iterator[Path]:
    """The readers move about in a file, which a pipe does not allow."""
    if file == _STANDARD_INPUT or file.is_fifo():
        source = sys.stdin.buffer if file == _STANDARD_INPUT else file.open("rb")
        with source, tempfile.NamedTemporaryFile() as copy:
            while copy.tell() <= MAX_FILE_BYTES and (block := source.read(1024**2)):
                copy.write(block)
            copy.flush()
            yield Path(copy.name)
    elif file.exists() and not file.is_file():
        raise UnreadableDocument("This is a folder or a device, not a file. Name one file.")
    else:
        yield file


@contextmanager
def _bar() -> Iterator[Callable[[int, int], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from journey_runtime.terminal import progress_bars

    with progress_bars() as bars:
        task = bars.add_task("Reading", total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)


def _refuse(name: str, cause: str) -> NoReturn:
    print(tidy(f"{name}: {cause}"), file=sys.stderr)
    raise SystemExit(2)


def _as_json(document: ParsedDocument, slug: str) -> str:
    printed: dict[str, object] = {"kind": document.kind}
    if document.kind is DocumentKind.TEXTBOOK:
        printed |= {"slug": slug, "slice_token_start": document.slice_token_start}
    always = {"heading", "slide" if document.format == "pptx" else "page"}
    chunks = [
        chunk.model_dump(include=always) | chunk.model_dump(exclude_defaults=True)
        for chunk in document.chunks
    ]
    return json.dumps(printed | {"chunks": chunks, "warnings": document.warnings}, indent=2)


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
        f"read from a picture by {chunk.transcribed_by}" if chunk.transcribed_by else "",
    ]
    label = f"[{number}] " + ", ".join(filter(None, facts))
    return "\n    ".join([label, *chunk.text.split("\n")])
