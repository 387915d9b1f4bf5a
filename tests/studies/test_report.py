import polars as pl

from playsense.studies.plots import line_style, panels
from playsense.studies.report import Cell, Report


def test_users_text_stays_text(tmp_path):
    name = "=<b>$\\oops{$</b>"
    report = Report(name)
    report.heading(name)
    report.text(name)
    report.table([name, name], [[name, Cell(name, note=name)]], caption=name)
    with panels([name] * 3, x=name, y=name, title=name) as (figure, axes):
        axes[0].plot([0, 1], label=name, **line_style(0))
    report.figure("plot", figure, caption=name)
    report.data("names", pl.DataFrame({"name": [name], "value": [-1 / 3]}))

    page = report.write(tmp_path / "new").read_text(encoding="utf-8")
    assert "<b>" not in page
    assert page.count("=&lt;b&gt;") == 12
    assert (tmp_path / "new/names.csv").read_text() == f"name,value\n'{name},-0.333333\n"
    assert (tmp_path / "new/plot.png").read_bytes().startswith(b"\x89PNG")
