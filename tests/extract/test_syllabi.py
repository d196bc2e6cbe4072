import pytest

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk, DocumentKind
from journey_extract.syllabi.reader import read_syllabus

AIMS = ["List the parts of a nephron.", "Explain how urine is made.", "Design a clearance study."]


def read(*sections, kind=DocumentKind.SYLLABUS):
    chunks = [
        Chunk(
            id=derived_id(at),
            position=at,
            heading=heading,
            text="\n".join(lines),
            slide=at + 1,
            tokens=1,
        )
        for at, (heading, lines) in enumerate(sections)
    ]
    return read_syllabus(chunks, kind)


def schedule(*dates):
    rows = [f"{date} | Topic number {number}" for number, date in enumerate(dates)]
    return read(("Schedule", ["Date | Topic", *rows]))


def test_a_lectures_objective_slide_counts_and_its_other_commands_do_not():
    found = read(("Objectives", AIMS), ("Homework", ["Read chapter 4."]), kind=DocumentKind.LECTURE)
    assert [(each.text, each.bloom) for each in found.objectives] == list(
        zip(AIMS, (1, 2, 6), strict=True)
    )
    assert {each.place.slide for each in found.objectives} == {1}
    assert found.type is None


def test_objectives_belong_to_the_session_that_they_stand_under():
    found = read(
        ("Week 1: Filtration", ["Objectives:", AIMS[0]]),
        ("Week 2: Transport", ["Objectives:", *AIMS[1:]]),
    )
    weeks = {session.id: session.week for session in found.sessions}
    assert [weeks[each.session] for each in found.objectives] == [1, 2, 2]


@pytest.mark.parametrize(
    ("sections", "wanted"),
    [
        ([("Objectives", AIMS)], "objective_lists"),
        ([("Objectives", [f"{aim} (MK{n})" for n, aim in enumerate(AIMS, 1)])], "acgme_coded"),
        ([("Schedule", [f"Week {n}: The kidney, part {n}" for n in (1, 2, 3)])], "course_overview"),
        ([("Objectives", AIMS), ("Schedule", [f"Week {n}: Part {n}" for n in (1, 2, 3)])], "mixed"),
        (
            [("Notes", ["Patients: symptoms, diagnosis, treatment, prognosis."] * 8)],
            "dense_clinical",
        ),
        ([("Sample course", ["Room 4, on Mondays."])], "minimal"),
    ],
)
def test_the_type_is_told_from_what_it_holds(sections, wanted):
    assert read(*sections).type == wanted


@pytest.mark.parametrize(
    "dates",
    [("03/09/2026", "17/09/2026"), ("9/3/2026", "9/17/2026"), ("Sept. 3rd, 2026", "17 SEP 2026")],
)
def test_dates_are_read_however_they_are_written(dates):
    assert [str(each.date) for each in schedule(*dates).sessions] == ["2026-09-03", "2026-09-17"]


def test_a_date_that_could_be_either_is_not_guessed():
    (session,) = schedule("03/04/2026").sessions
    assert (session.date, session.date_as_written) == (None, "03/04/2026")
    assert session.date_doubt
