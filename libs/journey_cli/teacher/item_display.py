"""An item, as it is shown in a terminal."""

from string import ascii_uppercase

from rich.console import Console
from rich.padding import Padding

from journey_cli.api import Json
from journey_contracts.appraisals import Scores
from journey_contracts.base import BUILTIN
from journey_contracts.items import Source
from journey_runtime.terminal import plain

_WIDEST = 100


def show_item(item: Json) -> None:
    console = Console()
    console.width = min(console.width, _WIDEST)

    def write(text: str, indent: int = 0, style: str = "") -> None:
        console.print(Padding.indent(plain(text, style), indent) if indent else plain(text, style))

    author = "the built-in drafter" if item["provider"] == BUILTIN else item["provider"]
    write(f"\n{item['status'].capitalize()} {item['style']} question, by {author}\n", style="dim")
    write(item["stem"] + "\n", style="bold")
    for letter, option in zip(ascii_uppercase, item["options"], strict=False):
        key = option["correct"]
        write(f"{letter}. {option['text']}{'  (key)' if key else ''}", 2, "green" if key else "")
        write(option["reason"], 5, "dim")
    for source in map(Source.model_validate, item["sources"]):
        write(f"\nSource: {source.cited_in(source.document_title)}")
        write(f'"{source.quote}"', 2)
    for path in item["provenance"]["paths"]:
        write(f"Path: {path}", style="dim")
    if scores := item["scores"] and Scores.model_validate(item["scores"]):
        write(f"\nCritic: {scores.in_words}")
    for finding in item["findings"]:
        rule = finding["rule"]
        write(f"{rule} {item['rules'][rule]}: {finding['message']}", style="yellow")
    for remark in item["provenance"]["notes"]:
        write(remark, style="yellow")
    for flag in item["flags"]:
        write(f"\nFlagged: {flag['reason']}", style="yellow")
    write("")
