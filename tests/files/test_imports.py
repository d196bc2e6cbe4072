"""What every import shares, without a store."""

from uuid import uuid4

import pytest

from journey_cli.samples import sample_table
from journey_files.imports.changes import Changes
from journey_files.imports.consent import Consent, preview_of
from journey_files.imports.file_kinds import refuse_another_kind, refuse_unread_kind
from journey_runtime import Problem

HEADERS = {
    "courses": [
        "Code,Title,Year,Block,Term",
        "Course number,Course name",
        "Course,Title,Description",
    ],
    "ilos": ["Course,Code,Text,LCME", "Course,ILO,Description", "ILO ID,Learning outcome,EPA"],
    "objectives": [
        "Course,Session,Week,Date,Objective,ILOs",
        "Course,Objective,ILOs",
        "Lecture,Code,Objective,LCME,Maps to",
    ],
    "roster": ["Name,Email,Role,Courses", "E-mail,Name,Role,Course code,Course title,Term,Program"],
    "results": ["Student,Item,Option", "Email,Name,Q1,Q2", "SIS ID,Question,Score"],
    "framework": ["Code,Title,Parent"],
    "items": ["id,stem,A,B,C,answer"],
}
BARE = {
    "courses": ["Code,Title"],
    "ilos": ["Text", "Code,Objective", "Course,ILO,Objective", "Course code,Course title,Outcome"],
    "objectives": ["Objective", "Course,Objective,ILO", "Course,Objective,Outcome"],
    "roster": ["Email", "Name,Email,Title,Program,Track", "Name,Email,Course,Description"],
    "results": ["Student,Q-1,HEART-7", "Name,Email,Total,a1,a2"],
    "framework": ["Code,Title", "Number,Outcome"],
}


@pytest.mark.parametrize("tab", HEADERS)
def test_a_file_of_another_kind_is_recognised_on_every_tab(tab):
    for header in (*HEADERS[tab], *BARE.get(tab, ())):
        refuse_another_kind(tab, header.split(","))
    taken = []
    for header in (header for kind in HEADERS.keys() - {tab} for header in HEADERS[kind]):
        try:
            refuse_another_kind(tab, header.upper().split(","))
        except Problem:
            continue
        taken.append(header)
    assert taken == []


def test_a_file_that_lacks_the_columns_is_named_for_what_it_is():
    with pytest.raises(Problem, match='looks like a roster, as it has the columns "Email", "Role"'):
        refuse_unread_kind("ilos", b"Our class\n\n" + sample_table("roster").read_bytes())


def changed_names(*names, doubtful=()):
    changes = Changes()
    for row, name in enumerate(names, 2):
        changes.record(
            *("people", "Old" if row in doubtful else None, name, lambda name: {"Name": name}),
            key=row if row in doubtful else uuid4(),
            label=name,
            row=row,
            to_confirm="Another person." if row in doubtful else None,
        )
    return changes


def preview(changes, apply=False, shown=None, confirm=None, offset=0, file="a"):
    return preview_of(changes, Consent(apply, shown, confirm, offset, 2), file)


def test_every_change_can_be_reached_and_the_first_page_has_all_to_confirm():
    changes = changed_names(*"ABCDEF", doubtful=(4, 6, 7))
    pages = [preview(changes, offset=offset).changes for offset in (0, 3, 5)]
    assert ["".join(change.label for change in page) for page in pages] == ["CEF", "AB", "D"]


def test_a_confirmation_is_for_the_very_changes_that_were_shown():
    shown = preview(changed_names("A", "B", doubtful=[2]))
    preview(changed_names("A", "B", doubtful=[2]), True, shown.fingerprint, shown.confirmation)
    for changes, options in [
        (changed_names("A", "B", doubtful=[2]), {"confirm": "true"}),
        (changed_names("A", "B", doubtful=[2, 3]), {"confirm": shown.confirmation}),
        (changed_names("Z", "B", doubtful=[2]), {"confirm": shown.confirmation}),
        (changed_names("A", "B", doubtful=[2]), {"confirm": shown.confirmation, "file": "b"}),
    ]:
        with pytest.raises(Problem, match="must be confirmed first"):
            preview(changes, True, **options)
