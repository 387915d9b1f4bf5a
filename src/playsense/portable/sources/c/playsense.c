/* The functions of playsense.h. Each puts its arguments, calls a compiled method, and reads the
 * answer into C's types. There is no logic here. */
#include <math.h>

#include "handles.h"

/* Games see the declarations without it, so that the header suits a static library too. */
#pragma clang diagnostic ignored "-Wdll-attribute-on-redeclaration"

#define OR_DEFAULTS(options) (options ? *options : (__typeof__(*options)){0})

#define FREE_SAVE_AND_LOAD(name, class_name) \
    EXPORT void playsense_##name##_free(playsense_##name *it) { release(it); } \
    EXPORT const char *playsense_##name##_to_json(playsense_##name *it) { return save(it); } \
    EXPORT playsense_##name *playsense_##name##_from_json(const char *save) { \
        return construct(loading(class_name, save), "from_json"); \
    }

static Handle *loading(const char *class_name, const char *save) {
    Handle *it = begin(class_name);
    need(it, save, "The save");
    with_json(it, "state", save);
    return it;
}

static double number_in(const Value *map, const char *name) { return field(map, name)->number; }
static int reach(const Value *answer) { return which(answer, "too strong"); }
static void read_text(Handle *it, const Value *value, void *out) { *(const char **)out = text(value); }
static void read_number(Handle *it, const Value *value, void *out) { *(double *)out = value->number; }
static void read_whole(Handle *it, const Value *value, void *out) { *(int64_t *)out = value->number; }

static void read_entry(Handle *it, const Value *key, void *out) {
    *(playsense_entry *)out = (playsense_entry){text(key), after(key)->number};
}

/* Difficulty */

static Handle *on_levels(playsense_levels levels) {
    Handle *it = begin("Difficulty");
    require(it, !levels.names != !levels.numbers, "The levels", " need either names or numbers.");
    if (levels.names) put_texts(with(it, "levels"), levels.names, levels.count);
    else put_numbers(with(it, "levels"), levels.numbers, levels.count);
    if (levels.real) put_flag(with(it, "real"), true);
    return it;
}

static void with_level(void *it, playsense_level level) {
    if (level.name) put_text(with(it, "level"), level.name);
    else put_number(with(it, "level"), level.number);
}

static void read_level(Handle *it, const Value *value, void *out) {
    *(playsense_level *)out = (playsense_level){text(value), text(value) ? 0 : value->number};
}

static void read_level_rating(Handle *it, const Value *map, void *out) {
    *(playsense_level_rating *)out =
        (playsense_level_rating){number_in(map, "level"), number_in(map, "low"), number_in(map, "high")};
}

FREE_SAVE_AND_LOAD(difficulty, "Difficulty")

EXPORT playsense_difficulty *playsense_difficulty_new(playsense_levels levels,
                                                      const playsense_difficulty_options *options) {
    Handle *it = on_levels(levels);
    with_optional(it, "target", OR_DEFAULTS(options).target);
    with_seed(it, OR_DEFAULTS(options).seed);
    return construct(it, "new");
}

EXPORT playsense_difficulty *playsense_difficulty_with_levels(playsense_difficulty *difficulty,
                                                              playsense_levels levels) {
    Handle *it = on_levels(levels);
    with_object(it, "difficulty", difficulty);
    return construct(it, "with_levels");
}

EXPORT int playsense_difficulty_next(playsense_difficulty *it, playsense_level *level) {
    return GET(it, "next", read_level, level);
}

EXPORT int playsense_difficulty_record(playsense_difficulty *it, playsense_level level, double result) {
    with_level(it, level);
    put_number(with(it, "result"), result);
    return status(call(it, "record"));
}

EXPORT int playsense_difficulty_away(playsense_difficulty *it, double days) {
    put_number(with(it, "days"), days);
    return status(call(it, "away"));
}

EXPORT double playsense_difficulty_chance(playsense_difficulty *it, playsense_level level) {
    with_level(it, level);
    return number(call(it, "chance"));
}

EXPORT int playsense_difficulty_rating(playsense_difficulty *it, playsense_level_rating *rating) {
    return GET(it, "rating", read_level_rating, rating);
}

EXPORT int playsense_difficulty_levels(playsense_difficulty *it, const playsense_level **levels) {
    return GET_ARRAY(it, "levels", read_level, levels);
}

