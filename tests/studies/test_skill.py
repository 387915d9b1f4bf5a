import polars as pl

import playsense
from playsense.studies.skill import study_skill
from playsense.studies.skill_report import write_report


def test_the_rating_orders_unseen_bots_sooner_than_trueskill(tmp_path):
    game = playsense.game("connect-four")
    game.rules.simulations, game.rules.review_simulations = 1000, 1000
    with playsense.workers(1):
        study = study_skill(game, runs=1, learners=0, cycles=1, seed=1)
    early = study.accuracy.filter(pl.col("games") <= 3).group_by("method").mean()
    spearman = dict(early.select("method", "spearman").rows())
    assert spearman["playsense"] > max(spearman["TrueSkill"], spearman["HVA"])

    page = write_report(None, [study], tmp_path).read_text()
    assert "that TrueSkill needs" in page and "data:image" in page
    assert pl.read_csv(tmp_path / "connect_four_ratings.csv").height == study.ratings.height
