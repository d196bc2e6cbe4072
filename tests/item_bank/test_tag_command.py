import json

from journey_item_bank.commands import tag_items
from tests.harness.questions import QUESTIONS


def test_a_files_questions_are_tagged_with_no_stack_even_without_a_key(tmp_path, capsys):
    file = tmp_path / "items.csv"
    file.write_text(QUESTIONS + "Q-4,Which enzyme limits glycolysis?,PFK,Enolase,,,,,,,\n")

    tag_items(file, json=True)

    items = {item["id"]: item for item in json.loads(capsys.readouterr().out)["items"]}
    assert items["Q-1"] == {"id": "Q-1", "system": "CV", "discipline": "PHAR", "bloom": 1}
    assert (items["Q-4"]["system"], items["Q-4"]["discipline"]) == ("MUL", "BIOC")
