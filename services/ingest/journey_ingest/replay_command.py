"""`journey ingest replay`. It imports late, so that `journey ingest parse` starts quickly."""

from typing import Annotated
from uuid import UUID

from cyclopts import Parameter

Switch = Annotated[bool, Parameter(negative="", show_default=False)]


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
    from journey_ingest.replays import client

    wanted = client.Wanted(course, document, every)
    replayed = client.replay(wanted, operator, institution)
    client.summarise(replayed, wanted, json)
    return 1 if any(each["outcome"] == "failed" for each in replayed) else 0
