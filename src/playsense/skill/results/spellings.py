"""How results are spelt: in PGN and pairing programs, by sports feeds and by hand."""

import re
import unicodedata

UNPLAYED = -1.0
"""Stands for a result where nothing was played, or nothing is known of the play."""

_LONGEST = 100
_NOBODY = re.compile(
    r"[-?*–—]*|\W*(((half|full|zero)\W*(point)?\W*)?bye(\W*\d+)?|tb[adc]|not paired|unpaired"
    r"|no opponent|unknown|n/a|n\.\s?n|spielfrei|freilos|exempt)\W*",
    re.IGNORECASE,
)
_NOT_PLAYED = re.compile(
    r"""(.*([^a-z]|point))?bye([^a-z].*)?
    | (.*\d|[wl]|win|won|loss|lost)? \(? (by)? (double)?
      (forfeit(ed)?(win|loss)?|ff[wl]?|walk-?over|w[/.]?o\.?|default(ed)?|awarded) \)?
    | [10+-]?[fk]-[10+-]?[fk]? | [10]-[10][fk] | [+-]-[+-] | [+-][+-] | \+/- | -/[+-]
    | postponed | ppd | pst | p-p | cancell?ed | canc | abandoned | abd | awd | aborted | void
    | suspended | unplayed | not-?(played|started) | no-?(show|start|result|contest) | dq | dnp
    | dns | unfinished | unterminated | adjourned | scheduled | timed | upcoming | pending | ongoing
    | in-?(progress|play) | tb[adc]""",
    re.VERBOSE,
)
_NO_RESULT = {*"*?-+pf", "", "na", "n/a", "nan", "null", "none", "vs", "v", "nc", "nr", "ns"}
_DRAW = re.compile(
    r"(draw|drawn|tie|tied)(by.*|\(.*\))?|remis|stalemate|both-?bad|jigo"
    r"|(1/2|0?[.,]50*)(-(1/2|0?[.,]50*))?|=(-=)?"
)
_NUMBER = r"1/2|\d*[.,]?\d+"
_WORDS = {
    **dict.fromkeys(["w", "win", "won", "victory", "h"], 1.0),
    **dict.fromkeys(["d", "t", "x", "drew"], 0.5),
    **dict.fromkeys(["l", "loss", "lose", "lost", "defeat", "a"], 0.0),
}
FLAGS = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "t", "yes", "y", "x", "draw", "tie"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "f", "no", "n", "", "-"], False),
}


def plain(cell: str) -> str:
    """Return a cell without case or spaces, with one kind of dash, and ½ as 1/2."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d)½", ".5", cell[:_LONGEST])).casefold()
    return re.sub(r"[:‐-―−]", "-", re.sub(r"[\s_]", "", text)).replace("⁄", "/")


def is_nobody(name: str) -> bool:
    """Say whether a name only fills the place of a missing or unknown player."""
    return bool(_NOBODY.fullmatch(name[:_LONGEST]))


def says_unplayed(cell: str) -> bool:
    """The whole cell must say so: "Time forfeit" is a game that was lost on time."""
    return bool(_NOT_PLAYED.fullmatch(plain(cell)))


def says_draw(cell: str) -> bool:
    return bool(_DRAW.fullmatch(plain(cell)))


def lacks_result(cell: str) -> bool:
    return plain(cell) in _NO_RESULT or says_unplayed(cell)


def first_sides_results(cells: list[str], *, chess: bool) -> dict[str, float | None]:
    """Read a result column's distinct cells together, as some mean what the others allow."""
    spelt = {cell: plain(cell) for cell in cells}
    present = set(spelt.values())
    numbers = set(map(_number, present))
    words, by_number = dict(_WORDS), {1.0: 1.0, 0.5: 0.5, 0.0: 0.0}
    if "x" in present and not numbers & {0.0, 0.5}:  # 1, X and 2, as in football pools
        by_number = {1.0: 1.0, 2.0: 0.0}
    elif -1.0 in numbers and not numbers & {0.5}:
        by_number = {1.0: 1.0, 0.0: 0.5, -1.0: 0.0}
    if chess or "1/2-1/2" in present:
        words["0-0"] = UNPLAYED  # both players forfeited

    def read(text: str) -> float | None:
        if lacks_result(text):
            return UNPLAYED
        if text in words or says_draw(text):
            return words.get(text, 0.5)
        if lettered := re.fullmatch(r"([wldt])[,(]?\d+-\d+.*", text):
            return words[lettered[1]]
        if scores := re.fullmatch(rf"({_NUMBER})-({_NUMBER})(\(?(aet|ot|so)\)?)?", text):
            lead = _number(scores[1]) - _number(scores[2])
            return 0.5 if lead == 0 else float(lead > 0)
        return by_number.get(_number(text))

    return {cell: read(text) for cell, text in spelt.items()}


def _number(text: str) -> float:
    if not re.fullmatch(rf"[+-]?({_NUMBER})", text):
        return float("nan")
    return float(text.replace("1/2", "0.5").replace(",", "."))
