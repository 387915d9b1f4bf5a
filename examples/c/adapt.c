/* Holds a simulated player at 70% wins. From the root of the checkout, on Linux:
 *
 *   playsense build c --out /tmp/playsense --platform linux-x64
 *   cc examples/c/adapt.c -I/tmp/playsense -L/tmp/playsense/linux-x64 -lplaysense -o adapt
 *   LD_LIBRARY_PATH=/tmp/playsense/linux-x64 ./adapt */
#include <stdio.h>
#include <stdlib.h>

#include "playsense.h"

int main(void) {
    playsense_levels levels = {.numbers = (double[]){1, 20}, .count = 2};
    playsense_difficulty_options options = {.target = playsense_given(0.7), .seed = playsense_given(1)};
    playsense_difficulty *difficulty = playsense_difficulty_new(levels, &options);
    if (!difficulty) return fprintf(stderr, "%s\n", playsense_error()), 1;

    int wins = 0;
    for (int round = 0; round < 100; round++) {
        playsense_level level;
        playsense_difficulty_next(difficulty, &level);
        bool won = 8 + rand() % 10 > level.number; /* the game goes here */
        playsense_difficulty_record(difficulty, level, won);
        wins += won;
    }
    printf("The player won %d of 100. Their save:\n%s\n", wins, playsense_difficulty_to_json(difficulty));
    playsense_difficulty_free(difficulty);
}
