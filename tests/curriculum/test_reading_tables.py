"""What the rows of a table do to a plan. tests/files covers how a file becomes rows."""

import pytest

from journey_curriculum.imports import editions, ilos, objectives
from journey_curriculum.imports import sessions as map_sessions
from journey_curriculum.sessions.instructors import Directory
from journey_files.spreadsheets.date_cells import dates_in
from journey_files.spreadsheets.tables import read_table
from tests.curriculum.plans import ADMIN, empty_plan, signed


@pytest.fixture
def plan():
    return empty_plan("Explain the heart, and its valves.", "Explain the kidney.")


def take_map(plan, text, verify=False):
    table, by = read_table(text.encode(), objectives.LAYOUT), signed(ADMIN)
    dates = dates_in(table, [map_sessions.DATE], None)
    sessions = map_sessions.read_sessions(plan, table.rows, dates, by)
    objectives.read_objectives(plan, list(zip(table.rows, sessions, strict=True)), by, verify)
    return [(fault.row, fault.column) for fault in table.faults]


def take_ilos(plan, text):
    table = read_table(text.encode(), ilos.LAYOUT)
    ilos.read_ilos(plan, table.rows, signed(ADMIN))
    return [(fault.row, fault.column) for fault in table.faults]


def rows(plan):
    return [row[2:10] for row in objectives.objective_rows(plan, Directory(plan.course.id))]


@pytest.mark.parametrize(
    "cell",
    [
        "ILO-1; ILO-2",
        '"ilo 1, ilo 2"',
        "ILO01|ILO02",
        '"1, 2"',
        '"1,2"',
        "ILO-1 ILO-2",
        '"Explain the heart, and its valves.; ILO-2"',
    ],
)
def test_ilos_may_be_listed_as_people_list_them(plan, cell):
    assert take_map(plan, f"Objective,ILOs\nName the chambers.,{cell}", verify=True) == []
    assert rows(plan)[0][-2:] == ("ILO-1; ILO-2", "")


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<p>Explain CO<sub>2</sub> &amp; pH.&nbsp;</p>", "Explain CO₂ & pH."),
        ("<ol><li>Define &lt;1.5 x 10<sup>9</sup>/L</li></ol>", "Define <1.5 x 10⁹/L"),
        ("<P>Treat K <LLN, <s>not </s>Na >145", "Treat K <LLN, Na >145"),
        ("<p>List:</p><ol type=a><li>signs<li>tests</ol>", "List:\na. signs\nb. tests"),
        ("Describe Sj&ouml;gren&#39;s syndrome", "Describe Sjögren's syndrome"),
        ("&lt;p&gt;Explain H&amp;amp;E&lt;/p&gt;", "Explain H&E"),
        (f"<p style='{'color:black;' * 400}'>Explain pH</p>", "Explain pH"),
        *((plain, plain) for plain in ("Treat Na <135 and K >5", "Show a<b and c>d in R&D; Q&A")),
    ],
    ids=range(9),
)
def test_an_objective_or_ilo_that_a_platform_saved_as_html_is_its_text(plan, cell, text):
    assert take_map(plan, f'Session,Objective\n<b>Blood</b>,"{cell}"') == []
    assert take_ilos(plan, f'Code,Text\nILO-9,"{cell}"') == []
    assert [slo.text for slo in plan.slos.values()] == [text]
    assert [session.title for session in plan.sessions.values()] == ["Blood"]
    assert text in [ilo.text for ilo in plan.ilos.values()]


def test_a_picture_in_an_objective_is_named_by_its_row():
    table = read_table(b"Objective\n<p>Read this <img src=ecg.png></p>", objectives.LAYOUT)
    assert [(remark.row, remark.message) for remark in table.remarks] == [
        (2, "A picture was left out.")
    ]


def test_an_objective_stored_with_its_tags_is_mended_by_its_file_and_not_doubled(plan):
    cell = "<p>Explain CO<sub>2</sub> transport.</p>"
    take_map(plan, "Session,Objective,ILOs\nBlood,Explain CO₂ transport.,ILO-1", verify=True)
    [before] = plan.slos.values()
    plan.put(before.model_copy(update={"text": cell}))
    take_map(plan, f"Session,Objective\nBlood,{cell}")
    [after] = plan.slos.values()
    assert (after.id, after.text, after.fulfills) == (before.id, before.text, before.fulfills)


