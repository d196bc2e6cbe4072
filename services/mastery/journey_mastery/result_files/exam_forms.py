"""An exam's forms, each with its own key and order, brought under one header."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

from journey_files.spreadsheets.grids import UnreadableTable
from journey_mastery.result_files.columns import (
    FORM,
    NO_QUESTION,
    NOT_ASKED,
    QuestionColumn,
    beside_the_questions,
    cell_at,
    column_of,
    options_in,
    question_in,
    score_cell,
    score_given,
)
from journey_mastery.result_files.score_cells import as_number

EVERY_FORM = ""

_MOST_FORMS = 26
_FEWEST_TO_COMPARE = 5
# If each of two groups favours an option that the other shuns, their questions were different.
_FAVOURED = 0.6
_SHUNNED = 0.15
# Where so many marked just the options of a key, the question asked for all of them.
_MARKED_ALL = 0.2

Rows = dict[int, list[str]]
"""The students', by their line."""
Questions = dict[int, QuestionColumn]
"""By their column."""


@dataclass
class ExamForm:
    """What a file says of one form, by column."""

    keys: dict[int, tuple[str, ...]] = field(default_factory=dict)
    points: dict[int, str] = field(default_factory=dict)
    order: dict[int, str] = field(default_factory=dict)
    """The question that stands there, by its id or by its number in the first form."""


@dataclass
class ResultRows:
    header: list[str]
    rows: Rows
    forms: defaultdict[str, ExamForm] = field(default_factory=lambda: defaultdict(ExamForm))
    remarks: list[str] = field(default_factory=list)

    @property
    def form_column(self) -> int | None:
        return column_of(FORM, self.header)


def form_name(text: str) -> str:
    return re.sub(r"^(?:FORM|VERSION)\s*", "", text.strip().upper()).removesuffix(".0")


def combine_forms(results: ResultRows, pools_scores: bool) -> None:
    """Scores don't show the order of their questions. `pools_scores` takes it to be the same."""
    groups: dict[str, Rows] = defaultdict(dict)
    form_column = results.form_column
    for line, cells in results.rows.items():
        groups[form_name(cell_at(cells, form_column))][line] = cells
    described = results.forms.keys() - {EVERY_FORM}
    if groups.keys() == {EVERY_FORM} and len(described) == 1:
        groups[min(described)] = groups.pop(EVERY_FORM)
    names = sorted(groups.keys() - {EVERY_FORM}) or [EVERY_FORM]
    if len(names) > _MOST_FORMS:
        raise UnreadableTable(f"It names over {_MOST_FORMS} forms of the exam.")
    columns = _question_columns(results)
    by_form = {name: _questions(results, columns, name) for name in names}
    first = next((name for name in names if not results.forms[name].order), names[0])
    if any(results.forms[name].keys for name in described):
        _require_keys(results, groups, by_form)
    is_one_order = all(questions == by_form[first] for questions in by_form.values())
    if is_one_order and names[1:]:
        is_one_order = _is_one_order(results, groups, by_form[first], pools_scores)
    if is_one_order:
        _mark_sets_of_options(results.rows, by_form[first])
        for place, question in by_form[first].items():
            if question != columns[place]:
                results.header[place] = question.heading
        return
    if unnamed := groups.get(EVERY_FORM):
        raise UnreadableTable(
            f"Row {min(unnamed) + 1} does not say which form the student sat. Fill it in."
        )
    _give_each_question_a_column(results, groups, {first: by_form[first], **by_form})


def _question_columns(results: ResultRows) -> Questions:
    columns = {
        place: question_in(heading)
        for place, heading in enumerate(results.header)
        if heading and not NO_QUESTION.fullmatch(heading)
    }
    beside = beside_the_questions(list(columns.values()))
    stated = {place for form in results.forms.values() for place in (*form.keys, *form.points)}
    return {
        place: question
        for place, question in columns.items()
        if place in stated or question.name not in beside
    }


def _questions(results: ResultRows, columns: Questions, name: str) -> Questions:
    shared = results.forms[EVERY_FORM]
    form = results.forms[name]
    by_number = {str(number): question.name for number, question in enumerate(columns.values(), 1)}
    questions = {}
    for place, column in columns.items():
        stated = form.order.get(place) or shared.order.get(place) or ""
        questions[place] = QuestionColumn(
            name=by_number.get(stated, stated) or column.name,
            points=form.points.get(place) or shared.points.get(place) or column.points,
            keys=form.keys.get(place) or shared.keys.get(place) or column.keys,
        )
    if form.order or shared.order:
        names = Counter(question.name for question in questions.values())
        ((commonest, count),) = names.most_common(1)
        if count > 1:
            raise UnreadableTable(f"A row with the questions' order has {commonest} twice.")
    return questions


def _require_keys(
    results: ResultRows, groups: Mapping[str, Rows], by_form: Mapping[str, Questions]
) -> None:
    for name, questions in by_form.items():
        has_key = any(question.keys for question in questions.values())
        if not (has_key or results.forms[name].order) and _has_letters(groups[name], questions):
            raise UnreadableTable(
                f'Form {name} has no key. Add a row "Key" for it.'
                if name
                else 'Keys are given for single forms. Add a column "Form" with each student\'s.'
            )


