"""Files as people really save them.

- `text`: bytes to text, characters, dates, and very large text files.
- `spreadsheets`: CSV and workbooks as tables, and CSV exports.
- `documents`: Word files and HTML.
- `formulas`: LaTeX, MathML and their plain reading.
- `imports`: the dry run, the history and the undo that every import shares.
"""