EXPORT int playsense_difficulty_set_target(playsense_difficulty *it, double target) {
    put_number(with(it, "target"), target);
    return status(call(it, "set_target"));
}

EXPORT int playsense_difficulty_out_of_reach(playsense_difficulty *it) { return reach(call(it, "out_of_reach")); }
EXPORT int64_t playsense_difficulty_matches(playsense_difficulty *it) { return number(call(it, "matches")); }
EXPORT double playsense_difficulty_target(playsense_difficulty *it) { return number(call(it, "target")); }

/* Taste */

static void put_fresh(Handle *it, playsense_offer offer) {
    if (!offer.fresh) return put_text(it, NULL);
    int count = open_array(it, MAP, offer.kinds, offer.count);
    for (int at = 0; at < count; at++) put_text(it, offer.kinds[at]), put_number(it, offer.fresh[at]);
    close_array(it);
}

static void with_offer(void *it, playsense_offer offer) {
    put_texts(with(it, "offered"), offer.kinds, offer.count);
    put_fresh(with(it, "fresh"), offer);
    put_text(with(it, "quest"), offer.quest);
}

static void with_any_texts(void *it, const char *name, const char *const *texts, int count) {
    if (texts || count) put_texts(with(it, name), texts, count);
}

static void read_shift(Handle *it, const Value *map, void *out) {
    *(playsense_shift *)out = (playsense_shift){
        number_in(map, "turn"), number_in(map, "noticed"), text(field(map, "before")), text(field(map, "after"))};
}

static void read_liking(Handle *it, const Value *key, void *out) {
    const Value *map = after(key);
    *(playsense_liking *)out =
        (playsense_liking){text(key), number_in(map, "mean"), number_in(map, "low"), number_in(map, "high")};
}

FREE_SAVE_AND_LOAD(taste, "Taste")

EXPORT playsense_taste *playsense_taste_new(const char *const *kinds, int count,
                                            const playsense_taste_options *options) {
    playsense_taste_options given = OR_DEFAULTS(options);
    Handle *it = begin("Taste");
    put_texts(with(it, "kinds"), kinds, count);
    with_seed(it, given.seed);
    with_optional(it, "budget", given.budget);
    with_optional(it, "watch", given.watch);
    with_optional(it, "cooldown", given.cooldown);
    with_any_texts(it, "allowed", given.allowed, given.allowed_count);
    return construct(it, "new");
}

EXPORT int playsense_taste_add(playsense_taste *it, const char *const *kinds, int count) {
    put_texts(with(it, "kinds"), kinds, count);
    return status(call(it, "add"));
}

EXPORT int playsense_taste_probe(playsense_taste *it, playsense_offer offer, const char **kind) {
    with_offer(it, offer);
    need(it, kind, "kind");
    if (kind) *kind = NULL;
    return read_one(it, call(it, "probe"), read_text, kind);
}

EXPORT int playsense_taste_observe(playsense_taste *it, playsense_turn turn, playsense_shift *shift) {
    with_offer(it, turn.offer);
    put_text(with(it, "chosen"), turn.chosen);
    put_flag(with(it, "forced"), turn.forced);
    return read_one(it, call(it, "observe"), read_shift, shift);
}

EXPORT int playsense_taste_observe_many(playsense_taste *taste, const playsense_turn *turns, int count,
                                        const playsense_shift **shifts) {
    Handle *it = with(taste, "turns");
    for (count = open_array(it, LIST, turns, count); count--; turns++) {
        open_array(it, LIST, NULL, 0);
        put_texts(it, turns->offer.kinds, turns->offer.count);
        put_text(it, turns->chosen);
        put_fresh(it, turns->offer);
        put_text(it, turns->offer.quest);
        put_flag(it, turns->forced);
        close_array(it);
    }
    close_array(it);
    return READ_ARRAY(it, call(it, "observe_many"), read_shift, shifts);
}

EXPORT const char *playsense_taste_recommend(playsense_taste *it, const char *const *among, int among_count) {
    with_any_texts(it, "among", among, among_count);
    return text(call(it, "recommend"));
}

EXPORT int playsense_taste_estimate(playsense_taste *it, const playsense_liking **likings) {
    return GET_ARRAY(it, "estimate", read_liking, likings);
}

