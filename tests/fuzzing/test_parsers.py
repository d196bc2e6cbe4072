from tests.fuzzing.running import fuzz
from tests.fuzzing.targets import targets


def test_a_damaged_file_is_read_or_refused_and_never_crashes_its_parser(tmp_path):
    found = {name: fuzz(name, *target, range(25)) for name, target in targets(tmp_path).items()}
    assert {name: crashes for name, (crashes, _, _) in found.items() if crashes} == {}
    assert 0 < sum(refused for _, refused, _ in found.values()) < 20 * len(found)
