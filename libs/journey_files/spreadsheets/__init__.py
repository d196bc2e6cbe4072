"""CSV files and workbooks, read as tables and written as CSV. It needs no document library."""
