"""Your own game in plain Python: four methods are all that the even opponent needs.

python kalah.py                   play it
playsense check kalah:Kalah       test its rules
"""

import playsense

STORES = (6, 13)  # side 0 owns pits 0 to 5, and side 1 pits 7 to 12


class Kalah:
    """Sow a pit's seeds anticlockwise. Ending in your store earns another move, and ending in an
    empty pit of your own captures the one opposite. The side with more seeds wins."""

    def __init__(self):
        self.pits = [4, 4, 4, 4, 4, 4, 0] * 2
        self.side = 0

    def player(self):
        return self.side if any(self.pits[:6]) and any(self.pits[7:13]) else None

    def moves(self):
        return [move for move in range(6) if self.pits[7 * self.side + move]]

    def play(self, move):
        pits, store = self.pits, STORES[self.side]
        pit = 7 * self.side + move
        seeds, pits[pit] = pits[pit], 0
        while seeds:
            pit = (pit + 1) % 14
            if pit != STORES[1 - self.side]:
                pits[pit] += 1
                seeds -= 1
        if store - 6 <= pit < store and pits[pit] == 1 and pits[12 - pit]:
            pits[store] += 1 + pits[12 - pit]
            pits[pit] = pits[12 - pit] = 0
        if pit != store:
            self.side = 1 - self.side

    def score(self):
        lead = sum(self.pits[:7]) - sum(self.pits[7:])
        return (lead > 0) - (lead < 0)

    def __str__(self):
        return draw(self.pits)


def draw(pits):
    far, near = (" ".join(f"{seeds:2}" for seeds in row) for row in (pits[12:6:-1], pits[:6]))
    return f"    {far}\n{pits[13]:2}{pits[6]:22}\n    {near}\npit  0  1  2  3  4  5"


def play_in_terminal(game):
    opponent = playsense.Opponent(game)  # it remembers the player from match to match
    while True:
        match = opponent.new_match(first="player")
        while not match.over:
            if match.turn == "opponent":
                print(f"It sows its pit {match.reply()}.")
                continue
            try:
                match.play(int(input(f"\n{match}\nYour pit: ")))
            except ValueError:  # playsense.InputError is one
                print(f"Choose from {match.legal_moves()}.")
            except (EOFError, KeyboardInterrupt):
                return
        report = match.report(review=False)
        outcome = {1: "You win.", 0.5: "A draw.", 0: "You lose."}[report.result]
        print(f"\n{match}\n{outcome} {report.summary}")


if __name__ == "__main__":
    play_in_terminal(playsense.game(Kalah))
