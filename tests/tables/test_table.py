import pytest

from playsense.errors import InputError
from playsense.tables import MissingColumnsError, read_table


def column(*cells, separator="\t"):
    rows = [f"n{separator}other", *(f"{cell}{separator}x" for cell in cells)]
    return read_table("\n".join(rows).encode(), ["n"], name="log")


def test_whole_numbers_may_be_spelt_in_many_ways():
    values = column("3", "3.0", "+3", "3,00", "３", "−3", "3.000").integers("n", -3, 3)
    assert values.tolist() == [3, 3, 3, 3, 3, -3, 3]
    assert values.dtype == "int64"
    assert values.flags.writeable


@pytest.mark.parametrize("cell", ["3.5", "10", "-1", "", "three", "nan", "9" * 30])
def test_a_bad_whole_number_is_named_with_its_place(cell):
    with pytest.raises(InputError, match="log, row 3, column 'n': expected a whole number from 0"):
        column("1", cell).integers("n", 0, 9)


@pytest.mark.parametrize("cell", ["inf", "NaN", "", "1.2.3", "1,234.5"])
def test_a_bad_number_is_named_with_its_place(cell):
    with pytest.raises(InputError, match="log, row 2, column 'n': expected a number"):
        column(cell).numbers("n")


@pytest.mark.parametrize(("cell", "separator"), [("1,234", "\t"), ("1.234", ";")])
def test_thousands_or_decimals_is_not_guessed(cell, separator):
    with pytest.raises(InputError, match="decimals or thousands"):
        column(cell, separator=separator).numbers("n")
    settled = column(cell, f"0{cell[1]}5", separator=separator)
    assert settled.numbers("n").tolist() == [1.234, 0.5]


def test_repeated_names_are_read_by_position_only():
    table = read_table(b"name,size,Size,\nann,1,2,3\n", ["name"])
    assert table.columns == ["name", "size", "Size", ""]
    assert [table.text(position) for position in (1, 2, 3)] == [["1"], ["2"], ["3"]]
    assert "column 4" in str(table.error(0, 3, "no."))
    with pytest.raises(InputError, match="2 columns named 'size'"):
        table.text("size")


def test_a_column_that_is_not_there_is_refused():
    table = column("1")
    assert [table.has(name) for name in ("N", 1, "m", 2, -1)] == [True, True, False, False, False]
    with pytest.raises(MissingColumnsError):
        table.text("m")
    with pytest.raises(InputError, match="has 2 columns"):
        table.text(2)


def test_a_header_alone_is_an_empty_table():
    table = column()
    assert (len(table), table.text("n"), table.integers("n", 0, 1).size) == (0, [], 0)
    assert table.numbers("n").size == 0


def test_chosen_rows_keep_their_place_in_the_file():
    with pytest.raises(InputError, match="row 4"):
        column("x", "1", "y").where([False, True, True]).numbers("n")
