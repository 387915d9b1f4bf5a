import polars as pl
import pytest

from playsense import InputError
from playsense.parallel import workers
from playsense.studies.preferences import run_study
from playsense.studies.taste import run_taste_study
from playsense.studies.taste_report import write_taste_report


def test_taste_beats_the_papers_best_on_the_papers_terms():
    with workers(1):
        finals = run_study(managers=["taste"], trials=3, seed=1).finals
    to_missing = finals.filter(pl.col("group").str.ends_with("to_missing"))
    means = dict(to_missing.group_by("agent").agg(pl.col("kl").mean()).iter_rows())
    assert means["exploration"] <= 0.064
    assert means["goal"] <= 0.040
    assert means["novelty"] <= 0.1  # 24 runs are too few to hold it to its mean
    assert finals["distractions"].max() <= 100


def test_the_study_reports_every_part_in_another_world(tmp_path):
    with workers(1):
        page = write_taste_report(run_taste_study("station", trials=2, seed=1), tmp_path)
    assert page.read_text(encoding="utf-8").count("<h2") == 6  # the terms and five parts
    loop = pl.read_csv(tmp_path / "loop.csv").group_by("manager").agg(pl.col("found_after").mean())
    found = dict(loop.iter_rows())
    assert found["taste"] > max(found["counts"], found["recent_counts"], found["none"])
    random = pl.read_csv(tmp_path / "random.csv").filter(pl.col("manager") != "thompson")
    assert random["ratio"].mean() < 0.8
    assert random["coverage"].mean() >= 0.85
    assert random["probes"].max() <= 60


def test_an_unknown_part_is_named():
    with pytest.raises(InputError, match="no part 'speed'"):
        run_taste_study(parts=["speed"])
