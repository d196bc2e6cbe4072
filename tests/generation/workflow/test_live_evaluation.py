from tests.evaluation.live import figures


def test_it_reports_time_cost_and_the_share_that_passes(school, claude):
    claude.alter("critique", {"clinical_accuracy": 0.5})
    time, _, cost, first, later = figures(school, 2)
    assert time.measured.endswith(" s")
    assert 0.01 < float(cost.measured.lstrip("$")) < 1
    assert (first.measured, first.met) == ("50.0% (1 of 2)", False)
    assert later.measured == "100.0% (2 of 2)"