EXPORT int playsense_taste_shares(playsense_taste *it, const playsense_entry **shares) {
    return GET_ARRAY(it, "shares", read_entry, shares);
}

EXPORT int playsense_taste_predict(playsense_taste *it, playsense_offer offer, const playsense_entry **chances) {
    with_offer(it, offer);
    return GET_ARRAY(it, "predict", read_entry, chances);
}

EXPORT int playsense_taste_mix(playsense_taste *it, int count, const char *const *among, int among_count,
                               const char *const **kinds) {
    put_number(with(it, "count"), count);
    with_any_texts(it, "among", among, among_count);
    return GET_ARRAY(it, "mix", read_text, kinds);
}

EXPORT int playsense_taste_kinds(playsense_taste *it, const char *const **kinds) {
    return GET_ARRAY(it, "kinds", read_text, kinds);
}

EXPORT int playsense_taste_shifts(playsense_taste *it, const playsense_shift **shifts) {
    return GET_ARRAY(it, "shifts", read_shift, shifts);
}

EXPORT int64_t playsense_taste_turns(playsense_taste *it) { return number(call(it, "turns")); }
EXPORT double playsense_taste_suspicion(playsense_taste *it) { return number(call(it, "suspicion")); }

/* Content */

static void with_items(Handle *it, const playsense_tagged *items, int count) {
    count = open_array(with(it, "items"), MAP, items, count);
    for (int at = 0; at < count; at++) put_text(it, items[at].id), put_texts(it, items[at].tags, items[at].tag_count);
    close_array(it);
    open_array(with(it, "difficulties"), MAP, NULL, 0);
    for (int at = 0; at < count; at++) with_optional(it, items[at].id, items[at].difficulty);
    close_array(it);
}

static void read_tagged(Handle *it, const Value *key, void *out) {
    playsense_tagged *item = out;
    *item = (playsense_tagged){.id = text(key)};
    item->tag_count = READ_ARRAY(it, after(key), read_text, &item->tags);
}

static void read_knob(Handle *it, const Value *map, void *out) {
    *(playsense_knob *)out = (playsense_knob){text(field(map, "name")), number_in(map, "easy"),
                                              number_in(map, "hard"), !number_in(map, "whole")};
}

FREE_SAVE_AND_LOAD(content, "Content")

EXPORT playsense_content *playsense_content_new(const playsense_tagged *items, int count) {
    Handle *it = begin("Content");
    with_items(it, items, count);
    return construct(it, "new");
}

EXPORT playsense_content *playsense_content_from_knobs(const playsense_knob *knobs, int count) {
    Handle *it = begin("Content");
    count = open_array(with(it, "knobs"), MAP, knobs, count);
    for (int at = 0; at < count; at++)
        put_numbers(with(it, knobs[at].name), (double[]){knobs[at].easy, knobs[at].hard}, 2);
    close_array(it);
    open_array(with(it, "real"), LIST, NULL, 0);
    for (int at = 0; at < count; at++)
        if (knobs[at].real) put_text(it, knobs[at].name);
    close_array(it);
    return construct(it, "new");
}

EXPORT playsense_content *playsense_content_with_items(playsense_content *content,
                                                       const playsense_tagged *items, int count) {
    Handle *it = begin("Content");
    with_object(it, "content", content);
    with_items(it, items, count);
    return construct(it, "with_items");
}

EXPORT playsense_content *playsense_content_without_items(playsense_content *content,
                                                          const char *const *ids, int count) {
    Handle *it = begin("Content");
    with_object(it, "content", content);
    put_texts(with(it, "items"), ids, count);
    return construct(it, "without_items");
}

EXPORT int playsense_content_items(playsense_content *it, const playsense_tagged **items) {
    return GET_ARRAY(it, "items", read_tagged, items);
}

/* Only the save says which knobs are real. */
EXPORT int playsense_content_knobs(playsense_content *content, const playsense_knob **knobs) {
    Handle *it = (Handle *)content;
    need(it, knobs, "knobs");
    const Value *saved = run(it, "to_json");
    return saved ? READ_ARRAY(it, keep(it, "knobs", field(saved, "knobs")), read_knob, knobs) : -1;
}

/* Director */

