"""What each part of the taste study found, in plain words, and the terms that it uses."""

import polars as pl

from playsense.studies.report import Report, counted, mean
from playsense.studies.taste_trials import LEARNING_TURNS, PATIENCE

TERMS = {
    "Taste": "playsense's model of what one player likes.",
    "Kind": "A sort of action, such as talking or reading. The favourite is the best liked.",
    "Probe": "A thing that is added to an offer, to see whether the player takes it.",
    "Manager": "The rule that adds things to the world and learns from the player.",
    "Told, untold": "Told, the world hints to Taste how fresh each kind is and what the quest asks "
    "for. Untold, Taste sees only the offer and the choice.",
    "Trial": "One play by one simulated player.",
}
_ERROR = {
    "Error, or KL": "How far the estimate is from the true preferences: KL(estimate ‖ truth), in "
    "nats. 0 is perfect.",
    "The paper": "Vinogradov and Harrison's study. Its managers, Thompson among them, are bandits: "
    "they offer more of what has been used, and still try the rest.",
}
_COVERAGE = {"Coverage": "How often the truth lay in the 90% interval. It should be near 90%."}
_SHIFT = {"Shift": "A change of taste. A false alarm is one that is announced but did not happen."}


def _trials(cells: pl.DataFrame) -> str:
    return counted(int(cells["trials"].sum()), "trial")


def _recovery(report: Report, cells: pl.DataFrame) -> None:
    told = cells.filter(manager="told")
    ahead = (told["kl"] < told["papers_best"]).sum()
    report.terms(_ERROR)
    report.answer(
        "When the favourite was a kind that the world lacks, Taste beat the paper's best manager "
        f"for {ahead} of {len(told)} sorts of player. Its mean error was {mean(told['kl']):.3f}, "
        f"against {mean(told['papers_best']):.3f} ({_trials(told)})."
    )


def _random(report: Report, cells: pl.DataFrame) -> None:
    told, rival = cells.filter(manager="told"), cells.filter(manager="thompson")
    dirichlet = "How the tastes are drawn: at 1 any mix is as likely, and at ½ most are lopsided."
    report.terms(_ERROR | _COVERAGE | {"Dirichlet": dirichlet})
    report.answer(
        f"After {LEARNING_TURNS} turns with a random taste, Taste's error was "
        f"{mean(told['kl']):.3f} and Thompson's {mean(rival['kl']):.3f}. Taste did better in "
        f"{(told['ratio'] < 1).sum()} of {len(told)} cases, and its 90% intervals held the truth "
        f"{mean(told['coverage']):.0%} of the time ({_trials(told)})."
    )


def _steady(report: Report, cells: pl.DataFrame) -> None:
    told = cells.filter(manager="told")
    report.terms(_COVERAGE | _SHIFT)
    report.answer(
        f"When the taste did not change, Taste raised {mean(told['false_alarms']):.2f} false "
        f"alarms in 1,000 turns, and probed on {mean(told['probe_rate']):.0%} of the later turns "
        f"({_trials(told)})."
    )


def _detection(report: Report, cells: pl.DataFrame) -> None:
    told = cells.filter(manager="told")
    delays = told["delay"].sort()
    ends = [f"{it:.0f}" if it <= PATIENCE else f"over {PATIENCE}" for it in (delays[0], delays[-1])]
    report.terms(
        _SHIFT
        | {
            "Watch": "The share of turns that may be probed to watch for a shift.",
            "Environment, missing": "A kind that the world offers, and one that only probes do.",
        }
    )
    report.answer(
        f"Taste noticed {1 - mean(told['missed']):.0%} of the changes of favourite within "
        f"{PATIENCE} turns ({_trials(told)}).",
        f"By player and change, that typically took {' to '.join(dict.fromkeys(ends))} turns.",
    )


def _loop(report: Report, cells: pl.DataFrame) -> None:
    ours = cells.filter(manager="taste")
    counts, recent, none = (
        mean(cells.filter(manager=name)["found"]) for name in ("counts", "recent_counts", "none")
    )
    report.terms({"Counts": "A manager that takes the kind chosen most often for the favourite."})
    report.answer(
        f"With Taste furnishing the world, the player's favourite was on offer on "
        f"{mean(ours['found']):.0%} of turns, against {max(counts, recent):.0%} with the better "
        f"counting manager and {none:.0%} with none ({_trials(ours)} each)."
    )


ANSWERS = {
    "recovery": _recovery,
    "random": _random,
    "steady": _steady,
    "detection": _detection,
    "loop": _loop,
}
