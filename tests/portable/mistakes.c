/* Prints each expectation that fails. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "playsense.h"

#define EXPECT(holds) ((holds) ? 0 : printf("line %d: %s\n", __LINE__, playsense_error()))
#define REFUSED(call, words) EXPECT((call) == -1 && strstr(playsense_error(), words))
#define NOT_MADE(call, words) EXPECT(!(call) && strstr(playsense_error(), words))

static const char *const kinds[] = {"look", "talk", "fight"};
static const playsense_offer offer = {kinds, 3, NULL, NULL};

static char *copy(const char *text) { return strcpy(malloc(strlen(text) + 1), text); }

static void bad_arguments(void) {
    playsense_taste *taste = playsense_taste_new(kinds, 3, NULL);
    char *before = copy(playsense_taste_to_json(taste));
    const char *kind;
    REFUSED(playsense_taste_add(NULL, kinds, 3), "object must not be NULL");
    REFUSED(playsense_taste_add(taste, NULL, 3), "An array must not be NULL");
    REFUSED(playsense_taste_add(taste, kinds, -1), "negative");
    REFUSED(playsense_taste_add(taste, (const char *[]){"new", NULL}, 2), "a kind is a text");
    REFUSED(playsense_taste_add(taste, (const char *[]){"caf\xE9"}, 1), "UTF-8");
    REFUSED(playsense_taste_probe(taste, (playsense_offer){&kind, 0, NULL, NULL}, NULL), "kind must not");
    REFUSED(playsense_taste_probe(taste, (playsense_offer){kinds, 1, &(double){NAN}, NULL}, &kind), "NaN");
    REFUSED(playsense_taste_shares(taste, NULL), "shares must not be NULL");
    REFUSED(playsense_taste_observe(taste, (playsense_turn){offer, "swim", false}, NULL), "'swim'");
    REFUSED(playsense_taste_observe_many(taste, NULL, 2, NULL), "NULL");
    REFUSED(playsense_difficulty_matches((playsense_difficulty *)taste), "Taste");
    EXPECT(!strcmp(before, playsense_taste_to_json(taste)));
    free(before), playsense_taste_free(taste), playsense_taste_free(NULL);

    NOT_MADE(playsense_difficulty_new((playsense_levels){NULL, NULL, 2, false}, NULL), "names or numbers");
    NOT_MADE(playsense_difficulty_with_levels(NULL, (playsense_levels){kinds, NULL, 3, false}), "NULL");
    NOT_MADE(playsense_matcher_new(&(playsense_matcher_options){.calibration = "{"}), "JSON");
    NOT_MADE(playsense_matcher_from_json(NULL), "NULL");
    NOT_MADE(playsense_matcher_to_json(NULL), "NULL");
    NOT_MADE(playsense_content_new(&(playsense_tagged){.id = NULL}, 1), "id");
    NOT_MADE(playsense_director_new(NULL, NULL), "content must not be NULL");

    playsense_opponent *opponent = playsense_opponent_new(NULL);
    REFUSED(playsense_opponent_new_match(opponent, PLAYSENSE_NOBODY), "first must be");
    playsense_opponent_free(opponent);
}

static void truncated_saves(void) {
    playsense_difficulty *difficulty = playsense_difficulty_new((playsense_levels){kinds, NULL, 3, false}, NULL);
    char *save = copy(playsense_difficulty_to_json(difficulty));
    NOT_MADE(playsense_taste_from_json(save), "not a saved playsense.taste");
    for (size_t size = strlen(save); size--;) {
        save[size] = 0;
        NOT_MADE(playsense_difficulty_from_json(save), "not whole JSON");
    }
    free(save), playsense_difficulty_free(difficulty);
}

static void answers_outlast_other_calls(void) {
    playsense_taste *taste = playsense_taste_new(NULL, 0, NULL);
    const playsense_entry *shares;
    const char *const *known;
    playsense_taste_observe(taste, (playsense_turn){offer, "talk", false}, NULL);
    EXPECT(playsense_taste_kinds(taste, &known) == 3 && playsense_taste_shares(taste, &shares) == 3);
    const char *save = playsense_taste_to_json(taste), *best = playsense_taste_recommend(taste, NULL, 0);
    playsense_taste_add(taste, (const char *[]){"trade"}, 1);
    playsense_taste *loaded = playsense_taste_from_json(save);
    EXPECT(playsense_taste_turns(loaded) == 1 && !strcmp(known[2], "fight") && !strcmp(shares[1].name, best));
    EXPECT(!strcmp(playsense_taste_recommend(taste, &best, 1), "talk"));
    playsense_taste_free(taste), playsense_taste_free(loaded);
}

static void a_director_outlasts_its_content(void) {
    playsense_knob knobs[] = {{"speed", 1, 5, true}, {"enemies", 2, 30, false}};
    playsense_content *content = playsense_content_from_knobs(knobs, 2);
    playsense_director *director = playsense_director_new(content, NULL);
    const playsense_knob *kept;
    EXPECT(playsense_content_knobs(content, &kept) == 2 && kept[0].real && !kept[1].real);
    playsense_content_free(content);
    const playsense_item *levels;
    EXPECT(playsense_director_offer(director, 3, NULL, 0, &levels) == 3);
    EXPECT(playsense_director_observe(director, levels, 3, &levels[1], 1, NULL) == 0);
    EXPECT(playsense_director_record(director, levels[1], 1) == 0);
    REFUSED(playsense_director_record(director, playsense_id(NULL), 1), "level");
    playsense_director_free(director);
}

static void a_missing_seed_is_drawn(void) {
    playsense_matcher *one = playsense_matcher_new(NULL), *other = playsense_matcher_new(NULL);
    EXPECT(strcmp(playsense_matcher_to_json(one), playsense_matcher_to_json(other)));
    playsense_matcher_free(one), playsense_matcher_free(other);
}

int main(void) {
    bad_arguments();
    truncated_saves();
    answers_outlast_other_calls();
    a_director_outlasts_its_content();
    a_missing_seed_is_drawn();
}