static void put_item(Handle *it, playsense_item item) {
    if (item.id || !item.knobs) return put_text(it, item.id);
    int count = open_array(it, MAP, item.knobs, item.knob_count);
    for (int at = 0; at < count; at++) put_number(with(it, item.knobs[at].name), item.knobs[at].value);
    close_array(it);
}

static void put_items(Handle *it, const playsense_item *items, int count) {
    count = open_array(it, LIST, items, count);
    for (int at = 0; at < count; at++) put_item(it, items[at]);
    close_array(it);
}

static void read_item(Handle *it, const Value *value, void *out) {
    playsense_item *item = out;
    *item = playsense_id(text(value));
    if (!item->id) item->knob_count = READ_ARRAY(it, value, read_entry, &item->knobs);
}

static void read_tag_shift(Handle *it, const Value *map, void *out) {
    *(playsense_tag_shift *)out =
        (playsense_tag_shift){text(field(map, "before")), text(field(map, "after")), number_in(map, "noticed")};
}

EXPORT playsense_director *playsense_director_new(playsense_content *content,
                                                  const playsense_director_options *options) {
    playsense_director_options given = OR_DEFAULTS(options);
    Handle *it = begin("Director");
    with_object(it, "content", content);
    with_optional(it, "target", given.target);
    put_numbers(with(it, "rhythm"), given.rhythm, given.rhythm_count);
    put_flag(with(it, "repeat"), given.repeat);
    with_seed(it, given.seed);
    return construct(it, "new");
}

EXPORT playsense_director *playsense_director_with_content(playsense_director *director,
                                                           playsense_content *content) {
    Handle *it = begin("Director");
    with_object(it, "director", director);
    with_object(it, "content", content);
    return construct(it, "with_content");
}

EXPORT playsense_director *playsense_director_from_json(const char *save, playsense_content *content) {
    Handle *it = loading("Director", save);
    if (content) with_object(it, "content", content);
    return construct(it, "from_json");
}

EXPORT const char *playsense_director_to_json(playsense_director *it, bool content) {
    put_flag(with(it, "content"), content);
    return save(it);
}

EXPORT int playsense_director_next(playsense_director *it, const playsense_item *among, int among_count,
                                   playsense_item *item) {
    if (among || among_count) put_items(with(it, "among"), among, among_count);
    need(it, item, "item");
    return read_one(it, call(it, "next"), read_item, item);
}

EXPORT int playsense_director_offer(playsense_director *it, int count, const playsense_item *among,
                                    int among_count, const playsense_item **items) {
    put_number(with(it, "count"), count);
    if (among || among_count) put_items(with(it, "among"), among, among_count);
    return GET_ARRAY(it, "offer", read_item, items);
}

EXPORT int playsense_director_observe(playsense_director *it, const playsense_item *offered, int count,
                                      const playsense_item *chosen, int chosen_count, playsense_tag_shift *shift) {
    put_items(with(it, "offered"), offered, count);
    put_items(with(it, "chosen"), chosen, chosen_count);
    return read_one(it, call(it, "observe"), read_tag_shift, shift);
}

EXPORT int playsense_director_record(playsense_director *it, playsense_item item, double result) {
    put_item(with(it, "item"), item);
    put_number(with(it, "result"), result);
    return status(call(it, "record"));
}

EXPORT int playsense_director_away(playsense_director *it, double days) {
    put_number(with(it, "days"), days);
    return status(call(it, "away"));
}

EXPORT double playsense_director_chance(playsense_director *it, playsense_item item) {
    put_item(with(it, "item"), item);
    return number(call(it, "chance"));
}

EXPORT const char *playsense_director_why(playsense_director *it, playsense_item item) {
    put_item(with(it, "item"), item);
    return text(call(it, "why"));
}

EXPORT int playsense_director_predict(playsense_director *it, const playsense_item *offered, int count,
                                      const playsense_entry **chances) {
    put_items(with(it, "offered"), offered, count);
    return GET_ARRAY(it, "predict", read_entry, chances);
}

EXPORT int playsense_director_likes(playsense_director *it, const playsense_entry **likes) {
    return GET_ARRAY(it, "likes", read_entry, likes);
}

EXPORT int playsense_director_aim_at(playsense_director *it, double target, const double *rhythm, int count) {
    put_number(with(it, "target"), target);
    put_numbers(with(it, "rhythm"), rhythm, count);
    return status(call(it, "aim_at"));
}

