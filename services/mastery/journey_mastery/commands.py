"""`journey mastery`: testing the models on a file, and importing an exam's results."""

from collections.abc import Callable
from datetime import date as Day
from functools import partial
from pathlib import Path
from typing import TypeVar

import cyclopts
import numpy

from journey_cli import progress
from journey_cli.curriculum_office.commands import send_table
from journey_cli.curriculum_office.import_history import Confirm
from journey_cli.errors import BadInput, CommandFailed
from journey_cli.sign_in import course_id, signed_in
from journey_files.spreadsheets.csv_export import csv_rows
from journey_files.spreadsheets.date_cells import DateOrder
from journey_files.spreadsheets.grids import UnreadableTable
from journey_files.spreadsheets.workbooks.reader import OLD_OFFICE
from journey_files.text.decoding import decode
from journey_files.zip_archive import ZIP
from journey_mastery.item_analysis.figures import NOT_ENOUGH, analyse_items
from journey_mastery.item_analysis.schemas import ItemFigures
from journey_mastery.knowledge_tracing.tracer import ModelName
from journey_mastery.numerics import auc, calibration_error, log_loss
from journey_mastery.result_files import answer_histories
from journey_mastery.result_files.response_matrix import Blank, read_key, read_responses
from journey_mastery.result_imports.schemas import EarlierResults, NumberedColumns
from journey_runtime.terminal import AsJson, Switch, note, print_json, print_table, show

T = TypeVar("T")

app = cyclopts.App(name="mastery", help="Evaluate the models, calibrate items, or import results.")


@app.command
def evaluate(
    train: Path,
    test: Path,
    /,
    *,
    model: ModelName = ModelName.FILTER,
    predictions: Path | None = None,
    date_order: DateOrder | None = None,
    json: AsJson = False,
) -> None:
    """Fit a model on one file of answers, and predict another's. It needs no stack.

    Parameters
    ----------
    train
        With the columns student, item, concept, correct and, if there is one, time.
    predictions
        Where to write each test row with `p`, predicted before its answer is seen.
    """
    progress.require_files([train, test])
    if predictions and predictions.exists() and any(map(predictions.samefile, (train, test))):
        raise BadInput("The predictions would replace an input.")
    earlier = _read(train, partial(_history, order=date_order))
    later = _read(test, partial(_history, order=date_order))
    note(f"Fitting {model} on {len(earlier.answers):,} answers")
    chances = numpy.array(answer_histories.predict(earlier, later, model))
    if predictions:
        _write(predictions, later, chances.tolist())
    correct = numpy.array([answer.correct for answer in later.answers])
    area = auc(chances, correct)
    error = calibration_error(chances, correct)
    loss = log_loss(chances, correct)
    if json:
        figures = {"auc": area, "calibration_error": error, "log_loss": loss}
        print_json({"model": model, "answers": len(correct), **figures})
        return
    show(f"AUC: {'none, as all answers are alike' if area is None else f'{area:.4f}'}")
    show(f"Calibration error: {error:.4f}\nLog loss: {loss:.4f}\nAnswers: {len(correct):,}")


def _history(data: bytes, order: DateOrder | None) -> answer_histories.AnswerHistory:
    history = answer_histories.read_history(data, order)
    if faults := history.table.faults:
        first = min(faults, key=lambda fault: fault.row)
        where = ", ".join(filter(None, (f"Row {first.row}", first.column)))
        more = f" Faults in all: {len(faults):,}." if len(faults) > 1 else ""
        raise UnreadableTable(f"{where}: {first.message}{more}")
    return history


def _write(output: Path, history: answer_histories.AnswerHistory, chances: list[float]) -> None:
    table = history.table
    columns = [column for column, heading in table.headings.items() if heading.lower() != "p"]
    rows = (
        [*(row[column] for column in columns), f"{p:.6f}"]
        for row, p in zip(table.rows, chances, strict=True)
    )
    header = [*(table.headings[column] for column in columns), "p"]
    try:
        output.write_bytes(csv_rows([header, *rows]))
    except OSError as error:
        raise CommandFailed(f"{output} can't be written: {error.strerror}.") from None


