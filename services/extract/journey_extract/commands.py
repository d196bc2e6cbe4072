"""`journey extract`: what needs no running stack. What is slow to import waits for its command."""

import os
from typing import Annotated

import cyclopts

from journey_extract.chunk_graph.command import chunk_graph
from journey_runtime.terminal import AsJson

app = cyclopts.App(name="extract", help="Find what a parsed file teaches, with no stack running.")
app.command(chunk_graph)


@app.command
def preview(
    parsed: Annotated[str, cyclopts.Parameter(allow_leading_hyphen=True)],
    /,
    *,
    json: AsJson = False,
) -> None:
    """Show the concepts, objectives and class sessions that a file would give.

    With JOURNEY_ANTHROPIC_API_KEY set, Claude reads it.

    Parameters
    ----------
    parsed
        What `journey ingest parse FILE --json` printed: a file, or - for standard input.
    """
    from journey_extract.preview import print_preview

    print_preview(parsed, json, os.environ)
