/* playsense's models of skill and taste, for C99 and C++. MIT licence.
 *
 * Failure.   A function fails by returning NULL or -1, and playsense_error() then says why. The
 *            object stays as it was. Otherwise an int is 0, unless its comment says more.
 * NULL.      It is refused, except for options, an empty array, and where a comment allows it.
 * Lifetimes. Arguments are copied. Text and arrays that a function gives back belong to the object.
 *            They last until the same function is called on it again, or until it is freed.
 * Saves.     A save is JSON text, and loads in Python, JavaScript and C# too. All text is UTF-8.
 * Threads.   Use an object from one thread at a time. Different objects need no lock. */
#ifndef PLAYSENSE_H
#define PLAYSENSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's latest call failed. The text lasts until the thread's next call. */
const char *playsense_error(void);

/* A number that may be left out. All zeros is "left out", so a zeroed struct of options gives
 * every default. A seed is a whole number from 0 to 2^53 - 1, and is drawn if it is left out. */
typedef struct {
    bool given;
    double value;
} playsense_optional;

static inline playsense_optional playsense_given(double value) {
    playsense_optional optional = {true, value};
    return optional;
}

typedef struct {
    const char *name;
    double value;
} playsense_entry;

/* What the out_of_reach functions return, of the player. */
enum { PLAYSENSE_IN_REACH, PLAYSENSE_TOO_STRONG, PLAYSENSE_TOO_WEAK };

/* Difficulty holds one player's win rate at a target, by choosing among the game's levels. */

typedef struct playsense_difficulty playsense_difficulty;

typedef struct {
    const char *name; /* NULL if the levels are numbers */
    double number;
} playsense_level;

/* From easy to hard, either names or numbers. Two numbers are the ends of a range. */
typedef struct {
    const char *const *names;
    const double *numbers;
    int count;
    bool real; /* the range has every number between whole ends, and not only the whole ones */
} playsense_levels;

typedef struct {
    playsense_optional target; /* the player's mean result; 0.5 */
    playsense_optional seed;
} playsense_difficulty_options;

/* The level that the player would beat half the time, and its 90% interval. A list counts from 0. */
typedef struct {
    double level, low, high;
} playsense_level_rating;

playsense_difficulty *playsense_difficulty_new(playsense_levels levels,
                                               const playsense_difficulty_options *options);
/* Makes another object, with this player on other levels. */
playsense_difficulty *playsense_difficulty_with_levels(playsense_difficulty *difficulty,
                                                       playsense_levels levels);
playsense_difficulty *playsense_difficulty_from_json(const char *save);
const char *playsense_difficulty_to_json(playsense_difficulty *difficulty);
/* Like free(), each of the _free functions takes NULL. */
void playsense_difficulty_free(playsense_difficulty *difficulty);

/* The level to play next. It stays the same until a result is recorded. */
int playsense_difficulty_next(playsense_difficulty *difficulty, playsense_level *level);
/* Learns from the player's result, from 0 to 1, at any level. */
int playsense_difficulty_record(playsense_difficulty *difficulty, playsense_level level, double result);
/* Allows for the time since the player last played. */
int playsense_difficulty_away(playsense_difficulty *difficulty, double days);
/* Returns the player's expected result at a level. */
double playsense_difficulty_chance(playsense_difficulty *difficulty, playsense_level level);
int playsense_difficulty_rating(playsense_difficulty *difficulty, playsense_level_rating *rating);
int playsense_difficulty_out_of_reach(playsense_difficulty *difficulty);
/* Returns the count of the listed levels, or 2 for the ends of a range. */
int playsense_difficulty_levels(playsense_difficulty *difficulty, const playsense_level **levels);
/* Returns how many results have been recorded. */
int64_t playsense_difficulty_matches(playsense_difficulty *difficulty);
double playsense_difficulty_target(playsense_difficulty *difficulty);
int playsense_difficulty_set_target(playsense_difficulty *difficulty, double target);

/* Taste learns which kinds of thing one player likes, and notices when that shifts. */

typedef struct playsense_taste playsense_taste;

typedef struct {
    playsense_optional seed;
    playsense_optional budget;   /* the most probes in any 100 turns; 60 */
    playsense_optional watch;    /* the share of turns to probe once the taste is known; 0.1 */
    playsense_optional cooldown; /* the fewest turns between probes; 0 */
    const char *const *allowed;  /* the kinds that may be probes; NULL for all */
    int allowed_count;
} playsense_taste_options;

typedef struct {
    const char *const *kinds;
    int count;
    const double *fresh; /* how new each kind is to the player, from 0 to 1; or NULL */
    const char *quest;   /* the kind that the quest asks for now; or NULL */
} playsense_offer;

