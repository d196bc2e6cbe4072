"""A CSV file as a route's reply."""

from collections.abc import Iterable, Sequence

from fastapi import Response

from journey_files.spreadsheets.csv_export import csv_file
from journey_runtime.http import file_reply

CSV = "text/csv"
CSV_REPLY = file_reply(CSV)


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}.csv"'}


def csv_reply(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    return Response(csv_file(header, rows), media_type=CSV, headers=attachment(name))
