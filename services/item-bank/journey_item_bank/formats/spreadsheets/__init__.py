"""CSV and workbooks, with a row for each question."""