typedef struct {
    playsense_offer offer;
    const char *chosen; /* NULL if the player took nothing */
    bool forced;        /* the player had no say */
} playsense_turn;

/* The favourite kind changed at about `turn`, which was found out at the turn `noticed`. */
typedef struct {
    int64_t turn, noticed;
    const char *before, *after;
} playsense_shift;

/* A kind's share of the liking, and its 90% interval. */
typedef struct {
    const char *kind;
    double mean, low, high;
} playsense_liking;

/* The kinds are those known so far. A new kind in an offer is added. */
playsense_taste *playsense_taste_new(const char *const *kinds, int count,
                                     const playsense_taste_options *options);
playsense_taste *playsense_taste_from_json(const char *save);
const char *playsense_taste_to_json(playsense_taste *taste);
void playsense_taste_free(playsense_taste *taste);

/* Makes kinds known before they are first offered, so that they can be probed. */
int playsense_taste_add(playsense_taste *taste, const char *const *kinds, int count);
/* Returns 1 and gives a kind that is worth adding to the offer, or returns 0 and gives NULL. */
int playsense_taste_probe(playsense_taste *taste, playsense_offer offer, const char **kind);
/* Learns from a turn. Returns 1 if it revealed a shift, which is given unless `shift` is NULL. */
int playsense_taste_observe(playsense_taste *taste, playsense_turn turn, playsense_shift *shift);
/* Takes all of the turns or none. Returns the count of the shifts, and `shifts` may be NULL. */
int playsense_taste_observe_many(playsense_taste *taste, const playsense_turn *turns, int count,
                                 const playsense_shift **shifts);
/* Returns the kind that the player likes best now. `among` may be NULL, for all kinds. */
const char *playsense_taste_recommend(playsense_taste *taste, const char *const *among, int among_count);
/* Returns how many turns have been observed. */
int64_t playsense_taste_turns(playsense_taste *taste);
/* Returns the chance that the taste has shifted since the last shift that was announced. */
double playsense_taste_suspicion(playsense_taste *taste);

/* Each of these gives an array, and returns its count. */
int playsense_taste_estimate(playsense_taste *taste, const playsense_liking **likings);
/* The means of the estimate alone, which is much quicker. */
int playsense_taste_shares(playsense_taste *taste, const playsense_entry **shares);
/* The chance that the player takes each kind. The last has the name NULL, for taking nothing. */
int playsense_taste_predict(playsense_taste *taste, playsense_offer offer, const playsense_entry **chances);
/* Kinds for `count` places, in proportion to their shares. `among` may be NULL, for all kinds. */
int playsense_taste_mix(playsense_taste *taste, int count, const char *const *among, int among_count,
                        const char *const **kinds);
int playsense_taste_kinds(playsense_taste *taste, const char *const **kinds);
int playsense_taste_shifts(playsense_taste *taste, const playsense_shift **shifts);

/* Content is what a game has to offer: items with tags, or the knobs of levels that it generates.
 * All players share one, and it never changes. Load a fitted one with _from_json. */

typedef struct playsense_content playsense_content;

typedef struct {
    const char *id;
    const char *const *tags;
    int tag_count;
    playsense_optional difficulty; /* the designer's guess, on any scale on which more is harder */
} playsense_tagged;

typedef struct {
    const char *name;
    double easy, hard;
    bool real; /* as in playsense_levels */
} playsense_knob;

playsense_content *playsense_content_new(const playsense_tagged *items, int count);
playsense_content *playsense_content_from_knobs(const playsense_knob *knobs, int count);
/* These two make another object: one with more items or new tags, or one with some items retired. */
playsense_content *playsense_content_with_items(playsense_content *content, const playsense_tagged *items,
                                                int count);
playsense_content *playsense_content_without_items(playsense_content *content, const char *const *ids,
                                                   int count);
playsense_content *playsense_content_from_json(const char *save);
const char *playsense_content_to_json(playsense_content *content);
/* It may be freed before the directors that use it. */
void playsense_content_free(playsense_content *content);

/* Returns the count of the items that are not retired. Their difficulties are left out. */
int playsense_content_items(playsense_content *content, const playsense_tagged **items);
/* Returns the count of the knobs. */
int playsense_content_knobs(playsense_content *content, const playsense_knob **knobs);

/* Director offers one player what they like, among what they can just about do. */

typedef struct playsense_director playsense_director;

/* It has an id or, if the content has knobs, a value for each of those. */
typedef struct {
    const char *id;
    const playsense_entry *knobs;
    int knob_count;
} playsense_item;