@app.command
def calibrate(
    responses: Path,
    /,
    *,
    key: Path | None = None,
    priors: bool = True,
    blank: Blank | None = None,
    json: AsJson = False,
) -> None:
    """Analyse a test's items, and fit two-parameter IRT. It needs no stack.

    Parameters
    ----------
    responses
        A row for each student and a column for each item, with scores from 0 to 1.
    key
        With the columns item and key. The responses are then the options chosen.
    priors
        They steady a small class's estimates.
    blank
        What an empty cell is. By default unseen, or wrong where there is a key and few are empty.
    """
    progress.require_files([responses, *([key] if key else [])])
    keys = _read(key, read_key) if key else None
    read = _read(responses, lambda data: read_responses(data, keys, blank))
    for remark in read.remarks:
        note(remark)
    kr20, figures = analyse_items(read.scores, read.choices, priors=priors)
    named = list(zip(read.items, figures, strict=True))
    if json:
        print_json({"kr20": kr20, "items": [{"item": name, **dict(item)} for name, item in named]})
        return
    columns = ("Item", "Right", "r(pb)", "Upper", "Lower", "a", "b", "Flags")
    print_table(columns, [(name, *_cells(item)) for name, item in named])
    show(f"KR-20: {NOT_ENOUGH if kr20 is None else f'{kr20:.3f}'}")


def _cells(item: ItemFigures) -> list[str]:
    shares = item.difficulty, item.point_biserial, item.upper, item.lower
    fitted = (item.a, item.a_error), (item.b, item.b_error)
    rival = f" (try {item.likely_key})" if item.likely_key else ""
    return [
        *("" if share is None else f"{share:.2f}" for share in shares),
        *("" if value is None else f"{value:.2f}±{error:.2f}" for value, error in fitted),
        ", ".join(item.flags).replace("_", " ").replace("miskey", f"miskey{rival}"),
    ]


@app.command(name="import")
def import_results(
    file: Path,
    /,
    *,
    exam: str | None = None,
    date: Day | None = None,
    course: str | None = None,
    system: str | None = None,
    held: Switch = False,
    earlier: EarlierResults | None = None,
    numbered: NumberedColumns | None = None,
    apply: Switch = False,
    confirm: Confirm = None,
    sheet: str | None = None,
    date_order: DateOrder | None = None,
    json: AsJson = False,
) -> None:
    """Check an exam platform's results and, with --apply, take all of them or none.

    Parameters
    ----------
    file
        CSV or XLSX, with a row for each answer or for each student.
    exam
        Its name, if no column gives it.
    date
        Its day, as 2026-03-15, if no column gives a time.
    system
        Whose ids the students have, as the roster names it. By default, the best match.
    held
        Keep it out of mastery, until you import it again without this.
    earlier
        Whether the file replaces earlier results, adds to them, or is a separate exam.
    numbered
        Whether to link columns such as Q1 to the bank's questions with those ids, or leave them.
    """
    progress.require_files([file])
    form = {"exam": exam, "date": date and str(date), "system": system, "held": held}
    form |= {"apply": apply, "sheet": sheet, "date_order": date_order and date_order.value}
    form |= {"earlier": earlier and earlier.value, "confirm": confirm}
    form |= {"numbered": numbered and numbered.value}
    with signed_in() as api:
        send_table(api, f"/v1/courses/{course_id(api, course)}/result-imports", file, form, json)


def _read(file: Path, reader: Callable[[bytes], T]) -> T:
    try:
        with file.open("rb") as stream:
            data = stream.read(answer_histories.MOST_BYTES + 1)
        read = reader(data)
    except UnreadableTable as fault:
        raise BadInput(f"{file.name}: {fault}") from None
    if not data.startswith((ZIP, OLD_OFFICE)) and (decoded := decode(data)) and decoded.guessed:
        note(f"{file.name}: {decoded.warning}")
    return read
