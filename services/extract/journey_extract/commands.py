"""`journey extract`: what needs no running stack. What is slow to import waits for its command."""

import os
from pathlib import Path
from typing import Annotated

import cyclopts
from cyclopts import Parameter

from journey_runtime.terminal import AsJson

ParsedInput = Annotated[str, Parameter(allow_leading_hyphen=True)]

app = cyclopts.App(name="extract", help="Find what a parsed file teaches, with no stack running.")


@app.command
def preview(parsed: ParsedInput, /, *, json: AsJson = False) -> None:
    """Show the concepts, objectives and class sessions that a file would give.

    With JOURNEY_ANTHROPIC_API_KEY set, Claude reads it.

    Parameters
    ----------
    parsed
        What `journey ingest parse FILE --json` printed: a file, or - for standard input.
    """
    from journey_extract.cli.preview import print_preview

    print_preview(parsed, json, os.environ)


@app.command
def chunk_graph(
    parsed: ParsedInput,
    /,
    *,
    dictionary: Path | None = None,
    save_dictionary: Path | None = None,
    earlier: Annotated[list[Path] | None, Parameter(negative="")] = None,
    json: Annotated[AsJson, Parameter(show=False)] = True,
) -> None:
    """Print a textbook's chunk graph as JSON: passages, exercises, concepts and their edges.

    With JOURNEY_ANTHROPIC_API_KEY set, Claude judges the difficulties and the edges.

    Parameters
    ----------
    parsed
        What `journey ingest parse FILE --kind textbook --json` printed: a file, or - for
        standard input.
    dictionary
        The concepts to look for. Without one, they are found in the text.
    save_dictionary
        Write the dictionary that was used to this file.
    earlier
        This command's output for an earlier slice, which edges may then reach. Repeat it for more.
    """
    from journey_extract.cli.chunk_graph import print_graph

    print_graph(parsed, dictionary, save_dictionary, earlier or (), os.environ)