static inline playsense_item playsense_id(const char *id) {
    playsense_item item = {id, NULL, 0};
    return item;
}

typedef struct {
    playsense_optional target; /* the player's mean result; 0.7 */
    const double *rhythm;      /* what to add to the target on each turn of a cycle */
    int rhythm_count;
    bool repeat; /* an item that is done may come again */
    playsense_optional seed;
} playsense_director_options;

/* The favourite tag has changed. `noticed` counts the picks that had been observed. */
typedef struct {
    const char *before, *after;
    int64_t noticed;
} playsense_tag_shift;

playsense_director *playsense_director_new(playsense_content *content,
                                           const playsense_director_options *options);
/* Makes another object, with this player on a changed or refitted content. */
playsense_director *playsense_director_with_content(playsense_director *director, playsense_content *content);
/* With a NULL `content`, it uses the one in the save. */
playsense_director *playsense_director_from_json(const char *save, playsense_content *content);
/* Without the `content` a save is small, and needs one to be loaded. */
const char *playsense_director_to_json(playsense_director *director, bool content);
void playsense_director_free(playsense_director *director);

/* Returns 1 and gives the item to play next, or returns 0 if all are done. `among` restricts the
 * candidates, or is NULL. The answer stays the same until something is learnt. */
int playsense_director_next(playsense_director *director, const playsense_item *among, int among_count,
                            playsense_item *item);
/* Gives up to `count` items for the player to pick from, and returns how many. */
int playsense_director_offer(playsense_director *director, int count, const playsense_item *among,
                             int among_count, const playsense_item **items);
/* Learns from what the player took: none, one or several. Returns 1 if that revealed a shift, which
 * is given unless `shift` is NULL. */
int playsense_director_observe(playsense_director *director, const playsense_item *offered, int count,
                               const playsense_item *chosen, int chosen_count, playsense_tag_shift *shift);
/* Learns from the player's result, from 0 to 1, on any item. */
int playsense_director_record(playsense_director *director, playsense_item item, double result);
int playsense_director_away(playsense_director *director, double days);
/* Returns the player's expected result on an item. */
double playsense_director_chance(playsense_director *director, playsense_item item);
/* Returns a sentence that says why an item of the latest offer suits the player. */
const char *playsense_director_why(playsense_director *director, playsense_item item);
/* Gives the chance that the player takes each item and, last, that they take none. Returns the
 * count. Only items that have ids have names. */
int playsense_director_predict(playsense_director *director, const playsense_item *offered, int count,
                               const playsense_entry **chances);
/* Gives the logits that each tag adds to an item's appeal, best first. Returns the count. */
int playsense_director_likes(playsense_director *director, const playsense_entry **likes);

int playsense_director_aim_at(playsense_director *director, double target, const double *rhythm, int count);
double playsense_director_target(playsense_director *director);
int playsense_director_set_target(playsense_director *director, double target);
/* Returns the count of the beats. */
int playsense_director_rhythm(playsense_director *director, const double **rhythm);
/* Returns 1 if items may come again. */
int playsense_director_repeat(playsense_director *director);
int playsense_director_set_repeat(playsense_director *director, bool repeat);
/* These two return how many results have been recorded, and how many picks observed. */
int64_t playsense_director_attempts(playsense_director *director);
int64_t playsense_director_picks(playsense_director *director);
/* Makes a copy of its content, which the caller frees. */
playsense_content *playsense_director_content(playsense_director *director);

/* Matcher picks among the moves that the game's own AI has scored, so that the match is even. */

typedef struct playsense_matcher playsense_matcher;

typedef struct {
    playsense_optional target;         /* the player's score in the long run; 0.5 */
    playsense_optional floor, ceiling; /* of the opponent's strength; -1 and 1 */
    playsense_optional strength;       /* given, it freezes the opponent there */
} playsense_challenge;

typedef struct {
    playsense_challenge challenge;
    const char *calibration; /* the JSON of one that Python has fitted; or NULL */
    playsense_optional seed;
} playsense_matcher_options;

typedef struct {
    playsense_optional lead;     /* the AI's, from -1 to 1, if the game has a running score */
    playsense_optional progress; /* of the match, from 0 to 1 */
    playsense_optional winning;  /* the index of a move that wins at once */
} playsense_standing;

/* The ends of the 90% interval are infinite where it is open. */
typedef struct {
    double elo, low, high;
} playsense_rating;

/* One of the player's moves, and a better one. */
typedef struct {
    int turn;
    int64_t move, better;
    double cost;
    const char *why, *practice;
} playsense_mistake;

