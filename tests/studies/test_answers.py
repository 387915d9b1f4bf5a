"""Each report opens with an answer that follows from its own run."""

import dataclasses
import html
import re

import polars as pl
import pytest

import playsense
from playsense.studies import evenness_report, preference_report, skill_report
from playsense.studies.evenness import study_evenness
from playsense.studies.preferences import run_study
from playsense.studies.skill_paper import PaperStudy
from playsense.studies.taste_log import write_files
from playsense.taste.logs import analyse


@pytest.fixture(autouse=True)
def one_core():
    with playsense.workers(1):
        yield


def answer_in(path):
    page = path.read_text(encoding="utf-8")
    opening = re.search(r'</h1>\s*<section class="answer".*?</section>\s*<h2>Terms', page, re.S)
    return html.unescape(opening[0])


def test_the_preference_report_names_the_best_manager_and_folds_its_cases(tmp_path):
    study = run_study(managers=["none", "random", "thompson", "one_of_each"], trials=2, seed=1)
    page = preference_report.write_report(study, tmp_path)
    error = study.finals.filter(manager="thompson")["kl"].mean()
    assert re.search(f"Thompson learned .* best, with a mean error of {error:.3f}", answer_in(page))
    assert "Its lead over Random is clear" in answer_in(page)
    assert re.sub("<details>.*?</details>", "", page.read_text(), flags=re.S).count("<table") == 1


def test_the_evenness_report_says_who_was_more_even_whoever_it_is(tmp_path):
    game = playsense.game("connect-four")
    game.rules.simulations = 50
    study = study_evenness(game, bots=["random"], targets=[0.5], matches=1, seed=1)
    for even, winner in ("even", "Our opponent was"), ("rosas", "ROSAS, was"):
        scores = pl.when(pl.col("opponent") == even).then(0.5).otherwise(0.9).alias("score")
        changed = dataclasses.replace(study, series=study.series.with_columns(scores))
        answer = answer_in(evenness_report.write_report(changed, tmp_path))
        assert f"{winner} the more even" in answer and "90%" in answer


@pytest.mark.parametrize(("scores", "verdict"), [([1, 0.5, 0], "held"), ([0, 1, 0.5], "failed")])
def test_the_skill_report_says_whether_the_papers_claim_held(tmp_path, scores, verdict):
    ranking = pl.DataFrame(
        {"bot": [*"abc"], "hva": [3.0, 2.0, 1.0], "score": [*map(float, scores)]}
    )
    paper = PaperStudy(ranking, {bot: [0.0] for bot in "abc"}, {"rosas": [1], "even": [1]})
    assert f"{verdict} here" in answer_in(skill_report.write_report(paper, [], tmp_path))


def test_a_logs_report_counts_only_clear_favourites(tmp_path):
    offer = ("<b>", "trade")
    log = {
        "keen": [(offer, "<b>")] * 40,
        "changed": [(offer, "trade")] * 60 + [(offer, "<b>")] * 60,
        "torn": [(offer, "trade"), (offer, "<b>")] * 20,
        "new": [(offer, "trade")],
        "idle": [((), None)],
    }
    write_files(analyse(log), log, tmp_path)
    answer = answer_in(tmp_path / "report.html")
    assert "5 players. 2 of them have a clear favourite: “<b>” for 2." in answer
    assert "1 player changed" in answer and "from trade to <b>" in answer
    assert "<b>" not in (tmp_path / "report.html").read_text(encoding="utf-8")