def _has_letters(rows: Rows, questions: Questions) -> bool:
    cells = (cell_at(cells, place) for cells in rows.values() for place in questions)
    return any(len(cell) == 1 and cell.isalpha() for cell in cells)


def _is_one_order(
    results: ResultRows, groups: Mapping[str, Rows], questions: Questions, pools_scores: bool
) -> bool:
    """For forms that the file does not tell apart."""
    names = sorted(groups.keys() - {EVERY_FORM})
    if all(results.forms[name].keys or results.forms[name].order for name in names):
        return True
    if not _has_letters(results.rows, questions):
        if not pools_scores:
            return False
    elif any(
        _answers_differ(groups[form_a], groups[form_b], questions)
        for form_a, form_b in combinations(names, 2)
    ):
        raise UnreadableTable(
            f"The students sat different forms ({', '.join(names)}), and their answers show that "
            'these are in different orders. Add a row "Key" or "Order" for each form, with its '
            f'name under "{results.header[results.form_column or 0]}".'
        )
    results.remarks.append(
        f"Forms {', '.join(names)} were taken to have their questions in one order. "
        'If they have not, add a row "Order" for each.'
    )
    return True


def _answers_differ(rows_a: Rows, rows_b: Rows, questions: Questions) -> bool:
    compared = differing = 0
    for place in questions:
        first, second = (
            Counter(filter(None, (cell_at(cells, place).upper() for cells in rows.values())))
            for rows in (rows_a, rows_b)
        )
        if not (first and second):
            continue
        compared += 1
        differing += _favourites(first).isdisjoint(_favourites(second))
        if _shuns_favourite(first, second) and _shuns_favourite(second, first):
            return True
    return 2 * differing > compared


def _favourites(tally: Counter[str]) -> set[str]:
    most = max(tally.values())
    return {option for option, count in tally.items() if count == most}


def _shuns_favourite(tally: Counter[str], others: Counter[str]) -> bool:
    ((favourite, count),) = others.most_common(1)
    is_clear = others.total() >= _FEWEST_TO_COMPARE and count >= _FAVOURED * others.total()
    return is_clear and tally[favourite] <= _SHUNNED * tally.total()


def _mark_sets_of_options(rows: Rows, questions: Questions) -> None:
    """A key such as A,C accepts either, unless the answers show that it asks for both."""
    for place, question in questions.items():
        if len(question.keys) < 2:
            continue
        given = [row for row in rows.values() if _is_to_be_marked(cell_at(row, place))]
        has_all = [set(options_in(cells[place])) == set(question.keys) for cells in given]
        if sum(has_all) >= _MARKED_ALL * len(given):
            for cells, is_right in zip(given, has_all, strict=True):
                cells[place] = score_cell(is_right)


def _is_to_be_marked(cell: str) -> bool:
    return cell not in ("", "-", NOT_ASKED) and score_given(cell) is None


def _give_each_question_a_column(
    results: ResultRows, groups: Mapping[str, Rows], by_form: Mapping[str, Questions]
) -> None:
    """For forms in different orders. The first form's questions are the exam's own."""
    first, *later = by_form
    columns: dict[str, QuestionColumn] = {}
    answers: dict[int, dict[str, str]] = defaultdict(dict)
    has_own_keys = any(results.forms[name].keys for name in by_form)
    apart = [
        name
        for name in later
        if not results.forms[name].order and not (has_own_keys and by_form[name] == by_form[first])
    ]
    for name, questions in by_form.items():
        _mark_sets_of_options(groups[name], questions)
        if name in apart:
            questions = {
                place: question._replace(name=f"Form {name} {question.name}")
                for place, question in questions.items()
            }
        for question in questions.values():
            columns.setdefault(question.name, question)
        # Other keys mean that the options were shuffled too, so a letter would name another one.
        is_marked_alike = name not in apart and all(
            columns[question.name] == question for question in questions.values()
        )
        for line, cells in groups[name].items():
            for place, question in questions.items():
                cell = cell_at(cells, place)
                answers[line][question.name] = cell if is_marked_alike else _marked(cell, question)
    others = [place for place in range(len(results.header)) if place not in by_form[first]]
    results.header = [results.header[place] for place in others]
    results.header += (question.heading for question in columns.values())
    for line, cells in results.rows.items():
        results.rows[line] = [cell_at(cells, place) for place in others]
        results.rows[line] += (answers[line].get(name, NOT_ASKED) for name in columns)
    if apart:
        example = f"Form {apart[0]} {next(iter(by_form[first].values())).name}"
        results.remarks.append(
            f"The file does not say which questions of form {first} those of {', '.join(apart)} "
            f'are, so they are kept apart, as in "{example}". To join them, add a row "Order" for '
            "each form. If all are in one order already, delete the column of forms."
        )


def _marked(cell: str, question: QuestionColumn) -> str:
    if not _is_to_be_marked(cell):
        return cell
    number = as_number(cell)
    if question.keys and (number is None or question.keys[0].isdigit()):
        chosen = options_in(cell)
        return score_cell(len(chosen) == 1 and chosen[0] in question.keys)
    points = as_number(question.points) or 1
    return score_cell(number / points) if number is not None and number <= points else cell
