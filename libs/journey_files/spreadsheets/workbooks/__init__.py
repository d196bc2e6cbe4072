"""XLSX, XLS and ODS workbooks, with their values and how each cell looks."""
