"""`journey extract chunk-graph`. What is slow to import waits until the command runs."""

import os
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from journey_runtime.terminal import AsJson


def chunk_graph(
    parsed: Annotated[str, Parameter(allow_leading_hyphen=True)],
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
    from journey_extract.chunk_graph.offline import print_graph

    print_graph(parsed, dictionary, save_dictionary, earlier or (), os.environ)
