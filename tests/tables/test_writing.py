import csv
import gzip
import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from playsense.tables import csv_text, read_table, write_table


def test_text_cannot_become_a_formula_and_numbers_stay_numbers():
    text = csv_text({"=name": ["=1+1", "@x", "\t-2", "Ann"], "gap": np.array([-1, 2, 3, 4])})
    assert list(csv.reader(io.StringIO(text))) == [
        ["'=name", "gap"],
        ["'=1+1", "-1"],
        ["'@x", "2"],
        ["'\t-2", "3"],
        ["Ann", "4"],
    ]


@given(st.lists(st.text("a0é李😀=+-@'\",;|\n ").map(str.strip), min_size=1))
def test_what_we_write_reads_back(names):
    text = csv_text({"name": names, "row": list(range(len(names)))})
    assert read_table(text.encode(), ["name"]).text("name") == names


def test_the_suffix_asks_for_gzip(tmp_path):
    write_table(tmp_path / "out.csv.gz", {"a": [1, None], "b": [0.5, 2]})
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()) == b"a,b\n1,0.5\n,2.0\n"
