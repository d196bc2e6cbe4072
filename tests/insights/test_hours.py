from journey_insights.graph.store import SessionNode
from journey_insights.hours.tally import once_for_all_sections


def test_a_session_that_several_sections_have_counts_once_and_a_series_in_full():
    held = [
        ("Cases", "A", 2),
        ("Cases", "A", 2),
        ("cases", "B", 2),
        ("Valves", "A", None),
        ("Valves", "B", 1),
        ("Rhythm", "B", 0.5),
    ]
    sessions = [
        SessionNode(str(key), title, "course", "autumn", None, None, hours, section=section)
        for key, (title, section, hours) in enumerate(held)
    ]
    of_another_course = sessions[0]._replace(id="other", course="other", offering="spring")
    counting = once_for_all_sections([*sessions, of_another_course])
    assert [session.id for session in counting] == ["0", "1", "4", "5", "other"]
