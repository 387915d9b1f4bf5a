import gzip
import io
import json
import pickle
import subprocess
import sys
import unicodedata
import zipfile
from contextlib import suppress

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from playsense.errors import InputError
from playsense.tables import MissingColumnsError, read_table

COLUMNS = {"player_id": ["007", "Zoë Ek"], "offered": ["look|talk", ""], "share": [0.25, 3.0]}
CLEAN = "player_id,offered,share\n007,look|talk,0.25\nZoë Ek,,3\n"


def workbook(*sheets):
    """Make an Excel file. Each sheet maps the cell where a row starts to that row."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for start, row in rows.items():
                sheet.write_row(start, row)
    return file.getvalue()


def parquet(columns):
    file = io.BytesIO()
    pl.DataFrame(columns).write_parquet(file)
    return file.getvalue()


RECORDS = [
    {"player_id": "007", "offered": ["look", "talk"], "share": 0.25},
    {"share": 3, "player_id": "Zoë Ek", "notes": {"late": True}},
]
SHEET = {
    "A1": ["Choices"],
    "B3": list(COLUMNS),
    "B4": ["007", "look|talk", 0.25],
    "B6": ["Zoë Ek", "", 3],
}
TEXTS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "comma in a name": CLEAN.replace(",", ";").replace("share", "share;time (s, about)"),
    "tabs": CLEAN.replace(",", "\t"),
    "header spelling": CLEAN.replace("player_id,offered", " Player ID , OFFERED"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "title": 'sep=,\nThe "best; class, 2nd term\n\n' + CLEAN,
    "spaces and quotes": CLEAN.replace(",", ", ").replace("look|talk", '"look|talk"'),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "accent as two signs": unicodedata.normalize("NFD", CLEAN),
    "no-break space": CLEAN.replace(" ", "\u00a0"),
    "header again": CLEAN.replace("Zoë", "player_id,offered,share\nZoë"),
    "ruled, with a total": CLEAN + "---,---,---\nTotal,,3.25\n",
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json array": json.dumps(RECORDS, indent=2),
}
FILES = {
    **{name: text.encode() for name, text in TEXTS.items()},
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "gzip": gzip.compress(CLEAN.encode()),
    "excel": workbook({}, {"A1": ["Read me"]}, SHEET),
    "parquet": parquet({**COLUMNS, "offered": [["look", "talk"], []]}),
}


@pytest.mark.parametrize("saved_as", FILES)
def test_a_file_as_people_save_it_reads_like_the_clean_one(saved_as, tmp_path):
    (tmp_path / "log").write_bytes(FILES[saved_as])
    for source in (tmp_path / "log", FILES[saved_as]):
        table = read_table(source, list(COLUMNS))
        assert table.text("player_id") == COLUMNS["player_id"]
        assert table.text("offered") == COLUMNS["offered"]
        assert table.numbers("share").tolist() == COLUMNS["share"]


@pytest.mark.parametrize(
    ("saved_as", "row"),
    [("clean", 3), ("title", 6), ("empty rows", 9), ("json lines", 3), ("excel", 6)],
)
def test_an_error_names_the_row_that_the_user_sees(saved_as, row):
    table = read_table(FILES[saved_as], ["offered"], name="log")
    assert str(table.error(1, "Offered", "no.")) == f"log, row {row}, column 'offered': no."


def test_ids_stored_as_numbers_keep_their_digits():
    assert read_table(parquet({"id": [7.0, None, 8.0]}), ["id"]).text("id") == ["7", "8"]
    lines = b'{"id": 12345678901234567}\n{"id": 1.5}'
    assert read_table(lines, ["id"]).text("id") == ["12345678901234567", "1.5"]


def test_a_json_key_that_first_appears_late_is_found():
    table = read_table(b'{"a": 1}\n' * 2500 + b'{"a": 1, "draw": true}', ["a"])
    assert table.text("draw")[-2:] == ["", "true"]


def test_a_missing_column_lists_the_header_and_not_the_title_or_data():
    with pytest.raises(MissingColumnsError, match="no column named 'winner'") as raised:
        read_table(FILES["title"], ["winner"])
    assert pickle.loads(pickle.dumps(raised.value)).found == list(COLUMNS)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "empty"),
        (b"a,b\n1,2\nSmith, Ann,3\n", "row 3: there are more cells"),
        (b'a,b\n1,2\n"open,2\n3,4\n', "line 3: a quote"),
        (b"a,b\n\x00\x01", "not text"),
        (b'{"a": 1}\n\n{"a": 2,}\n', "line 3: not valid JSON"),
        (gzip.compress(b"a\n1\n" * 100, mtime=0)[:-9], "Cannot read"),
        (b"PAR1 and no more", "Cannot read"),
        (b"PK\x03\x04 and no more", "Cannot read"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(content, complaint):
    with pytest.raises(InputError, match=complaint) as raised:
        read_table(content, ["a"], name="log.csv")
    assert "log.csv" in str(raised.value)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    for path in (tmp_path / "gone.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot read"):
            read_table(path, ["a"])


def test_small_files_that_unpack_past_the_limits_are_refused():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("xl/sharedStrings.xml", bytes(33_000_000))
    for content, complaint in [
        (gzip.compress(b"a\n" * 500_000, mtime=0) * 10_000, "over 32 MB"),
        (archive.getvalue(), "over 32 MB"),
        (parquet({"a": ["x" * 1000] * 50_000}), "over 32 MB"),
        (b"a" + b",b" * 900 + b"\n" * 10_000, "8,000,000 cells"),
        (workbook({"A1": ["a"], "XFD1048576": ["stray"]}), "16,384 columns"),
        (b"".join(b'{"a": 1, "%d": 1}\n' % key for key in range(100_000)), "1,000 columns"),
    ]:
        with pytest.raises(InputError, match=complaint):
            read_table(content, ["a"])


@given(st.sampled_from(sorted(FILES)), st.integers(0, 10_000), st.binary(max_size=4))
def test_a_damaged_file_never_crashes_the_reader(saved_as, where, junk):
    content = FILES[saved_as]
    where %= len(content)
    with suppress(InputError):
        table = read_table(content[:where] + junk + content[where + 2 :], ["player_id"])
        assert len(table.text("player_id")) == len(table)


def test_importing_the_reader_does_not_import_polars():
    program = "import sys, playsense.tables; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("000000", "002007"),
        ("00", "2007"),
        ("[Blue]00000;@", "02007"),
        ("000-00-0000", "000-00-2007"),
        ('"S&"00000', "S&02007"),
        ("0.00", "2007"),
        ("#,##0", "2007"),
    ],
)
def test_an_excel_id_is_what_its_cell_shows(code, shown):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": code})
        sheet.write_column("B2", ["id", 2007, "7"], style)
        sheet.write_formula("B5", "=B3", style, 2007)
        sheet.write("B6", 2007)
    assert read_table(file.getvalue(), ["id"]).text("id") == [shown, "7", shown, "2007"]