EXPORT int playsense_director_rhythm(playsense_director *it, const double **rhythm) {
    return GET_ARRAY(it, "rhythm", read_number, rhythm);
}

EXPORT int playsense_director_set_target(playsense_director *it, double target) {
    put_number(with(it, "target"), target);
    return status(call(it, "set_target"));
}

EXPORT int playsense_director_set_repeat(playsense_director *it, bool repeat) {
    put_flag(with(it, "repeat"), repeat);
    return status(call(it, "set_repeat"));
}

EXPORT playsense_content *playsense_director_content(playsense_director *it) {
    const char *saved = text(as_json((Handle *)it, "content"));
    return saved ? playsense_content_from_json(saved) : NULL;
}

EXPORT void playsense_director_free(playsense_director *it) { release(it); }
EXPORT double playsense_director_target(playsense_director *it) { return number(call(it, "target")); }
EXPORT int playsense_director_repeat(playsense_director *it) { return number(call(it, "repeat")); }
EXPORT int64_t playsense_director_attempts(playsense_director *it) { return number(call(it, "attempts")); }
EXPORT int64_t playsense_director_picks(playsense_director *it) { return number(call(it, "picks")); }

/* What Matcher and Opponent share */

static void with_challenge(void *it, playsense_challenge challenge) {
    with_optional(it, "target", challenge.target);
    with_optional(it, "floor", challenge.floor);
    with_optional(it, "ceiling", challenge.ceiling);
    with_optional(it, "strength", challenge.strength);
}

static void read_challenge(Handle *it, const Value *map, void *out) {
    *(playsense_challenge *)out =
        (playsense_challenge){optional(field(map, "target")), optional(field(map, "floor")),
                              optional(field(map, "ceiling")), optional(field(map, "strength"))};
}

static void read_rating(Handle *it, const Value *map, void *out) {
    playsense_optional low = optional(field(map, "low")), high = optional(field(map, "high"));
    *(playsense_rating *)out = (playsense_rating){
        number_in(map, "elo"), low.given ? low.value : -INFINITY, high.given ? high.value : INFINITY};
}

static void read_mistake(Handle *it, const Value *map, void *out) {
    *(playsense_mistake *)out =
        (playsense_mistake){number_in(map, "turn"), number_in(map, "move"),  number_in(map, "better"),
                            number_in(map, "cost"), text(field(map, "why")), text(field(map, "practice"))};
}

static void read_report(Handle *it, const Value *map, void *out) {
    playsense_report *report = out;
    report->result = optional(field(map, "result"));
    report->hva = number_in(map, "hva");
    read_rating(it, field(map, "rating"), &report->rating);
    report->calibrated = number_in(map, "calibrated"), report->left = number_in(map, "left");
    report->out_of_reach = reach(field(map, "out_of_reach"));
    report->costliest_count = READ_ARRAY(it, field(map, "costliest"), read_mistake, &report->costliest);
    report->evidence = text(keep(it, "evidence", playsense_json_of(it->object, field(map, "evidence"))));
}

#define SESSION(name, class_name) \
    FREE_SAVE_AND_LOAD(name, class_name) \
    EXPORT int playsense_##name##_rating(playsense_##name *it, playsense_rating *rating) { \
        return GET(it, "rating", read_rating, rating); \
    } \
    EXPORT int playsense_##name##_out_of_reach(playsense_##name *it) { \
        return reach(call(it, "out_of_reach")); \
    } \
    EXPORT int playsense_##name##_challenge(playsense_##name *it, playsense_challenge *challenge) { \
        return GET(it, "challenge", read_challenge, challenge); \
    } \
    EXPORT int playsense_##name##_set_challenge(playsense_##name *it, playsense_challenge challenge) { \
        with_challenge(it, challenge); \
        return status(call(it, "set_challenge")); \
    }

/* Matcher */

static int end_match(void *it, const char *how, playsense_report *report) {
    return read_one(it, call(it, how), read_report, report) < 0 ? -1 : 0;
}

SESSION(matcher, "Matcher")

EXPORT playsense_matcher *playsense_matcher_new(const playsense_matcher_options *options) {
    playsense_matcher_options given = OR_DEFAULTS(options);
    Handle *it = begin("Matcher");
    with_challenge(it, given.challenge);
    with_json(it, "calibration", given.calibration);
    with_seed(it, given.seed);
    return construct(it, "new");
}