typedef struct {
    playsense_optional result; /* the player's; left out if the match was left undecided */
    double hva;                /* the mean projected trade of the opponent's moves */
    playsense_rating rating;
    bool calibrated, left;
    int out_of_reach;
    const playsense_mistake *costliest; /* only an Opponent finds any */
    int costliest_count;
    const char *evidence; /* as JSON, for the service's match event; until the next report */
} playsense_report;

playsense_matcher *playsense_matcher_new(const playsense_matcher_options *options);
playsense_matcher *playsense_matcher_from_json(const char *save);
/* The save includes a match that is under way. */
const char *playsense_matcher_to_json(playsense_matcher *matcher);
void playsense_matcher_free(playsense_matcher *matcher);

/* Returns the index of the move to play. A score is the AI's projected lead after the move, from
 * -1 to 1. `standing` may be NULL. */
int playsense_matcher_choose(playsense_matcher *matcher, const double *scores, int count,
                             const playsense_standing *standing);
/* Each of these ends the match, and `report` may be NULL. The player's result is from 0 to 1.
 * Resigning is a loss, and a match that is left counts for what it showed. */
int playsense_matcher_finish(playsense_matcher *matcher, double result, playsense_report *report);
int playsense_matcher_resign(playsense_matcher *matcher, playsense_report *report);
int playsense_matcher_leave(playsense_matcher *matcher, playsense_report *report);

int playsense_matcher_rating(playsense_matcher *matcher, playsense_rating *rating);
int playsense_matcher_out_of_reach(playsense_matcher *matcher);
int playsense_matcher_challenge(playsense_matcher *matcher, playsense_challenge *challenge);
/* Replaces the whole challenge, from the next match on. */
int playsense_matcher_set_challenge(playsense_matcher *matcher, playsense_challenge challenge);

/* Opponent plays the game that was built in with --game, at its player's level. It holds one match
 * at a time. Moves are the game's own numbers, from 0 up. */

typedef struct playsense_opponent playsense_opponent;

/* Who is to move. */
enum { PLAYSENSE_NOBODY, PLAYSENSE_PLAYER, PLAYSENSE_OPPONENT };

typedef struct {
    playsense_challenge challenge;
    playsense_optional simulations; /* for each move; the game's usual number */
    const char *calibration;        /* as for Matcher; NULL for the game's own */
    playsense_optional seed;
} playsense_opponent_options;

typedef struct {
    const int64_t *state; /* as the game's rules keep it */
    int state_count;
    const int64_t *moves; /* all so far, dice included */
    int move_count;
    int player_side; /* 0 or 1 */
} playsense_board;

playsense_opponent *playsense_opponent_new(const playsense_opponent_options *options);
playsense_opponent *playsense_opponent_from_json(const char *save);
/* The save has what is known of the player. It counts a match that is under way as left. */
const char *playsense_opponent_to_json(playsense_opponent *opponent);
void playsense_opponent_free(playsense_opponent *opponent);

/* `first` is PLAYSENSE_PLAYER or PLAYSENSE_OPPONENT. An unfinished match is left. */
int playsense_opponent_new_match(playsense_opponent *opponent, int first);
/* Returns who is to move, which is PLAYSENSE_NOBODY once the match is over. */
int playsense_opponent_turn(playsense_opponent *opponent);
/* Returns 1 if no match is under way. */
int playsense_opponent_over(playsense_opponent *opponent);
/* Returns the count of the moves. */
int playsense_opponent_legal_moves(playsense_opponent *opponent, const int64_t **moves);
/* Makes the player's move. */
int playsense_opponent_play(playsense_opponent *opponent, int64_t move);
/* Makes the opponent's move, and returns it. */
int64_t playsense_opponent_reply(playsense_opponent *opponent);
int playsense_opponent_board(playsense_opponent *opponent, playsense_board *board);
int playsense_opponent_resign(playsense_opponent *opponent);
int playsense_opponent_leave(playsense_opponent *opponent);
/* The player's result, which is left out until the match is decided. */
int playsense_opponent_result(playsense_opponent *opponent, playsense_optional *result);
/* For a match that is over. With `review`, it searches for the player's costliest moves. */
int playsense_opponent_report(playsense_opponent *opponent, bool review, playsense_report *report);

int playsense_opponent_rating(playsense_opponent *opponent, playsense_rating *rating);
int playsense_opponent_out_of_reach(playsense_opponent *opponent);
int playsense_opponent_challenge(playsense_opponent *opponent, playsense_challenge *challenge);
int playsense_opponent_set_challenge(playsense_opponent *opponent, playsense_challenge challenge);

#ifdef __cplusplus
}
#endif
#endif
