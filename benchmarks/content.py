"""Forecasts of real players who were left out of the fit, beside Elo and Vowpal Wabbit.

Usage: python benchmarks/content.py attempts FITTED_ON.csv LEFT_OUT.csv
       python benchmarks/content.py picks ITEMS.csv PICKS.csv [FOLDS]
Each event is predicted before it is learnt from. `picks` needs the package vowpalwabbit.
"""

import math
import random
import sys
from collections import Counter, defaultdict

import numpy as np
import vowpalwabbit
from scipy.stats import rankdata

from playsense import Director
from playsense.fitting.content.logs import read_logs


def elo_forecasts(rows, step, decay):
    ratings, counts = Counter(), Counter()
    for player, item, result in rows:
        sides = ("player", player), ("item", item)
        yield (chance := 1 / (1 + math.exp(-sum(ratings[side] for side in sides))))
        for side in sides:
            ratings[side] += step / (1 + decay * counts[side]) ** 0.5 * (result - chance)
            counts[side] += 1


def scores(chances, rows):
    chances, won = np.array(chances), np.array([row[2] for row in rows]) > 0.5
    auc = (rankdata(chances)[won].mean() - (won.sum() + 1) / 2) / (~won).sum()
    band = won[(chances >= 0.65) & (chances <= 0.75)].mean()
    return -np.log(np.where(won, chances, 1 - chances)).mean(), auc, band


def attempts(first, second):
    known, new = read_logs(None, first, None), read_logs(None, second, None)
    content = known.content.fit(attempts=known.attempts).with_items(new.content.items)
    ours, last = [], None
    for player, item, result in new.attempts:
        if player != last:
            director, last = Director(content), player
        ours.append(director.chance(item))
        director.record(item, result)
    rows, grid = known.attempts, [(step, decay) for step in (0.5, 1) for decay in (0.1, 0.5)]
    tuned = min(grid, key=lambda at: scores([*elo_forecasts(rows, *at)], rows)[0])
    elo = [*elo_forecasts(rows + new.attempts, *tuned)][len(rows) :]
    print(f"{len(ours):,} attempts by {len({row[0] for row in new.attempts}):,} players")
    for name, chances in (("Director", ours), ("Elo", elo)):
        loss, auc, band = scores(chances, new.attempts)
        print(f"{name}: log loss {loss:.4f}, AUC {auc:.4f}, won at 65% to 75%: {band:.1%}")


def by_model(make, rows):
    last = None
    for player, offered, chosen in rows:
        if player != last:
            model, last = make(), player
        yield max(offered, key=model.predict(offered).get)
        model.observe(offered, chosen[0] if chosen else None)


def by_vowpal_wabbit(tags, known, rows):
    model = vowpalwabbit.Workspace("--quiet --csoaa_ldf mc --loss_function logistic -q ut -b 24")
    for number, (player, offered, chosen) in enumerate([*known, *rows]):
        lines = [
            f"{place}:{int(item not in chosen)} |u {player} |i {item} |t "
            + " ".join(tags[item]).replace(":", "=")
            for place, item in enumerate(offered)
        ]
        if number >= len(known):
            yield offered[model.predict(lines)]
        model.learn(lines)


def picks(items, log, folds=1):
    logs = read_logs(items, None, log)
    players, hits = list(dict.fromkeys(row[0] for row in logs.picks)), defaultdict(list)
    random.Random(2027).shuffle(players)
    for fold in range(int(folds)):
        left_out, turns = set(players[fold::5]), Counter()
        known = [row for row in logs.picks if row[0] not in left_out]
        rows = [row for row in logs.picks if row[0] in left_out]
        content = logs.content.fit(picks=known)
        forecasts = {
            "Director": by_model(lambda content=content: Director(content), rows),
            "Director, unfitted": by_model(lambda: Director(logs.content), rows),
            "Vowpal Wabbit": by_vowpal_wabbit(content.items, known, rows),
        }
        for player, _, chosen in rows:
            turns[player] += 1
            for name, forecast in forecasts.items():
                hits[name].append((next(forecast) in chosen, turns[player] <= 10))
    for name, marks in hits.items():
        right, early = np.array(marks).T
        print(f"{name}: {right.mean():.1%} of {len(right):,}; first ten {right[early].mean():.1%}")


if __name__ == "__main__":
    {"attempts": attempts, "picks": picks}[sys.argv[1]](*sys.argv[2:])