EXPORT int playsense_matcher_choose(playsense_matcher *matcher, const double *scores, int count,
                                    const playsense_standing *standing) {
    Handle *it = with(matcher, "scores");
    count = open_array(it, MAP, scores, count);
    for (int move = 0; move < count; move++) put_number(it, move), put_number(it, scores[move]);
    close_array(it);
    with_optional(it, "lead", OR_DEFAULTS(standing).lead);
    with_optional(it, "progress", OR_DEFAULTS(standing).progress);
    with_optional(it, "winning", OR_DEFAULTS(standing).winning);
    return number(call(it, "choose"));
}

EXPORT int playsense_matcher_finish(playsense_matcher *it, double result, playsense_report *report) {
    put_number(with(it, "result"), result);
    return end_match(it, "finish", report);
}

EXPORT int playsense_matcher_resign(playsense_matcher *it, playsense_report *report) {
    return end_match(it, "resign", report);
}

EXPORT int playsense_matcher_leave(playsense_matcher *it, playsense_report *report) {
    return end_match(it, "leave", report);
}

/* Opponent */

/* The state is read from base 64, since a double cannot hold all 64 bits of a board. */
static void read_board(Handle *it, const Value *map, void *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    playsense_board *board = out;
    board->state_count = number_in(map, "state"), board->player_side = number_in(map, "player_side");
    board->move_count = READ_ARRAY(it, field(map, "moves"), read_whole, &board->moves);
    unsigned char *state = take_room(it, board->state_count * sizeof(int64_t));
    const char *spelt = text(field(map, "bytes"));
    for (size_t bit = 0; bit < board->state_count * (size_t)64; bit += 8) {
        int pair = (strchr(digits, spelt[bit / 6]) - digits) << 6 | (strchr(digits, spelt[bit / 6 + 1]) - digits);
        state[bit / 8] = pair >> (4 - bit % 6);
    }
    board->state = (const int64_t *)state;
}

SESSION(opponent, "Opponent")

EXPORT playsense_opponent *playsense_opponent_new(const playsense_opponent_options *options) {
    playsense_opponent_options given = OR_DEFAULTS(options);
    Handle *it = begin("Opponent");
    with_challenge(it, given.challenge);
    with_optional(it, "simulations", given.simulations);
    with_json(it, "calibration", given.calibration);
    with_seed(it, given.seed);
    return construct(it, "new");
}

EXPORT int playsense_opponent_new_match(playsense_opponent *it, int first) {
    bool is_known = first == PLAYSENSE_PLAYER || first == PLAYSENSE_OPPONENT;
    require((Handle *)it, is_known, "first", " must be PLAYSENSE_PLAYER or PLAYSENSE_OPPONENT.");
    put_text(with(it, "first"), first == PLAYSENSE_PLAYER ? "player" : "opponent");
    return status(call(it, "new_match"));
}

EXPORT int playsense_opponent_legal_moves(playsense_opponent *it, const int64_t **moves) {
    return GET_ARRAY(it, "legal_moves", read_whole, moves);
}

EXPORT int playsense_opponent_play(playsense_opponent *it, int64_t move) {
    put_number(with(it, "move"), move);
    return status(call(it, "play"));
}

EXPORT int playsense_opponent_board(playsense_opponent *it, playsense_board *board) {
    return GET(it, "board", read_board, board);
}

EXPORT int playsense_opponent_result(playsense_opponent *it, playsense_optional *result) {
    need(it, result, "result");
    const Value *answer = call(it, "result");
    if (answer) *result = optional(answer);
    return status(answer);
}

EXPORT int playsense_opponent_report(playsense_opponent *it, bool review, playsense_report *report) {
    put_flag(with(it, "review"), review);
    return GET(it, "report", read_report, report);
}

EXPORT int playsense_opponent_turn(playsense_opponent *it) { return which(call(it, "turn"), "player"); }
EXPORT int playsense_opponent_over(playsense_opponent *it) { return number(call(it, "over")); }
EXPORT int64_t playsense_opponent_reply(playsense_opponent *it) { return number(call(it, "reply")); }
EXPORT int playsense_opponent_resign(playsense_opponent *it) { return status(call(it, "resign")); }
EXPORT int playsense_opponent_leave(playsense_opponent *it) { return status(call(it, "leave")); }
