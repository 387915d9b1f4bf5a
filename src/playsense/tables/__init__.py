"""The one reader of users' tables, and the one writer of ours. Polars loads on first use."""

from playsense.tables.header import MissingColumnsError, column_key
from playsense.tables.reading import read_table
from playsense.tables.table import Table
from playsense.tables.writing import csv_text, workbook_bytes, write_table

__all__ = [
    "MissingColumnsError",
    "Table",
    "column_key",
    "csv_text",
    "read_table",
    "workbook_bytes",
    "write_table",
]
