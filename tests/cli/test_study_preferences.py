import re

import polars as pl

PLUGINS = """
import random
from playsense.story import Manager, Player

class Coin(Manager):
    def __init__(self, kinds, seed):
        super().__init__(kinds, seed)
        self.chance = random.Random(seed)

    def choose(self, offer):
        return self.chance.choice([None, *self.kinds])

class Hasty(Player):
    def choose(self, story, preferences):
        return story.quest_step
"""


def test_it_writes_the_table_the_figures_and_a_self_contained_report(cli, tmp_path):
    printed = cli("study", "preferences", "--trials", 2, "--out", tmp_path).stdout
    assert "720 runs" in printed
    table = pl.read_csv(tmp_path / "table.csv")
    assert (table.columns, len(table)) == (["group", "agent", "manager", "mean", "sd"], 72)
    assert len(pl.read_csv(tmp_path / "turns.csv")) == 72 * 101
    assert len(list(tmp_path.glob("js-distance-*.png"))) == 3

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "(0.354 ± 0.249)" in page
    assert f"{table['mean'][0]:.3f} ± {table['sd'][0]:.3f}" in page
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"] * 4


def test_plug_ins_run_beside_the_rest_and_give_the_same_files_on_any_cores(cli, tmp_path):
    (tmp_path / "mine.py").write_text(PLUGINS)
    options = ["--managers", "random, mine:Coin", "--players", "goal", "--players", "mine:Hasty"]
    options += ["--world", "station"]  # where Hasty soon wins
    files = []
    for cores in ("1", "2"):
        # 540 runs in Python are enough to be split between processes.
        cli("study", "preferences", *options, "--trials", 6, "--cores", cores, "--out", cores,
            cwd=tmp_path)  # fmt: skip
        files.append({path.name: path.read_bytes() for path in (tmp_path / cores).iterdir()})
    assert files[0] == files[1]
    summary = pl.read_csv(files[0]["summary.csv"])
    assert set(summary["agent"]) == {"goal", "Hasty"}
    coin = summary.filter(manager="Coin")
    assert 0.83 < coin["distractions"].sum() / coin["turns"].sum() < 0.88  # 6 turns in 7


def test_each_world_gets_its_own_folder(cli, tmp_path):
    options = ["--managers", "hybrid", "--players", "goal", "--trials", 1, "--out", tmp_path]
    cli("study", "preferences", "--world", "town", "--world", "station", *options)
    assert len(pl.read_csv(tmp_path / "town/finals.csv")) == 20
    assert len(pl.read_csv(tmp_path / "station/finals.csv")) == 30
