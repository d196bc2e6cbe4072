"""An import does only what its sender has agreed to."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Form

from journey_contracts.base import Name
from journey_contracts.formatting import counted
from journey_files.imports.changes import Changes, fingerprint_of
from journey_files.imports.schemas import Preview
from journey_runtime import Problem
from journey_runtime.failures.problems import Fault

MOST_LISTED = 200
_LARGEST_PAGE = 10_000


@dataclass(frozen=True)
class Consent:
    """What the sender agrees to, and which of the changes they want to see."""

    apply: bool
    shown: str | None
    confirm: str | None
    offset: int
    limit: int


async def _consent(
    apply: Annotated[bool, Form(description="Without it, this is a dry run.")] = False,
    shown: Annotated[Name | None, Form(description="The dry run's `fingerprint`.")] = None,
    confirm: Annotated[Name | None, Form(description="The dry run's `confirmation`.")] = None,
    offset: Annotated[int, Form(ge=0, description="How many of the changes to skip.")] = 0,
    limit: Annotated[
        int, Form(ge=1, le=_LARGEST_PAGE, description="How many of the changes to list.")
    ] = MOST_LISTED,
) -> Consent:
    return Consent(apply, shown, confirm, offset, limit)


ConsentForm = Annotated[Consent, Depends(_consent)]


def preview_of(changes: Changes, consent: Consent, request: object) -> Preview:
    """Refuses to apply anything but what was agreed to. `request` is the file and its options."""
    listed = changes.in_order()
    doubtful = [change for change in listed if change.shown.to_confirm]
    cautions = tuple(dict.fromkeys(changes.cautions)) if listed else ()
    # A caution is about all that the import does.
    confirmed = listed if cautions else doubtful
    end = max(consent.offset + consent.limit, len(doubtful))
    preview = Preview(
        changes=tuple(change.shown for change in listed[consent.offset : end]),
        offset=consent.offset,
        total_changes=len(listed),
        matches=() if consent.apply else tuple(changes.matches),
        fingerprint=fingerprint_of([request, changes.matches], listed),
        cautions=cautions,
        confirmation=fingerprint_of([cautions, request], confirmed) if confirmed else None,
    )
    if not consent.apply:
        return preview
    if consent.shown not in (None, preview.fingerprint):
        detail = (
            "Nothing was imported. Something has changed since the file was checked, so it would "
            "now do other things than were shown. Check the file again."
        )
        raise Problem(409, "import-outdated", detail)
    if confirmed and consent.confirm != preview.confirmation:
        faults = [Fault(row=0, column=None, message=caution) for caution in cautions]
        faults += [
            Fault(row=shown.row, column=None, message=f"{shown.label}: {shown.to_confirm}")
            for shown in (change.shown for change in doubtful)
        ]
        detail = (
            f"Nothing was imported. {counted(len(faults), 'point')} must be confirmed first. "
            "Read what the dry run shows, and confirm it only if it is what you mean."
        )
        raise Problem(409, "confirmation-needed", detail, faults=faults[:MOST_LISTED])
    return preview
