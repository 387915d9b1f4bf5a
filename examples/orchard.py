"""A pygame loop. A Director picks the fruit of each row, and another how fast and rocky a round is.

pip install pygame; python orchard.py
"""

import random

import pygame

import playsense

COLOURS = {"apple": "green3", "cherry": "red", "lemon": "gold", "plum": "orchid", "fig": "tan"}
LANES, LANE, HEIGHT, ROWS_TO_WIN = 5, 120, 480, 6
FRUIT = playsense.Content({fruit: [fruit] for fruit in COLOURS})
ROUNDS = playsense.Content(knobs={"speed": (2.0, 16.0), "rocks": (1, 3)})  # pixels a frame


class Orchard:
    def __init__(self, seed=None):
        self.random = random.Random(seed)
        self.fruit = playsense.Director(FRUIT, repeat=True, seed=seed)
        self.rounds = playsense.Director(ROUNDS, target=0.7, rhythm=[0.1, 0, -0.1], seed=seed)
        self.basket, self.rows, self.news = LANES // 2, 0, "Arrow keys: catch fruit, dodge rocks."
        self.new_row()

    def new_row(self):
        self.offer, self.round = self.fruit.offer(2), self.rounds.next()  # the same until a result
        things = [*self.offer, *["rock"] * self.round["rocks"], None, None]
        self.row, self.y = self.random.sample(things[:LANES], LANES), 0

    def step(self, direction):
        self.basket = min(max(self.basket + direction, 0), LANES - 1)
        self.y += self.round["speed"]
        if self.y < HEIGHT - 60:
            return
        caught = self.row[self.basket]
        self.rows += 1
        if caught != "rock":  # a slip says nothing of taste
            self.fruit.observe(self.offer, caught)
        if caught == "rock" or self.rows == ROWS_TO_WIN:
            self.rounds.record(self.round, result=int(caught != "rock"))
            self.rows, self.news = 0, "Ouch! Again." if caught == "rock" else "Round won!"
        self.new_row()

    def draw(self, screen, font):
        screen.fill("gray10")
        for lane, thing in enumerate(self.row):
            if thing:
                centre = ((lane + 0.5) * LANE, self.y)
                pygame.draw.circle(screen, COLOURS.get(thing, "gray45"), centre, 34)
                label = font.render(thing, True, "black")
                screen.blit(label, label.get_rect(center=centre))
        pygame.draw.rect(screen, "sienna", (self.basket * LANE + 10, HEIGHT - 30, LANE - 20, 24))
        status = (
            f"{self.news}  Row {self.rows + 1} of {ROWS_TO_WIN}, speed {self.round['speed']:.1f}"
        )
        screen.blit(font.render(status, True, "white"), (10, 10))


def main():
    playsense.warm_up("director")
    game = Orchard()
    pygame.init()
    screen = pygame.display.set_mode((LANES * LANE, HEIGHT))
    font, clock = pygame.font.Font(None, 26), pygame.time.Clock()
    events = []
    while not any(event.type == pygame.QUIT for event in events):
        events = pygame.event.get()
        keys = [event.key for event in events if event.type == pygame.KEYDOWN]
        game.step(keys.count(pygame.K_RIGHT) - keys.count(pygame.K_LEFT))
        game.draw(screen, font)
        pygame.display.flip()
        clock.tick(60)
    pygame.quit()
    print(f"You seem to like {next(iter(game.fruit.likes()))} best.")


if __name__ == "__main__":
    main()
