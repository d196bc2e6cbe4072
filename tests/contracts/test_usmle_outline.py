import re

from journey_contracts.usmle import OUTLINE, Axis, system_of


def test_a_topic_that_holds_only_disorders_is_not_titled_as_an_organ_or_an_adjective():
    of_organs = {"END", "GI", "NRV", "RSP", "MSK"}
    illness = re.compile(
        "disorder|disease|dysfunction|neoplasm|syndrome|adverse|trauma and|symptom", re.IGNORECASE
    )
    topics = OUTLINE[Axis.TOPIC]
    titles = [title for code, title in topics.items() if system_of(code) in of_organs]
    assert topics["END.HYPOTHAL"] == "Hypothalamic disorders"
    assert [title for title in titles if not illness.search(title)] == []
