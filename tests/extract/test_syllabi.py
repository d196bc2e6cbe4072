import pytest

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk, DocumentKind
from journey_extract.syllabi.reader import read_syllabus
from journey_ingest.chunks.stable_ids import ids_for_new_file
from journey_ingest.documents.kinds import kind_of
from journey_ingest.parsing.reader import read_file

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


def in_markdown(tmp_path, text):
    path = tmp_path / "notes.md"
    path.write_text(text, "utf-8")
    chunks = ids_for_new_file(derived_id("notes"), read_file(path, path.name).chunks)
    return read_syllabus(chunks, kind_of(chunks, path.name))


WORDINGS = [
    "An appreciation of the kidney's role in blood pressure",
    "Explain how urine is made from the plasma that is filtered",
    "undertake a clearance study in a healthy volunteer",
    "Introduction to dialysis",
    "Sodium is reabsorbed along the whole of the nephron",
    "Students will be capable of reading a urinalysis",
    "Participate in the care of a patient on dialysis",
    "Familiarity with the common diuretics",
    "We will see why the urine is acid",
    "Note the differences between the two limbs",
]


@pytest.mark.parametrize("first", range(len(WORDINGS)))
def test_bullets_under_learning_objectives_count_whatever_their_wording(tmp_path, first):
    bullets = WORDINGS[first:] + WORDINGS[:first]
    listed = "".join(f"- {bullet}\n" for bullet in bullets)
    handout = in_markdown(tmp_path, f"# Kidney\n\n## Learning objectives\n\n{listed}")
    deck = read(("Learning objectives", bullets), kind=DocumentKind.LECTURE)
    for found in (handout, deck):
        assert [aim.text.lower() for aim in found.objectives] == list(map(str.lower, bullets))


@pytest.mark.parametrize(
    "line",
    [
        "Participate actively in class discussions.",
        "Students are expected to attend all lectures.",
        "Class participation counts for 10%.",
        "These will be on the exam.",
    ],
)
@pytest.mark.parametrize("marker", ["", "• "])
def test_a_rule_of_the_course_is_no_objective(line, marker):
    for lines in ([*AIMS, line], [AIMS[0], line, *AIMS[1:]]):
        found = read(("Learning objectives", [marker + text for text in lines]))
        assert [aim.text for aim in found.objectives] == AIMS


def test_a_rule_among_the_bullets_does_not_end_the_list():
    aims = [AIMS[0], WORDINGS[0], WORDINGS[-3]]
    found = read(("Learning objectives", [aims[0], "These will be on the exam.", *aims[1:]]))
    assert [aim.text for aim in found.objectives] == aims


def test_sub_points_prose_and_the_next_slide_are_no_objectives(tmp_path):
    slides = ("Objectives", [AIMS[0], "Glomerulus", "Tubule", AIMS[1]]), ("", ["It is a filter."])
    assert [(aim.text, aim.points) for aim in read(*slides).objectives] == [
        (AIMS[0], ("Glomerulus", "Tubule")),
        (AIMS[1], ()),
    ]
    prose = "The kidney is a filter.\n\nBlood enters it. Urine leaves it."
    found = in_markdown(tmp_path, f"## Objectives\n\n- {AIMS[0]}\n\n{prose}\n")
    assert [aim.text for aim in found.objectives] == AIMS[:1]


TOPICS = ["Filtration", "Tubular transport", "Acid and base"]
ADMIN = "# Renal\n\n## Grading\n\nOne exam.\n\n## Office hours\n\nMondays.\n\n"


@pytest.mark.parametrize(
    "entry",
    [
        "## Lecture {number}: {topic}\n\nLearning objectives:\n\n- {aim}\n",
        "## Lecture: {topic}\n\nLearning objectives:\n\n- {aim}\n",
        "## {topic}\n\n### Learning objectives\n\n- {aim}\n",
        "## {number}. {topic}\n\nLearning objectives:\n\n- {aim}\n",
    ],
)
def test_lecture_headings_with_no_dates_are_sessions_with_their_objectives(tmp_path, entry):
    entries = [
        entry.format(number=number, topic=topic, aim=aim)
        for number, (topic, aim) in enumerate(zip(TOPICS, AIMS, strict=True), 1)
    ]
    found = in_markdown(tmp_path, "\n".join(["# Renal\n", *entries]))
    assert [session.title for session in found.sessions] == TOPICS
    assert [aim.session for aim in found.objectives] == [session.id for session in found.sessions]


@pytest.mark.parametrize("entry", ["### {}\n\nIn the main hall.\n", "- {}", "1. {}"])
def test_what_a_syllabus_lists_under_lectures_are_sessions(tmp_path, entry):
    found = in_markdown(tmp_path, ADMIN + "## Lectures\n\n" + "\n".join(map(entry.format, TOPICS)))
    assert [session.title for session in found.sessions] == TOPICS


def test_headings_that_sort_a_courses_objectives_are_no_sessions(tmp_path):
    groups = "".join(f"### {topic}\n\n- {AIMS[at]}\n\n" for at, topic in enumerate(TOPICS))
    found = in_markdown(tmp_path, f"{ADMIN}## Course objectives\n\n{groups}")
    assert (found.type, found.sessions, len(found.objectives)) == ("objective_lists", (), 3)


def test_a_handout_is_no_syllabus_for_its_letterhead_or_its_name():
    head = "PHYS 101\nInstructor: Sample teacher\nFall 2026\n"
    prose = "The nephron filters the plasma, and then takes back most of what it has filtered.\n"
    handout = [Chunk(id=derived_id(0), position=0, text=head + prose * 12, tokens=1)]
    assert kind_of(handout, "renal-syllabus.pdf") == "lecture"
    note = [Chunk(id=derived_id(0), position=0, text=head, tokens=1)]
    assert (kind_of(note, "syllabus.pdf"), kind_of(note, "a.pdf")) == ("syllabus", "lecture")