def test_an_empty_session_cell_goes_on_from_above_and_namesakes_stay_apart(plan):
    table = """\
Session,Week,Objective
Lab,,Dissect the heart.
,,Label the valves.
Lab,Week 1,Weigh the heart.
Lab,2,Dissect the kidney.
"""
    for _ in range(2):
        assert take_map(plan, table) == []
        assert [row[:2] for row in rows(plan)] == [("Lab", 1)] * 3 + [("Lab", 2)]
        assert (len(plan.sessions), len(plan.slos)) == (2, 4)


def test_a_second_import_follows_renumbering_rewording_and_a_new_date(plan):
    header = "Session,Date,Code,Objective,ILOs\n"
    first = "A,2027-01-04,1,Name the chambers.,1\nA,,2,Name the vessels.,1\nA,,4,Name the nerves.,2"
    take_map(plan, header + first, verify=True)
    ids = set(plan.slos)
    second = "A,2027-01-05,1,Draw it.,\nA,,2,Name the chambers.,\nA,,3,Name the vessels.,\n"
    assert take_map(plan, header + second + "A,,4,Trace the nerves.,") == []
    assert (len(plan.sessions), len(plan.slos), ids <= set(plan.slos)) == (1, 4, True)
    assert [(row[4], *row[-2:]) for row in rows(plan)] == [
        ("Draw it.", "", ""),
        ("Name the chambers.", "ILO-1", ""),
        ("Name the vessels.", "ILO-1", ""),
        ("Trace the nerves.", "", "ILO-2"),
    ]


def test_every_fault_is_named_by_row_and_column(plan):
    table = """\
Session,Wk,Date,SLO,Bloom,Maps to
A,soon,03/04/2027,Name it.,Apply,ILO-9
B,2,,,,ILO-1
C,3,,List it.,hard,
"""
    assert sorted(take_map(plan, table)) == [
        (2, "Date"),
        (2, "Maps to"),
        (2, "Wk"),
        (3, "SLO"),
        (4, "Bloom"),
    ]


def test_a_frameworks_entries_may_be_named_as_people_name_them(plan):
    table = "ILO,Description,LCME,EPA,ACGME\n"
    table += 'ilo 2,,"7,1; Element 7.2",EPA 1/EPA 2,Medical Knowledge\n'
    assert take_ilos(plan, table + "ILO-2,,7.7 Medical Ethics,3,mk2") == []
    assert list(ilos.ilo_rows(plan))[1][1:6] == (
        *("ILO-2", "Explain the kidney.", "MK"),
        *("EPA1; EPA2; EPA3", "7.1; 7.2; 7.7"),
    )
    assert take_ilos(plan, "Code,Text,LCME\nA,One.,7.99\nA,Two.,") == [(2, "LCME"), (3, "Text")]


def test_ilos_without_codes_get_some_and_are_not_doubled(plan):
    for _ in range(2):
        assert take_ilos(plan, "Outcome\nExplain the lung.\nexplain the kidney") == []
        assert [ilo.code for ilo in plan.ordered_ilos] == ["ILO-1", "ILO-2", "ILO-3"]


def test_an_editions_groups_follow_from_its_codes():
    table = read_table(b"Code,Title\n7,Content\n7.1,Science\n7.10,Food\n", editions.LAYOUT)
    entries = editions.read_entries(table, "lcme")
    assert [(each.label, each.parent) for each in entries] == [
        ("LCME_Standard", None),
        ("LCME_Element", "7"),
        ("LCME_Element", "7"),
    ]


def test_a_renamed_session_or_a_table_without_sessions_doubles_nothing(plan):
    table = "Session,Week,Objective\nValves,1,Name the valves.\n,,Hear the valves."
    take_map(plan, table)
    take_map(plan, table.replace("Valves,1", "Heart valves,1"))
    take_map(plan, "Objective,ILO\nName the valves.,1")
    assert [(row[0], row[-1]) for row in rows(plan)] == [
        ("Heart valves", ""),
        ("Heart valves", "ILO-1"),
    ]
    take_map(plan, table.replace("Valves,1", "Review,9"))
    assert (len(plan.sessions), len(plan.slos)) == (2, 4)


def test_a_comma_between_digits_is_refused_only_where_it_could_mean_two_things(plan):
    take_ilos(plan, "Code,Text\n1.2,Explain the lung.")
    assert take_map(plan, 'Objective,ILOs\nOne.,"1, 2"') == []
    assert rows(plan)[0][-1] == "ILO-1; ILO-2"
    assert take_map(plan, 'Objective,ILOs\nTwo.,"1,2"') == [(2, "ILOs")]
